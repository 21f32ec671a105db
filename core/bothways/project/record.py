"""The headline results that a project file holds, so that a later release cannot change them unnoticed."""

import math
from dataclasses import dataclass
from itertools import islice

from bothways.analyses.agree.analysis import AgreeResult
from bothways.analyses.batch import BatchResult
from bothways.analyses.result import Headline, Note, Result, plain
from bothways.analyses.simulate.analysis import SimulationResult
from bothways.inference.fit import Fit
from bothways.points.data_options import GROUP
from bothways.points.declared_errors import ERROR_OPTIONS
from bothways.version import __version__
from bothways.wording import listed

MAX_VALUES = 5000
TOLERANCE = 1e-6
"""Relative. Smaller differences are those between machines."""
CORRECTED = (
    "Some defaults have been corrected since Bothways 1.0 saved this analysis, so its numbers may differ "
    "from those that you saw then. The changelog lists each, with the option that gives the textbook value."
)


@dataclass(frozen=True)
class Record:
    version: str
    headline: Headline | None
    """None in format version 1, which held no results."""

    @classmethod
    def of(cls, result: Result) -> "Record":
        return cls(__version__, plain(dict(islice(result.headline().items(), MAX_VALUES))))

    def notes(self, result: Result) -> list[Note]:
        if self.headline is None:
            return [Note(CORRECTED, warning=True)] if _rests_on_a_corrected_default(result) else []
        now = Record.of(result).headline or {}
        changes = [
            f"{name} was {_shown(saved)}, and is now {_shown(now.get(name))}"
            for name, saved in self.headline.items()
            if _differ(saved, now.get(name))
        ]
        if not changes:
            return []
        said = f"These results have changed since Bothways {self.version} saved them. {listed(changes)}."
        return [Note(f"{said} The changelog says why.", warning=True)]


def _rests_on_a_corrected_default(result: Result) -> bool:
    """Only a plain fit, without errors or groups, whose intervals are the usual ones is surely as it was."""
    if isinstance(result, BatchResult):
        return any(map(_rests_on_a_corrected_default, result.results.values()))
    if isinstance(result, AgreeResult | SimulationResult):
        return True
    if any(option in result.settings for option in (GROUP, *ERROR_OPTIONS)):
        return True
    fits: list[Fit] = getattr(result, "fits", [])
    return any(fit.choice.why or fit.definition.resists_outliers for fit in fits)


def _differ(saved: float | str | None, now: float | str | None) -> bool:
    if isinstance(saved, float) and isinstance(now, float):
        return not math.isclose(saved, now, rel_tol=TOLERANCE)
    return saved != now


def _shown(value: float | str | None) -> str:
    if value is None:
        return "not given"
    return value if isinstance(value, str) else f"{value:.7g}"
