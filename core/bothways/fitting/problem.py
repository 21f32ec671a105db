"""What an estimator is asked."""

from dataclasses import dataclass

from bothways.arrays import Indices
from bothways.options import Settings
from bothways.points.points import Points
from bothways.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Problem:
    points: Points
    settings: Settings
    level: float | None = None
    """The level of the analytic interval that will be asked for, if one will."""
    progress: Progress = unwatched
    """It never goes back (see `onward`), so work of unknown length reports 0 to ask whether to go on."""

    def as_step(self) -> "Problem":
        """For work within a longer job: it can be cancelled, but leaves the share done as it is."""
        return Problem(self.points, self.settings, self.level, lambda share: self.progress(0.0))

    def among(self, rows: Indices) -> "Problem":
        """The bare estimate on some of the rows; or on many samples, one for each column of `rows`."""
        return Problem(self.points.take(rows), self.settings, None, self.progress).as_step()


def onward(progress: Progress) -> Progress:
    """Report the greatest share so far."""
    if progress is unwatched:
        return progress
    reached = 0.0

    def report(share: float) -> None:
        nonlocal reached
        reached = max(reached, share)
        progress(reached)

    return report
