import gzip
import io
import threading
import time

import pandas as pd
import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from rest_framework.throttling import UserRateThrottle

from choicelab.accounts.models import issue_token
from choicelab.accounts.signin import find_account
from choicelab.analyses import handlers
from choicelab.analyses.models import Report
from tasks_app import jobs
from tasks_app.exchange import Upload, sync
from tasks_app.models import Job, Study
from tasks_app.paradigms.task import task_names
from tests.runs import Api, Run, as_user, at_once, make_study, work

pytestmark = [pytest.mark.django_db, pytest.mark.database, pytest.mark.usefixtures("undrawn")]


@pytest.fixture
def api():
    return Client(headers={"Authorization": f"Bearer {issue_token(find_account(), 'test')}"})


def create(api, **fields):
    body = {
        "name": "Pilot",
        "paradigm": "lottery",
        "contact": "lab@example.org",
        "consent": "Approved.",
    } | fields
    return api.post("/api/v1/studies/", body, "application/json")


def test_a_study_is_created_with_the_papers_settings_and_can_be_closed(api):
    study = create(api, settings={"visit_gap_hours": 24}).json()
    assert (
        study["settings"].items()
        >= {"main_trials": 320, "visit_gap_hours": 24, "fee": "10"}.items()
    )
    assert api.get(study["link"]).status_code == 200
    closed = api.patch(
        f"/api/v1/studies/{study['id']}/", {"status": "closed"}, "application/json"
    ).json()
    assert closed == study | {"status": "closed"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"settings": {"main_trails": 40}}, 'Did you mean \\"main_trials'),
        ({"settings": {"main_trials": 10**9}}, "less than or equal to 3200"),
        ({"paradigm": "stroop"}, 'no paradigm \\"stroop'),
        ({"setting": {"main_trials": 40}}, 'Did you mean \\"settings'),
        ({"contact": "", "status": "open"}, "needs a contact"),
    ],
)
def test_a_bad_study_is_refused_with_the_cause(api, fields, cause):
    response = create(api, **fields)
    assert (response.status_code, Study.objects.count()) == (400, 0)
    assert cause in response.text


@pytest.mark.parametrize("paradigm", task_names())
def test_the_dashboards_form_as_it_comes_makes_the_papers_study(client, paradigm):
    client.force_login(find_account())
    address = f"/dashboard/new/{paradigm}/"
    shown = {
        field.html_name: field.value()
        for group in client.get(address).context["groups"].values()
        for field in group
    }
    form = {name: value for name, value in shown.items() if value is not False} | {"name": "Pilot"}
    assert "needs a contact" in client.post(address, form, follow=True).text
    study = Study.objects.get()
    assert study.options == study.task.settings()


def test_pages_and_csv_hold_the_same_rows(api):
    study = make_study(owner=find_account())
    for seed in range(11):
        Run(study, seed).until("finished")
    base, rows, pages = f"/api/v1/studies/{study.slug}/tables/choices", [], 0
    address = f"{base}/?limit=150"
    while address:
        page = api.get(address).json()
        rows, address, pages = rows + page["results"], page["next"], pages + 1
    text = b"".join(api.get(f"{base}.csv", headers={"Accept": "text/csv"}))
    table = pd.read_csv(io.BytesIO(text))
    assert (pages, len(rows)) == (2, 11 * 20)
    given = table.columns[table.notna().all()]
    pd.testing.assert_frame_equal(pd.DataFrame(rows)[given], table[given])
    assert api.get(f"{base}/?cursor=soon").status_code == 400
    assert "valuations" in api.get(f"{base}s/").json()["detail"]


def test_results_forget_someone_who_withdraws_even_while_a_report_is_being_made(api):
    study = make_study(owner=find_account())
    base = f"/api/v1/studies/{study.slug}"
    leaving, _ = (Run(study, seed).until("finished") for seed in range(2))
    work(jobs.FIT)
    in_progress = handlers.write_report(Job(study=study))
    in_progress()
    assert api.get(f"{base}/summary/").json()["sample"]["analysed"] == 2
    page = api.get(f"{base}/report.html")
    assert page["Content-Security-Policy"].startswith("sandbox")
    packed = api.get(f"{base}/report.html", headers={"Accept-Encoding": "gzip"})
    assert packed["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.content) == page.content
    assert page.content.startswith(b"<!doctype html>")

    leaving.sync(leave="withdraw")
    in_progress()
    assert api.get(f"{base}/summary/").status_code == 404
    assert {row["participant"] for row in api.get(f"{base}/fits/").json()["results"]} == {"p002"}
    work(jobs.REPORT)
    assert Report.objects.get().summary["sample"]["excluded_people"] == {"withdrew": 1}


@pytest.mark.parametrize("path", ["responses/", "tables/valuations/"])
def test_pages_miss_no_row_while_answers_arrive(path):
    study = make_study()
    api, runs = Api(study), [Run(study, seed).until("bid") for seed in range(3)]
    waiting = [(run, entry) for run in runs[::-1] for entry in run.entries()[::-1]]
    rows, cursor = [], 0
    while (page := api.get(f"{path}?limit=2&cursor={cursor}"))["results"] or waiting:
        rows, cursor = rows + page["results"], page["cursor"]
        if waiting:
            run, entry = waiting.pop()
            run.sync(answers=[entry])
    assert rows == api.get(path)["results"]
    assert len(rows) == (study.responses.count() if path == "responses/" else 15)
    assert {row["participant"] for row in api.get(f"{path}?participant=p002")["results"]} == {
        "p002"
    }


@pytest.mark.django_db(transaction=True)
def test_a_row_whose_commit_is_overtaken_is_not_skipped():
    """On PostgreSQL, a lower key can be committed later. SQLite has one writer at a time."""
    study = make_study()
    api, (slow, quick) = Api(study), (Run(study, seed).until("bid") for seed in range(2))
    entries, cursor = (slow.entries()[:1], quick.entries()[:1]), api.get("responses/")["cursor"]
    written, overtaken = threading.Event(), threading.Event()

    def act(number):
        if number == 0:
            with transaction.atomic():
                sync(slow.person.token, Upload(tab="one", answers=entries[0]))
                written.set()
                overtaken.wait(1)
                time.sleep(0.3)
            return None
        assert written.wait(30)
        quick.post(answers=entries[1])
        overtaken.set()
        return api.get(f"responses/?cursor={cursor}")["results"]

    assert [row["participant"] for row in at_once(act, 2)[1]] == ["p001", "p002"]


def test_trial_sets_are_listed_before_and_after_they_are_built():
    study = make_study()
    run, api = Run(study), Api(study)
    assert [
        each["trials"] and len(each["trials"]) for each in api.get("trial-sets/")["results"]
    ] == [5, None, None]
    run.until("choose-2")
    assert [len(each["trials"]) for each in api.get("trial-sets/?participant=p001")["results"]] == [
        5,
        10,
        10,
    ]


def test_every_error_has_one_shape(api, monkeypatch):
    study = make_study(owner=find_account())
    base = f"/api/v1/studies/{study.slug}/"
    refusals = [
        api.patch(base, "{", "application/json"),
        api.patch(base, "[" * 5000, "application/json"),
        api.patch(base, {"name": "a\0"}, "application/json"),
        api.patch(base, {"recruiting": {"capacity": 0}}, "application/json"),
        api.patch(base, {"status": "archived"}, "application/json"),
        api.get(f"{base}participants/?staus=active"),
        Client().get(base),
        as_user(find_account(), "read").delete(base),
        api.get(f"{base}participants/p001/"),
        api.get(f"{base}nowhere"),
        api.put(base),
        api.patch(base, {"name": "x" * 1_000_000}, "application/json"),
        api.patch(base, "name=x", "application/x-www-form-urlencoded"),
    ]
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "1/minute")
    cache.clear()
    api.get(base)
    refusals.append(api.get(base))
    assert [each.status_code for each in refusals] == [
        *[400] * 6,
        401,
        403,
        404,
        404,
        405,
        413,
        415,
        429,
    ]
    assert all(set(each.json()) == {"detail", "code", "fields"} for each in refusals)
    assert list(refusals[3].json()["fields"]) == ["recruiting.capacity"]
    assert int(refusals[-1]["Retry-After"]) > 0


def test_pages_and_lists_make_as_many_queries_for_many_people_as_for_few():
    study = make_study(recruiting={"channel": "prolific"})
    api, counts = Api(study), []
    lists = (
        "",
        "monitor/",
        "participants/",
        "participants/?flagged=false",
        "responses/",
        "trial-sets/",
        "fits/",
    )
    lists += (
        "tables/valuations/",
        "tables/participants/",
        "payments/",
        "batches/",
        "due-back/",
        "jobs/",
        "events/",
    )
    pages = (
        "",
        "quality/",
        "due-back/",
        "pay/",
        "results/",
        "log/",
        "people/1/",
        "consent/",
        "recruiting/",
    )
    addresses = ["/api/v1/studies/", "/dashboard/", *(api.base + each for each in lists)]
    addresses += [f"/dashboard/studies/{study.slug}/{each}" for each in pages]
    for seeds in (range(2), range(2, 6)):
        for seed in seeds:
            Run(study, seed, f"id{seed}").until("between" if seed % 2 else "finished")
            api("POST", "batches/")
            api("PUT", f"participants/p00{seed + 1}/exclusion/", kept=True)
            make_study()
        counts.append({})
        for address in addresses:
            with CaptureQueriesContext(connection) as queries:
                assert api.client.get(address).status_code == 200
            counts[-1][address] = len(queries)
    assert counts[0] == counts[1]


def test_a_misspelt_paradigm_is_not_taken_for_one_without_studies():
    reply = Api(make_study()).client.get("/api/v1/studies/?paradigm=lotery")
    assert (reply.status_code, 'Did you mean "lottery"' in reply.json()["detail"]) == (400, True)


def test_a_request_without_a_token_is_told_how_to_send_one(client):
    reply = client.get("/api/v1/studies/")
    assert (reply.status_code, "Authorization: Bearer" in reply.json()["detail"]) == (401, True)
