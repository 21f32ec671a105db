"""The fit that comes with an import, which a report leaves out once the data have another analysis."""

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import FIRST
from bothways.analyses.result import AnalysisKind
from bothways.methods.registry import DIAL, METHOD
from bothways.options import Settings
from bothways.points.declared_errors import X, Y
from bothways.points.time_scales import TIME_UNIT
from bothways.project.project import Analysis, Project

GUESSED = (X.column, Y.column, TIME_UNIT)


def new_analysis(dataset: int, kind: AnalysisKind = FIRST) -> Analysis:
    methods = ("default", DIAL.id) if kind.has_dial else None
    return Analysis(kind.title, kind.id, dataset, Settings().setting(METHOD, methods))


def _came_with_import(analysis: Analysis) -> bool:
    new = new_analysis(analysis.dataset)
    unguessed = analysis.settings.updated(GUESSED, {each.key: None for each in GUESSED})
    return (analysis.kind, analysis.name, unguessed) == (new.kind, new.name, new.settings)


def worth_reporting(project: Project) -> list[int]:
    """The keys of all the analyses but an untouched fit whose data another analysis has."""
    asked = [each for each in project.analyses.values() if not _came_with_import(each)]
    return [
        key
        for key, each in project.analyses.items()
        if each in asked
        or not any(other.dataset == each.dataset or other.settings[EVERY_DATASET] for other in asked)
    ]
