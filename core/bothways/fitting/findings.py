"""What a method reports beside its line. These reach tables, legends and JSON without being named there."""

from dataclasses import dataclass
from enum import Enum
from typing import Any


@dataclass(frozen=True)
class Statistic:
    key: str
    """Its name in JSON and Python. Its limits are `<key>_ci`."""
    value: float | bool | str
    label: str = ""
    """Its heading in tables. Without one, it is left out of them."""
    ci: tuple[float, float] | None = None
    is_p_value: bool = False
    in_legend: bool = False

    def as_json(self) -> dict[str, Any]:
        return {self.key: self.value} | ({} if self.ci is None else {f"{self.key}_ci": self.ci})


@dataclass(frozen=True)
class GoodnessOfFit:
    """How the scatter about a line compares with the declared errors."""

    chi_square: float
    df: int
    p_value: float
    """The chance of more scatter than this."""
    scaled: bool
    """Whether the standard errors were multiplied by √MSWD."""
    relative: bool = False
    """Whether the errors were taken as right only up to a factor, so that the MSWD tests nothing."""

    @property
    def mswd(self) -> float:
        return self.chi_square / self.df

    def statistics(self) -> list[Statistic]:
        return [
            Statistic("chi_square", self.chi_square),
            Statistic("mswd", self.mswd, "MSWD", in_legend=True),
            Statistic("p_value", self.p_value, "p (MSWD)", is_p_value=True),
            Statistic("errors_scaled", self.scaled),
        ]


@dataclass(frozen=True)
class IntervalChoice:
    kind: str
    """A choice of the `interval` option."""
    why: str = ""
    """Completes "…, because": what in the data called for this kind. Empty if nothing did."""


class ErrorForm(Enum):
    ONE_SD = "one SD"
    ONE_CV = "one CV"
    PER_POINT = "each point's SD"


@dataclass(frozen=True)
class Inputs:
    """What a method can use beside x and y; or what one fit did use."""

    x_error: ErrorForm | None = None
    y_error: ErrorForm | None = None
    correlation: bool = False
    weights: bool = False
    """Relative weights, from the `weights` option."""
    cv_of_fitted: bool = False
    """Whether a CV is multiplied by the value on the line, and not by the measured one."""


POINT_ERRORS = Inputs(ErrorForm.PER_POINT, ErrorForm.PER_POINT, correlation=True)
