"""A researcher's whole way through the dashboard, with participants who come from recruiters."""

import io
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.server import eventually

ANNA = "5f" * 12
PROLIFIC = "https://app.prolific.com/submissions/complete?cc="


def go(researcher, name):
    researcher.page.locator(".side").get_by_role("link", name=name, exact=True).click()
    expect(researcher.page.locator(".side [aria-current]")).to_have_text(name)
    researcher.shoot(f"dashboard-{name}")


def save(researcher, button="Save", **fields):
    for label, value in fields.items():
        field = researcher.page.get_by_label(label.replace("_", " ").capitalize(), exact=True)
        field.select_option(value) if label == "channel" else field.fill(value)
    with researcher.page.expect_navigation():
        researcher.page.get_by_role("button", name=button, exact=True).click()
    expect(researcher.page.locator(".error, .errorlist")).to_have_count(0)


def download(researcher, name):
    with researcher.page.expect_download() as arriving:
        researcher.page.get_by_role("link", name=name).click()
    return Path(arriving.value.path()).read_bytes()


def from_prolific(visitor, link):
    """Prolific itself is played by the test, so no request leaves this machine."""
    person = visitor()
    person.page.context.route(
        "https://app.prolific.com/**", lambda route: route.fulfill(body="Submitted")
    )
    filled = (
        link.replace("{{%PROLIFIC_PID%}}", ANNA)
        .replace("{{%STUDY_ID%}}", "study")
        .replace("{{%SESSION_ID%}}", "s")
    )
    return person, filled


@pytest.mark.database
def test_from_first_sign_in_through_a_prolific_study_of_several_days_to_the_bonus_file_and_archive(
    server, visitor, researcher
):
    server.thaw("analyses")
    page = researcher.page
    researcher.shoot("dashboard-home")
    page.locator("a[href$='/new/lottery/?short']").click()
    page.get_by_label("Test study").uncheck()
    page.get_by_label("Exchange rate").fill("0.05")
    expect(page.locator("#outlook")).to_contain_text("$19.00")
    researcher.shoot("dashboard-new")
    save(
        researcher,
        "Create study",
        name="Two days",
        contact="lab@example.org",
        visit_gap_hours="0",
        closing_trials="0",
    )
    researcher.shoot("dashboard-draft")
    researcher.button("Open").click()
    expect(page.locator(".error")).to_contain_text("still has a placeholder")

    go(researcher, "Consent")
    wording = page.get_by_label("Wording").input_value()
    save(
        researcher,
        "Save as a new version",
        wording=re.sub(r"\[\[.*\]\]", "Approved by **our board**.", wording),
    )
    go(researcher, "Texts")
    page.get_by_role("link", name="Debrief").click()
    page.locator("#id_form-0-text").fill("Thank you.\n\n- We study *value*.")
    researcher.shoot("dashboard-section")
    save(researcher)
    go(researcher, "Recruiting")
    save(researcher, channel="prolific", capacity="2", budget="100")
    save(researcher, completion_codes="DAY1, DAY2, DAY3")
    researcher.shoot("dashboard-prolific")
    links = page.locator("#links td:nth-child(2)").all_inner_texts()
    go(researcher, "Try it out")
    with page.expect_popup() as opening:
        researcher.button("Trials: choices").first.click()
    expect(
        opening.value.get_by_role("heading", name="Which lottery do you prefer?")
    ).to_be_visible()
    opening.value.close()
    go(researcher, "Monitor")
    save(researcher, "Open")

    person, link = from_prolific(visitor, links[0])
    person.join({"link": link}).until("between")
    person.page.wait_for_url(f"{PROLIFIC}DAY1")
    given = person.given
    for day in (2, 3):
        go(researcher, "Due back")
        expect(page.get_by_label(f"can start visit {day} now")).to_have_value(ANNA)
        # On another device, with nothing but the invitation.
        person, link = from_prolific(visitor, links[day - 1])
        person.page.goto(link)
        person.shoot("welcome-back")
        person.button("Start").click()
        person.until("between" if day == 2 else "finished")
        person.page.get_by_role("link", name="Return to get").click()
        person.page.wait_for_url(f"{PROLIFIC}DAY{day}")
        given += person.given

    go(researcher, "Monitor")
    expect(page.locator(".step", has_text="Opened the link")).to_contain_text("1")
    expect(page.locator("#live")).to_contain_text("tests are covered")
    go(researcher, "Results")
    page.locator("#uncover").click(timeout=90_000)
    expect(page.get_by_role("link", name="Read the report")).to_be_visible()
    researcher.shoot("dashboard-uncovered")
    go(researcher, "Data quality")
    page.get_by_role("link", name="p001").click()
    expect(page.locator("dd", has_text="flagged")).not_to_have_count(0)  # Playwright is a script.
    researcher.shoot("dashboard-person")
    page.get_by_role("link", name="Trials: valuations").click()
    expect(page.locator("tbody tr")).to_have_count(5)
    researcher.shoot("dashboard-trials")

    go(researcher, "Pay")
    save(researcher, "Make a payment batch")
    study = {"id": page.url.split("/")[-3]}
    bonus = sum(
        Decimal(line["amount"])
        for line in server.rows(study, "payments")
        if line["kind"] == "bonus"
    )
    assert download(researcher, "payments-1.csv").decode() == f"{ANNA},{bonus}\n"
    save(researcher, "Mark as paid")
    researcher.shoot("dashboard-paid")

    go(researcher, "Data")
    content = download(researcher, "archive.zip")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        bids, choices = (
            pd.read_csv(archive.open(f"data/task-lottery_description-{name}_data.csv"))
            for name in ("valuations", "choices")
        )
        assert all(ANNA.encode() not in archive.read(name) for name in archive.namelist())
    assert [*bids.valuation, *choices.choice] == given
    for name in ("Settings", "Team", "Log"):
        go(researcher, name)
    expect(page.locator("tbody")).to_contain_text("opened the tests early")

    page.get_by_role("link", name="Studies").click()
    page.get_by_role("link", name="Load a study").click()
    page.get_by_label("File").set_input_files(
        {"name": "archive.zip", "mimeType": "application/zip", "buffer": content}
    )
    researcher.shoot("dashboard-load")
    server.thaw("slow")
    save(researcher, "Upload")
    expect(page.get_by_role("link", name="p001")).to_be_visible(timeout=90_000)


def test_a_german_lab_room_clears_its_kiosk_between_people(server, visitor, researcher):
    settings = {
        "language": "de",
        "currency": "€",
        "main_trials": 8,
        "adaptation_trials": 0,
        "ask_demographics": False,
    }
    study = server.study("risky", settings=settings, recruiting={"channel": "lab"})
    researcher.page.goto(f"{server.url}/dashboard/studies/{study['id']}/recruiting/")
    kiosk = researcher.page.locator("#kiosk").inner_text()
    save(researcher, "Make tickets")
    researcher.shoot("dashboard-tickets")
    code = researcher.page.locator(".tickets code").first.inner_text()

    person = visitor()
    person.page.goto(kiosk)
    person.shoot("kiosk")
    person.page.get_by_label("Der Code auf Ihrem Ticket").fill(code)
    person.page.keyboard.press("Enter")
    person.button("Ich stimme zu").click()
    person.button("Weiter").click()
    expect(person.page.locator(".disc.sure b")).to_have_text(re.compile(r"^\d+,\d\d\s€$"))
    assert person.page.locator("html").get_attribute("lang") == "de"
    link = person.page.url
    for name in ("Aufhören oder widerrufen", "Endgültig aufhören", "Ja, ich bin sicher"):
        person.button(name).click()
    expect(person.page.locator("main")).to_contain_text("Ihre Nummer für die Studienleitung: p001")
    person.shoot("kiosk-end")
    person.button("Beenden und Bildschirm leeren").click()
    person.heading("Willkommen")
    assert person.page.goto(link).status == 404


def test_made_up_events_are_recorded_and_a_replaced_link_loses_no_answer(server, visitor):
    study = server.study("risky")
    person = visitor().join(study).until("offer")
    person.page.context.set_offline(True)
    person.page.locator(".choice").first.dispatch_event("click")
    expect(person.page.locator("#stage")).to_have_attribute("data-trial", re.compile("/1$"))
    link = server.api.post(f"studies/{study['id']}/participants/p001/reissue/").json()["link"]
    person.page.context.set_offline(False)
    person.heading("This link no longer works")
    person.page.goto(link)
    assert [row["device"] for row in eventually(lambda: server.rows(study, "tables/risky"))] == [
        "script"
    ]


def test_a_labs_own_file_is_mapped_and_analysed(server, researcher, tmp_path):
    server.thaw("analyses")
    server.run("simulate", "risky", "--participants", "2", "--out", tmp_path)
    table = pd.read_csv(tmp_path / "risky.csv").rename(
        columns={"participant": "VP", "choice": "Wahl"}
    )
    table.to_csv(tmp_path / "old.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    page = researcher.page
    page.get_by_role("link", name="Analyse your own files").click()
    page.get_by_label("Paradigm").select_option("risky")
    page.get_by_label("Files").set_input_files(tmp_path / "old.csv")
    save(researcher, "Upload", name="Old data")
    researcher.button("Analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("that hold participant, choice")
    researcher.shoot("dashboard-files")
    page.get_by_label("participant").select_option("VP")
    page.get_by_label("choice").select_option("Wahl")
    save(researcher, "Analyse")
    page.get_by_role("link", name="Read the report").click(timeout=90_000)
    expect(page.frame_locator("iframe").get_by_text("2 people analysed")).to_be_visible()
    researcher.shoot("dashboard-report")

    # The report as a file, and the pages that no other test has passed.
    (tmp_path / "report.html").write_bytes(download(researcher, "Download"))
    goods = server.study("distracter")["id"]
    pages = (
        "account/",
        "login/",
        "explore/numbers/",
        f"studies/{goods}/items/",
        f"studies/{goods}/items/?item=crayon",
    )
    for address in (
        (tmp_path / "report.html").as_uri(),
        *(f"{server.url}/dashboard/{each}" for each in pages),
    ):
        page.goto(address)
        researcher.shoot(f"dashboard-{re.sub(r'[^a-z]', '', address[-16:])}")
