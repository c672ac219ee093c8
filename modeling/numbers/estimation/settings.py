"""What can be set about the estimation study. The defaults are the paper's."""

from typing import Self

from pydantic import Field, model_validator

from modeling.numbers.encoding import ESTIMATION_ALPHA, Encoding
from modeling.numbers.settings import Observers, check_widening
from modeling.options import Options

RANGES = ("narrow", "medium", "wide")
MOST_DOTS = 300
WIDEST = 150
"""The fits keep a table of (w + 1)² cells at every point of a grid, so memory limits w."""
MOTOR_BOUNDS = (0.5, 50.0)


class EstimationSettings(Options):
    narrow_min: int = Field(50, ge=1, le=MOST_DOTS)
    """Fewest dots in the narrow range."""
    narrow_max: int = Field(70, ge=1, le=MOST_DOTS)
    """Most dots in the narrow range."""
    medium_min: int = Field(40, ge=1, le=MOST_DOTS)
    """Fewest dots in the medium range."""
    medium_max: int = Field(80, ge=1, le=MOST_DOTS)
    """Most dots in the medium range."""
    wide_min: int = Field(30, ge=1, le=MOST_DOTS)
    """Fewest dots in the wide range."""
    wide_max: int = Field(90, ge=1, le=MOST_DOTS)
    """Most dots in the wide range."""
    learning_trials: int = Field(15, ge=0, le=200)
    """Clouds per range that are shown with their count, and take no answer."""
    feedback_trials: int = Field(30, ge=0, le=500)
    """Estimates per range that are followed by the true count."""
    main_trials: int = Field(120, ge=3, le=2000)
    """Estimates per range without feedback. Only these are analysed."""
    fixation_ms: int = Field(500, ge=0, le=5000)
    """How long the cross before each cloud shows, in milliseconds."""
    cloud_ms: int = Field(500, ge=50, le=10_000)
    """How long a cloud shows, in milliseconds."""

    @model_validator(mode="after")
    def _ranges_widen(self) -> Self:
        check_widening(self, *RANGES)
        if (width := self.wide_max - self.wide_min) > WIDEST:
            raise ValueError(f"wide_min to wide_max is {width} wide; make it at most {WIDEST}")
        return self


class EstimationPopulation(Observers):
    usual_alpha = ESTIMATION_ALPHA
    usual_nu = {"lin": 1.08, "log": 0.0186}
    middle_width = (20 * 40 * 60) ** (1 / 3)

    alpha: float = Field(ESTIMATION_ALPHA, ge=0, le=2)
    """The signal's noise grows as the range's width to this power."""
    encoding: Encoding = "log"
    """Whether the signal follows the number or its logarithm."""
    sigma0: float = Field(2.8, ge=MOTOR_BOUNDS[0], le=MOTOR_BOUNDS[1])
    """SD of the motor noise on an answer."""
