"""The `choicelab` command. Each command imports what it needs when run, so that help is instant."""

import sys

import typer

from choicelab.cli import science
from modeling.errors import InputError

app = typer.Typer(
    help="Run decision experiments in the browser, and fit their models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (science.fit, science.design, science.simulate, science.explore):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="choicelab")
    except InputError as mistake:
        sys.exit(str(mistake))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
