"""The hierarchical model, asked for through the API of a running server."""

import subprocess

from tests.server import CHOICELAB, Server, eventually


def test_a_slow_analysis_shows_progress_and_holds_up_no_other_result(tmp_path):
    with Server(tmp_path) as server:
        study = server.study("estimation")
        address = f"studies/{study['id']}/analyses/"

        def bots(count):
            subprocess.run(
                [CHOICELAB, "bots", study["link"], "--participants", str(count)], check=True
            )

        def standing():
            return server.api.get(address).json()[0]

        assert "Nobody has finished" in server.api.post(f"{address}hierarchical/").text
        bots(3)
        assert standing()["state"] == "not run"
        assert server.api.post(f"{address}hierarchical/").status_code == 202
        eventually(lambda: 0 < standing()["progress"] < 1, 300)

        with server.frozen("slow"):
            bots(1)
            eventually(
                lambda: (
                    {"all", "p004"} <= {fit["participant"] for fit in server.rows(study, "fits")}
                ),
                300,
            )
        eventually(lambda: standing()["state"] == "done", 400)
        assert "R-hat" in server.api.get(f"{address}hierarchical/report.html").text
