"""No answer is lost or doubled, whatever the network, the storage or the person does."""

import itertools
import json

import pytest
from playwright.sync_api import expect

from tests.server import eventually

SYNC = "**/sync/"
BLOCKED = "Object.defineProperty(window, 'indexedDB', { get() { throw new Error('blocked'); } })"
FULL = "IDBObjectStore.prototype.put = function () { this.transaction.abort(); }"


def bids(server, study):
    return [row["valuation"] for row in server.rows(study, "tables/valuations")]


def choices(server, study):
    return [row["choice"] for row in server.rows(study, "tables/choices")]


def kept_in_browser(page):
    return page.evaluate(
        """() => new Promise((resolve) => {
          indexedDB.open("choicelab").onsuccess = ({ target }) => {
            const counting = target.result.transaction("answers").objectStore("answers").count();
            counting.onsuccess = () => resolve(counting.result);
          };
        })"""
    )


def test_no_completion_code_until_every_answer_is_stored(server, visitor):
    """Field row 1."""
    study = server.study(settings={"ask_demographics": False})
    person = visitor().join(study).until("between")
    person.step("between")
    person.until("between").step("between")
    person.until("choose-2")
    held = []
    person.page.route(SYNC, lambda route: held.append(route))
    person.answer(10)
    person.heading("Saving your answers")
    person.shoot("saving")
    assert study["completion_code"] not in person.page.content()
    assert len(choices(server, study)) == 10
    assert kept_in_browser(person.page) > 25

    held[-1].continue_()
    person.page.unroute(SYNC)
    person.until("finished")
    assert choices(server, study) == person.given[5:]
    assert study["completion_code"] in person.page.content()
    eventually(lambda: kept_in_browser(person.page) == 0)


def test_fifty_trials_offline_survive_closing_the_tab(server, visitor):
    """Field row 2."""
    study = server.study(settings={"main_trials": 55})
    person = visitor("keyboard").join(study).until("choose-2")
    context = person.page.context
    context.set_offline(True)
    person.answer(50)
    expect(person.page.locator("#connection")).to_contain_text("No connection")
    person.page.close()
    assert choices(server, study) == []

    context.set_offline(False)
    person.watch(context.new_page())
    person.page.goto(person.link)
    assert person.now() == "choose-2"
    assert person.place.endswith("/50")
    person.until("between")
    assert choices(server, study) == person.given[5:]
    assert len(person.given[5:]) == 57


@pytest.mark.parametrize("trouble", [413, 429, 502, 503, "error page", "lost confirmation"])
def test_a_troubled_proxy_makes_the_player_retry_in_smaller_batches(server, visitor, trouble):
    """Field row 3."""
    study = server.study(settings={"valuation_trials": 8})
    person = visitor("keyboard").join(study).until("bid")
    person.page.context.set_offline(True)
    person.answer(8)
    sizes, attempts = [], itertools.count()

    def proxy(route):
        size = len(json.loads(route.request.post_data)["answers"])
        sizes.append(size)
        if next(attempts) > 0 and size <= 2:
            route.continue_()
        elif trouble == "lost confirmation":
            route.fetch()
            route.abort()
        else:
            route.fulfill(
                status=200 if trouble == "error page" else trouble,
                content_type="text/html",
                body="<h1>Oops",
            )

    person.page.route(SYNC, proxy)
    person.page.context.set_offline(False)
    person.until("lottery-pages")
    assert bids(server, study) == person.given
    assert sizes[1] <= max(1, sizes[0] // 2)
    assert len(server.rows(study, "participants")[0]["pay"]) == 2


def test_reloading_resumes_at_the_next_unanswered_trial(server, visitor):
    study = server.study()
    person = visitor().join(study).until("bid")
    person.answer(2)
    person.now()
    place = person.place
    person.page.reload()
    assert (person.now(), person.place) == ("bid", place)
    person.until("lottery-pages")
    assert bids(server, study) == person.given


def test_the_first_of_two_different_answers_stands(server, visitor):
    """Field row 5: one device answers offline, and another answers the same trials meanwhile."""
    study = server.study()
    first = visitor("keyboard").join(study).until("bid")
    first.page.context.set_offline(True)
    for _ in range(3):
        place = first.place
        first.see("#bid:focus")
        first.look()
        first.page.keyboard.type(f"{first.trial['low']:g}\n")
        expect(first.page.locator("#stage")).not_to_have_attribute("data-trial", place)
    second = visitor("keyboard")
    second.page.goto(first.link)
    second.answer(2)
    eventually(lambda: len(bids(server, study)) == 2)

    first.page.context.set_offline(False)
    first.heading("open in another tab")
    rows = server.rows(study, "tables/valuations")
    assert [row["valuation"] for row in rows] == [*second.given, rows[2]["low"]]


def test_a_newer_tab_takes_over_and_the_older_says_so(server, visitor):
    """Field row 6."""
    study = server.study()
    person = visitor().join(study).until("bid")
    person.answer(2)
    older = person.page
    person.watch(older.context.new_page())
    person.page.goto(person.link)
    expect(older.get_by_role("heading")).to_contain_text("open in another tab", timeout=10_000)
    person.answer(1)

    older.get_by_role("button", name="Continue in this tab").click()
    person.heading("open in another tab")
    person.shoot("superseded")
    person.watch(older)
    person.until("lottery-pages")
    assert bids(server, study) == person.given


@pytest.mark.parametrize("shared", [False, True])
def test_the_next_person_at_a_computer_gets_a_run_of_their_own(server, visitor, shared):
    """Field row 6."""
    study = server.study(settings={"shared_computers": shared})
    person = visitor().join(study).until("bid")
    first_link = person.link
    person.page.context.set_offline(True)
    person.answer(2)
    person.page.goto("about:blank")
    person.page.context.set_offline(False)

    person.page.goto(study["link"])
    expect(person.button("That was me")).to_have_count(0 if shared else 1)
    person.shoot("resume")
    person.given = []
    person.join(study).until("bid")
    assert person.link != first_link
    assert person.place.endswith("/0")
    person.until("between")
    own = [
        row["valuation"]
        for row in server.rows(study, "tables/valuations")
        if row["participant"] == "p002"
    ]
    assert own == person.given
    person.page.goto(study["link"])
    expect(person.button("That was me")).to_have_count(0)


@pytest.mark.parametrize("storage", [BLOCKED, FULL], ids=["blocked", "full"])
def test_without_storage_each_answer_waits_for_the_server(server, visitor, storage):
    """Field row 7."""
    study, person = server.study(), visitor()
    person.page.add_init_script(storage)
    person.join(study).until("bid").answer(2)
    person.now()
    assert bids(server, study) == person.given

    person.page.context.set_offline(True)
    person.answer(1)
    person.heading("Saving your answers")
    person.page.context.set_offline(False)
    person.until("between")
    assert bids(server, study) == person.given


def test_storage_that_the_browser_clears_in_mid_run_is_filled_again(server, visitor):
    study = server.study()
    person = visitor().join(study).until("bid")
    context = person.page.context
    context.set_offline(True)
    person.answer(2)
    context.new_cdp_session(person.page).send(
        "Storage.clearDataForOrigin", {"origin": server.url, "storageTypes": "indexeddb"}
    )
    person.answer(2)
    person.now()
    person.page.close()
    context.set_offline(False)
    person.watch(context.new_page())
    person.page.goto(person.link)
    person.until("lottery-pages")
    assert (bids(server, study), len(person.given)) == (person.given, 5)


def test_a_trial_whose_answer_is_refused_is_asked_again(server, visitor):
    study = server.study()
    person = visitor().join(study).until("bid")

    def spoil(route):
        upload = json.loads(route.request.post_data)
        for entry in upload["answers"]:
            if entry["trial"] == 1 and not spoiled:
                entry["answer"]["valuation"] = 999
                spoiled.append(entry)
        route.continue_(post_data=json.dumps(upload))

    spoiled = []
    person.page.route(SYNC, spoil)
    person.until("lottery-pages")
    assert len(person.given) == 6
    assert len(bids(server, study)) == 5
