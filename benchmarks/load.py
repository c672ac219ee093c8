"""2,000 people who join over two minutes, answer once a second and upload every five seconds."""

import argparse
import asyncio
import random
import resource
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks import rig
from benchmarks.people import Person
from tasks_app.paradigms.task import find_task
from tests.bots import enrol_bot, play
from tests.server import Server

UPLOAD_EVERY = 5

Sideline = Callable[[], float]
"""Something that goes on beside the uploads, again and again. It gives the seconds that it took."""


class Crowd:
    """Keeps each upload's wait under the phase in which it was due."""

    def __init__(self, port: int, link: str) -> None:
        self.port, self.link = port, link
        self.phase, self.over = "joining", False
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.joins: list[float] = []
        self.errors: Counter[str] = Counter()
        self.confirmed = 0

    async def take_part(self, delay: float) -> None:
        await asyncio.sleep(delay)
        person, arrived = Person(self.port), time.perf_counter()
        try:
            await person.join(self.link)
            self.joins.append(time.perf_counter() - arrived)
            due = time.perf_counter() + random.uniform(0, UPLOAD_EVERY)
            while person.trial + UPLOAD_EVERY < person.size:
                await asyncio.sleep(due - time.perf_counter())
                if self.over:
                    return
                phase = self.phase
                await person.upload(UPLOAD_EVERY)
                # From when it was due, so that a delay in this process counts too.
                self.waits[phase].append(time.perf_counter() - due)
                self.confirmed += UPLOAD_EVERY
                due += UPLOAD_EVERY
            self.errors["ran out of trials"] += 1
        except (OSError, EOFError) as error:
            self.errors[repr(error)] += 1
        finally:
            person.connection.close()


def wait_for_sets(web: httpx.Client, study: dict[str, Any]) -> float:
    """From sending the last first-stage answer to holding the first tailored trials."""
    task, address = find_task(study["paradigm"]), enrol_bot(web, study["link"])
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

    play(study["paradigm"], send, seed=None)
    return moments["ready"] - moments["sent"]


def sidelines(
    server: Server, study: dict[str, Any], analysed: int
) -> dict[str, dict[str, Sideline]]:
    """By phase, and by what they measure."""
    server.run("simulate", "lottery", "--participants", str(analysed), "--out", "simulated")
    files = [
        ("files", (each.name, each.read_bytes())) for each in server.folder.glob("simulated/*.csv")
    ]
    form = {"name": "Analysed", "paradigm": "lottery"}
    data = server.api.post("uploads/", data=form, files=files).raise_for_status().json()
    tailored = server.study("lottery", short=False)
    web = httpx.Client(base_url=server.url, timeout=120)
    web.get(server.sign_in_link)

    def fetch(client: httpx.Client, address: str) -> float:
        started = time.perf_counter()
        with client.stream("GET", address) as response:
            for _ in response.raise_for_status().iter_raw():
                pass
        return time.perf_counter() - started

    def wait_during_analysis() -> float:
        while not server.api.get(f"studies/{data['id']}/jobs/?state=running").json()["results"]:
            server.api.post(f"studies/{data['id']}/analyses/main/").raise_for_status()
            time.sleep(0.5)
        # Another waits behind the one that runs, so the worker is never idle.
        server.api.post(f"studies/{data['id']}/analyses/main/").raise_for_status()
        return wait_for_sets(web, tailored)

    table = find_task("risky").science.first_table.name
    return {
        "steady": {},
        "exporting": {
            "every answer as CSV": lambda: fetch(
                server.api, f"studies/{study['id']}/tables/{table}.csv"
            ),
            "the study's page": lambda: fetch(web, f"/dashboard/studies/{study['id']}/"),
        },
        "analysing": {"a waiting person's set": wait_during_analysis},
    }


def repeat(name: str, sideline: Sideline, until: float) -> str:
    times = []
    while time.perf_counter() < until:
        times.append(sideline())
        time.sleep(1)
    return f"{name}: median {np.median(times):.2f} s, longest {max(times):.2f} s, of {len(times)}"


async def measure(
    server: Server, people: int, joining: float, seconds: float, analysed: int
) -> None:
    study = server.study("risky", short=False, settings={"main_trials": 370})
    phases = sidelines(server, study, analysed)
    rig.until_quiet(server.process.pid)
    print(f"{people:,} people ({rig.machine()})", flush=True)
    crowd, notes = Crowd(server.port, study["link"]), {}
    everyone = asyncio.gather(*(crowd.take_part(joining * each / people) for each in range(people)))
    started, used = time.perf_counter(), rig.seconds_used(server)
    while len(crowd.joins) + crowd.errors.total() < people:
        await asyncio.sleep(0.1)
    elapsed = time.perf_counter() - started
    notes["joining"] = [
        f"{len(crowd.joins):,} joined in {elapsed:.0f} s; from the consent "
        f"page to the first trial, 99% within {np.quantile(crowd.joins, 0.99):.2f} s",
        f"cores used: {rig.described(used, rig.seconds_used(server), 1 / elapsed)}",
    ]
    for crowd.phase, beside in phases.items():
        started, used = time.perf_counter(), rig.seconds_used(server)
        _, *notes[crowd.phase] = await asyncio.gather(
            asyncio.sleep(seconds),
            *(asyncio.to_thread(repeat, *each, started + seconds) for each in beside.items()),
        )
        cores = rig.described(used, rig.seconds_used(server), 1 / (time.perf_counter() - started))
        memory = sum(each.memory_info().rss for each in _web_processes(server)) / 1e6
        notes[crowd.phase].append(f"cores used: {cores}; web processes hold {memory:.0f} MB")
    crowd.over = True
    await everyone

    for phase, lines in notes.items():
        median, high, longest = 1000 * np.quantile(crowd.waits[phase], [0.5, 0.99, 1])
        print(
            f"  {phase}: {len(crowd.waits[phase]):,} uploads; median {median:.0f} ms, "
            f"99% within {high:.0f} ms, longest {longest:.0f} ms",
            *lines,
            sep="\n    ",
        )
    stored = rig.committed(
        server.environment,
        server.folder / "data" / "choicelab.sqlite3",
        "tasks_app_response JOIN tasks_app_stage s ON s.id = stage_id WHERE screen = 'offer'",
    )
    print(f"  {crowd.confirmed:,} answers confirmed, {stored:,} stored")
    print(f"  errors: {dict(crowd.errors) or 'none'}", flush=True)


def _web_processes(server: Server) -> list[psutil.Process]:
    return server.children("web")[0].children(recursive=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="200 people, and 5 s a phase")
    parser.add_argument("--database", choices=rig.DATABASES, default="sqlite")
    parser.add_argument("--slow-disk", action="store_true", help="add 5 ms to each sync")
    parser.add_argument("--people", type=int)
    parser.add_argument("--joining", type=float, help="seconds over which they arrive")
    options = parser.parse_args()
    people, joining, seconds, analysed = (200, 12, 5, 8) if options.quick else (2000, 120, 20, 76)
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (10_240, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    with tempfile.TemporaryDirectory() as folder:
        disk = rig.Disk(Path(folder))
        with disk.installed(), rig.database(options.database), Server(folder) as running:
            disk.set_slow(options.slow_disk)
            sizes = options.people or people, options.joining or joining, seconds, analysed
            asyncio.run(measure(running, *sizes))
