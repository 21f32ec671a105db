"""Settings, each declared once.

An `Option` yields the window's control, the command-line flag, the Python keyword, the project file's
entry and something that a loop can vary. `Settings` holds the values that were given.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar, cast

from bothways.errors import BothwaysError, did_you_mean
from bothways.wording import number_text

T = TypeVar("T", covariant=True)


class Kind(Enum):
    NUMBER = auto()
    INTEGER = auto()
    SWITCH = auto()
    CHOICE = auto()
    COLUMN = auto()
    TEXT = auto()
    FORMULA = auto()
    """Text that names columns."""
    TABLE = auto()
    """A small table, as CSV text."""


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    key: str
    kind: Kind
    default: T
    label: str
    help: str
    low: float = -math.inf
    high: float = math.inf
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value with its label."""
    many: bool = False
    """Whether the value is a tuple of this kind."""
    unset: str = "automatic"
    """What it means to give no value, where the default is None."""
    hundred_percent: float | None = None
    """The value of `100%`, where it may be written as a percentage."""
    load: Callable[[Any], Any] | None = None
    """Turns what a caller gives, such as a file's name, into the value. Opening a project never calls it."""

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.INTEGER)

    def parse(self, given: object) -> T:
        """Check a value from any interface, and return it in its stored form."""
        if given is None:
            return self.default
        if not self.many:
            return cast("T", self._parse_one(given))
        if isinstance(given, str) and (self.is_numeric or self.kind is Kind.CHOICE):
            given = [item for word in given.replace(",", " ").split() for item in self._spelled_out(word)]
        items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return cast("T", tuple(self._parse_one(item) for item in items))

    def _spelled_out(self, word: str) -> Iterable[object]:
        """Whole numbers may come as a run, `4-6`."""
        run = re.fullmatch(r"(\d+)[-–](\d+)", word) if self.kind is Kind.INTEGER else None
        if run is None or int(run[1]) > int(run[2]):
            return [word]
        return range(int(self._parse_number(run[1])), int(self._parse_number(run[2])) + 1)

    def _parse_one(self, given: Any) -> object:
        if self.is_numeric:
            return self._parse_number(given)
        if self.kind is Kind.SWITCH:
            if hasattr(given, "__len__") or given not in (True, False):
                raise BothwaysError(f"{self.key} must be true or false, not {given!r}.")
            return bool(given)
        if self.kind is Kind.CHOICE and str(given) not in self.choices:
            hint = did_you_mean(str(given), self.choices)
            raise BothwaysError(f"{self.key} must be one of {', '.join(self.choices)}; not {given!r}.{hint}")
        return str(given)

    def _parse_number(self, given: Any) -> float:
        text = given.replace("−", "-").strip() if isinstance(given, str) else given
        try:
            if self.hundred_percent and isinstance(text, str) and text.endswith("%"):
                text = float(text[:-1]) / (100 / self.hundred_percent)
            number = float(text)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        whole = self.kind is Kind.INTEGER
        if not math.isfinite(number) or (whole and not number.is_integer()):
            raise BothwaysError(f"{self.key} must be a {'whole ' if whole else ''}number, not {given!r}.")
        if not self.low <= number <= self.high:
            span = f"from {self.low:.10g} to {self.high:.10g}"
            if self.high == math.inf:
                span = f"at least {self.low:.10g}"
            raise BothwaysError(f"{self.key} must be {span}, not {number:.10g}.")
        return int(number) if whole else number


class Settings:
    """An immutable set of checked option values. `settings[OPTION]` is the value given, or the default."""

    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        self.given: Mapping[str, Any] = dict(given or {})

    @classmethod
    def parse(cls, options: Iterable[Option[Any]], given: Mapping[str, Any]) -> "Settings":
        return cls().updated(options, given)

    def updated(self, options: Iterable[Option[Any]], changes: Mapping[str, Any]) -> "Settings":
        """These settings with values changed by key. None returns an option to its default."""
        by_key = {option.key: option for option in options}
        given = dict(self.given)
        for key, value in changes.items():
            if key not in by_key:
                raise BothwaysError(f"There is no option called {key}.{did_you_mean(key, by_key)}")
            if value is None:
                given.pop(key, None)
            else:
                given[key] = by_key[key].parse(value)
        return Settings(given)

    def setting(self, option: Option[Any], value: object) -> "Settings":
        return self.updated([option], {option.key: value})

    def only(self, options: Iterable[Option[Any]]) -> "Settings":
        return Settings({option.key: self[option] for option in options if option in self})

    def __or__(self, other: "Settings") -> "Settings":
        return Settings({**self.given, **other.given})

    def __getitem__(self, option: Option[T]) -> T:
        value: T = self.given.get(option.key, option.default)
        return value

    def __contains__(self, option: Option[Any]) -> bool:
        return option.key in self.given

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.given == other.given

    def __hash__(self) -> int:
        return hash(frozenset(self.given.items()))

    def __str__(self) -> str:
        return ", ".join(f"{key} = {spelled(value)}" for key, value in self.given.items())

    def __repr__(self) -> str:
        return f"Settings({self.given})"


def spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(spelled, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number_text(value) if isinstance(value, float) else str(value)


SEED = Option("seed", Kind.INTEGER, 1, "Seed", "The same seed gives the same random draws.", 0, 2**32 - 1)
