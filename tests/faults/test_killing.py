"""Field row 8: processes are killed in mid-study, and nothing that was confirmed is lost."""

import random
import signal
import socket
import subprocess
import time
from collections import Counter

import psutil
import pytest

from tests.server import CHOICELAB, Server, eventually

pytestmark = pytest.mark.database


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running


def kill(processes):
    for process in processes:
        process.kill()


def all_gone(processes):
    return eventually(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in processes), 10
    )


def crash_and_restart(server):
    children = server.children()
    server.stop(signal.SIGKILL)
    all_gone(children)
    server.start()


def test_bots_finish_whole_while_every_process_is_killed_in_turn(server, full):
    people, rounds = (60, 3) if full else (24, 1)
    study = server.study(short=False)
    bots = subprocess.Popen(
        [CHOICELAB, "bots", study["link"], "--participants", str(people), "--seed", "1"]
    )
    rng = random.Random(1)
    try:
        eventually(lambda: server.rows(study, "tables/valuations"))
        for _ in range(rounds):
            for role in ("waiting", "web", "analyses"):
                kill(server.children(role))
                time.sleep(rng.uniform(0.5, 2))
            assert bots.poll() is None or rounds > 1, "the faults came too late to matter"
            crash_and_restart(server)
        assert bots.wait(600) == 0
    finally:
        bots.kill()

    for table, each in (("valuations", 33), ("choices", 680)):
        keys = Counter(
            (row["participant"], row["visit"], row["trial"])
            for row in server.rows(study, f"tables/{table}")
        )
        assert (len(keys), set(keys.values())) == (people * each, {1})
    assert [len(person["pay"]) for person in server.rows(study, "participants")] == [6] * people
    eventually(lambda: len(server.rows(study, "fits")) == 4 * people, 200)


def test_ctrl_c_stops_every_process_and_frees_the_port(server):
    children = server.children()
    assert all(server.children(role) for role in ("web", "waiting", "analyses"))
    assert server.stop() == 0
    all_gone(children)
    socket.create_server(("127.0.0.1", server.port)).close()
    assert "Traceback" not in server.log.read_text()


def test_a_second_server_on_the_same_port_or_data_is_refused(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    for options, cause in (
        (["--port", server.port, "--data-dir", tmp_path / "other"], "Address already in use"),
        (["--port", free], "Another choicelab is serving"),
    ):
        command = [CHOICELAB, "serve", *map(str, options)]
        done = subprocess.run(
            command, env=server.environment, capture_output=True, text=True, timeout=60
        )
        assert (done.returncode, cause in done.stderr) == (1, True)
    listening = [
        each
        for child in server.children()
        for each in child.net_connections()
        if each.status == psutil.CONN_LISTEN
    ]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
