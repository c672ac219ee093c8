"""The command that sends simulated people through a study."""

from typing import Annotated

import typer

from choicelab.cli.arguments import People, Set, pairs, progress
from modeling.errors import InputError


def bots(
    study_url: Annotated[
        str, typer.Argument(metavar="STUDY_URL", help="The link of a test study.")
    ],
    participants: People,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fixes who the bots are; by default new people each run."),
    ] = None,
    changes: Set = None,
) -> None:
    """Have simulated people take a test study over HTTP."""
    from choicelab.remote_bots import send_bots

    outcomes = send_bots(study_url, participants, seed, pairs(changes), progress("Answering"))
    failures = [outcome for outcome in outcomes if isinstance(outcome, InputError)]
    if failures:
        raise InputError(f"{len(failures)} of {participants} bots did not finish. {failures[0]}")
    answers = sum(outcome for outcome in outcomes if isinstance(outcome, int))
    typer.echo(
        f"{participants} of {participants} bots finished, and all {answers} answers are stored."
    )
