"""A participant's steps, from each door to the completion code."""

import secrets
import time
from collections import defaultdict
from contextlib import suppress

from benchmarks.everything.client import Client
from benchmarks.everything.forms import form_of
from benchmarks.measuring import Usage
from tasks_app.bots import Json
from tasks_app.paradigms.task import find_task
from tests.bots import enrol_bot, play

_ANSWERS_AN_UPLOAD = 10


def leave_midway(client: Client, link: str) -> None:
    """Someone who is between visits or, if there is only one, in their first trials."""
    address = enrol_bot(client.http, link)
    task = find_task(client.case.paradigm)

    def send(upload: Json) -> Json:
        reply: Json = client.http.post(address, json=upload | {"begin": False}).json()
        stage = reply.get("stage")
        in_trials = stage and stage["visits"] == 1 and task.screen(stage["screen"]).table
        if reply["state"] == "between" or in_trials:
            raise StopIteration
        return reply

    with suppress(StopIteration):
        play(client.case.paradigm, send, client.case.seed)


def take_part(client: Client, link: str, later_link: str) -> None:
    """As someone from Prolific. Each kind of upload is recorded at its slowest."""
    identity = f"?PROLIFIC_PID={secrets.token_hex(12)}"
    form = form_of(client.get(link + identity).text)
    client.send("POST", f"{link}opened/")
    agreed = client.send("POST", link + identity, "agree", data=form | {"decision": "agree"})
    player = agreed.headers["location"]
    client.get(player)
    client.get(later_link + identity)
    steps: dict[str, list[Usage]] = defaultdict(list)
    screen, waiting_since = "", 0.0

    def send(upload: Json) -> Json:
        nonlocal screen, waiting_since
        sent = time.perf_counter()
        response, usage = client.measured("POST", f"{player}sync/", json=upload)
        reply: Json = response.json()
        if not upload.get("answers"):
            steps["asks for a stage"].append(usage)
        else:
            within = reply.get("position") == upload["has_stage"]
            steps[f"answers {screen}" if within else f"ends {screen}"].append(usage)
        if reply["state"] == "waiting":
            waiting_since = waiting_since or sent
        elif waiting_since:
            waited, waiting_since = Usage(time.perf_counter() - waiting_since), 0
            client.record.add(client.case, "worker", "from the last bid to tailored trials", waited)
        screen = reply["stage"]["screen"] if "stage" in reply else screen
        return reply

    play(client.case.paradigm, send, client.case.seed, _ANSWERS_AN_UPLOAD)
    for step, usages in steps.items():
        slowest = max(usages, key=lambda usage: usage.seconds)
        client.add("POST", f"{player}sync/", step, slowest, interactive=True)


def use_other_doors(client: Client, study: Json) -> None:
    """It leaves the study as a lab's, with tickets."""
    base = f"/api/v1/studies/{study['id']}/"
    client.send("POST", f"{study['link']}bots/", data={"key": secrets.token_hex(16)})
    client.measured("PATCH", base, json={"recruiting": {"channel": "lab"}})
    client.get(client.send("POST", f"{base}tickets/", json={"count": 50}).json()[0]["link"])
    client.get(client.http.get(f"{base}links/").json()["kiosk"])
