"""Every analysis."""

from collections.abc import Sequence
from dataclasses import replace

from bothways.analyses import loop
from bothways.analyses.agree import analysis as agree
from bothways.analyses.batch import BATCH_OPTIONS, EVERY_DATASET, batch
from bothways.analyses.calibrate import analysis as calibrate
from bothways.analyses.fit import analysis as fit
from bothways.analyses.optimise import analysis as optimise
from bothways.analyses.result import AnalysisKind, Result
from bothways.analyses.simulate import analysis as simulate
from bothways.data.dataset import Dataset
from bothways.options import Settings
from bothways.progress import Progress, unwatched

KINDS: dict[str, AnalysisKind] = {}


def register(kind: AnalysisKind) -> None:
    KINDS[kind.id] = replace(kind, options=(*kind.options, *BATCH_OPTIONS))


register(fit.KIND)
register(agree.KIND)
register(loop.KIND)
register(optimise.KIND)
register(simulate.KIND)
register(calibrate.KIND)

FIRST = KINDS[fit.KIND.id]
"""What new data get."""


def run(kind: str, datasets: Sequence[Dataset], settings: Settings, progress: Progress = unwatched) -> Result:
    """On the first data set, or on all of them if the settings say so."""
    if settings[EVERY_DATASET]:
        return batch(KINDS[kind], datasets, settings, progress)
    return KINDS[kind].run(datasets[0], settings, progress)
