"""How long `serve` and a first `demo` take to be of use."""

import time
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.everything.crowd import UNFINISHED, query
from benchmarks.everything.record import Record
from benchmarks.measuring import Usage, watching
from tasks_app.paradigms.task import task_names
from tests.server import Server, eventually

_REPORTED = "SELECT COUNT(DISTINCT study_id) FROM analyses_report WHERE analysed > 0"
_UNFINISHED = f"SELECT COUNT(*) FROM tasks_app_job WHERE {UNFINISHED}"
_INCOMPLETE = f"{_UNFINISHED} AND kind IN ('rehearse', 'tailor', 'fit', 'report')"


def time_starts(record: Record, folder: Path) -> None:
    def started() -> list[psutil.Process]:
        return psutil.Process().children(recursive=True)

    for name in ("serve", "demo"):
        (folder / name).mkdir()
        record.covered.add(f"choicelab {name}")
    server = Server(folder / "serve")
    for name in ("serve, first start", "serve, later start"):
        with watching(started) as usage:
            server.start()
        server.stop()
        record.add(None, "start", name, usage)

    demo, so_far = Server(folder / "demo", "demo"), Usage()

    demo.environment["NUMBA_CACHE_DIR"] = str(folder / "kernels")  # As after installing.

    def stretch(name: str, work: Callable[[], object]) -> None:
        """Each row counts from the start of the command."""
        with watching(started) as usage:
            work()
        so_far.seconds += usage.seconds
        so_far.cpu_seconds += usage.cpu_seconds
        so_far.peak_mb = max(so_far.peak_mb, usage.peak_mb)
        record.add(None, "start", f"demo, {name}", so_far)

    def count(statement: str) -> int:
        time.sleep(0.1)
        return query(demo, statement)[0][0]

    milestones: dict[str, Callable[[], bool]] = {
        "first report": lambda: count(_REPORTED) > 0,
        "a report in every study": lambda: count(_REPORTED) == len(task_names()),
        "everyone in the reports": lambda: count(_INCOMPLETE) == 0,
        "with intervals": lambda: count(_UNFINISHED) == 0,
    }
    stretch("usable", demo.start)
    try:
        for name, reached in milestones.items():
            stretch(name, lambda reached=reached: eventually(reached, 900))
    finally:
        demo.stop()
