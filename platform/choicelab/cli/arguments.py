"""The arguments that several commands share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from modeling.errors import InputError

MAX_SIMULATED = 10_000

Paradigm = Annotated[str, typer.Argument(metavar="PARADIGM", help="Such as lottery.")]
Out = Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder to write to.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same output.")]
People = Annotated[
    int, typer.Option(metavar="N", min=1, max=MAX_SIMULATED, help="How many people.")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; repeat for several."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="OURS=THEIRS", help="What your file calls one of our columns."
    ),
]


def pairs(given: list[str] | None) -> dict[str, str]:
    split = [text.partition("=") for text in given or ()]
    for key, equals, _ in split:
        if not equals:
            raise InputError(f'"{key}" has no equals sign; write it as {key}=VALUE.')
    return {key.strip(): value.strip() for key, _, value in split}


def progress(doing: str) -> Callable[[Sequence[Any]], Iterable[Any]]:
    """A progress bar, if there is a terminal to show it on."""
    if not sys.stderr.isatty():
        return iter
    from rich.console import Console
    from rich.progress import track

    return lambda steps: track(steps, doing, console=Console(stderr=True), transient=True)
