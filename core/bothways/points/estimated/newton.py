"""Newton's method for the peak of a smooth function of a few parameters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Mask
from bothways.errors import NoAnswerError

MAX_STEPS = 200


@dataclass(frozen=True, eq=False)
class Peak:
    theta: Floats
    value: float
    gradient: Floats
    curvature: Floats
    """Minus the Hessian, as last worked out: good enough to start another search."""
    converged: bool


@dataclass(frozen=True, eq=False)
class Surface:
    evaluate: Callable[[Floats], tuple[Floats, Floats]]
    """From parameters, one set in each column, to the values and the gradients."""
    sizes: Callable[[Floats], Floats]
    """For each parameter, a change that would matter to a single point."""
    free: Mask

    def curvature(self, theta: Floats) -> Floats:
        """By central differences of the gradient."""
        steps = 1e-4 * self.sizes(theta)
        gradients = self.evaluate(theta[:, None] + np.hstack([np.diag(steps), -np.diag(steps)]))[1]
        found: Floats = (gradients[:, len(theta) :] - gradients[:, : len(theta)]) / (2 * steps)
        return (found + found.T) / 2

    def _survey(self, theta: Floats) -> tuple[float, Floats, Floats]:
        """The value, the gradient and a rougher curvature, in one evaluation."""
        steps = 1e-6 * self.sizes(theta)
        values, gradients = self.evaluate(np.column_stack([theta, theta[:, None] + np.diag(steps)]))
        found = (gradients[:, :1] - gradients[:, 1:]) / steps
        return values[0], gradients[:, 0], (found + found.T) / 2

    def _probe(self, theta: Floats, curvature: Floats | None) -> tuple[float, Floats, Floats]:
        if curvature is None:
            return self._survey(theta)
        values, gradients = self.evaluate(theta[:, None])
        return values[0], gradients[:, 0], curvature

    def _step(self, theta: Floats, gradient: Floats, curvature: Floats) -> Floats:
        """Uphill even where the surface is not concave, and no longer than twice the sizes."""
        sizes, step = self.sizes(theta)[self.free], np.zeros(len(theta))
        strengths, axes = np.linalg.eigh(curvature[self.free][:, self.free] * np.outer(sizes, sizes))
        strengths = np.maximum(abs(strengths), 1e-13 * abs(strengths).max() + 1e-300)
        move = axes @ ((gradient[self.free] * sizes) @ axes / strengths)
        step[self.free] = sizes * move / max(abs(move).max() / 2, 1)
        return step

    @np.errstate(all="ignore")
    def climb(self, theta: Floats, curvature: Floats | None = None, tolerance: float = 1e-15) -> Peak:
        """To the nearest peak. A curvature is kept while each step with it gains much."""
        value, gradient, curvature = self._probe(theta, curvature)
        before = np.inf
        for _ in range(MAX_STEPS):
            if not np.isfinite(value + gradient.sum() + curvature.sum()):
                break
            step = self._step(theta, gradient, curvature)
            gain = float(gradient @ step)
            if gain < tolerance or before / 2 < gain < before * 2 < 1e-9:
                return Peak(theta + step, value + gain / 2, gradient - curvature @ step, curvature, True)
            kept = curvature if gain < before / 100 else None
            for _ in range(30):
                trial = self._probe(theta + step, kept)
                # So small a gain is lost in the rounding of the value.
                if trial[0] > value or (gain < 1e-6 and trial[0] > value - 1e-6):
                    break
                step, kept = step / 3, None
            else:
                return Peak(theta, value, gradient, curvature, gain < 1e-5)
            theta, before, (value, gradient, curvature) = theta + step, gain, trial
        return Peak(theta, value, gradient, curvature, False)


def inverse_among(curvature: Floats, free: Mask) -> Floats:
    """With zeros for the parameters that are held."""
    found, among = np.zeros_like(curvature), np.ix_(free, free)
    try:
        root = np.linalg.inv(np.linalg.cholesky(curvature[among]))
    except np.linalg.LinAlgError:
        raise NoAnswerError("The likelihood has no curvature from which to take standard errors.") from None
    found[among] = root.T @ root
    return found
