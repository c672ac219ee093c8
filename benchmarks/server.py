"""What people wait for on a running embedded server: start-up, their sets, results and pages."""

import secrets
import statistics
import tempfile
import time
from functools import partial
from typing import Any

import httpx
import numpy as np

from benchmarks.measuring import command, seconds
from tasks_app.bots import take_study
from tasks_app.paradigms.task import find_task
from tests.server import Server, eventually


def wait_for_sets(web: httpx.Client, study: dict[str, Any]) -> float:
    """From sending the last first-stage answer to holding the first tailored trials."""
    task, rng = find_task(study["paradigm"]), np.random.default_rng()
    address = web.post(f"{study['link']}bots/", data={"key": secrets.token_hex(16)}).json()["sync"]
    tables: dict[int, Any] = {}
    moments = {}

    def send(upload: dict[str, Any]) -> Any:
        if tables.get(upload.get("has_stage", -1)) is task.science.first_table:
            moments["sent"] = time.perf_counter()
        reply = web.post(address, json=upload).json()
        if "stage" in reply:
            tables[reply["position"]] = table = task.screen(reply["stage"]["screen"]).table
            if table in task.science.tailored_tables:
                moments.setdefault("ready", time.perf_counter())
        return reply

    take_study(send, task, task.science.recruit(task.science.population(), rng), rng, batch=500)
    return moments["ready"] - moments["sent"]


def until_analysed(server: Server, study: dict[str, Any], people: int) -> None:
    summary = f"studies/{study['id']}/summary/"
    eventually(
        lambda: server.api.get(summary).json().get("sample", {}).get("analysed") == people, 900
    )


def measure(server: Server, web: httpx.Client, paradigm: str, bots: int) -> None:
    study = server.study(paradigm, short=False)
    waits, reports = [], []
    for people in range(1, 5):
        waits.append(wait_for_sets(web, study))
        reports.append(seconds(partial(until_analysed, server, study, people)))
    print(f"{paradigm}: last bid to sets ready, median {statistics.median(waits[1:]):.2f} s")
    print(f"{paradigm}: last answer to report, median {statistics.median(reports[1:]):.1f} s")

    command(f"{paradigm}: {bots} bots", "bots", study["link"], "--participants", bots)
    until_analysed(server, study, 4 + bots)
    web.get(server.run("signin", "--port", str(server.port)))
    page = seconds(lambda: web.get(f"/dashboard/studies/{study['id']}/").raise_for_status(), 9)
    print(f"{paradigm}: the study's page with {4 + bots} people, {page * 1000:.0f} ms")
    for path in ("participants/", "fits/", "tables/choices/", "tables/choices.csv"):
        took = seconds(partial(server.api.get, f"studies/{study['id']}/{path}"), 5)
        print(f"{paradigm}: API {path}, {took * 1000:.0f} ms", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(folder) as running:
        running.stop()
        print(f"serve, until ready: {seconds(running.start):.1f} s")
        with httpx.Client(base_url=running.url, timeout=60) as client:
            measure(running, client, "lottery", bots=70)
            measure(running, client, "distracter", bots=5)
