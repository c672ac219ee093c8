"""Estimating the number of dots in a cloud: the task half."""

from collections.abc import Sequence
from decimal import Decimal

from numpy.random import Generator

from modeling.numbers.estimation import science
from modeling.numbers.estimation.settings import RANGES, EstimationSettings
from modeling.numbers.estimation.tables import ESTIMATES
from modeling.numbers.settings import ends
from tasks_app.paradigms.answers import TimedAnswer, Trial
from tasks_app.paradigms.pay import Line, Lots, money
from tasks_app.paradigms.settings import Fee, TaskSettings
from tasks_app.paradigms.stages import Screen, Visit, pages, payment, trials
from tasks_app.paradigms.task import Outlook, Task
from tasks_app.paradigms.wording import fill

PER_ANSWER = Decimal("0.10")
SQUARED_ERROR_PER_UNIT = 600


class EstimationTaskSettings(TaskSettings, EstimationSettings):
    fee: Fee = Decimal(5)


class Estimate(TimedAnswer):
    estimate: int

    def check(self, trial: Trial) -> None:
        if not trial["prior_min"] <= self.estimate <= trial["prior_max"]:
            raise ValueError(
                f"estimate is {self.estimate}; expected {trial['prior_min']} to {trial['prior_max']}"
            )


_CLOUD = ("phase", "prior_min", "prior_max", "number", "cloud_seed")
LEARN = Screen("learn", "estimation/learn.js", table=ESTIMATES, shows=_CLOUD)
ESTIMATE = Screen("estimate", "estimation/estimate.js", Estimate, ESTIMATES, _CLOUD)


class EstimationTask(Task[EstimationTaskSettings]):
    science = science
    settings = EstimationTaskSettings
    screens = (LEARN, ESTIMATE)

    def visits(
        self, settings: EstimationTaskSettings, condition: str, rng: Generator
    ) -> list[Visit]:
        texts, stages = self.texts(settings), []
        options = {
            "fixation_ms": settings.fixation_ms,
            "cloud_ms": settings.cloud_ms,
            "widest": settings.wide_max - settings.wide_min,
        }
        opening = list(texts["instructions"])
        for block, name in enumerate(condition.split("-"), 1):
            low, high = ends(settings, name)
            opening.append(texts["range"])
            for phase in ("learning", "feedback", "main"):
                if count := getattr(settings, f"{phase}_trials"):
                    announcement = fill(
                        [*opening, texts[phase]], block=block, low=low, high=high, count=count
                    )
                    screen, opening = LEARN if phase == "learning" else ESTIMATE, []
                    stages += [
                        pages(announcement),
                        trials(screen, {"block": block, "phase": phase}, **options),
                    ]
        return [[*stages, payment(), *self.closing(settings)]]

    def pay(
        self, settings: EstimationTaskSettings, answered: Sequence[Trial], lots: Lots
    ) -> list[Line]:
        """Each estimate k of x adds 0.10 − (k − x)²/600, and the sum is never below 0."""
        errors = [trial["estimate"] - trial["number"] for trial in answered if "estimate" in trial]
        score = (
            PER_ANSWER * len(errors)
            - Decimal(sum(error**2 for error in errors)) / SQUARED_ERROR_PER_UNIT
        )
        bonus = money(max(Decimal(0), score))
        page = fill(
            self.texts(settings)["result"],
            count=len(errors),
            error=settings.number(sum(map(abs, errors)) / len(errors), ".1f"),
            score=settings.cash(score),
            bonus=settings.cash(bonus),
        )
        return [Line("bonus", bonus, page)]

    def outlook(self, settings: EstimationTaskSettings) -> Outlook:
        estimates = len(RANGES) * (settings.feedback_trials + settings.main_trials)
        each = 2.7 + (settings.fixation_ms + settings.cloud_ms) / 1000
        widths = [high - low for low, high in (ends(settings, name) for name in RANGES)]
        # A squared error of 1.27 widths gives the paper's mean pay. Simulated people, who have no
        # biases, earn twice the bonus.
        loss = 1.27 * sum(widths) / len(widths) / SQUARED_ERROR_PER_UNIT
        return Outlook(
            50 + 3 * len(RANGES) * settings.learning_trials + each * estimates,
            typical_bonus=max(0, float(PER_ANSWER) - loss) * estimates,
            largest_bonus=float(PER_ANSWER * estimates),
        )


task = EstimationTask()
