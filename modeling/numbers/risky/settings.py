"""What can be set about the risky-choice study. The defaults are Frydman and Jin's."""

from typing import Literal, Self

from pydantic import Field, model_validator

from modeling.numbers.encoding import CHOICE_ALPHA
from modeling.numbers.settings import Observers, check_widening, ends
from modeling.options import Options

ORDERS = {"narrow-first": ("narrow", "wide"), "wide-first": ("wide", "narrow")}


class RiskySettings(Options):
    narrow_payoff_min: float = Field(16, ge=0, le=1000)
    """The lottery's smallest prize in the narrow block."""
    narrow_payoff_max: float = Field(24, ge=0, le=1000)
    """The lottery's largest prize in the narrow block."""
    narrow_sure_min: float = Field(8, ge=0, le=1000)
    """The smallest sure amount in the narrow block."""
    narrow_sure_max: float = Field(12, ge=0, le=1000)
    """The largest sure amount in the narrow block."""
    wide_payoff_min: float = Field(8, ge=0, le=1000)
    """The lottery's smallest prize in the wide block."""
    wide_payoff_max: float = Field(32, ge=0, le=1000)
    """The lottery's largest prize in the wide block."""
    wide_sure_min: float = Field(4, ge=0, le=1000)
    """The smallest sure amount in the wide block."""
    wide_sure_max: float = Field(16, ge=0, le=1000)
    """The largest sure amount in the wide block."""
    decimal_places: int = Field(2, ge=0, le=2)
    """Decimal places of the amounts."""
    adaptation_trials: int = Field(30, ge=0, le=500)
    """Choices that open each block, and are not analysed."""
    main_trials: int = Field(270, ge=8, le=2000)
    """Further choices in each block."""
    fastest_ms: int = Field(500, ge=0, le=10_000)
    """Analyses leave out answers faster than this many milliseconds."""

    @model_validator(mode="after")
    def _ranges_widen(self) -> Self:
        for amount in ("payoff", "sure"):
            names = f"narrow_{amount}", f"wide_{amount}"
            check_widening(self, *names)
            for name in names:
                if any(round(end, self.decimal_places) != end for end in ends(self, name)):
                    raise ValueError(
                        f"{name}_min and {name}_max may have only {self.decimal_places} decimal "
                        "places; round them, or raise decimal_places"
                    )
        return self


class RiskyPopulation(Observers):
    usual_alpha = CHOICE_ALPHA
    usual_nu = {"lin": 0.3}
    middle_width = (4 * 12) ** 0.5

    alpha: float = Field(CHOICE_ALPHA, ge=0, le=2)
    """The noise on each option's value grows as the range's width to this power."""
    encoding: Literal["lin"] = "lin"
    """The model of risky choice has only a linear code."""
    eta: float = Field(0.1, ge=0, le=0.5)
    """The share of trials that are answered at random."""
    bias: float = Field(0.295, ge=-5, le=5)
    """How far the lottery's expected value must exceed the sure amount to seem as good."""
