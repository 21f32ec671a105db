"""The headline results that a project file holds, so that a later release cannot change them unnoticed."""

import math
from dataclasses import dataclass
from itertools import islice

from bothways.analyses.result import Headline, Note, Result, plain
from bothways.version import __version__
from bothways.wording import listed

MAX_VALUES = 5000
TOLERANCE = 1e-6
"""Relative. Smaller differences are those between machines."""


@dataclass(frozen=True)
class Record:
    version: str
    headline: Headline
    caution: str = ""
    """For a file that holds no results: what may have changed since it was saved."""

    @classmethod
    def of(cls, result: Result) -> "Record":
        return cls(__version__, plain(dict(islice(result.headline().items(), MAX_VALUES))))

    def notes(self, result: Result) -> list[Note]:
        if self.caution:
            return [Note(self.caution, warning=True)]
        now = Record.of(result).headline
        changes = [
            f"{name} was {_shown(saved)}, and is now {_shown(now.get(name))}"
            for name, saved in self.headline.items()
            if _differ(saved, now.get(name))
        ]
        if not changes:
            return []
        said = f"These results have changed since Bothways {self.version} saved them. {listed(changes)}."
        return [Note(f"{said} The changelog says why.", warning=True)]


def _differ(saved: float | str | None, now: float | str | None) -> bool:
    if isinstance(saved, float) and isinstance(now, float):
        return not math.isclose(saved, now, rel_tol=TOLERANCE)
    return saved != now


def _shown(value: float | str | None) -> str:
    return "not given" if value is None else value if isinstance(value, str) else f"{value:.7g}"
