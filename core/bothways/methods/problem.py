"""What an estimator is asked."""

from dataclasses import dataclass, replace

from bothways.arrays import Indices
from bothways.data.points import Points
from bothways.options import Settings
from bothways.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Problem:
    points: Points
    settings: Settings
    level: float | None = None
    """The level of the analytic interval that will be asked for, if one will."""
    progress: Progress = unwatched

    def among(self, rows: Indices) -> "Problem":
        """The bare estimate on some of the rows."""
        return replace(self, points=self.points.take(rows), level=None, progress=unwatched)
