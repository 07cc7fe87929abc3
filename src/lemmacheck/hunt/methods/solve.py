"""Meeting equations in floats, and then finding a way back to an exact solution."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.methods.starts import starts
from lemmacheck.hunt.newton import ROUNDS, projected
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space, is_equation

_GENERATIONS = 6
_PLAIN_FAILURE = 1e-2
_WALK = 20
_MOST_DIMENSIONS = 200
_MOST_PINNED = 30
_PINNED_CASES = 12


def solve(search: Search) -> Iterator[None]:
    if not any(map(is_equation, search.meaning.proposition.hypotheses)):
        return
    rng = search.rng
    for space in search.spaces(batches=_GENERATIONS * ROUNDS, cases=lambda space: 4 * space.dimension):
        if not space.equations or not 0 < space.dimension <= _MOST_DIMENSIONS:
            search.charge(space.cost.of(1000))
            yield
            continue
        if rng.random() < 0.5:  # a plan that meets some of the equations may bend the others
            space = search.space(space.sizes, search.plans[0])
        count = max(4, min(128, search.batch_size(space, 6) // space.dimension))
        space, x = starts(search, space, count, draws.SMOOTH if rng.random() < 0.7 else draws.STYLES)
        if not (space.equations and space.dimension):
            yield
            continue
        x[:, ::2] *= rng.uniform(0.05, 0.5, x[:, ::2].shape[1])  # well inside any box, whose walls have no slope
        for generation in range(_GENERATIONS):
            x = projected(space, x, search.charge)
            scores = search.score(space, x)
            yield
            # Until a solution meets the other hypotheses too, the fittest are those that come closest to that.
            rank = np.where(scores.met & np.isfinite(scores.margin), 100 + scores.margin, scores.fitness)
            best = np.argsort(-rank)[: max(1, count // 4)]
            if generation == 0:
                search.score(space, _on_grids(rng, x[:, best], search.batch_size(space, 4)))
            if scores.met[best[0]] and scores.margin[best[0]] > _PLAIN_FAILURE:
                way_back = _pin if space.dimension <= _MOST_PINNED and rng.random() < 0.5 else _walk_lattice
                yield from way_back(search, space, x[:, best[scores.met[best]]])
                break
            x = x[:, rng.choice(best, count)]
            x = x + rng.standard_normal(x.shape) * np.abs(x).mean(0) * 10 ** -rng.uniform(0, 2, count)
        yield


def _pin(search: Search, space: Space, x: Array) -> Iterator[None]:
    """Fix one parameter after another at a round value, and solve again: what is left is often rational."""
    rng, cases = search.rng, np.arange(_PINNED_CASES)
    x = x[:, rng.integers(x.shape[1], size=len(cases))]
    pinned = np.zeros(x.shape, bool)
    for turn in range(2 * len(x)):
        # Small parameters go first, and to zero if they can.
        rows = np.where(pinned, np.inf, np.abs(x) * rng.exponential(size=x.shape) ** 2).argmin(0)
        moved, more = x.copy(), pinned.copy()
        grid = rng.choice([1e-9, 1, 1, 2, 5, 10] if turn % 2 else [1e-9, 1], len(cases))
        moved[rows, cases], more[rows, cases] = np.round(x[rows, cases] * grid) / grid, True
        moved = projected(space, moved, search.charge, more)
        scores = search.score(space, moved)
        kept = scores.met & (scores.margin > _PLAIN_FAILURE / 10)
        x, pinned = np.where(kept, moved, x), np.where(kept, more, pinned)
        yield


def _walk_lattice(search: Search, space: Space, x: Array) -> Iterator[None]:
    """From irrational counterexamples to integer ones, by unit steps that keep the goal false."""
    rng, cases = search.rng, search.batch_size(space, 8)
    x = _on_grids(rng, x, cases)
    for _ in range(_WALK):
        scores = search.score(space, x)
        distance = np.where(scores.margin > _PLAIN_FAILURE, np.abs(space.residuals(x)).sum(0), np.inf)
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
