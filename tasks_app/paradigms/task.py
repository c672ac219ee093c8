"""The task half of a paradigm: visits, screens, texts and the pay rule."""

import inspect
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from numpy.random import Generator
from pydantic import Field

from modeling.options import Options, refuse_unknown
from modeling.science import AnyScience
from modeling.seeds import stream
from modeling.tables import Table
from tasks_app.paradigms.answers import Trial
from tasks_app.paradigms.pay import Line, Lots, money
from tasks_app.paradigms.stages import (
    DEMOGRAPHICS,
    PAGES,
    QUESTION,
    Screen,
    Stage,
    Visit,
    demographics,
    pages,
)

Texts = Mapping[str, Any]


Fee = Annotated[
    Decimal,
    Field(
        ge=0,
        le=1000,
        decimal_places=2,
        description="Paid for taking part, on top of any bonus, and split evenly over the visits.",
    ),
]


class TaskSettings(Options):
    """What every study has. A paradigm's settings inherit from this and from its science's."""

    fee: Fee = Decimal(10)
    currency: str = Field("$", pattern=r"^[^\x00-\x1f{}*]{1,4}$")
    """The symbol shown before amounts."""
    ask_demographics: bool = True
    """Ask for age and gender at the end. People may leave both empty."""
    shared_computers: bool = False
    """For lab rooms: the study link never offers to continue a visit begun in the same browser."""

    def cash(self, amount: float | Decimal) -> str:
        return f"{'−' if money(amount) < 0 else ''}{self.currency}{abs(money(amount))}"


Settings = TypeVar("Settings", bound=TaskSettings)


@dataclass(frozen=True)
class Item:
    """Something that trials name, and whose picture and description a researcher may replace."""

    name: str
    description: str = ""
    picture: str = ""
    """A static file. Without one, the study cannot open until a picture is uploaded."""


class Task(ABC, Generic[Settings]):
    """Subclass this and publish an instance under the entry point group `choicelab.task`.

    Beside the subclass's file lie `texts/en.toml` and a `screens` folder of ES modules
    with a `style.css`.
    """

    science: AnyScience
    settings: type[Settings]
    screens: Sequence[Screen]
    short: Mapping[str, object] = {}
    """What the short version changes, beyond the science's settings."""

    @abstractmethod
    def visits(self, settings: Settings, condition: str, rng: Generator) -> Sequence[Visit]:
        """One person's stages. Each visit has one payment stage, after its last paid trial."""

    @abstractmethod
    def pay(self, settings: Settings, answered: Sequence[Trial], lots: Lots) -> Sequence[Line]:
        """A visit's bonus and goods, from its rows of the tidy tables in the order shown."""

    @abstractmethod
    def blanks(self, settings: Settings) -> Mapping[str, object]:
        """Values for the texts' {blanks}. The consent text needs `minutes` and `visits`."""

    def items(self, settings: Settings) -> Mapping[str, Item]:
        """By the name that the tables use."""
        return {}

    def check_real(self, settings: Settings) -> None:
        """Raise InputError if these settings will do only for a test study."""
        return

    def schedule(self, settings: Settings) -> tuple[timedelta, timedelta]:
        """How long after one visit the next opens, and how long it then stays open."""
        return timedelta(0), timedelta(days=3)

    @property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    @property
    def short_settings(self) -> dict[str, object]:
        return {**self.science.short, **self.short}

    def tables(self, settings: Settings) -> list[Table]:
        """The tidy tables that a study with these settings fills."""
        visits = self.visits(settings, self.science.conditions[0], stream(0))
        used = {
            self.science.participants,
            *(stage.screen.table for visit in visits for stage in visit),
        }
        return [table for table in self.science.tables.values() if table in used]

    def screen(self, name: str) -> Screen:
        return {each.name: each for each in (PAGES, QUESTION, DEMOGRAPHICS, *self.screens)}[name]

    def texts(self, settings: Settings) -> Texts:
        """The common texts and this paradigm's. Blanks that settings cannot fill stay open."""
        blanks = _Blanks(
            fee=settings.cash(settings.fee), currency=settings.currency, **self.blanks(settings)
        )
        filled: Texts = _fill(self._wording, blanks)
        return filled

    def closing(self, settings: Settings) -> list[Stage]:
        """The usual end of the last visit, after its payment."""
        debrief = pages(self.texts(settings)["debrief"])
        return [demographics(), debrief] if settings.ask_demographics else [debrief]

    @cached_property
    def _wording(self) -> Texts:
        common, own = (
            tomllib.loads((folder / "texts" / "en.toml").read_text("utf-8"))
            for folder in (Path(__file__).parent, self.folder)
        )
        return common | own | {"screen": common["screen"] | own.get("screen", {})}


AnyTask = Task[Any]


def task_names() -> list[str]:
    return sorted(entry_points(group="choicelab.task").names)


@cache
def find_task(name: str) -> AnyTask:
    refuse_unknown([name], task_names(), "paradigm")
    task: AnyTask = entry_points(group="choicelab.task")[name].load()
    return task


class _Blanks(dict[str, object]):
    def __missing__(self, name: str) -> str:
        return f"{{{name}}}"


def _fill(value: Any, blanks: _Blanks) -> Any:
    if isinstance(value, dict):
        return {name: _fill(each, blanks) for name, each in value.items()}
    if isinstance(value, list):
        return [_fill(each, blanks) for each in value]
    return value.format_map(blanks) if isinstance(value, str) else value


def fill(text: Any, **blanks: object) -> Any:
    """A text, or pages of them, with blanks filled that depend on the person."""
    return _fill(text, _Blanks(blanks))
