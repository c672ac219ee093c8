"""Choosing the colour whose numbers have the larger average: the task half."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal

from numpy.random import Generator

from modeling.numbers.discrimination import science
from modeling.numbers.discrimination.settings import RANGES, DiscriminationSettings
from modeling.numbers.discrimination.tables import COMPARISONS
from modeling.numbers.discrimination.trials import NUMBERS_SHOWN
from modeling.numbers.settings import ends
from tasks_app.paradigms.answers import TimedAnswer, Trial
from tasks_app.paradigms.pay import Line, Lots, money
from tasks_app.paradigms.settings import Fee, TaskSettings
from tasks_app.paradigms.stages import Screen, Visit, pages, payment, trials
from tasks_app.paradigms.task import Outlook, Task
from tasks_app.paradigms.wording import fill

PER_POINT = Decimal("1.6")


class DiscriminationTaskSettings(TaskSettings, DiscriminationSettings):
    fee: Fee = Decimal("1.50")


class Colour(TimedAnswer):
    choice: Literal["red", "blue"]


_SHOWN = ("phase", "prior_min", "prior_max", "red_mean", "blue_mean", "numbers", "first_colour")
WATCH = Screen("watch", "discrimination/compare.js", TimedAnswer, COMPARISONS, _SHOWN)
COMPARE = Screen("compare", "discrimination/compare.js", Colour, COMPARISONS, _SHOWN)


class DiscriminationTask(Task[DiscriminationTaskSettings]):
    science = science
    settings = DiscriminationTaskSettings
    screens = (WATCH, COMPARE)

    def visits(
        self, settings: DiscriminationTaskSettings, condition: str, rng: Generator
    ) -> list[Visit]:
        texts, stages = self.texts(settings), []
        low, high = ends(settings, condition)
        opening = texts["instructions"]
        for phase in ("watch", "practice", "main"):
            if count := getattr(settings, f"{phase}_trials"):
                announcement = fill(
                    [*opening, texts[phase]],
                    low=low,
                    high=high,
                    middle=settings.number((low + high) / 2),
                    count=count,
                )
                screen, opening = WATCH if phase == "watch" else COMPARE, []
                stages += [
                    pages(announcement),
                    trials(screen, {"phase": phase}, number_ms=settings.number_ms),
                ]
        return [[*stages, payment(), *self.closing(settings)]]

    def pay(
        self, settings: DiscriminationTaskSettings, answered: Sequence[Trial], lots: Lots
    ) -> list[Line]:
        """1.6 for each point by which the chosen colours' average beats the middle of the range."""
        scored = [
            Decimal(str(trial[f"{trial['choice']}_mean"]))
            for trial in answered
            if trial["phase"] == "main"
        ]
        score, middle = (
            sum(scored, Decimal(0)),
            Decimal(answered[0]["prior_min"] + answered[0]["prior_max"]) / 2,
        )
        bonus = money(max(Decimal(0), PER_POINT * (score / len(scored) - middle)))
        page = fill(
            self.texts(settings)["result"],
            score=settings.number(score, ".1f"),
            count=len(scored),
            average=settings.number(score / len(scored), ".2f"),
            middle=settings.number(float(middle)),
            bonus=settings.cash(bonus),
        )
        return [Line("bonus", bonus, page)]

    def outlook(self, settings: DiscriminationTaskSettings) -> Outlook:
        rounds = settings.watch_trials + settings.practice_trials + settings.main_trials
        widths = [high - low for low, high in (ends(settings, name) for name in RANGES)]
        # The larger of two averages of five uniform numbers is expected at 0.073 widths above the
        # middle, and mistakes cost about a fifth of that.
        return Outlook(
            30 + rounds * (1.5 + NUMBERS_SHOWN * settings.number_ms / 1000),
            typical_bonus=float(PER_POINT) * 0.06 * sum(widths) / len(widths),
            largest_bonus=float(PER_POINT) * max(widths) / 2,
        )

    def blanks(self, settings: DiscriminationTaskSettings) -> Mapping[str, object]:
        return {"per_point": settings.cash(PER_POINT)}


task = DiscriminationTask()
