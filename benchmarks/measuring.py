"""Timing calls and commands."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("CHOICELAB_SHARED", ROOT.parent / "shared")) / "data"
CHOICELAB = str(Path(sys.executable).with_name("choicelab"))

# A small process starts the command, because a child's peak memory counts what it was forked from.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def command(label: str, *arguments: object) -> tuple[float, float]:
    """Runs `choicelab ARGUMENTS`; prints and returns its seconds and peak megabytes."""
    output = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, CHOICELAB, *map(str, arguments)]
    )
    elapsed, peak = map(float, output.split())
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{label}: {elapsed:.2f} s, {megabytes:.0f} MB", flush=True)
    return elapsed, megabytes
