"""A simulated person on a running server, for tests and benchmarks that watch or stop its uploads."""

import secrets

import numpy as np

from tasks_app.bots import take_study
from tasks_app.paradigms.task import find_task


def enrol_bot(client, link):
    """The path that its uploads go to."""
    return client.post(f"{link}bots/", data={"key": secrets.token_hex(16)}).json()["sync"]


def play(paradigm, send, seed, batch=500):
    """Takes the study as someone from the default population. `send` makes each upload."""
    task, rng = find_task(paradigm), np.random.default_rng(seed)
    take_study(send, task, task.science.recruit(task.science.population(), rng), rng, batch)
