"""One analysis applied to many data sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bothways.analyses.result import AnalysisKind, Note, Result, plain
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.progress import Progress, part
from bothways.wording import listed

EVERY_DATASET = Option(
    "every_dataset",
    Kind.SWITCH,
    False,
    "Every data set",
    "Apply this analysis to every data set or sheet, for one summary table and one report.",
)


@dataclass(frozen=True, eq=False, repr=False)
class BatchResult(Result):
    settings: Settings
    results: dict[str, Result]
    failures: dict[str, str]
    """Why each other data set gave nothing."""

    @property
    def rows(self) -> dict[str, int]:
        return {key: sum(result.rows[key] for result in self.results.values()) for key in ("read", "used")}

    def values(self) -> dict[str, Any]:
        return {"datasets": list(self.results.values()), "failures": self.failures}

    def as_json(self) -> Any:
        return plain({"rows": self.rows} | self.values() | {"notes": [note.text for note in self.notes]})

    def find_notes(self) -> list[Note]:
        notes = [Note(f"{name}: {reason}", warning=True) for name, reason in self.failures.items()]
        said_of: dict[str, list[str]] = {}
        for name, result in self.results.items():
            for note in (note for note in result.notes if note.warning):
                said_of.setdefault(note.text, []).append(name)
        return notes + [Note(f"{listed(names, 20)}: {text}", warning=True) for text, names in said_of.items()]


def batch(
    kind: AnalysisKind, datasets: Sequence[Dataset], settings: Settings, progress: Progress
) -> BatchResult:
    results, failures = {}, {}
    for index, dataset in enumerate(datasets):
        try:
            result = kind.run(dataset, settings, part(progress, index, len(datasets)))
            result.require_answer()
            results[dataset.name] = result
        except BothwaysError as error:
            failures[dataset.name] = str(error)
    if not results:
        raise BothwaysError(next(iter(failures.values())))
    return BatchResult(settings, results, failures)
