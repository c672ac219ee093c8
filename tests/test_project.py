"""The project as a Django user and as someone who installs it meet it."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tasks_app.paradigms.task import find_task, task_names
from tests.server import Server, eventually
from tests.shared import ROOT

UV = Path(sys.executable).with_name("uv")


def test_platform_is_no_package_since_that_would_hide_pythons_own_module():
    assert not (ROOT / "platform" / "__init__.py").exists()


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


def install(source, folder):
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    pins = ["--compile-bytecode", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([UV, "pip", "install", "--quiet", "--python", folder, *pins, source], check=True)
    return folder / "bin" / "choicelab"


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    program = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    with Server(tmp_path, "demo", [program]) as server, httpx.Client(base_url=server.url) as web:
        assert "Demo: Lotteries" in web.get(server.sign_in_link, follow_redirects=True).text
        for name in task_names():
            assert "shortened demo" in web.get(f"/s/demo-{name}/").text
            for path in ("player/main.js", *(screen.module for screen in find_task(name).screens)):
                assert "javascript" in web.get(f"/static/{path}").headers["content-type"]
        assert web.get("/api/v1/").status_code == 200

        def analysed():
            return (
                server.api.get("studies/demo-lottery/summary/")
                .json()
                .get("sample", {})
                .get("analysed")
            )

        eventually(lambda: analysed() == 12, seconds=400)
        assert {fit["n"] for fit in server.rows({"id": "demo-lottery"}, "fits")} == {320}


def test_it_installs_from_a_git_url(tmp_path):
    program = install(f"git+{ROOT.as_uri()}", tmp_path / "venv")
    subprocess.run(
        [program, "simulate", "lottery", "--participants", "1", "--out", "."],
        cwd=tmp_path,
        check=True,
    )
    assert len((tmp_path / "choices.csv").read_text().splitlines()) == 1 + 680
