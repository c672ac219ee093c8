"""Tables over real HTTP: the manual's examples, and a download that fails midway (field row 22)."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pandas as pd
import pytest

from tests.server import Server
from tests.shared import ROOT, program

PEOPLE, ROWS = 11, 11 * 2 * 100


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        running.example = running.study(settings={"main_trials": 100, "closing_trials": 0})
        yield running


@pytest.fixture(scope="module")
def answered(server):
    """From here on nothing is fitted, which these tests would only wait behind."""
    server.freeze("analyses", "slow")
    server.run("bots", server.example["link"], "--participants", str(PEOPLE))


def run_example(server, folder, language, number=0):
    """Runs a block of docs/api.md, and then has it leave its table in choices.csv."""
    block = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.S)[
        number
    ]
    command = {
        "sh": lambda: ["sh", "-c", block],
        "python": lambda: [sys.executable, "-c", f"{block}\nchoices.to_csv('choices.csv')"],
        "r": lambda: [program("Rscript"), "-e", f"{block}\nwrite.csv(choices, 'choices.csv')"],
    }[language]()
    token = server.api.headers["Authorization"].split()[1]
    given = {"SERVER": server.url, "STUDY": server.example["id"], "TOKEN": token}
    return subprocess.run(
        command, cwd=folder, env=os.environ | given, capture_output=True, text=True, check=False
    )


def test_the_manuals_example_makes_a_study(server, tmp_path):
    assert '"main_trials":80' in run_example(server, tmp_path, "sh", 1).stdout


def test_the_manuals_example_analyses_a_file(server, tmp_path):
    simulated = ["--participants=2", "--set=main_trials=40", f"--out={tmp_path}"]
    server.run("simulate", "lottery", *simulated)
    done = run_example(server, tmp_path, "sh", 2)
    assert done.returncode == 0, done.stderr
    assert len(pd.read_csv(tmp_path / "fits.csv")) == 2 * 2 * 2


@pytest.mark.parametrize("language", ["sh", "python", "r"])
def test_the_manuals_examples_fetch_a_table(server, answered, tmp_path, language):
    done = run_example(server, tmp_path, language)
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(tmp_path / "choices.csv")
    assert (len(table), set(table.choice)) == (ROWS, {1, 2})


def test_a_download_that_fails_midway_is_never_taken_for_a_whole_one(server, answered, tmp_path):
    """The last person's trials are damaged, which the export meets only after it has begun."""
    with (
        closing(
            sqlite3.connect(server.folder / "data" / "choicelab.sqlite3", timeout=30)
        ) as database,
        database,
    ):
        last = "SELECT max(id) FROM tasks_app_participant"
        database.execute(
            f"UPDATE tasks_app_stage SET trials = '[]' WHERE participant_id = ({last})"
        )
    base = f"studies/{server.example['id']}"
    for path in ("tables/choices.csv", "tables/choices.jsonl", "exports/psych-ds.zip"):
        for encoding in ("gzip", "identity"):
            with pytest.raises(httpx.TransportError):
                server.api.get(f"{base}/{path}", headers={"Accept-Encoding": encoding})
    for language in ("sh", "python", "r"):
        assert run_example(server, tmp_path, language).returncode != 0
