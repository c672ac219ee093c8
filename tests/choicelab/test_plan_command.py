"""`choicelab plan`, run as a user runs it."""

import json
import os
import signal
import subprocess
import time

import psutil

from modeling.planning import make_request
from modeling.planning.running import run_plan
from tests.server import CHOICELAB


def test_two_processes_write_the_plan_that_one_computes(tmp_path):
    options = {"participants": "6", "trials": "60", "pool": "12", "studies": "50", "power": "0.9"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [CHOICELAB, "plan", "risky", "--set=eta=0.05", "--seed=2", "--workers=2", *flags]
    done = subprocess.run([*command, "--out", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    summary = json.loads((tmp_path / "plan.json").read_text())
    assert (
        summary == run_plan(make_request("risky", {}, {"eta": 0.05}, options, seed=2), 1).summary()
    )
    assert summary["recommendation"] in done.stdout
    assert summary["recommendation"] in (tmp_path / "report.html").read_text()
    figures = {path.stem for path in (tmp_path / "figures").iterdir()}
    assert figures == {"power", "power_grid", "recovery", "confusion"}


def test_ctrl_c_ends_every_process_and_writes_nothing(tmp_path):
    command = [CHOICELAB, "plan", "distracter", "--workers=2", "--out", tmp_path]
    # A shell's background job ignores Ctrl-C, and so would its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as running:
        parent = psutil.Process(running.pid)
        # Two workers, and the tracker that multiprocessing starts.
        while len(children := parent.children()) < 3:
            assert running.poll() is None
            time.sleep(0.05)
        os.killpg(running.pid, signal.SIGINT)
        # The children share the pipe, so it closes only when all of them have ended.
        _, errors = running.communicate(timeout=60)
    assert (running.returncode, errors, len(children)) == (130, "Cancelled.\n", 3)
    assert not list(tmp_path.iterdir())
