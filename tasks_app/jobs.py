"""Jobs that survive a lost message or a killed worker, and take effect exactly once."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from celery import shared_task
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from modeling.errors import InputError
from tasks_app.models import Job, Participant, Study

Commit = Callable[[], None]
Handler = Callable[[Job], Commit]
"""Does the slow part outside any transaction, and returns the step that stores the result."""

QUEUES = WAITING, ANALYSES, SLOW = "waiting", "analyses", "slow"
"""Each has workers of its own, so that no kind of job waits behind a slower kind."""

TAILOR, FIT, REPORT = "tailor", "fit", "report"
"""The kinds that a participant's progress causes. A layer above registers the last two."""

LEASE = timedelta(seconds=12)
RESEND_AFTER = timedelta(seconds=5)
MAX_ATTEMPTS = 4
OUTAGE = timedelta(hours=6)
CHORE_SECONDS = 30

logger = logging.getLogger(__name__)
_kinds: dict[str, tuple[Handler, str]] = {}
_chores: list[Callable[[], None]] = []
_chores_due = 0.0


def register(kind: str, handler: Handler, queue: str) -> None:
    _kinds[kind] = handler, queue


def register_chore(chore: Callable[[], None]) -> None:
    """For upkeep that the clock causes. It must be safe to run in several processes at once."""
    _chores.append(chore)


def enqueue(
    kind: str, study: Study, participant: Participant | None = None, argument: str = ""
) -> None:
    """Call inside the transaction that causes the work. A like job that has not begun will do."""
    same = {"kind": kind, "study": study, "participant": participant, "argument": argument}
    alike = Job.objects.filter(**same, state=Job.State.QUEUED)
    # Updating locks that row, so no worker can claim it until our cause is committed.
    if not alike.update(error=""):
        resend_at = timezone.now() + RESEND_AFTER
        job = Job.objects.create(**same, resend_at=resend_at)
        transaction.on_commit(partial(_send, job))


def report_progress(job: Job, fraction: float) -> None:
    """Ends the handler, too, if the job has been cancelled."""
    if fraction >= job.progress + 0.01:
        job.progress = fraction
        if not unfinished().filter(pk=job.pk).update(progress=fraction):
            raise CancelledError


def stepping(job: Job, steps: Sequence[Any]) -> Iterator[Any]:
    """The steps, with progress reported at most once a second, since each report is a write."""
    reported = time.monotonic()
    for done, step in enumerate(steps):
        if time.monotonic() > reported + 1:
            report_progress(job, done / len(steps))
            reported = time.monotonic()
        yield step


def cancel(which: QuerySet[Job]) -> None:
    """One that is running may go on for a while, but its result is thrown away."""
    which.exclude(state=Job.State.DONE).update(
        state=Job.State.CANCELLED, error="", finished_at=timezone.now()
    )


def unfinished() -> QuerySet[Job]:
    return Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


@shared_task(name="choicelab.run_job", ignore_result=True)
def run(job_id: int) -> None:
    job = _claim(job_id)
    if job is None:
        return
    held = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
    try:
        with _renewing(held):
            commit = _kinds[job.kind][0](job)
        with transaction.atomic():
            # If the lease ran out and another worker took over, that worker's result counts.
            if held.update(state=Job.State.DONE, error="", finished_at=timezone.now()):
                commit()
        logger.info("%s ended on attempt %d", job, job.attempt)
    except CancelledError:
        return
    except Exception as error:
        # Nothing stops a handler whose study is deleted, so it may trip over the missing rows.
        if not isinstance(error, OperationalError) and not held.exists():
            return
        if not isinstance(error, InputError):
            logger.exception("%s failed on attempt %d", job, job.attempt)
        now = timezone.now()
        if isinstance(error, OperationalError) and now < job.created_at + OUTAGE:
            # A full disk or a lost database is not the job's fault, and costs it no attempt.
            held.update(
                state=Job.State.QUEUED, attempt=job.attempt - 1, resend_at=now + RESEND_AFTER
            )
        elif isinstance(error, InputError) or job.attempt >= MAX_ATTEMPTS:
            held.update(state=Job.State.FAILED, error=str(error) or repr(error), finished_at=now)
        else:
            held.update(error=repr(error), lease_until=now, resend_at=now)


def sweep() -> None:
    """Send again what was lost on its way, or left behind by a worker that died."""
    now = timezone.now()
    for job in _claimable().filter(resend_at__lte=now).order_by("id")[:100]:
        if job.attempt >= MAX_ATTEMPTS:
            error = f"Its worker stopped on each of {MAX_ATTEMPTS} attempts."
            _claimable().filter(pk=job.pk).update(
                state=Job.State.FAILED, error=error, finished_at=now
            )
            continue
        # Backing off keeps a long queue from filling with copies of itself.
        pause = min(max(RESEND_AFTER, (now - job.created_at) / 2), 12 * RESEND_AFTER)
        if Job.objects.filter(pk=job.pk, resend_at=job.resend_at).update(resend_at=now + pause):
            _send(job)
    global _chores_due
    if time.monotonic() >= _chores_due:
        _chores_due = time.monotonic() + CHORE_SECONDS
        do_chores()


def do_chores() -> None:
    for chore in _chores:
        chore()


def retry_failed(study: Study) -> None:
    failed = study.jobs.filter(state=Job.State.FAILED)
    failed.update(state=Job.State.QUEUED, attempt=0, resend_at=timezone.now(), finished_at=None)


def resume_after_restart() -> None:
    """For when no worker can be alive and no message is left: nothing need wait for its lease."""
    now = timezone.now()
    unfinished().update(lease_until=now, resend_at=now)


def _claimable() -> QuerySet[Job]:
    abandoned = Q(state=Job.State.RUNNING, lease_until__lte=timezone.now())
    return Job.objects.filter(Q(state=Job.State.QUEUED) | abandoned)


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    with transaction.atomic():
        # Of all workers that got this message, the one whose update matches has the job.
        mine = _claimable().filter(pk=job_id, attempt__lt=MAX_ATTEMPTS)
        if mine.update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            worker=f"{socket.gethostname()[:80]}:{os.getpid()}",
            lease_until=now + LEASE,
            resend_at=now,
        ):
            return Job.objects.select_related("study", "participant").get(pk=job_id)
    return None


@contextmanager
def _renewing(held: QuerySet[Job]) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 4):
            try:
                held.update(lease_until=timezone.now() + LEASE)
            except DatabaseError:
                logger.exception("Could not renew a lease")
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _send(job: Job) -> None:
    try:
        run.apply_async((job.pk,), queue=_kinds[job.kind][1], retry=False)
    except Exception:
        logger.exception("Could not queue %s; the sweep will try again", job)
