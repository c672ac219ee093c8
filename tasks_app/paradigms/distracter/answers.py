"""What a valid answer is on each of the distracter study's screens."""

from typing import Any

from pydantic import Field

from modeling.distracter.tables import MAX_BID, MAX_CERTAINTY
from tasks_app.paradigms.answers import Answer, TimedAnswer, Trial, check_amount


class Inspected(Answer):
    opened: int = Field(0, ge=0, le=1000)

    def check(self, trial: Trial) -> None:
        if trial["cards"] and self.opened != len(trial["items"]):
            raise ValueError("not every card has been opened")

    @classmethod
    def scripted(cls, trial: Trial) -> dict[str, Any]:
        return {"opened": len(trial["items"])}


class Bid(Answer):
    bid: float
    certainty: float | None = None

    def check(self, trial: Trial) -> None:
        check_amount("bid", self.bid, 0, MAX_BID)
        if self.certainty is not None:
            check_amount("certainty", self.certainty, 0, MAX_CERTAINTY)
        elif trial["ask_certainty"]:
            raise ValueError("certainty is missing")


class Choice(TimedAnswer):
    choice: int | None = Field(ge=1, le=3)
    """None is a timeout."""

    def check(self, trial: Trial) -> None:
        if self.choice is not None and (self.rt_ms or 0) > trial["deadline_ms"]:
            raise ValueError(f"the choice came after the deadline of {trial['deadline_ms']} ms")
