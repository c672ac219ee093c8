"""The one-visit studies, each from consent to payment and a fit."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.studies import TINY, stored_answers
from tests.server import eventually

FITTED_ELSEWHERE = {("distracter", "touch"), ("distracter", "keyboard"), ("estimation", "keyboard")}


@pytest.mark.parametrize(
    ("paradigm", "device", "more"),
    [
        (
            "distracter",
            "mouse",
            {"inspection": "lab", "inspection_minutes": 0.03, "ask_certainty": True},
        ),
        ("distracter", "touch", {}),
        ("distracter", "keyboard", {}),
        ("estimation", "touch", {}),
        ("estimation", "keyboard", {}),
        ("discrimination", "mouse", {}),
        ("risky", "keyboard", {}),
    ],
)
def test_from_consent_to_payment_and_a_fit(server, visitor, full, paradigm, device, more):
    study = server.study(paradigm, settings=TINY[paradigm] | more)
    person = visitor(device).join(study).until("finished")
    rows = stored_answers(server, study)
    assert [row["answer"] for row in rows] == person.given
    assert {(row["device"], row["excluded"]) for row in rows} == {(device, None)}

    (record,) = server.rows(study, "participants")
    total = sum(float(line["amount"]) for line in record["pay"])
    expect(person.page.locator("tfoot")).to_contain_text(f"${total:.2f}")
    # A fit does not depend on the device, so one for each paradigm will do.
    if full or (paradigm, device) not in FITTED_ELSEWHERE:
        server.thaw("analyses")
        eventually(
            lambda: any(fit["participant"] == "p001" for fit in server.rows(study, "fits")), 200
        )


def test_a_researchers_own_good_is_uploaded_and_shown(server, visitor, researcher):
    own = {"goods_a": "tea-towel, mug, soap, radio", "goods_b": "spoon, vase, scarf, watch"}
    study = server.study("distracter", settings=TINY["distracter"] | own)
    address = f"studies/{study['id']}/"
    assert "tea-towel" in server.api.patch(address, json={"status": "open"}).json()["detail"]

    page = researcher.page
    page.goto(f"{server.url}/dashboard/{address}items/")
    researcher.shoot("items")
    page.get_by_role("link", name="Tea towel").click()
    picture = io.BytesIO()
    Image.new("RGB", (1600, 1200), "teal").save(picture, "JPEG")
    page.get_by_label("Name").fill("Linen <towel>")
    page.get_by_label("Picture").set_input_files(
        {"name": "t.jpg", "mimeType": "image/jpeg", "buffer": picture.getvalue()}
    )
    researcher.shoot("item")
    researcher.button("Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved Linen <towel>")
    assert server.api.patch(address, json={"status": "open"}).json()["status"] == "open"

    person = visitor().skip_to(server, study, "appraise")
    while person.now() == "appraise" and person.trial["item"] != "tea-towel":
        person.answer(1)
    assert (
        person.page.get_by_alt_text("Linen <towel>").evaluate("image => image.naturalWidth") == 800
    )


@pytest.mark.parametrize(
    ("theory", "knob", "value"), [("distracter", "late_noise", "5"), ("numbers", "width", "150")]
)
def test_an_explorers_slider_redraws_its_curves(researcher, theory, knob, value):
    page = researcher.page
    page.locator(f"a[href$='/explore/{theory}/']").click()
    curve = page.locator("polyline").nth(1)
    before = page.locator("#charts").inner_html()
    researcher.shoot("explore")
    page.locator(f"[name={knob}]").fill(value)
    eventually(lambda: page.locator("#charts").inner_html() != before)
    expect(page.locator(f"[name={knob}] + b")).to_have_text(value)
    assert len(curve.get_attribute("points").split()) >= 20
