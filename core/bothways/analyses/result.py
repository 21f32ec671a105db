"""What every analysis is, and what it returns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from bothways.data.dataset import Dataset
from bothways.fitting.method import Method
from bothways.inference.fit import Fit
from bothways.methods.registry import DIAL, USUAL
from bothways.options import Option, Settings
from bothways.points.observations import Observations
from bothways.progress import Progress

T = TypeVar("T")
Headline = dict[str, float | str | None]


@dataclass(frozen=True)
class Action:
    """What answers a note, in one click."""

    label: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    """To the settings of this analysis, or of `analysis` if one is named."""
    analysis: str = ""
    exclude: tuple[int, ...] = ()
    """Rows of the data set."""
    page: str = ""
    """The page to show."""
    command: str = ""
    """One of the window's commands."""


DECLARE_ERRORS = Action("Declare the errors", page="errors")


@dataclass(frozen=True)
class Note:
    text: str
    action: Action | None = None
    warning: bool = False
    other_action: Action | None = field(default=None, kw_only=True)
    about: tuple[str, ...] = ()
    """The groups or data sets that it concerns, if not all."""


def said_once(notes: Iterable[tuple[Note, T]]) -> list[tuple[Note, list[T]]]:
    """From notes and what each is about: every different note, with all that it is about."""
    merged: dict[str, tuple[Note, list[T]]] = {}
    for note, subject in notes:
        merged.setdefault(note.text, (note, []))[1].append(subject)
    return list(merged.values())


def warnings_first(notes: Iterable[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: not note.warning)


class Result(ABC):
    settings: Settings
    observations: Observations

    @abstractmethod
    def values(self) -> dict[str, Any]:
        """The results by their JSON names, as typed values."""

    @abstractmethod
    def find_notes(self) -> list[Note]: ...

    def require_answer(self) -> None:  # noqa: B027
        """Raise, with the reason, if nothing at all was found."""

    def headline(self) -> Headline:
        """The main results by plain names. A project records them, so that any later change is noticed."""
        return {}

    @cached_property
    def notes(self) -> list[Note]:
        return self.find_notes()

    @property
    def rows(self) -> dict[str, int]:
        return {"read": len(self.observations.dataset), "used": len(self.observations.points)}

    def as_json(self) -> Any:
        observations = self.observations
        about = {
            "dataset": observations.dataset.name,
            "x": observations.x.name,
            "y": observations.y.name,
            "rows": self.rows,
        }
        return plain(
            about
            | self.values()
            | {"left_out": left_out(observations), "notes": [note.text for note in self.notes]}
        )


def left_out(observations: Observations) -> list[dict[str, Any]]:
    numbers = observations.dataset.row_numbers
    return [{"reason": each.reason, "rows": numbers(each.rows).tolist()} for each in observations.omissions]


@dataclass(frozen=True)
class AnalysisKind:
    """Declares an analysis. Its subcommand, Python function, menu entry and settings panel follow."""

    id: str
    title: str
    summary: str
    options: tuple[Option[Any], ...]
    run: Callable[[Dataset, Settings, Progress], Result]
    sections: Mapping[str, tuple[Option[Any], ...]] = field(default_factory=dict)
    """Its own options, under the headings by which they are shown."""
    usual_methods: tuple[Method, ...] = (*USUAL, DIAL)
    """Those that are always on view."""
    result: type = Result
    pages: str = ""
    """The `Presentation` that shows its result, as `module:class`. It loads when first needed."""
    shows_batches: bool = False
    """Whether `pages` also shows its results for every data set, in a way of its own."""
    icon: str = "fit"
    examples: tuple[str, ...] = ("data.csv",)
    """Arguments for its subcommand, which the help shows."""
    without_errors: tuple[Method, ...] = ()
    """The methods that it fits with equal errors when none are declared."""
    single_method: bool = False
    has_dial: bool = False
    """Whether the window shows the dial and its line from the start."""
    advises: bool = False
    """Whether it tries the methods of the analysis that it was started from, and advises that one."""
    needs_data: bool = True
    follows_changes: bool = True
    """Whether it is quick enough to run again on every change."""
    presets: Callable[[Dataset], list[Action]] = field(default=lambda dataset: [])
    unused: Callable[[Dataset, Settings], Collection[Option[Any]]] = field(
        default=lambda dataset, settings: ()
    )
    """Its options that have no effect here, and so are not shown."""


def headline_of_lines(fits: Iterable[Fit]) -> Headline:
    found: Headline = {}
    for fit in fits:
        line = fit.title if fit.group is None else f"{fit.title}, {fit.group}"
        for name, value, ci in (
            ("slope", fit.slope, fit.slope_ci),
            ("intercept", fit.intercept, fit.intercept_ci),
        ):
            low, high = ci or (None, None)
            about = f"{line}: {name}"
            found |= {about: value, f"{about}'s lower limit": low, f"{about}'s upper limit": high}
    return found


def plain(value: Any) -> Any:
    """For strict JSON: what is undefined or unbounded becomes None."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if hasattr(value, "as_json"):
        return plain(value.as_json())
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    return [plain(each) for each in value]
