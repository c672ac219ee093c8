"""The lottery study as participants and researchers meet it."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.studies import stored_answers
from tests.server import eventually


@pytest.mark.database
def test_from_a_new_study_to_payment_and_that_persons_fit(server, visitor, researcher):
    server.thaw("analyses")
    dashboard = researcher.page
    researcher.shoot("dashboard")
    dashboard.locator("a[href$='/new/lottery/?short']").click()
    dashboard.get_by_label("Name", exact=True).fill("Pilot <b>one</b>")
    dashboard.get_by_label("Valuation trials").fill("33")
    researcher.shoot("dashboard")
    researcher.button("Create study").click()
    researcher.heading("Pilot <b>one</b>")
    link = dashboard.locator("#study-link").inner_text()
    study = server.api.get(f"studies/{link.split('/')[-2]}/").json()

    person = visitor().join({"link": link}).until("between")
    # The later visits are taken through the personal link, on another device.
    later = visitor()
    later.page.goto(person.page.locator("code.link").inner_text())
    later.until("finished")
    expect(later.page.locator("code.code")).to_have_text(study["completion_code"])

    assert [row["answer"] for row in stored_answers(server, study)] == person.given + later.given
    assert len(person.given) == 33
    (record,) = server.rows(study, "participants")
    total = sum(Decimal(line["amount"]) for line in record["pay"])
    assert [line["amount"] for line in record["pay"] if line["kind"] == "fee"] == [
        "3.34",
        "3.33",
        "3.33",
    ]
    expect(later.page.locator("tfoot")).to_contain_text(f"${total}")
    assert (
        server.rows(study, "tables/participants")[0].items()
        >= {"age": 34, "gender": "woman"}.items()
    )

    fits = eventually(lambda: server.rows(study, "fits"))
    assert {(fit["participant"], fit["environment"], fit["model"], fit["n"]) for fit in fits} == {
        ("p001", environment, model, 8)
        for environment in ("uniform", "pareto")
        for model in ("dn", "power")
    }
    expect(dashboard.get_by_role("link", name="Read the report")).to_be_visible(timeout=90_000)
    researcher.shoot("study")
    dashboard.get_by_role("link", name="p001").click()
    expect(dashboard.locator("#fits tbody tr")).to_have_count(4)
    expect(dashboard.locator("#fits tbody tr").first).to_contain_text(f"{fits[0]['bic']:.4g}")
    researcher.shoot("dashboard")
    dashboard.go_back()
    dashboard.get_by_role("link", name="Read the report").click()
    report = dashboard.frame_locator("iframe")
    expect(report.get_by_text("1 person analysed")).to_be_visible()
    assert (
        report.locator("img").first.evaluate(
            "image => image.decode().then(() => image.naturalWidth)"
        )
        > 0
    )
    researcher.shoot("report")


@pytest.mark.parametrize("device", ["keyboard", "touch"])
def test_six_option_study_works_without_a_mouse(server, visitor, device):
    study = server.study(settings={"six_options": True, "closing_trials": 0, "hold_draws": True})
    person = visitor(device).join(study).until("choose-6")
    assert person.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert person.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    person.until("finished")
    rows = stored_answers(server, study)
    assert sorted(row["answer"] for row in rows) == sorted(person.given)
    assert len(rows) == 5 + 4 * 8
    assert {row["device"] for row in rows} == {device}
    assert all(row["rt_ms"] >= 0 for row in rows)


def test_a_real_study_makes_people_wait_for_the_next_visit(server, visitor):
    study = server.study(is_test=False, contact="lab@example.org", consent="Approved.")
    person = visitor().join(study).until("between")
    expect(person.page.locator("main")).to_contain_text(re.compile("Visit 2 opens on .* until"))
    expect(person.button("Start visit")).to_have_count(0)


def test_a_wrong_answer_to_a_question_is_explained_and_asked_again(server, visitor):
    person = visitor().join(server.study()).until("question")
    person.button("25%").click()
    expect(person.page.get_by_role("alert")).to_contain_text("each amount has a 50% chance")
    person.shoot("mistake")
    person.heading("Quick check 1 of 3")
    person.button("50%").click()
    person.heading("Quick check 2 of 3")


def test_a_bid_typed_with_a_comma_is_read_as_decimals(server, visitor):
    """Field row 21."""
    study = server.study()
    person = visitor().join(study).until("bid")
    low, box = int(person.trial["low"]), person.page.locator("#bid")
    for typed, complaint in (
        ("", "amount from"),
        ("61", "amount from"),
        (f"{low + 2},55", "steps of 0.10"),
    ):
        box.fill(typed)
        box.press("Enter")
        expect(person.page.locator("main")).to_contain_text(complaint)
    person.shoot("complaint")
    box.fill(f"{low + 2},50")
    box.press("Enter")
    assert eventually(lambda: server.rows(study, "tables/valuations"))[0]["valuation"] == low + 2.5


def test_declining_stores_nothing(server, visitor):
    study, person = server.study(), visitor()
    person.page.goto(study["link"])
    person.button("No, thanks").click()
    person.heading("You are not taking part")
    assert server.rows(study, "participants") == []


def test_stopping_keeps_the_answers_and_withdrawing_deletes_them(server, visitor):
    study = server.study()
    person = visitor().join(study).until("bid")
    person.answer(2)
    for way, heading, kept in (
        ("Stop for good", "You have stopped", 2),
        ("Withdraw and", "You have withdrawn", 0),
    ):
        person.button("Stop or withdraw").click()
        person.shoot(f"leave-{kept}")
        person.button(way).click()
        person.button("Yes, I am sure").click()
        person.heading(heading)
        assert len(server.rows(study, "tables/valuations")) == kept
    person.page.reload()
    person.heading("You have withdrawn")


def test_a_withdrawal_made_during_an_outage_outlives_the_tab(server, visitor):
    study = server.study()
    person = visitor().join(study).until("bid")
    person.answer(1)
    eventually(lambda: server.rows(study, "tables/valuations"))
    person.page.context.set_offline(True)
    for way in ("Stop for good", "Withdraw and"):
        for name in ("Stop or withdraw", way, "Yes, I am sure"):
            person.button(name).click()
        expect(person.page.locator("dialog")).to_have_count(0)
        person.heading("has not reached us yet")
    context = person.page.context
    person.page.close()
    context.set_offline(False)
    person.watch(context.new_page())
    person.page.goto(person.link)
    person.heading("You have withdrawn")
    assert server.rows(study, "tables/valuations") == []
