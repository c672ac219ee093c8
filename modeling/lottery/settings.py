"""What can be set about the lottery study. The defaults are the paper's."""

from typing import Literal

from pydantic import Field

from modeling.options import Options


class LotterySettings(Options):
    valuation_trials: int = Field(33, ge=3, le=33)
    """Lotteries to bid on in the first visit. Fewer than 33 are spread evenly over the paper's."""
    main_trials: int = Field(320, ge=8, le=3200)
    """Choices per block whose values follow the environment."""
    closing_trials: int = Field(20, ge=0, le=20)
    """Choices between close values that end each block, the same in both environments."""
    six_options: bool = False
    """Add to each later visit a second block of choices among six lotteries."""
    fit_closing_trials: bool = False
    """Fit each person on the closing trials as well as the main ones."""


class LotteryPopulation(Options):
    """The typical simulated person, and how much people differ from them."""

    model: Literal["dn", "power"] = "dn"
    """The model that generates choices."""
    rho: float = Field(0.9, ge=0.1, le=4)
    """Curvature of utility for money."""
    alpha: float = Field(1.3, ge=0.1, le=5)
    """The exponent of divisive normalization."""
    reference: float = Field(0.45, ge=0.001, le=1)
    """The reference level M, as a share of the largest utility U."""
    adaptation: float = Field(0, ge=0, le=2)
    """M is multiplied by (a block's median value / half of U) to this power; 0 keeps it fixed."""
    r: float = Field(0.65, ge=0.1, le=5)
    """The exponent of power utility."""
    theta: float = Field(0.025, ge=1e-6, le=10)
    """SD of the noise on each lottery's value, with values scaled to at most 1."""
    bid_noise: float = Field(0.05, ge=0, le=1)
    """SD of a bid around the certainty equivalent, as a share of the lottery's range."""
    spread: float = Field(0.2, ge=0, le=1)
    """SD between people of each parameter's logarithm; 0 makes everyone the typical person."""
