"""The project as a Django user and as someone who installs it meet it."""

import io
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import httpx
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from choicelab.cli.new_paradigm import new_paradigm
from modeling.errors import InputError
from tasks_app.paradigms.task import find_task, task_names
from tests.browser.visitor import Visitor
from tests.chromium import launch
from tests.manual import as_run, commands
from tests.server import Server, eventually
from tests.shared import ROOT

UV = Path(sys.executable).with_name("uv")
EXAMPLE = ROOT / "examples" / "discounting"
OWN = "a-wait"


def test_platform_is_no_package_since_that_would_hide_pythons_own_module():
    assert not (ROOT / "platform" / "__init__.py").exists()


def test_every_benchmark_still_imports():
    """Nothing else in CI runs them, so a part that they use could vanish unnoticed."""
    files = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("benchmarks/everything/*.py")]
    names = [".".join(each.relative_to(ROOT).with_suffix("").parts) for each in files]
    assert "benchmarks.load" in {import_module(name).__name__ for name in names}


@pytest.mark.parametrize(
    "command",
    [
        "check --fail-level WARNING",
        "makemigrations --check --dry-run",
        "spectacular --validate --fail-on-warn",
    ],
)
def test_manage_py_finds_nothing_amiss(command):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "choicelab.settings"}
    subprocess.run(
        [sys.executable, ROOT / "manage.py", *command.split()], env=environment, check=True
    )


def install(folder, *sources):
    if not folder.exists():
        subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    pins = ["--constraint", ROOT / "constraints.txt"]
    subprocess.run(
        [UV, "pip", "install", "--quiet", "--python", folder, *pins, *sources], check=True
    )
    return folder / "bin" / "choicelab"


def test_the_example_is_under_200_lines_and_is_what_a_checkout_writes(tmp_path):
    new_paradigm("discounting", tmp_path / "new")
    written = {
        path.relative_to(tmp_path / "new"): path.read_text() for path in tmp_path.rglob("*.*")
    }
    tracked = subprocess.check_output(["git", "ls-files"], cwd=EXAMPLE, text=True).split()
    assert written == {Path(name): (EXAMPLE / name).read_text() for name in tracked}
    assert sum(len(text.splitlines()) for text in written.values()) < 200


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, "will not do") for name in ("", "My Task", "../up", "2afc", "a_", "a" * 31)),
        *((name, "is taken") for name in ("lottery", "player", "rest-framework")),
        ("mine", "mine already exists"),
    ],
)
def test_a_new_paradigm_needs_a_good_name_and_a_new_folder(name, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    with pytest.raises(InputError, match=message):
        new_paradigm(name)
    assert list(tmp_path.rglob("*")) == [tmp_path / "mine"]


def test_a_wheel_runs_the_demo_with_a_paradigm_that_it_wrote(tmp_path, monkeypatch, full):
    monkeypatch.chdir(tmp_path)
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    program = install(tmp_path / "venv", next(tmp_path.glob("*.whl")), "pytest")
    for words in commands(ROOT / "docs/paradigms.md"):
        if words != ["demo"]:
            own = [word.replace("patience", OWN) for word in words]
            subprocess.run([program, *as_run(own, full)], check=True)
        if words[0] == "new-paradigm":
            install(tmp_path / "venv", tmp_path / OWN)
    # The package's own test makes the checks of `check-paradigm`.
    subprocess.run([program.with_name("pytest"), OWN, *["--collect-only"] * (not full)], check=True)
    if not full:
        assert json.loads(Path("plan/plan.json").read_text())["recommended"]["cost"] == 12 * 2

    with Server(tmp_path, "demo", [program]) as server, httpx.Client(base_url=server.url) as web:
        assert "Demo: Lotteries" in web.get(server.sign_in_link, follow_redirects=True).text
        for name in task_names():
            assert "shortened demo" in web.get(f"/s/demo-{name}/").text
            for path in ("player/main.js", *(screen.module for screen in find_task(name).screens)):
                assert "javascript" in web.get(f"/static/{path}").headers["content-type"]
            # Simulated people come study by study, in order of name. Closing turns them away.
            server.api.patch(f"studies/demo-{name}/", json={"status": "closed"}).raise_for_status()
        assert web.get("/api/v1/").status_code == 200
        assert "first estimate of the discount rate" in web.get(f"/dashboard/new/{OWN}/").text

        demo, lottery = {"id": f"demo-{OWN}"}, server.study("lottery")
        for link in (f"{server.url}/s/{demo['id']}/", lottery["link"]):
            server.run("bots", link, "--participants", "1", "--seed", "0")
        # In a thread, since the browser tests may have Playwright running in this one.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(take_in_a_browser, f"{server.url}/s/{demo['id']}/").result()

        def summary():
            found = server.api.get(f"studies/{demo['id']}/summary/").json()
            return found.get("sample", {}).get("analysed") == 14 and not found["pending"] and found

        assert eventually(summary, seconds=400)["scorecard"][0]["estimate"] > 0
        assert eventually(lambda: server.rows(lottery, "fits"))
        check_what_was_stored(server.api.get(f"studies/{demo['id']}/exports/archive.zip").content)
        # A report may fit the last person itself, before their own job has stored the fits.
        eventually(
            lambda: sum(bool(fit["k_low"]) for fit in server.rows(demo, "fits")) == 2 * 14, 400
        )
        fits = pd.DataFrame(server.rows(demo, "fits"))
        assert fits.groupby("n").size().to_dict() == {12 + 12: 2 * 2, 24 + 80: 2 * 12}
        assert ((fits.k_low <= fits.k) & (fits.k <= fits.k_high)).all()
    assert "Traceback" not in server.log.read_text()


class Waiter(Visitor):
    """Discounts hyperbolically, at 2% a day, going by the words on the screen."""

    def on_offers(self):
        left, right = self.page.locator(".worded").all_inner_texts()
        today, wait = (left, right) if "today" in left else (right, left)
        now, later, days = map(float, re.findall(r"[\d.]+", f"{today} {wait}"))
        self.take_side([left, right].index(wait if later / (1 + 0.02 * days) > now else today))

    on_screening = on_offers


def take_in_a_browser(link):
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        Waiter(page, "keyboard").join({"link": link}).until("finished")
        assert "$2.00" in page.locator("#stage").inner_text()


def check_what_was_stored(archive):
    with ZipFile(io.BytesIO(archive)) as files:
        (name,) = (name for name in files.namelist() if "offers" in name and name.endswith(".csv"))
        own = pd.read_csv(files.open(name)).query("device == 'keyboard'")
    worth = 1 / (1 + 0.02 * own.days)
    assert len(own) == 12
    assert list(own.choice == "later") == list(own.later * worth > own.now)
    assert list(own.worth) == pytest.approx(list(worth), abs=0.25)


def test_it_installs_from_a_git_url(tmp_path):
    program = install(tmp_path / "venv", f"git+{ROOT.as_uri()}")
    subprocess.run(
        [program, "simulate", "lottery", "--participants", "1", "--out", "."],
        cwd=tmp_path,
        check=True,
    )
    assert len((tmp_path / "choices.csv").read_text().splitlines()) == 1 + 680
