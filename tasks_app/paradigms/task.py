"""The task half of a paradigm: visits, screens, texts and the pay rule."""

import inspect
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, TypeVar

from cachetools import LRUCache
from numpy.random import Generator
from pydantic_core import to_json

from modeling.options import refuse_unknown
from modeling.science import AnyScience
from modeling.seeds import stream
from modeling.tables import Table
from tasks_app.paradigms.answers import Trial
from tasks_app.paradigms.pay import Line, Lots, money
from tasks_app.paradigms.settings import TaskSettings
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
from tasks_app.paradigms.wording import COMMON, Texts, fill, overlay, shipped

Settings = TypeVar("Settings", bound=TaskSettings)

_filled: LRUCache[object, Texts] = LRUCache(100)
_filled_lock = threading.RLock()


@dataclass(frozen=True)
class Outlook:
    """What taking part involves, over all visits. Bonuses are in the task's own units."""

    seconds: float
    typical_bonus: float = 0
    largest_bonus: float = 0
    """A budget sets this aside for everyone under way, so nobody may ever earn more."""
    visits: int = 1

    @property
    def minutes(self) -> int:
        return max(1, round(self.seconds / 60))


@dataclass(frozen=True)
class Item:
    """Something that trials name, and whose picture and description a researcher may replace."""

    name: str
    description: str = ""
    picture: str = ""
    """A static file. Without one, the study cannot open until a picture is uploaded."""


class Task(ABC, Generic[Settings]):
    """Subclass this and publish an instance under the entry point group `choicelab.task`.

    Beside the subclass's file lie `texts/en.toml` and, if it has screens of its own, a `screens`
    folder of ES modules, which may hold a `style.css`.
    """

    science: AnyScience
    settings: type[Settings]
    screens: Sequence[Screen]
    short: Mapping[str, object] = {}
    """What the short version changes, beyond the science's settings."""

    @abstractmethod
    def visits(self, settings: Settings, condition: str, rng: Generator) -> Sequence[Visit]:
        """One person's stages. Each visit has one payment stage, after its last paid trial."""

    def pay(self, settings: Settings, answered: Sequence[Trial], lots: Lots) -> Sequence[Line]:
        """A visit's bonus and goods, from its rows of the tidy tables in the order shown."""
        return ()

    @abstractmethod
    def outlook(self, settings: Settings) -> Outlook:
        """How long it takes and what it pays."""

    def blanks(self, settings: Settings) -> Mapping[str, object]:
        """Values for the {blanks} in this paradigm's texts."""
        return {}

    def items(self, settings: Settings) -> Mapping[str, Item]:
        """By the name that the tables use."""
        return {}

    def check_real(self, settings: Settings) -> None:
        """Raise InputError if these settings will do only for a test study."""
        return

    def schedule(self, settings: Settings) -> tuple[timedelta, timedelta]:
        """How long after one visit the next opens, and how long it then stays open."""
        return timedelta(0), timedelta(days=3)

    @cached_property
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

    def plan(self, settings: Settings, condition: str, rng: Generator) -> list[list[Stage]]:
        """The visits as they are taken: unusual terms of pay come first, and no stage is empty."""
        visits = [
            [stage for stage in visit if stage.source != "given" or stage.trials]
            for visit in self.visits(settings, condition, rng)
        ]
        texts = self.texts(settings)["terms"]
        if terms := unusual_terms(settings):
            text = "\n\n".join(texts[name] for name in terms)
            visits[0].insert(0, pages([{"title": texts["title"], "text": text}]))
        return visits

    def standard_wording(self, language: str) -> Texts:
        return overlay(shipped(COMMON, language), shipped(self.folder, language))

    def wording(self, settings: Settings) -> Texts:
        """The common texts and this paradigm's, as the researcher has them."""
        return overlay(self.standard_wording(settings.language), settings.edits)

    def all_blanks(self, settings: Settings) -> dict[str, object]:
        """The blanks that any text may use."""
        outlook = self.outlook(settings)
        return {
            "fee": settings.real_cash(settings.fee),
            "currency": settings.unit,
            "minutes": max(2, outlook.minutes),  # The texts have no singular.
            "most": settings.cash(outlook.largest_bonus),
            "hundred_units": settings.cash(100),
            "their_worth": settings.real_cash(100 * settings.exchange_rate),
            "one_in": settings.pay_one_in,
            "hourly_rate": settings.real_cash(settings.hourly_rate),
            **self.blanks(settings),
        }

    def texts(self, settings: Settings) -> Texts:
        """The wording, filled in. Blanks that depend on the person stay open."""
        # Every page and every enrolment needs these, and they take a millisecond to fill.
        key = self.science.name, settings.model_dump_json(), to_json(settings.edits)
        with _filled_lock:
            if key not in _filled:
                _filled[key] = fill(self.wording(settings), **self.all_blanks(settings))
            return _filled[key]

    def closing(self, settings: Settings) -> list[Stage]:
        """The usual end of the last visit, after its payment."""
        stages = [demographics()] if settings.ask_demographics else []
        debrief = self.texts(settings).get("debrief")
        return [*stages, pages(debrief)] if debrief else stages

    def typical_pay(self, settings: Settings) -> Decimal:
        bonus = money(self.outlook(settings).typical_bonus) * settings.exchange_rate
        return money(settings.fee + bonus / settings.pay_one_in)

    def largest_pay(self, settings: Settings) -> Decimal:
        outlook = self.outlook(settings)
        # Each visit's bonus is rounded by itself.
        each = money(outlook.largest_bonus / outlook.visits) * settings.exchange_rate
        return settings.fee + money(each) * outlook.visits


def unusual_terms(settings: TaskSettings) -> list[str]:
    """The names of the texts under `terms` that apply."""
    applying = {"exchange": settings.exchange_rate != 1, "one_in": settings.pay_one_in > 1}
    return [name for name, applies in applying.items() if applies]


AnyTask = Task[Any]


@cache
def task_names() -> list[str]:
    return sorted(entry_points(group="choicelab.task").names)


@cache
def find_task(name: str) -> AnyTask:
    refuse_unknown([name], task_names(), "paradigm")
    task: AnyTask = entry_points(group="choicelab.task")[name].load()
    return task
