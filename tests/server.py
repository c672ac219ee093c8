"""A real `choicelab serve` on its own port and data, driven from outside as a user would."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
from redis import Redis

CHOICELAB = str(Path(sys.executable).with_name("choicelab"))


def eventually(probe, seconds=90):
    """The probe's first truthy result."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def new_database():
    """The address of an empty database on the PostgreSQL that `scripts/with-services` runs."""
    database, name = os.environ["DATABASE_URL"], f"server_{uuid.uuid4().hex}"
    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{database.rsplit('/', 1)[0]}/{name}"


class Server:
    trusted = True

    def __init__(self, folder, command="serve", program=(CHOICELAB,)):
        self.folder, self.command, self.program = Path(folder), command, program
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "log.txt"
        self.environment = os.environ | {"CHOICELAB_DATA_DIR": str(self.folder / "data")}
        self.connect()

    def connect(self):
        if os.environ.get("DATABASE_URL"):
            self.environment["DATABASE_URL"] = new_database()
        if redis := os.environ.get("REDIS_URL"):
            # Counted in Redis, since servers that shared a queue would take each other's jobs.
            number = Redis.from_url(redis).incr("servers")
            self.environment["REDIS_URL"] = f"{redis.rsplit('/', 1)[0]}/{number}"

    def __enter__(self):
        self.start()
        headers = {"Authorization": f"Bearer {self.run('token')}"}
        self.api = httpx.Client(
            base_url=f"{self.url}/api/v1/", headers=headers, timeout=60, verify=self.trusted
        )
        return self

    def __exit__(self, *_):
        self.api.close()
        self.stop()

    def start(self):
        with self.log.open("w") as log:
            command = [*self.program, self.command, "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        eventually(lambda: "Ctrl-C" in self.log.read_text() or self.process.poll() is not None, 300)
        assert self.process.poll() is None, self.log.read_text()

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(20)

    def run(self, *arguments):
        command = [*self.program, *arguments]
        return subprocess.check_output(
            command, env=self.environment, cwd=self.folder, text=True
        ).strip()

    def children(self, role=""):
        """Its processes whose command names the role: web, or a queue."""
        started = psutil.Process(self.process.pid).children(recursive=True)
        return [each for each in started if not role or role in each.cmdline()]

    def freeze(self, *queues):
        """Suspends their workers. We hold SQLite's locks, so that none freezes with one."""
        workers = [worker for queue in queues for worker in self.children(queue)]
        with ExitStack() as locks:
            for path in (self.folder / "data").glob("*.sqlite3"):
                locks.enter_context(closing(sqlite3.connect(path, timeout=30))).execute(
                    "BEGIN EXCLUSIVE"
                )
            for worker in workers:
                worker.suspend()
            eventually(lambda: all(each.status() == psutil.STATUS_STOPPED for each in workers))
        return workers

    def thaw(self, queue):
        for worker in self.children(queue):
            worker.resume()

    @contextmanager
    def frozen(self, queue):
        workers = self.freeze(queue)
        try:
            yield workers[0]
        finally:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.resume()

    @property
    def sign_in_link(self):
        return re.search(r"http\S+/signin/\S+", self.log.read_text())[0]

    def study(self, paradigm="lottery", **fields):
        fields = {"name": "Test", "paradigm": paradigm, "is_test": True, "short": True} | fields
        return self.api.post("studies/", json=fields).raise_for_status().json()

    def rows(self, study, path):
        rows, address = [], f"studies/{study['id']}/{path}/"
        while address:
            page = self.api.get(address).raise_for_status().json()
            rows, address = rows + page["results"], page["next"]
        return rows
