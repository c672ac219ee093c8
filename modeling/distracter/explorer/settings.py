"""The inputs of the theory explorer. The defaults are the paper's."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from modeling.distracter.settings import split_commas
from modeling.options import Options

Numbers = Annotated[
    tuple[Annotated[float, Field(ge=0, le=200)], ...],
    BeforeValidator(split_commas),
    Field(min_length=1, max_length=8),
]


class Circuit(Options):
    """The constants of R = K·X/(σ_H + wΣY) + ηN. The steps bind only the sliders."""

    value_1: float = Field(88, ge=1, le=200, json_schema_extra={"multipleOf": 1})
    """V₁, the value of the better target."""
    value_2: float = Field(83, ge=1, le=200, json_schema_extra={"multipleOf": 1})
    """V₂, the value of the other target."""
    gain: float = Field(75, ge=1, le=200, json_schema_extra={"multipleOf": 1})
    """K, the largest response."""
    baseline: float = Field(1, ge=1, le=300, json_schema_extra={"multipleOf": 1})
    """σ_H, the constant in the denominator."""
    weight: float = Field(1, ge=0, le=2, json_schema_extra={"multipleOf": 0.05})
    """w, the weight of normalization."""
    shared_denominator: bool = False
    """Give all options one draw of the denominator, instead of one each."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.value_1 < self.value_2:
            raise ValueError(
                f"value_1 is {self.value_1:g} but value_2 is {self.value_2:g}; "
                "expected value_1 to be the better target"
            )
        return self


class Knobs(Circuit):
    early_noise: float = Field(4.5, ge=0, le=15, multiple_of=0.5)
    """ε, the SD of the targets' noise before normalization."""
    distracter_noise: float = Field(4.5, ge=0, le=30, multiple_of=0.5)
    """ε₃, the same for the distracter."""
    late_noise: float = Field(1, ge=0, le=6, multiple_of=0.1)
    """η, the SD of the noise after normalization."""
    constrained: bool = True
    """Clip inputs and responses at 0, as firing rates are."""


class ExplorerSettings(Circuit):
    points: int = Field(50, ge=5, le=200)
    """Values of V₃ along a curve."""
    levels: int = Field(6, ge=2, le=12)
    """Curves in each family of noise levels."""
    example_values: Numbers = (0, 47.4, 71.1, 79)
    """The V₃ at which the distributions of R are drawn."""
    example_early: float = Field(2.8, gt=0, le=50)
    """ε in those distributions."""
    example_late: float = Field(1, gt=0, le=50)
    """η in those distributions."""
    early_noise: float = Field(9, gt=0, le=50)
    """ε where it acts alone, and at its end of the trade-off."""
    late_noise: float = Field(4, gt=0, le=50)
    """η where it acts alone."""
    distracter_early: float = Field(14, gt=0, le=50)
    """The highest level of the distracter's own ε."""
    distracter_late: float = Field(6, gt=0, le=50)
    """The highest level of the distracter's own η."""
    trade_off_late: float = Field(3.63, gt=0, le=50)
    """η at its end of the trade-off."""
    map_early: float = Field(13, gt=0, le=50)
    """The highest ε of the slope map."""
    map_late: float = Field(5.24, gt=0, le=50)
    """The highest η of the slope map."""
    map_early_steps: int = Field(101, ge=3, le=400)
    """Values of ε in the slope map."""
    map_late_steps: int = Field(100, ge=3, le=400)
    """Values of η in the slope map."""
    model_early: float = Field(4.5, gt=0, le=50)
    """The targets' ε in the predictions of m2 and m4."""
    model_distracter: float = Field(0.35, gt=0, le=1)
    """The distracter's highest ε in those predictions, as a share of V₂."""
    model_scaling: float = Field(0.1084, gt=0, le=1)
    """The highest c, where the distracter's ε is c·V₃."""
    model_late_low: float = Field(1, ge=0, le=50)
    """η under low time pressure in those predictions."""
    model_late_high: float = Field(1.4286, ge=0, le=50)
    """η under high time pressure."""
    scaling_late_low: float = Field(0, ge=0, le=50)
    """η under low time pressure, where the distracter's ε is c·V₃."""
