"""A simulated person takes a study through the player's own protocol, over any transport."""

import time
from collections.abc import Callable
from typing import Any

import pandas as pd
from numpy.random import Generator

from modeling.errors import InputError
from modeling.results import plain
from modeling.science import SimulatedPerson
from tasks_app.paradigms.task import AnyTask

Json = dict[str, Any]

PATIENCE_SECONDS = 120
"""How long a bot waits for a server or a worker before it gives up."""


def take_study(
    send: Callable[[Json], Json], task: AnyTask, person: SimulatedPerson, rng: Generator, batch: int
) -> int:
    """Returns how many answers the server holds. Raises InputError if the run cannot finish."""
    outbox: dict[int, list[Json]] = {}
    upload: Json = {"claim": True}
    moved_at = time.monotonic()
    while True:
        reply = send({"tab": "bot", "begin": True, **upload})
        for receipt in reply["receipts"]:
            if receipt["status"] == "refused":
                raise InputError(f"The server refused an answer: {receipt['reason']}.")
        state, upload = reply["state"], {}
        if state == "finished":
            return sum(map(len, outbox.values()))
        if state == "stage":
            position, moved_at = reply["position"], time.monotonic()
            if position not in outbox:
                outbox[position] = answer_stage(reply["stage"], task, person, rng)
            upload["has_stage"] = position
            upload["answers"] = [
                {"stage": position, "trial": trial, "answer": outbox[position][trial]}
                for trial in reply["missing"][:batch]
            ]
        elif state in ("waiting", "paused") and time.monotonic() - moved_at < PATIENCE_SECONDS:
            time.sleep(0.05 + (time.monotonic() - moved_at) / 10)
        else:
            raise InputError(f'The run could not go on: its state is "{state}".')


def answer_stage(stage: Json, task: AnyTask, person: SimulatedPerson, rng: Generator) -> list[Json]:
    screen, trials = task.screen(stage["screen"]), stage["trials"]
    answers = [
        screen.answer.scripted(stage["options"] | trial) | {"device": "bot"} for trial in trials
    ]
    if screen.table is not None:
        decided = person.answer(screen.table.name, pd.DataFrame(trials), rng)
        taken = [name for name in screen.table.answer if name in screen.answer.model_fields]
        for answer, own in zip(answers, plain(screen.table.conform(decided)[taken]), strict=False):
            answer.update(own)
    return answers
