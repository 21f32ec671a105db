"""What every analysis is, and what it returns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bothways.data.dataset import Dataset
from bothways.fitting.method import Method
from bothways.methods.registry import DIAL, USUAL
from bothways.options import Option, Settings
from bothways.points.observations import Observations
from bothways.progress import Progress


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


@dataclass(frozen=True)
class Note:
    text: str
    action: Action | None = None
    warning: bool = False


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

    @cached_property
    def notes(self) -> list[Note]:
        return self.find_notes()

    @property
    def rows(self) -> dict[str, int]:
        return {"read": len(self.observations.dataset), "used": len(self.observations.points)}

    def as_json(self) -> Any:
        observations = self.observations
        left_out = [
            {"reason": omission.reason, "rows": observations.dataset.row_numbers(omission.rows)}
            for omission in observations.omissions
        ]
        about = {
            "dataset": observations.dataset.name,
            "x": observations.x.name,
            "y": observations.y.name,
            "rows": self.rows,
        }
        return plain(
            about | self.values() | {"left_out": left_out, "notes": [note.text for note in self.notes]}
        )


@dataclass(frozen=True)
class AnalysisKind:
    id: str
    title: str
    summary: str
    options: tuple[Option[Any], ...]
    run: Callable[[Dataset, Settings, Progress], Result]
    sections: Mapping[str, tuple[Option[Any], ...]]
    """Its own options, under the headings by which they are shown."""
    usual_methods: tuple[Method, ...] = (*USUAL, DIAL)
    """Those that are always on view."""
    single_method: bool = False
    follows_changes: bool = True
    """Whether it is quick enough to run again on every change."""
    presets: Callable[[Dataset], list[Action]] = field(default=lambda dataset: [])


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
