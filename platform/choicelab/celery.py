"""The Celery app. It only carries pointers to job rows: see `tasks_app.jobs`."""

import logging
import os
import threading
import time

from celery import Celery, signals
from django.db import close_old_connections
from kombu.transport.sqlalchemy import Transport

SWEEP_SECONDS = 1

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "choicelab.settings")
app = Celery("choicelab")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
# The embedded broker polls once a second by default, and rejects this as a transport option.
Transport.polling_interval = 0.05


@signals.setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """Celery leaves logging alone when anything listens to this signal."""


@signals.worker_ready.connect
def start_sweeping(**_: object) -> None:
    threading.Thread(target=_sweep_forever, daemon=True).start()


def _sweep_forever() -> None:
    from tasks_app.jobs import sweep

    while True:
        try:
            close_old_connections()
            sweep()
        except Exception:
            logging.getLogger(__name__).exception("The sweep failed, and will run again")
        time.sleep(SWEEP_SECONDS)
