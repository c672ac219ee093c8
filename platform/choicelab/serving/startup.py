"""Getting a data folder ready, and starting the server on it."""

import os
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connections
from filelock import FileLock, Timeout

from choicelab.data_folder import data_folder
from choicelab.serving.supervisor import supervise
from modeling.errors import InputError

_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def open_site(folder: Path | None, *, create: bool = False) -> None:
    """Starts Django on a data folder, and migrates. Child processes inherit the choice."""
    if folder is not None:
        os.environ["CHOICELAB_DATA_DIR"] = str(folder)
    os.environ["DJANGO_SETTINGS_MODULE"] = "choicelab.settings"
    django.setup()
    if not (
        create
        or os.environ.get("DATABASE_URL")
        or Path(settings.DATABASES["default"]["NAME"]).exists()
    ):
        raise InputError(
            f"No server has run in {settings.DATA_DIR}; pass the --data-dir that yours uses."
        )
    try:
        with FileLock(data_folder() / "migrate.lock"):
            call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        raise InputError(f"The database cannot be opened: {str(error).splitlines()[0]}") from None


def serve(host: str, port: int, folder: Path | None, *, demo: bool) -> None:
    if folder is not None:
        os.environ["CHOICELAB_DATA_DIR"] = str(folder)
    address = _free_address(host, port)
    if address not in _LOOPBACK.values():
        # People reach a machine on a network under names that it cannot know.
        os.environ.setdefault("CHOICELAB_HOSTS", "*")
    try:
        with FileLock(data_folder() / "serve.lock", blocking=False):
            open_site(folder, create=True)
            _run(address, port, demo=demo)
    except Timeout:
        raise InputError(
            f"Another choicelab is serving {data_folder()}; stop it, or pass --data-dir."
        ) from None


def _run(address: str, port: int, *, demo: bool) -> None:
    from choicelab.accounts.signin import find_account, sign_in_path
    from choicelab.demo import demo_studies
    from tasks_app import jobs

    _reset_broker()
    owner, local = find_account(), _LOOPBACK.get(address, address)
    base = settings.PUBLIC_URL or f"http://{f'[{local}]' if ':' in local else local}:{port}"
    lines = [f"choicelab is running. Its data is in {settings.DATA_DIR}. Ctrl-C stops it.", ""]
    if owner.has_usable_password():
        lines += ["Dashboard:", f"  {base}/dashboard/"]
    else:
        lines += [
            "Sign in to the dashboard with this one-time link:",
            f"  {base}{sign_in_path(owner)}",
        ]
    if demo:
        lines += [
            "Take a three-minute demo study:",
            *(f"  {base}{each.link}" for each in demo_studies(owner)),
        ]
    if address in _LOOPBACK and not settings.PUBLIC_URL:
        lines += [
            "For links that work on other computers, restart with this one's network address, as in",
            f"  CHOICELAB_URL=http://{socket.gethostname()}:{port}",
        ]
    connections.close_all()

    queues = [jobs.WAITING, jobs.SLOW, *[jobs.ANALYSES] * min(4, max(1, (os.cpu_count() or 1) - 1))]
    # Each queue gives way to uploads, and to the queues before it.
    workers = [("worker", queue, str(4 + 5 * jobs.QUEUES.index(queue))) for queue in queues]
    supervise(
        [("web", address, str(port)), *workers],
        is_ready=lambda: _answers(local, port),
        on_ready=lambda: print("\n".join(lines), flush=True),
    )
    # Reading rolls back a commit that was cut short, so the database file is whole by itself.
    find_account()


def _reset_broker() -> None:
    """The embedded broker never deletes a message, and job rows can replace them all."""
    from choicelab.celery import app
    from tasks_app import jobs

    if os.environ.get("REDIS_URL"):
        return
    for path in settings.DATA_DIR.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()
    with app.connection_for_write() as connection:
        # Here and once, because processes that create its tables at the same time collide.
        for queue in jobs.QUEUES:
            app.amqp.queues[queue](connection.default_channel).declare()
    jobs.resume_after_restart()


def _free_address(host: str, port: int) -> str:
    """granian would share a busy port with its owner, so try the port first."""
    try:
        family, *_, target = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(target[0]), port), family=family).close()
    except OSError as error:
        cause = str(error.strerror).split(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --host or --port."
        ) from None
    return str(target[0])


def _answers(address: str, port: int) -> bool:
    try:
        with closing(HTTPConnection(address, port, timeout=1)) as connection:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
