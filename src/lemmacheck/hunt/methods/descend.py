"""Quasi-Newton climbing, many runs in one batch, on gradients by finite differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.methods.starts import starts
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space

_STEPS = np.array([8.0, 2.5, 1.0, 0.4, 0.1, 0.02, 0.002])
_NUDGE = 1e-7
_MOST_DIMENSIONS = 400
_MOST_ROUNDS = 150


def descend(search: Search) -> Iterator[None]:
    rng = search.rng
    for chosen in search.spaces(batches=25, cases=lambda space: max(space.dimension, search.batch_size(space, 5))):
        if not chosen.dimension:
            return
        runs = max(1, min(256, search.batch_size(chosen, 5) // (chosen.dimension + len(_STEPS))))
        turning = any(block.role == "spectrum" for _, block, _ in chosen.blocks) and rng.random() < 0.4
        styles = (draws.extreme_spectra,) if turning else draws.SMOOTH if rng.random() < 0.6 else draws.STYLES
        space, start = starts(search, chosen, runs, styles)
        rows = _moving_rows(rng, space, turning)
        # On an arcsinh scale, a step changes small parameters by a factor rather than an amount.
        unit = np.abs(start).mean(0) * draws.pick(rng, (3, 3, 1, 1e-2, 1e-4)) + 1e-300

        def fitness(
            u: Array,
            owners: Array,
            space: Space = space,
            start: Array = start,
            rows: Array = rows,
            unit: Array = unit,
        ) -> Array:
            parameters = start[:, owners]
            parameters[rows] = np.sinh(u) * unit[owners]
            return search.score(space, parameters).fitness

        yield
        for _ in bfgs(fitness, np.arcsinh(start[rows] / unit).T):
            search.charge(150_000 + runs * len(rows) ** 2 * 3)
            yield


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


def bfgs(fitness: Callable[[Array, Array], Array], x: Array) -> Iterator[None]:
    """Maximise from each row of x. `fitness` takes points as columns, and the run that each belongs to."""
    alive, dimension = np.arange(len(x)), x.shape[1]
    nudges = np.concatenate([np.zeros((1, dimension)), np.eye(dimension) * _NUDGE])

    def at(points: Array) -> Array:
        return fitness(points.reshape(-1, dimension).T, np.repeat(alive, points.shape[1])).reshape(points.shape[:2])

    def slope(points: Array) -> tuple[Array, Array]:
        values = at(points[:, None] + nudges)
        return values[:, 0], np.nan_to_num((values[:, 1:] - values[:, :1]) / _NUDGE, posinf=0, neginf=0)

    value, gradient = slope(x)
    curvature = np.eye(dimension) * (0.3 / (np.linalg.norm(gradient, axis=1) + 1e-300))[:, None, None]
    slow, runs, ended = np.zeros(len(x)), len(x), -np.inf
    for _ in range(_MOST_ROUNDS):
        yield
        direction = np.einsum("rij,rj->ri", curvature, gradient)
        trials = at(x[:, None] + _STEPS[:, None] * direction[:, None])
        gain = trials.max(1) - value
        slow = np.where(gain > 0.003 * np.minimum(np.abs(value), 1), 0, slow + 1)
        going = (gain > 1e-13) & (slow < 4)
        # The last few runs make poor batches, and go on only while one of them leads.
        ended = max(ended, value[~going].max(initial=-np.inf))
        if not going.any() or (going.sum() * 4 < runs and value[going].max() < min(ended, -1e-6)):
            return
        step = (_STEPS[trials.argmax(1)][:, None] * direction)[going]
        alive, x, before, curvature, slow = (
            alive[going],
            x[going] + step,
            gradient[going],
            curvature[going],
            slow[going],
        )
        value, gradient = slope(x)
        curvature = _updated(curvature, step, before - gradient)


def _updated(H: Array, s: Array, y: Array) -> Array:
    """The BFGS update of inverse Hessians, for each run whose step saw the right curvature."""
    sy = (s * y).sum(1)
    rho = np.where(sy > 0, 1 / sy, 0.0)[:, None]
    Hy = np.einsum("rij,rj->ri", H, y)
    half = rho * (0.5 * (1 + rho * (y * Hy).sum(1, keepdims=True)) * s - Hy)
    change = half[:, :, None] * s[:, None, :]
    result: Array = H + change + change.swapaxes(1, 2)
    return result
