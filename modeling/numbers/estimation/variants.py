"""The model table: which parameters are fixed, shared by everyone, or each person's own."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

from modeling.numbers.encoding import ENCODINGS, ESTIMATION_ALPHA, Encoding, alpha_text

Sharing = Literal["shared", "individual"]
SHARINGS: tuple[Sharing, ...] = ("shared", "individual")


@dataclass(frozen=True)
class Variant:
    encoding: Encoding
    alpha: float | Sharing
    nu: Sharing = "shared"
    sigma0: Sharing = "shared"

    @property
    def alpha_name(self) -> str:
        return self.alpha if isinstance(self.alpha, str) else alpha_text(self.alpha)

    @property
    def name(self) -> str:
        return f"alpha={self.alpha_name} nu={self.nu} sigma0={self.sigma0}"


@dataclass(frozen=True)
class MotorOnly:
    """ν = 0: the number is known exactly, and all error is in the hand."""

    sigma0: Sharing
    per_range: bool

    @property
    def name(self) -> str:
        return f"motor-only sigma0={self.sigma0}" + (" per range" if self.per_range else "")


_ALPHAS: tuple[float | Sharing, ...] = (1.0, 0.5, 0.0, *SHARINGS)
VARIANTS = tuple(
    Variant(encoding, alpha, nu, sigma0)
    for encoding, alpha, sigma0, nu in product(ENCODINGS, _ALPHAS, SHARINGS, SHARINGS)
)
MOTOR_ONLY = tuple(MotorOnly(*each) for each in product(SHARINGS, (False, True)))


def identified(variant: Variant, *, widths: int, widths_per_person: int) -> bool:
    """Whether the data tell this α from others. If not, only the predicted α is fitted."""
    needs_own_widths = "individual" in (variant.nu, variant.alpha)
    compared = widths_per_person if needs_own_widths else widths
    return compared > 1 or variant.alpha == ESTIMATION_ALPHA
