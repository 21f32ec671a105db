"""The origin of a data set that was made from others, with the account of what was not used."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from bothways.data.dataset import Column, Dataset
from bothways.data.origin import Facts, Origin, Parse
from bothways.errors import BothwaysError
from bothways.options import Settings

MAX_LISTED = 10_000


class Question(BothwaysError):
    """The data can be paired in several ways. The option `key` settles it."""

    def __init__(
        self,
        message: str,
        key: str = "",
        listing: "Listing | None" = None,
        answers: Mapping[str, str] | None = None,
    ) -> None:
        """`answers` are values of that option, each with its label."""
        super().__init__(message)
        self.key, self.listing, self.answers = key, listing, answers or {}


@dataclass(frozen=True)
class Listing:
    """One kind of thing that was left out or decided, such as the unmatched samples."""

    key: str
    title: str
    sentence: str
    total: int = 0
    headings: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    """The first `MAX_LISTED`."""
    warning: bool = False

    @classmethod
    def of(
        cls, key: str, title: str, sentence: str, total: int, headings: Iterable[str], rows: Iterable[Any]
    ) -> "Listing":
        cells = tuple(tuple(map(str, row)) for row in islice(rows, MAX_LISTED))
        return cls(str(key), str(title), str(sentence), int(total), tuple(map(str, headings)), cells)


@dataclass(frozen=True)
class Made:
    """What a recipe gives."""

    columns: Sequence[Column]
    how: str
    account: Sequence[Listing] = ()
    keys: Sequence[str] = ()
    suggested: Mapping[str, Any] = field(default_factory=dict)
    exclusions: Column | None = None


@dataclass(frozen=True)
class Derived(Origin):
    kind: ClassVar[str] = "derived"
    recipe: str
    settings: Settings
    """With every guess fixed."""
    sources: tuple[Dataset, ...]
    """Empty once any of them has been deleted."""
    how: str
    account: tuple[Listing, ...] = ()
    keys: tuple[str, ...] = ()
    """The columns by which a row is known when it is made again."""
    suggested: Settings = field(default_factory=Settings)
    """For its first analysis."""
    inherited: tuple[int, ...] = ()
    """The rows that arrived excluded, as they are in a source."""
    source_facts: tuple[tuple[str, str], ...] = ()
    """What was known of the sources when one was deleted."""
    edited: bool = False
    """Whether its own cells have been changed, after which it no longer follows its sources."""
    stale: bool = False
    """Whether a source has changed since it was made."""
    problem: str = ""
    """Why it could not be made again."""

    def facts(self) -> Facts:
        return [
            ("Made by", self.how),
            *self._facts_of_sources(),
            *((each.title, each.sentence) for each in self.account),
            ("Since then", self.detachment),
        ]

    def _facts_of_sources(self) -> Facts:
        if not self.sources or self.edited:
            return list(self.source_facts)
        return [
            fact
            for each in self.sources
            for fact in (
                ("From", f"{each.name}, {len(each):,} rows"),
                *each.origin.facts(),
                *(("Formula", f"{c.name} = {c.formula}") for c in each.columns if c.formula),
            )
        ]

    def without_sources(self) -> "Derived":
        return replace(self, sources=(), stale=False, source_facts=tuple(self._facts_of_sources()))

    @property
    def is_pairing(self) -> bool:
        return self.recipe in ("long", "key", "time")

    @property
    def can_change(self) -> bool:
        """Whether it is a pairing that can be made again with other settings."""
        return bool(self.sources) and self.is_pairing

    @property
    def detachment(self) -> str:
        if self.edited:
            return "These data have been edited by hand, so they no longer follow their sources."
        return "" if self.sources else "A source of these data has been deleted, so they stay as they are."

    def after_edit(self) -> "Derived":
        return replace(self, edited=True, source_facts=tuple(self._facts_of_sources()))

    def saved(self, folder: Path) -> dict[str, Any]:
        """The project file adds which of its data sets are the sources."""
        return {
            "recipe": self.recipe,
            "how": self.how,
            "keys": self.keys,
            "inherited": self.inherited,
            "source_facts": self.source_facts,
            "suggested": self.suggested.given,
            "edited": self.edited,
            "problem": self.problem,
            "settings": self.settings.given,
            "account": [vars(each) for each in self.account],
        }

    @classmethod
    def restored(cls, entry: Mapping[str, Any], folder: Path, parse: Parse) -> "Derived":
        def listing(warning: bool, **fields: Any) -> Listing:
            found = replace(Listing.of(**fields), warning=bool(warning))
            if any(len(row) != len(found.headings) for row in found.rows):
                raise ValueError("a list does not match its headings")
            return found

        return cls(
            str(entry["recipe"]),
            parse(entry["settings"]),
            (),
            str(entry["how"]),
            tuple(listing(**each) for each in entry["account"]),
            tuple(map(str, entry["keys"])),
            Settings({k: str(v) if isinstance(v, str) else tuple(v) for k, v in entry["suggested"].items()}),
            tuple(map(int, entry["inherited"])),
            source_facts=tuple((str(name), str(value)) for name, value in entry["source_facts"]),
            edited=bool(entry["edited"]),
            problem=str(entry["problem"]),
        )


def derivation(dataset: Dataset) -> Derived | None:
    return dataset.origin if isinstance(dataset.origin, Derived) else None


def sources_of(dataset: Dataset) -> tuple[Dataset, ...]:
    return dataset.origin.sources if isinstance(dataset.origin, Derived) else ()


def lineage(dataset: Dataset) -> list[Dataset]:
    """The data set and all from which it was made, nearest first."""
    found = [dataset]
    for each in found:
        found += [source for source in dict.fromkeys(sources_of(each)) if source not in found]
    return found


def require_current(dataset: Dataset) -> None:
    """Rows that no longer match their sources must not be analysed."""
    if (origin := derivation(dataset)) and origin.problem:
        raise BothwaysError(f"“{dataset.name}” could not be made again from its sources. {origin.problem}")
