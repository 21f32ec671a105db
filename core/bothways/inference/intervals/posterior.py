"""The posterior as a kind of interval, for every line that is a function of the moments."""

from dataclasses import dataclass, replace

import numpy as np

from bothways.arrays import Value
from bothways.errors import NoAnswerError
from bothways.fitting.estimated import EstimatedLine, FromEstimate
from bothways.fitting.estimators import FromMoments
from bothways.fitting.line import Line
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.inference.intervals.bootstrap import Resampled
from bothways.options import SEED
from bothways.points.estimated.likelihood import Draws, MostLikely
from bothways.points.estimated.posterior import ENOUGH, PRIORS, posterior_draws
from bothways.points.points import Points


@dataclass(frozen=True, eq=False)
class Posterior(Resampled):
    """Its limits leave equal tails."""

    estimate: MostLikely
    draws: Draws

    def unwrapped_slopes(self, lines: Line) -> Value:
        return lines.slope

    def as_json(self) -> dict[str, object]:
        return {
            "draws": self.draws.theta.shape[1],
            "effective_draws": self.draws.effective,
            "passed_check": not self.caution,
            "priors": self.priors,
        }

    @property
    def priors(self) -> str:
        return PRIORS + (", and Beta(1, 19) for the share of outliers" if self.estimate.points.robust else "")

    @property
    def caution(self) -> str:
        if self.draws.effective >= ENOUGH:
            return ""
        return (
            f"The posterior failed its check: its {self.draws.theta.shape[1]:,} draws are worth only "
            f"{self.draws.effective:,.0f} independent ones, so its limits are rough. These data leave the "
            "line poorly fixed, or allow two different lines."
        )


def has_posterior(method: Method, points: Points) -> bool:
    """Huber's moments come from no likelihood."""
    is_huber = points.robust and not points.limit_count and method.real_scatter is None
    return isinstance(method.estimator, FromMoments | FromEstimate) and not is_huber


def posterior(method: Method, problem: Problem, line: Line, level: float) -> Posterior:
    source = line
    if isinstance(method.estimator, FromMoments):
        source = EstimatedLine.of(problem.points.estimate, method.estimator.slope, problem)
    assert isinstance(source, EstimatedLine) and isinstance(source.estimate, MostLikely)
    draws = posterior_draws(source.estimate, problem.settings[SEED], problem.progress)
    lines = source.at(draws.theta, problem)
    if np.isnan(lines.slope).mean() > 0.5:
        raise NoAnswerError("Most of the posterior's draws define no line.")
    kept = np.isfinite(lines.slope)
    if not kept.all():
        lines, draws = (
            Line(lines.x[kept], lines.y[kept], lines.slope[kept]),
            replace(draws, theta=draws.theta[:, kept], effective=draws.effective * kept.mean()),
        )
    units = problem.points.units
    se = float(np.std(lines.slope * (units[0] / units[1]), ddof=1)) * (units[1] / units[0])
    basis = f"posterior, seed {problem.settings[SEED]}"
    return Posterior(line, level, basis, lines, int(np.sum(~kept)), None, se, units, source.estimate, draws)
