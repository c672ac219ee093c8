import time
from datetime import timedelta

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone

from modeling.errors import InputError
from tasks_app import jobs
from tasks_app.models import Job
from tests.runs import make_study

pytestmark = [pytest.mark.django_db, pytest.mark.database]


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(jobs, "_send", lambda job: messages.append(job.pk))
    return messages


def queue(handler):
    jobs.register("test", handler, jobs.ANALYSES)
    jobs.enqueue("test", make_study())
    return Job.objects.get().pk


def expire():
    Job.objects.update(lease_until=timezone.now(), resend_at=timezone.now())


def test_a_message_delivered_twice_runs_once():
    commits = []
    job = queue(lambda job: lambda: commits.append(job.attempt))
    jobs.run(job)
    jobs.run(job)
    assert (commits, Job.objects.get().state) == ([1], "done")


def test_a_worker_that_lost_its_lease_cannot_commit():
    commits = []

    def stalls_once(job):
        if job.attempt == 1:
            expire()
            jobs.run(job.pk)
        return lambda: commits.append(job.attempt)

    jobs.run(queue(stalls_once))
    assert commits == [2]


@pytest.mark.django_db(transaction=True)
def test_a_slow_job_keeps_its_lease(monkeypatch, sent):
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=1.5))

    def slow(job):
        time.sleep(2)
        jobs.sweep()
        return lambda: None

    job = queue(slow)
    jobs.run(job)
    assert (sent, Job.objects.get().attempt) == ([job], 1)


@pytest.mark.django_db(transaction=True)
def test_a_job_exists_only_if_its_cause_commits(sent):
    with transaction.atomic():
        queue(lambda job: None)
        assert sent == []
        transaction.set_rollback(True)
    assert (sent, Job.objects.count()) == ([], 0)


def test_the_sweep_resends_a_lost_message_once(sent):
    job = queue(lambda job: None)
    jobs.sweep()
    assert sent == []
    expire()
    jobs.sweep()
    jobs.sweep()
    assert sent == [job]


def test_a_job_that_keeps_killing_its_worker_fails_visibly(sent):
    def dies(job):
        raise SystemExit

    job = queue(dies)
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            jobs.run(job)
        expire()
        jobs.sweep()
    assert len(sent) == jobs.MAX_ATTEMPTS - 1
    assert "worker stopped" in Job.objects.get(state="failed").error
    jobs.retry_failed(Job.objects.get().study)
    assert Job.objects.get().state == "queued"


@pytest.mark.parametrize(
    ("error", "state"), [(InputError("bad"), "failed"), (OSError("bad"), "running")]
)
def test_only_errors_that_might_pass_are_tried_again(error, state):
    def fails(job):
        raise error

    jobs.run(queue(fails))
    assert "bad" in Job.objects.get(state=state).error


def test_a_job_whose_study_is_deleted_under_it_ends_without_an_alarm(monkeypatch):
    def loses_its_study(job):
        job.study.delete()
        return Job.objects.get(pk=job.pk)

    alarms = []
    monkeypatch.setattr(jobs.logger, "exception", lambda *line: alarms.append(line))
    jobs.run(queue(loses_its_study))
    assert (alarms, Job.objects.count()) == ([], 0)


def test_a_full_disk_costs_a_job_no_attempt_until_it_has_lasted_for_hours():
    def cannot_store():
        raise OperationalError("database or disk is full")

    job = queue(lambda job: cannot_store)
    for age, state in ((timedelta(0), "queued"), (jobs.OUTAGE, "failed")):
        Job.objects.update(created_at=timezone.now() - age)
        for _ in range(jobs.MAX_ATTEMPTS):
            expire()
            jobs.run(job)
        assert Job.objects.get().state == state


def test_requests_for_a_job_that_has_not_begun_merge():
    job = Job.objects.get(pk=queue(lambda job: lambda: None))
    jobs.enqueue("test", job.study)
    assert Job.objects.count() == 1
    jobs.run(job.pk)
    jobs.enqueue("test", job.study)
    assert Job.objects.count() == 2
