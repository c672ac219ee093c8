"""Timed requests to a running server, each named for its route."""

import re
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import httpx
from django.urls import resolve

from benchmarks.everything.cases import Case
from benchmarks.everything.crowd import UNFINISHED, query
from benchmarks.everything.record import Record
from benchmarks.measuring import Usage, watching
from tests.server import Server, eventually

REPEATS = 3


class Client:
    """Signed in to the dashboard, and with a token for the API."""

    def __init__(self, server: Server, record: Record, case: Case, sign_in: str, token: str):
        self.server, self.record, self.case = server, record, case
        self.http = httpx.Client(
            base_url=server.url, headers={"Authorization": f"Bearer {token}"}, timeout=900
        )
        web = server.children("web")[0]
        self._web = [web, *web.children(recursive=True)]
        self.send("GET", sign_in)

    def measured(self, method: str, path: str, **request: Any) -> tuple[httpx.Response, Usage]:
        """Raises unless the server accepts it."""
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken") or ""}
        with watching(lambda: self._web) as usage:
            reply = self.http.request(
                method, path, headers=headers | request.pop("headers", {}), **request
            )
        if reply.is_error:
            raise httpx.HTTPStatusError(
                f"{method} {path}: {reply.text[:300]}", request=reply.request, response=reply
            )
        self.record.covered |= {_route(path), f"{method} {_route(path)}"}
        return reply, usage

    def send(
        self, method: str, path: str, note: str = "", *, job: bool = False, **request: Any
    ) -> httpx.Response:
        """Once, since it may change something."""
        reply, usage = self.measured(method, path, **request)
        self.add(method, path, note, usage, interactive=not job)
        return reply

    def get(self, path: str, note: str = "") -> httpx.Response:
        """The first time, and then the median of several."""
        reply, first = self.measured("GET", path)
        later = [self.measured("GET", path)[1] for _ in range(REPEATS)]
        usage = replace(
            first,
            seconds=statistics.median(each.seconds for each in later),
            cpu_seconds=statistics.mean(each.cpu_seconds for each in later),
        )
        self.add("GET", path, note, usage, interactive=True, first_seconds=first.seconds)
        return reply

    def download(self, path: str, note: str, encoding: str = "identity") -> bytes:
        pieces, first, headers = [], 0.0, {"Accept-Encoding": encoding}
        with watching(lambda: self._web) as usage:
            started = time.perf_counter()
            with self.http.stream("GET", path, headers=headers) as reply:
                for piece in reply.raise_for_status().iter_bytes():
                    pieces.append(piece)
                    if not first and sum(map(len, pieces)) > 1000:  # More than the headings.
                        first = time.perf_counter() - started
        content = b"".join(pieces)
        rows = (
            content.count(b"\n") - path.endswith("csv") if path.endswith(("csv", "jsonl")) else None
        )
        self.record.covered |= {_route(path), f"GET {_route(path)}"}
        self.add("GET", path, note, usage, first_seconds=first or usage.seconds, rows=rows)
        return content

    def add(self, method: str, path: str, note: str, usage: Usage, **more: Any) -> None:
        route = _route(path)
        top = route.split("/")[1]
        interface = (
            "participant" if top in ("p", "s", "room") else "api" if top == "api" else "dashboard"
        )
        name = f"{method} {re.sub(r'<[a-z]+:', '<', route)}{note and f' [{note}]'}"
        self.record.add(self.case, interface, name, usage, **more)

    @contextmanager
    def working(self, name: str, *kinds: str) -> Iterator[None]:
        """Times the workers until no job of these kinds is left."""
        workers = self.server.children("worker")
        with watching(lambda: workers) as usage:
            yield
            self.wait_for(*kinds)
        self.record.add(self.case, "worker", name, usage)

    def wait_for(self, *kinds: str) -> None:
        listed = f"SELECT kind FROM tasks_app_job WHERE {UNFINISHED}"
        eventually(
            lambda: not any(not kinds or kind in kinds for (kind,) in query(self.server, listed)),
            3600,
        )
        failed = query(self.server, "SELECT kind, error FROM tasks_app_job WHERE state = 'failed'")
        assert not failed, failed

    def cancel_jobs(self) -> None:
        query(self.server, f"UPDATE tasks_app_job SET state = 'cancelled' WHERE {UNFINISHED}")


def _route(path: str) -> str:
    return f"/{resolve(httpx.URL(path).path).route}"
