"""What the supervisor's children run: `web HOST PORT` or `worker QUEUE NICENESS`."""

import os
import signal
import sys
import threading
import warnings

WEB_THREADS = 4


def run_web(host: str, port: str) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        "choicelab.wsgi:application",
        address=host,
        port=int(port),
        interface=Interfaces.WSGI,
        blocking_threads=WEB_THREADS,
        log_level=LogLevels.error,
        websockets=False,
    ).serve()


def run_worker(queue: str, niceness: str) -> None:
    os.nice(int(niceness))
    import django
    from celery.exceptions import SecurityWarning

    django.setup()
    from choicelab.celery import app
    from choicelab.serving.warming import warm_up
    from tasks_app import jobs

    if queue != jobs.SLOW:
        warm_up(fits=queue == jobs.ANALYSES)
    # Celery's warning about root concerns pickled messages; ours are job numbers in JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={queue}", *quiet])


def _die_with_supervisor(pipe: int) -> None:
    """The pipe closes however the supervisor ends, so no orphan keeps the port or takes jobs."""
    os.read(pipe, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_die_with_supervisor, args=[os.dup(0)], daemon=True).start()
    role, *arguments = sys.argv[1:]
    if role == "web":
        run_web(*arguments)
    else:
        run_worker(*arguments)
