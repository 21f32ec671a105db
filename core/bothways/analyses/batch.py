"""One analysis applied to many data sets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bothways.analyses.result import AnalysisKind, Headline, Note, Result, plain, said_once
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.observations import Observations
from bothways.progress import Progress, part
from bothways.wording import listed

EVERY_DATASET = Option(
    "every_dataset",
    Kind.SWITCH,
    False,
    "Every data set",
    "Apply this analysis to every data set or sheet, for one summary table and one report.",
)
FOR_DATASET: Option[tuple[str, ...]] = Option(
    "for_dataset",
    Kind.TEXT,
    (),
    "For one data set",
    "With every data set: a setting for just one of them, as in `Glucose: filter = Old > 2`.",
    many=True,
)
BATCH_OPTIONS = (EVERY_DATASET, FOR_DATASET)


@dataclass(frozen=True)
class OwnSetting:
    """One entry of `for_dataset`, taken apart but not yet checked."""

    dataset: str
    key: str
    value: str

    @classmethod
    def split(cls, text: str, dataset: str) -> "OwnSetting | None":
        """None if it is for another data set. The name is needed, as it may itself hold a colon."""
        if not text.startswith(f"{dataset}: "):
            return None
        key, _, value = text.removeprefix(f"{dataset}: ").partition("=")
        return cls(dataset, key.strip().replace("-", "_"), value.strip())

    def __str__(self) -> str:
        return f"{self.dataset}: {self.key} = {self.value}"


def own_settings(kind: AnalysisKind, settings: Settings, name: str) -> Settings:
    """Those of one data set in a batch."""
    entries = filter(None, (OwnSetting.split(text, name) for text in settings[FOR_DATASET]))
    return settings.updated(kind.options, {each.key: each.value for each in entries})


def with_own_settings(settings: Settings, name: str, own: Settings) -> Settings:
    """The batch's settings, with these added for one data set."""
    entries = [OwnSetting(name, key, str(value)) for key, value in own.given.items()]
    return settings.setting(FOR_DATASET, [*settings[FOR_DATASET], *entries] or None)


def changing_own_settings(
    settings: Settings, name: str, change: Callable[[OwnSetting], OwnSetting]
) -> Settings:
    entries = [
        change(own) if (own := OwnSetting.split(text, name)) else text for text in settings[FOR_DATASET]
    ]
    return settings.setting(FOR_DATASET, entries or None)


@dataclass(frozen=True, eq=False, repr=False)
class BatchResult(Result):
    settings: Settings
    results: dict[str, Result]
    failures: dict[str, str]
    """Why each other data set gave nothing."""

    @property
    def observations(self) -> Observations:  # type: ignore[override]
        """Those of the first data set."""
        return next(iter(self.results.values())).observations

    def headline(self) -> Headline:
        each = ((name, result.headline()) for name, result in self.results.items())
        return {f"{name}, {key}": value for name, found in each for key, value in found.items()}

    @property
    def rows(self) -> dict[str, int]:
        return {key: sum(result.rows[key] for result in self.results.values()) for key in ("read", "used")}

    def values(self) -> dict[str, Any]:
        return {"datasets": list(self.results.values()), "failures": self.failures}

    def as_json(self) -> Any:
        return plain({"rows": self.rows} | self.values() | {"notes": [note.text for note in self.notes]})

    def find_notes(self) -> list[Note]:
        notes = [Note(f"{name}: {reason}", warning=True) for name, reason in self.failures.items()]
        warnings = (
            (note, name) for name, result in self.results.items() for note in result.notes if note.warning
        )
        return notes + [
            Note(f"{listed(names, 20)}: {note.text}", warning=True, about=tuple(names))
            for note, names in said_once(warnings)
        ]


def batch(
    kind: AnalysisKind, datasets: Sequence[Dataset], settings: Settings, progress: Progress
) -> BatchResult:
    results, failures = {}, {}
    for index, dataset in enumerate(datasets):
        try:
            result = kind.run(
                dataset, own_settings(kind, settings, dataset.name), part(progress, index, len(datasets))
            )
            result.require_answer()
            results[dataset.name] = result
        except BothwaysError as error:
            failures[dataset.name] = str(error)
    if not results:
        raise BothwaysError(next(iter(failures.values())))
    return BatchResult(settings, results, failures)
