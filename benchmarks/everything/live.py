"""One study on a running server, from its first participant to its deletion."""

from typing import Any

from django.contrib.auth.models import User

from benchmarks.everything import changing, commands, reading, taking_part
from benchmarks.everything.cases import MILLION, SMALL_PLAN, Case
from benchmarks.everything.client import Client
from benchmarks.everything.crowd import multiply
from benchmarks.everything.record import Record
from choicelab.accounts.models import issue_token
from choicelab.accounts.signin import sign_in_path
from modeling.science import find_science
from tasks_app.models import Study
from tests.server import Server, eventually

_BOTS = 4
_plans: dict[str, dict[str, Any]] = {}


def time_study(server: Server, record: Record, case: Case) -> None:
    # An account for each, since the API limits each account's rate.
    user = User.objects.create_user(f"{case.paradigm}-{case.size}")
    User.objects.get_or_create(username="colleague")
    client = Client(server, record, case, sign_in_path(user), issue_token(user, "Timing", "write"))
    study = _filled_study(client)
    slug, science = study["id"], find_science(case.paradigm)
    base, table = (
        f"/api/v1/studies/{slug}/",
        (*science.tailored_tables, science.first_table)[0].name,
    )

    _finish_one_more(client, study)
    _add_plan(client, slug)
    _time_operations(client)
    if case.is_first and case.size != MILLION and record.wants("command"):
        commands.time_backup(record, case, server.folder / "data")
    files, last_finisher = {}, case.people - case.people % (_BOTS + 1) - 1
    # What a request queues must not run beside the next one.
    with server.frozen("worker"):
        changing.pay(client, slug)
        reading.read_everything(client, slug, person=last_finisher)
        if record.wants("api", "dashboard"):
            files = reading.download_everything(client, slug, table)
            changing.change_in_dashboard(client, slug, files)
            changing.change_by_api(client, slug, files, table)
        taking_part.use_other_doors(client, study)
        client.cancel_jobs()
    if files and case.takes_its_time and record.wants("worker"):
        _restore(client, files["archive.zip"])
    client.send("DELETE", base, job=True)
    client.send("POST", "/dashboard/logout/")
    client.send("DELETE", f"/api/v1/tokens/{user.api_tokens.latest('pk').pk}/")
    client.http.close()


def _filled_study(client: Client) -> dict[str, Any]:
    """One in five has not finished."""
    case = client.case
    fields = {
        "name": "Timed",
        "paradigm": case.paradigm,
        "is_test": True,
        "settings": case.settings | {"fee": "6.50"},
        "recruiting": {"channel": "prolific", "budget": 10**7},
    }
    study: dict[str, Any] = client.measured("POST", "/api/v1/studies/", json=fields)[0].json()
    # Their fits wait until all are in, so that one report serves.
    with client.server.frozen("analyses"):
        bots = (study["link"], "--participants", _BOTS, "--seed", case.seed)
        commands.timed(client.record, case, f"bots, {_BOTS} people", *bots)
        taking_part.leave_midway(client, study["link"])
        client.wait_for("tailor")
    client.wait_for()
    multiply(client.server, study["id"], case.people)
    return study


def _finish_one_more(client: Client, study: dict[str, Any]) -> None:
    case, server = client.case, client.server
    links = client.http.get(f"/api/v1/studies/{study['id']}/links/").json()["visits"]
    with server.frozen("slow"):
        with server.frozen("analyses"):
            taking_part.take_part(client, study["link"], links[-1]["link"].partition("?")[0])
            if not client.record.wants("worker") or (case.size == MILLION and not case.long):
                client.cancel_jobs()
                return
        with client.working("from the last answer to a new report", "fit", "report"):
            pass
        if not case.takes_its_time:
            client.cancel_jobs()
            return
    with client.working("from there to the report with intervals"):
        pass
    for name, analysis in find_science(case.paradigm).optional_analyses.items():
        if case.long and analysis.installed:
            with client.working(f"the analysis {name}"):
                client.measured("POST", f"/api/v1/studies/{study['id']}/analyses/{name}/")


def _add_plan(client: Client, slug: str) -> None:
    """A plan does not depend on the study's people, so each paradigm's first serves at every size."""
    study = Study.objects.get(slug=slug)
    if study.paradigm in _plans:
        study.plans.create(**_plans[study.paradigm])
        return
    with client.working("a plan, of a small pool"):
        client.measured("POST", f"/api/v1/studies/{slug}/plans/", json={"options": SMALL_PLAN})
    _plans[study.paradigm] = dict(
        study.plans.values("size", "summary", "request", "gzipped_html").get()
    )


def _time_operations(client: Client) -> None:
    eventually(lambda: client.http.get("/readyz").is_success)
    client.get("/readyz")
    token = (client.server.folder / "data" / "metrics_token").read_text().strip()
    client.send("GET", "/metrics", headers={"Authorization": f"Bearer {token}"})


def _restore(client: Client, archive: bytes) -> None:
    with client.server.frozen("analyses"):
        with client.working("restoring an archive", "restore"):
            files = {"file": ("archive.zip", archive)}
            made = client.measured("POST", "/api/v1/imports/", files=files)[0].json()
        client.measured("DELETE", f"/api/v1/studies/{made['id']}/")
