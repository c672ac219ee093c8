"""Quality flags, exclusions, the cover over hypothesis tests, erasure, and uploaded files."""

import io

import pandas as pd
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from choicelab.analyses import handlers
from choicelab.analyses.models import Report
from choicelab.workbench import people
from modeling.analysis import analyse
from modeling.science import find_science
from modeling.simulation import simulate
from tasks_app import jobs
from tasks_app.models import Identity, Job, Response, Stage, Study
from tests.runs import Api, Run, as_user, make_study, owner_of, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("undrawn")]

CAREFUL = {"device": "mouse", "rt_ms": 900.0}


def take(study, seed=0, change=lambda number, trial: {}, identity=""):
    """A risky-choice run whose answers are changed on their way."""
    run = Run(study, seed, identity)
    for _ in range(2):
        entries = run.until("offer").entries()
        for number, (entry, trial) in enumerate(
            zip(entries, run.reply["stage"]["trials"], strict=True)
        ):
            entry["answer"] |= CAREFUL | change(number, trial)
        run.sync(answers=entries)
    return run.until("finished")


def analysed(api):
    work(jobs.FIT)
    work(jobs.REPORT)
    return api.get("summary/")["sample"]


@pytest.mark.parametrize(
    ("change", "flags"),
    [
        (lambda number, trial: {}, set()),
        (lambda number, trial: {"rt_ms": 120.0} if number % 3 == 0 else {}, {"fast"}),
        (lambda number, trial: {"lost_focus": number % 5 == 0}, {"lost_focus"}),
        (lambda number, trial: {"device": "script"}, {"scripted"}),
        (
            lambda number, trial: {
                "choice": "lottery" if trial["lottery_side"] == "left" else "sure"
            },
            {"patterned"},
        ),
    ],
)
def test_each_kind_of_bad_data_gets_its_flag(change, flags):
    study = make_study("risky")
    take(study, change=change)
    work(jobs.FIT)
    assert set(Api(study).get("participants/p001/")["flags"]) - {"dominated"} == flags


def test_dropped_frames_dominated_choices_and_a_controlled_browser_are_flagged():
    study = make_study("discrimination", settings={"main_trials": 120})
    run = Run(study)
    run.sync(claim=True, automated=True)
    while run.until("compare").reply["stage"]["trials"][0]["phase"] != "main":
        run.sync(answers=run.entries())
    entries = run.entries()
    for entry, trial in zip(entries, run.reply["stage"]["trials"], strict=True):
        worse = "red" if trial["red_mean"] < trial["blue_mean"] else "blue"
        entry["answer"] |= {"choice": worse, "dropped_frames": 2, "device": "mouse", "rt_ms": 150.0}
    run.sync(answers=entries)
    work(jobs.FIT)
    assert Api(study).get("participants/p001/")["flags"] == [
        "dominated",
        "dropped_frames",
        "scripted",
    ]


def test_exclusions_by_rule_and_by_hand_are_reported_reversible_and_delete_nothing():
    study = make_study("risky")
    api = Api(study)
    for seed, change in enumerate(({}, {"rt_ms": 100.0}, {})):
        take(study, seed, lambda number, trial, change=change: change)
    assert analysed(api)["analysed"] == 3
    answers = Response.objects.count()

    api("PATCH", quality_rules={"exclude": ["fast"]})
    api("PUT", "participants/p003/exclusion/", excluded="Fire alarm")
    assert analysed(api)["left_out"] == {
        "fast answers on over 20% of trials": ["p002"],
        "Fire alarm": ["p003"],
    }
    assert {row["participant"] for row in api.get("fits/")["results"]} <= {"all", "p001"}
    assert set(pd.read_csv(io.BytesIO(api.get("tables/risky.csv"))).participant) == {
        "p001",
        "p002",
        "p003",
    }
    assert [each["participant"] for each in api.get("participants/?excluded=true")["results"]] == [
        "p002",
        "p003",
    ]

    api("PUT", "participants/p001/exclusion/", excluded="Everyone")
    work(jobs.REPORT)
    assert api("GET", "summary/").status_code == 404

    for name, judgement in (("p001", {}), ("p002", {"kept": True}), ("p003", {})):
        api("PUT", f"participants/{name}/exclusion/", **judgement)
    assert (analysed(api)["analysed"], Response.objects.count()) == (3, answers)
    earlier = api.get("reports/")["results"]
    assert [api.get(f"reports/{each['id']}/")["sample"]["analysed"] for each in earlier] == [
        3,
        1,
        3,
    ]


def test_the_fits_leave_out_whom_the_report_leaves_out():
    study = make_study("risky")
    take(study, change=lambda number, trial: {"choice": "sure"})
    _, asking = take(study, 1), take(study, 2)
    study.participants.filter(pk=asking.person.pk).update(asked_to_withdraw=timezone.now())
    api = Api(study)
    assert analysed(api)["analysed"] == 1
    assert {row["participant"] for row in api.get("fits/")["results"]} == {"all", "p002"}
    page = api.client.get(f"/dashboard/studies/{study.slug}/people/1/")
    assert "Left out of analyses" in page.text
    people.dismiss_request(owner_of(study), asking.person)
    assert analysed(api)["analysed"] == 2


def test_a_report_after_an_upgrade_uses_no_fit_of_the_earlier_version():
    study = make_study("risky")
    person, api = take(study).person, Api(study)
    analysed(api)
    person.refresh_from_db()
    before = api.get("summary/"), api.get("fits/")
    study.participants.update(fitted_by="0.0", fits=[row | {"nll": 1e6} for row in person.fits])
    api("POST", "analyses/main/")
    work(jobs.REPORT)
    assert api.get("summary/") == before[0]
    work(jobs.FIT)
    assert api.get("fits/") == before[1]


def test_reports_that_were_read_are_kept_and_the_rest_thinned(monkeypatch):
    monkeypatch.setattr(handlers, "UNREAD_REPORTS_KEPT", 1)
    study = make_study("risky")
    api = Api(study)
    take(study)
    analysed(api)
    read = Report.objects.get().pk
    for _ in range(2):
        api("POST", "analyses/main/")
        work(jobs.REPORT)
    assert sorted(Report.objects.values_list("pk", flat=True)) == [read, read + 2]


@pytest.mark.parametrize("early", [True, False])
def test_a_real_studys_tests_wait_for_the_planned_sample_or_one_logged_click(early):
    study = make_study("risky", is_test=False, recruiting={"planned_sample": 2})
    api = Api(study)
    take(study)
    work(jobs.FIT)
    work(jobs.REPORT)
    report = Report.objects.get()
    for path in (
        "summary/",
        "report.html",
        "analyses/main/report.html",
        f"reports/{report.pk}/",
        f"reports/{report.pk}.html",
    ):
        assert api("GET", path).status_code == 403
    assert api.get("analyses/")[-1]["summary"] is None
    assert "all" not in {row["participant"] for row in api.get("fits/")["results"]}
    headline = report.summary["findings"][0]["headline"][:25]
    for page in ("", "results/", "report/", f"results/{report.pk}/", f"results/{report.pk}.html"):
        shown = api.client.get(f"/dashboard/studies/{study.slug}/{page}", follow=True).text
        assert ("covered" in shown, headline in shown) == (True, False)

    api("POST", "uncover/") if early else take(study, 1)
    assert headline in api.client.get(f"/dashboard/studies/{study.slug}/").text
    assert study.events.filter(detail="1 finished, of 2 planned").exists() == early


@pytest.mark.database
def test_erasure_reaches_stored_and_running_analyses():
    study = make_study("risky", recruiting={"channel": "prolific"})
    api = Api(study)
    gone, _ = (take(study, seed, identity=f"id{seed}") for seed in range(2))
    analysed(api)
    running = [
        handlers.write_report(Job(study=study)),
        handlers.fit_participant(Job(study=study, participant=gone.person)),
    ]

    assert api("POST", "participants/p001/erase/").json()["erased_at"]
    for commit in running:
        commit()
    assert not Report.objects.exists()
    assert not Stage.objects.filter(participant=gone.person).exists()
    assert list(Identity.objects.values_list("value", flat=True)) == ["id1"]
    erased = api.get("participants/p001/")
    assert (erased["fits"], erased["charts"], erased["quality"]) == ([], [], {})
    assert analysed(api)["left_out"] == {"withdrew": ["p001"]}


def test_a_labs_files_are_mapped_and_give_the_commands_numbers():
    science = find_science("risky")
    tables, _ = simulate(
        science, science.settings(**science.short), science.population(), 3, seed=1
    )
    theirs = {
        "participant": "VP",
        "width": "Breite",
        "payoff": "Gewinn",
        "sure": "Sicher",
        "choice": "Wahl",
    }
    rows = tables["risky"][[*theirs, "phase"]]
    files = [
        SimpleUploadedFile(
            f"{name}.csv",
            (
                "Export;;\r\n\r\n"
                + own.rename(columns=theirs).to_csv(sep=";", decimal=",", index=False)
            ).encode("utf-8-sig"),
        )
        for name, own in rows.groupby("participant")
    ]
    user = User.objects.create_user("kim")
    made = as_user(user).post(
        "/api/v1/uploads/", {"name": "Old", "paradigm": "risky", "files": files}
    )
    api = Api(Study.objects.get(slug=made.json()["id"]))
    first, *_ = api.get("files/")
    assert list(first["headings"]) == [*theirs.values(), "phase"]
    assert "that hold participant, width" in api("POST", "analyses/main/").text

    api("PUT", f"files/{first['id']}/", table="risky", columns=theirs | {"choice": "phase"})
    api("POST", "analyses/main/")
    work(jobs.REPORT)
    assert "s001.csv" in api.get("analyses/")[-1]["error"]

    api("PUT", f"files/{first['id']}/", table="risky", columns=theirs | {"phase": "phase"})
    api("POST", "analyses/main/")
    work(jobs.REPORT)
    expected = analyse(science, science.settings(), {"risky": science.first_table.conform(rows)})
    assert api.get("summary/")["data_hash"] == expected.provenance.data_hash
    assert list(pd.read_csv(io.BytesIO(api.get("fits.csv"))).nll.fillna(0)) == pytest.approx(
        list(expected.fits.nll.fillna(0))
    )
    assert api.get("jobs/?state=failed")["results"] == []


def test_lowering_the_planned_sample_to_look_is_logged_as_opening_the_tests():
    study = make_study("risky", is_test=False, recruiting={"planned_sample": 30})
    take(study)
    Api(study)("PATCH", recruiting={"planned_sample": 1})
    assert study.events.get(action="opened the tests early").detail == "1 finished, of 30 planned"


def test_erasing_someone_who_withdrew_earlier_keeps_the_results_made_since():
    study = make_study("risky")
    api, (gone, _) = Api(study), (take(study, seed) for seed in range(2))
    gone.sync(leave="withdraw")
    analysed(api)
    api("POST", "participants/p001/erase/")
    assert api.get("summary/")["sample"]["analysed"] == 1


@pytest.mark.parametrize("page", ["", "results/"])
def test_a_page_without_results_says_whether_anyone_has_finished(page):
    study = make_study("risky")
    client, address = Api(study).client, f"/dashboard/studies/{study.slug}/{page}"
    assert "after the first person finishes" in client.get(address).text
    Run(study).until("finished")
    assert "1 finished. Results appear here once" in client.get(address).text
