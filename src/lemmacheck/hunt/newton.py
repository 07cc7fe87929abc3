"""Gauss-Newton steps onto the equations of a space, for a batch of points at once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt.space import Space
from lemmacheck.language import Undefined

ROUNDS = 12
_NUDGE = 1e-7


def projected(
    space: Space, x: Array, charge: Callable[[float], None] = lambda work: None, pinned: Array | None = None
) -> Array:
    """Parameters near these at which the equations hold, if the steps get there. Pinned ones do not move."""
    dimension, count = x.shape
    nudges = np.concatenate([np.zeros((dimension, 1)), np.eye(dimension)], 1)[:, None]
    for _ in range(ROUNDS if dimension else 0):
        unit = _NUDGE * (np.abs(x).mean(0) + 1e-30)
        points = (x[:, :, None] + nudges * unit[:, None]).reshape(dimension, -1)
        charge(space.cost.of(points.shape[1]) + count * dimension**2 * 20)
        try:
            residuals = space.residuals(points).reshape(-1, count, dimension + 1).swapaxes(0, 1)
            residuals = np.nan_to_num(residuals, posinf=0, neginf=0)
            if np.abs(residuals[..., 0]).max(initial=0.0) < 1e-15:
                break
            slopes = (residuals[..., 1:] - residuals[..., :1]) / _NUDGE
            slopes = slopes if pinned is None else slopes * ~pinned.T[:, None]
            x = x - _step(slopes, residuals[..., :1]) * unit / _NUDGE
        except (Undefined, np.linalg.LinAlgError):
            break
    return x


def _step(J: Array, r: Array) -> Array:
    normal = J.swapaxes(1, 2) @ J
    # The damping keeps steps short far from a solution, and gives the least step where there are many.
    damping = np.trace(normal, axis1=1, axis2=2) * (1e-10 + 0.03 * (r**2).mean((1, 2)) / J.shape[1]) + 1e-200
    return np.linalg.solve(normal + damping[:, None, None] * np.eye(J.shape[2]), J.swapaxes(1, 2) @ r)[..., 0].T
