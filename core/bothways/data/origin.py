"""Where a data set came from. Each origin can describe itself, be saved, and give its data afresh."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from bothways.files import found_from, portable_paths
from bothways.options import SEED, Kind, Option, Settings

T = TypeVar("T")
DATASET: Option[str | None] = Option(
    "dataset", Kind.TEXT, None, "Sheet or data set", "Which one to read from a file that holds several."
)
Facts = list[tuple[str, str]]
Parse = Callable[[Mapping[str, Any]], Settings]
"""Checks the settings that a project file holds."""


@dataclass(frozen=True)
class Origin:
    """Typed, pasted or passed in, unless a subclass says otherwise."""

    kind: ClassVar[str] = "typed"

    def facts(self) -> Facts:
        """What a report records."""
        return [("Source", "Typed, pasted or passed in")]

    def after_edit(self) -> "Origin":
        """Once cells or columns have been changed by hand."""
        return Origin()

    def saved(self, folder: Path) -> dict[str, Any]:
        """For a project file in this folder."""
        return {}

    @classmethod
    def restored(cls, entry: Mapping[str, Any], folder: Path, parse: Parse) -> "Origin":
        return cls()


@dataclass(frozen=True)
class Source(Origin):
    """A file, and how it was read: enough to cite it and to read it again."""

    kind: ClassVar[str] = "file"
    path: str
    sha256: str
    table: str = ""
    """The sheet or data set within a file that holds several."""
    reading: Settings = field(default_factory=Settings)
    """The reading options that the user gave."""
    detected: Settings = field(default_factory=Settings)
    """The reading options that were in force, given or not."""
    edited: bool = False
    """Whether cells have changed since."""

    def facts(self) -> Facts:
        return [
            ("File", ", ".join(filter(None, (Path(self.path).name, self.table)))),
            ("SHA-256", self.sha256),
            ("Read with", str(self.reading)),
            ("Edited", "Yes: it has been changed since it was read." if self.edited else ""),
        ]

    def after_edit(self) -> "Source":
        return replace(self, edited=True)

    def read_again(self, read: Callable[[str, Settings], T], every_table: bool = False) -> T:
        """With the reading options that it had. The readers are passed in, as they make sources."""
        table = None if every_table else self.table or None
        return read(self.path, self.reading.setting(DATASET, table))

    def saved(self, folder: Path) -> dict[str, Any]:
        return {
            "paths": portable_paths(Path(self.path), folder),
            "sha256": self.sha256,
            "table": self.table,
            "reading": self.reading.given,
            "detected": self.detected.given,
            "edited": self.edited,
        }

    @classmethod
    def restored(cls, entry: Mapping[str, Any], folder: Path, parse: Parse) -> "Source":
        return cls(
            str(found_from(entry["paths"], folder)),
            str(entry["sha256"]),
            str(entry["table"]),
            parse(entry["reading"]),
            parse(entry["detected"]),
            bool(entry["edited"]),
        )


@dataclass(frozen=True)
class Generated(Origin):
    kind: ClassVar[str] = "generated"
    settings: Settings

    def facts(self) -> Facts:
        return [("Generated", str(self.settings.setting(SEED, self.settings[SEED])))]

    def saved(self, folder: Path) -> dict[str, Any]:
        return {"settings": self.settings.given}

    @classmethod
    def restored(cls, entry: Mapping[str, Any], folder: Path, parse: Parse) -> "Generated":
        return cls(parse(entry["settings"]))
