"""Meeting equations by Gauss-Newton steps, and then looking for exact solutions on small grids nearby."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space
from lemmacheck.language import Undefined

_ROUNDS = 12
_GENERATIONS = 6
_NUDGE = 1e-7
_PLAIN_FAILURE = 1e-2
_WALK = 20
_MOST_DIMENSIONS = 200


def solve(search: Search) -> Iterator[None]:
    if not any(tree.op == "==" for tree in search.meaning.proposition.hypotheses):
        return
    rng = search.rng
    for space in search.spaces(batches=_ROUNDS, cases=lambda space: 4 * space.dimension):
        if not space.equations or not 0 < space.dimension <= _MOST_DIMENSIONS:
            search.charge(space.cost.of(1000))
            yield
            continue
        count = max(4, min(128, search.batch_size(space, 6) // space.dimension))
        x = draws.draw(rng, space, count, draws.SMOOTH if rng.random() < 0.7 else draws.STYLES)
        for generation in range(_GENERATIONS):
            try:
                x = projected(space, x, search.charge)
            except (Undefined, np.linalg.LinAlgError):
                break
            scores = search.score(space, x)
            yield
            if not (solved := scores.met & np.isfinite(scores.margin)).any():
                break
            best = np.argsort(np.where(solved, -scores.margin, np.inf))[: max(1, min(solved.sum(), count // 4))]
            if generation == 0:
                search.score(space, _on_grids(rng, x[:, best], search.batch_size(space, 4)))
            if scores.margin[best[0]] > _PLAIN_FAILURE:
                yield from _walk_lattice(search, space, x[:, best])
                break
            x = x[:, rng.choice(best, count)]
            x = x + rng.standard_normal(x.shape) * np.abs(x).mean(0) * 10 ** -rng.uniform(0, 2, count)
        yield


def projected(space: Space, x: Array, charge: Callable[[float], None] = lambda work: None) -> Array:
    """Parameters near these at which the equations of the space hold."""
    dimension, count = x.shape
    nudges = np.concatenate([np.zeros((dimension, 1)), np.eye(dimension)], 1)[:, None]
    for _ in range(_ROUNDS):
        unit = _NUDGE * (np.abs(x).mean(0) + 1e-30)
        points = (x[:, :, None] + nudges * unit[:, None]).reshape(dimension, -1)
        residuals = space.residuals(points).reshape(-1, count, dimension + 1).swapaxes(0, 1)
        residuals = np.nan_to_num(residuals, posinf=0, neginf=0)
        charge(space.cost.of(points.shape[1]) + count * dimension**2 * 20)
        if np.abs(residuals[..., 0]).max(initial=0.0) < 1e-15:
            break
        J = (residuals[..., 1:] - residuals[..., :1]) / _NUDGE
        normal = J.swapaxes(1, 2) @ J
        # The damping keeps steps short far from a solution, and gives the least step where there are many.
        damping = 1e-10 * np.trace(normal, axis1=1, axis2=2) + (residuals[..., 0] ** 2).sum(1) + 1e-200
        step = np.linalg.solve(
            normal + damping[:, None, None] * np.eye(dimension), J.swapaxes(1, 2) @ residuals[..., :1]
        )
        x = x - step[..., 0].T * (unit / _NUDGE)
    return x


def _walk_lattice(search: Search, space: Space, x: Array) -> Iterator[None]:
    """From irrational counterexamples to integer ones, by unit steps that keep the goal false."""
    rng, cases = search.rng, search.batch_size(space, 8)
    x = _on_grids(rng, x, cases)
    for _ in range(_WALK):
        scores = search.score(space, x)
        distance = np.where(scores.margin > _PLAIN_FAILURE, scores.margin - scores.fitness, np.inf)
        x = x[:, rng.choice(np.unique(distance, return_index=True)[1][: 1 + cases // 16], cases)]
        for _ in range(4):
            x[rng.integers(len(x), size=cases), np.arange(cases)] += rng.integers(-1, 2, cases)
        search.charge(60 * x.size)
        yield


def _on_grids(rng: np.random.Generator, x: Array, cases: int) -> Array:
    """Solutions rounded to small fractions, or scaled up and rounded to integers."""
    x = x[:, rng.integers(x.shape[1], size=cases)]
    denominator = rng.integers(1, 13, cases)
    scaled = x * rng.uniform(1, 12, cases) / np.abs(x).max(0)
    fractions = np.round(x * denominator + rng.uniform(-0.3, 0.3, x.shape)) / denominator
    return np.where(rng.random(cases) < 0.5, np.round(scaled + rng.uniform(-0.3, 0.3, x.shape)), fractions)
