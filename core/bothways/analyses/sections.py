"""The headings under which an analysis's options are shown, in the window and in the command line's help."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bothways.analyses.batch import EVERY_DATASET, FOR_DATASET
from bothways.analyses.registry import FIRST
from bothways.analyses.result import AnalysisKind
from bothways.data.dataset import Dataset
from bothways.inference.derived import DECAY_CONSTANT, DERIVED
from bothways.inference.intervals.bootstrap import BLOCK_LENGTH
from bothways.inference.intervals.choice import INTERVAL, INTERVAL_OPTIONS
from bothways.options import Option, Settings
from bothways.points.declared_errors import X, Y
from bothways.points.time_scales import TIME_UNIT


@dataclass(frozen=True)
class Section:
    title: str
    options: tuple[Option[Any], ...]
    own: bool
    """Whether it is particular to this analysis, and so comes first."""


def sections(kind: AnalysisKind, elsewhere: Iterable[Option[Any]]) -> list[Section]:
    """Every option but those shown `elsewhere` stands in one, if only under More."""
    general = FIRST.sections if kind is FIRST else {}
    shared = {**general, "Intervals": INTERVAL_OPTIONS, "More": kind.options}
    own = {
        title: options for title, options in kind.sections.items() if title not in {*shared, *FIRST.sections}
    }
    waiting, found = set(kind.options) - set(elsewhere), []
    for title, options in (own | shared).items():
        if taken := tuple(option for option in options if option in waiting):
            found.append(Section(title, taken, title in own))
            waiting -= set(taken)
    return found


def unused_options(kind: AnalysisKind, dataset: Dataset, settings: Settings) -> set[Option[Any]]:
    """`settings` are those in force, guesses included."""
    unused = set(kind.unused(dataset, settings))
    if TIME_UNIT not in settings:
        unused.add(TIME_UNIT)
    if not settings[EVERY_DATASET]:
        unused.add(FOR_DATASET)
    if not settings[DERIVED]:
        unused.add(DECAY_CONSTANT)
    if settings[INTERVAL] not in ("block-bootstrap", "time-series"):
        unused.add(BLOCK_LENGTH)
    unused.update(each.upper_sd_column for each in (X, Y) if each.sd_column not in settings)
    return unused
