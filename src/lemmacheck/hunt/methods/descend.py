"""Quasi-Newton climbing, many runs in one batch, on gradients by finite differences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.methods.starts import starts
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space

_STEPS = np.array([8.0, 2.5, 1.0, 0.4, 0.1, 0.02, 0.002])
_NUDGE = 1e-7
_MOST_DIMENSIONS = 400
_LEAST_ROUNDS = 30  # that a budget in cases has to pay for
_MOST_ROUNDS = 150
_MOST_RUNS = 768


def descend(search: Search) -> Iterator[None]:
    rng = search.rng
    for chosen in search.spaces(batches=25, cases=lambda space: max(space.dimension, search.batch_size(space, 5))):
        if not chosen.dimension:
            return
        runs = max(1, min(_MOST_RUNS, search.batch_size(chosen, 5) // (chosen.dimension + len(_STEPS))))
        turning = any(block.role == "spectrum" for _, block, _ in chosen.blocks) and rng.random() < 0.4
        styles = (draws.extreme_spectra,) if turning else draws.SMOOTH if rng.random() < 0.6 else draws.STYLES
        space, start = starts(search, chosen, runs, styles)
        unit = np.abs(start).mean(0) * draws.pick(rng, (3, 3, 1, 1e-2, 1e-4)) + 1e-300
        yield
        if len(rows := _moving_rows(rng, space, turning)) <= search.budget.cases / _LEAST_ROUNDS:
            yield from _bfgs(_Runs(search, space, rows, start, unit))


def _moving_rows(rng: np.random.Generator, space: Space, turning: bool) -> Array:
    """All parameters, or those of some blocks. What is held fixed cannot slide to a trivial equality."""
    blocks = [np.arange(space.dimension)[rows] for _, _, rows in space.blocks]
    if turning:
        blocks = [
            rows for rows, (_, block, _) in zip(blocks, space.blocks, strict=True) if block.role != "spectrum"
        ] or blocks
    some = [rows for rows in blocks if rng.random() < 0.6 and len(rows)]
    rows = np.concatenate(some if some and rng.random() < 0.4 else blocks)
    return rng.permutation(rows)[:_MOST_DIMENSIONS]


@dataclass(frozen=True)
class _Runs:
    """Fitness as a function of the moving parameters, with one run in each row of a point.

    They move on an arcsinh scale, on which a step changes one that is above its `unit` by a factor.
    """

    search: Search
    space: Space
    rows: Array
    start: Array
    unit: Array

    def only(self, kept: Array) -> _Runs:
        return replace(self, start=self.start[:, kept], unit=self.unit[kept])

    def fitness(self, points: Array) -> tuple[Array, Array | None]:
        """At several points for each run; and all their gradients, if that costs less than a second batch would."""
        count, runs, dimension = points.shape
        cost, extra = self.space.cost, (count - 1) * runs * dimension
        if extra < min(cost.per_batch / cost.per_case, self.search.budget.batch):
            values, gradients = self.only(np.tile(np.arange(runs), count)).slope(points.reshape(-1, dimension))
            return values.reshape(count, runs), gradients.reshape(points.shape)
        parameters = np.repeat(self.start[:, None], count, 1)
        parameters[self.rows] = np.sinh(points).transpose(2, 0, 1) * self.unit
        return self._scored(parameters), None

    def slope(self, x: Array) -> tuple[Array, Array]:
        """The fitness and its gradient."""
        centre, count = self.start.copy(), len(self.rows)
        centre[self.rows] = np.sinh(x.T) * self.unit
        parameters = np.repeat(centre[:, None], count + 1, 1)
        parameters[self.rows, np.arange(count)] = np.sinh(x.T + _NUDGE) * self.unit
        values = self._scored(parameters)
        gradient = (values[:-1] - values[-1]).T / _NUDGE
        return values[-1], np.where(np.isfinite(gradient), gradient, 0.0)

    def _scored(self, parameters: Array) -> Array:
        scores = self.search.score(self.space, parameters.reshape(len(parameters), -1))
        return scores.fitness.reshape(parameters.shape[1:])


def _bfgs(runs: _Runs) -> Iterator[None]:
    x = np.arcsinh(runs.start[runs.rows] / runs.unit).T
    value, gradient = runs.slope(x)
    if not np.isfinite(value).any():
        return
    curvature = np.eye(x.shape[1]) * (0.3 / (np.linalg.norm(gradient, axis=1) + 1e-300))[:, None, None]
    slow, started, ended = np.zeros(len(x)), len(x), -np.inf
    for _ in range(_MOST_ROUNDS):
        runs.search.charge(150_000 + 2 * curvature.size)
        yield
        direction = np.matvec(curvature, gradient)
        trials, slopes = runs.fitness(x + _STEPS[:, None, None] * direction)
        gain = trials.max(0) - value
        slow = np.where(gain > 0.003 * np.minimum(np.abs(value), 1), 0, slow + 1)
        going = (gain > 1e-13) & (slow < 4)
        # The last few runs make poor batches, and go on only while one of them leads.
        ended = max(ended, value[~going].max(initial=-np.inf))
        if not going.any() or (going.sum() * 4 < started and value[going].max() < min(ended, -1e-6)):
            return
        best = trials.argmax(0)[going]
        step = _STEPS[best, None] * direction[going]
        runs, x, before, slow = runs.only(going), x[going] + step, gradient[going], slow[going]
        value, gradient = runs.slope(x) if slopes is None else (trials[best, going], slopes[best, going])
        curvature = _updated(curvature[going], step, before - gradient)


def _updated(H: Array, s: Array, y: Array) -> Array:
    """The BFGS update of inverse Hessians, in place, for each run whose step saw the right curvature."""
    sy, Hy = np.vecdot(s, y), np.matvec(H, y)
    rho = np.where(sy > 0, 1 / sy, 0.0)[:, None]
    half = rho * (0.5 * (1 + rho * np.vecdot(y, Hy)[:, None]) * s - Hy)
    H += np.stack([half, s], 2) @ np.stack([s, half], 1)
    return H
