"""Runs through a study inside the test process: the real protocol, with jobs run on demand."""

from datetime import timedelta
from unittest.mock import patch

import numpy as np
from django.contrib.auth.models import User
from django.test import Client

from choicelab.studies import create_study
from tasks_app import jobs
from tasks_app.bots import answer_stage
from tasks_app.enrolment import enrol
from tasks_app.models import new_token


def make_study(paradigm="lottery", owner=None, **fields):
    owner = owner or User.objects.get_or_create(username="owner")[0]
    fields = {"name": "Test", "is_test": True, "short": True, "contact": "lab@example.org"} | fields
    return create_study(owner, paradigm=paradigm, **fields)


def work(*kinds):
    """What a worker does, for jobs of these kinds."""
    for job in jobs.unfinished().filter(kind__in=kinds).order_by("pk"):
        # A test's open transaction would block the thread that renews leases.
        with patch.object(jobs, "LEASE", timedelta(hours=1)):
            jobs.run(job.pk)


class Run:
    def __init__(self, study, seed=0):
        self.study, self.rng = study, np.random.default_rng(seed)
        self.person = enrol(study.consents.get(), new_token())
        science = study.task.science
        self.simulated = science.recruit(science.population(), self.rng)
        self.sync(claim=True)

    def post(self, **upload):
        return Client().post(
            f"{self.person.link}sync/", {"tab": "one", **upload}, "application/json"
        )

    def sync(self, **upload):
        self.reply = self.post(**upload).json()
        self.person.refresh_from_db()
        return self.reply

    def entries(self):
        """Valid answers to the whole of the present stage."""
        answers = answer_stage(self.sync()["stage"], self.study.task, self.simulated, self.rng)
        position = self.reply["position"]
        return [
            {"stage": position, "trial": trial, "answer": each}
            for trial, each in enumerate(answers)
        ]

    def until(self, wanted):
        """Goes on until a screen or a state."""
        while wanted not in (self.reply["state"], self.reply.get("stage", {}).get("screen")):
            if self.reply["state"] == "stage":
                self.sync(answers=self.entries())
                assert {receipt["status"] for receipt in self.reply["receipts"]} == {"stored"}
            else:
                state = self.reply["state"]
                work(jobs.TAILOR)
                assert self.sync(begin=True)["state"] != state, f"stuck in {state}"
        return self
