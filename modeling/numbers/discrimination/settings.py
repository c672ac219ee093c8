"""What can be set about the discrimination study. The defaults are the paper's."""

from typing import Self

from pydantic import Field, model_validator

from modeling.numbers.encoding import CHOICE_ALPHA, Encoding
from modeling.numbers.settings import Observers, check_widening
from modeling.options import Options

RANGES = ("narrow", "wide")


class DiscriminationSettings(Options):
    narrow_min: int = Field(35, ge=1, le=999)
    """The smallest number in the narrow range."""
    narrow_max: int = Field(65, ge=1, le=999)
    """The largest number in the narrow range."""
    wide_min: int = Field(10, ge=1, le=999)
    """The smallest number in the wide range."""
    wide_max: int = Field(90, ge=1, le=999)
    """The largest number in the wide range."""
    decimal_places: int = Field(0, ge=0, le=2)
    """Decimal places of the numbers shown."""
    watch_trials: int = Field(10, ge=0, le=100)
    """Trials that are only watched."""
    practice_trials: int = Field(10, ge=0, le=100)
    """Trials that are answered but not scored."""
    main_trials: int = Field(200, ge=8, le=2000)
    """Scored trials. Only these are analysed."""
    number_ms: int = Field(500, ge=50, le=5000)
    """How long each of a trial's ten numbers shows, in milliseconds."""

    @model_validator(mode="after")
    def _ranges_widen(self) -> Self:
        check_widening(self, *RANGES)
        return self


class DiscriminationPopulation(Observers):
    usual_alpha = CHOICE_ALPHA
    # Around the midpoint of 50, noise on ln x is noise on x divided by 50.
    usual_nu = {"lin": 0.23, "log": 0.23 / 50}
    middle_width = (30 * 80) ** 0.5

    alpha: float = Field(CHOICE_ALPHA, ge=0, le=2)
    """The noise on each average grows as the range's width to this power."""
    encoding: Encoding = "lin"
    """Whether the signal follows the average or its logarithm."""
    eta: float = Field(0.08, ge=0, le=0.5)
    """The share of trials that are answered at random."""
