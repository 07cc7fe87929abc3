"""Climbing by mutation, which crosses what has no gradient: corners, zeros, ties and orders of magnitude."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.methods.starts import starts
from lemmacheck.hunt.search import TRIVIAL, Search
from lemmacheck.hunt.space import Space

_CHILDREN = 32
_PATIENCE = 3
_MOST_GENERATIONS = 60


def evolve(search: Search) -> Iterator[None]:
    """Independent lines of descent, each replaced by its best child, until the best of them stall."""
    for chosen in search.spaces(batches=30, cases=lambda space: max(2 * _CHILDREN, search.batch_size(space, 3))):
        if not chosen.dimension:
            return
        lines = max(2, search.batch_size(chosen, 3) // _CHILDREN)
        space, parents = starts(search, chosen, lines, draws.STYLES)
        fitness, stalled = np.full(lines, -np.inf), 0
        for _ in range(_MOST_GENERATIONS):
            if stalled > _PATIENCE + space.dimension // 32:
                break
            yield
            children = _mutated(search.rng, space, np.tile(parents, _CHILDREN))
            search.charge(100_000 + children.size * 4)
            scores = search.score(space, children).fitness.reshape(_CHILDREN, lines)
            scores[np.abs(scores) < TRIVIAL] = -np.inf
            best = scores.argmax(0) * lines + np.arange(lines)
            better = scores.flat[best] >= fitness
            gain = scores.max() - fitness.max()
            parents[:, better], fitness[better] = children[:, best[better]], scores.flat[best[better]]
            stalled = 0 if gain > max(1e-5, 0.02 * min(abs(fitness.max()), 1)) else stalled + 1


def _mutated(rng: Generator, space: Space, x: Array) -> Array:
    """A quarter of the cases move as a whole, an eighth by one block, and the rest in a few entries."""
    dimension, cases = x.shape
    a, b, c = cases // 8, cases // 4, 3 * cases // 8
    steps = rng.standard_normal((dimension, b)) * 10 ** -rng.uniform(0, 3.5, b)
    x[:, :a] += steps[:, :a] * np.abs(x[:, :a]).mean(0)
    x[:, a:b] *= np.exp(3 * steps[:, a:])
    for columns in np.array_split(np.arange(b, c), 2):
        x[space.blocks[rng.integers(len(space.blocks))][2], columns] *= np.exp(
            rng.standard_cauchy(len(columns)).clip(-30, 30)
        )
    for start in (c, cases * 5 // 8, cases * 7 // 8):
        columns = np.arange(start, cases)
        rows = rng.integers(dimension, size=len(columns))
        old, other = x[rows, columns], x[rng.integers(dimension, size=len(columns)), columns]
        noise = rng.standard_normal(len(columns))
        moves = (
            0 * old,
            -old,
            other,
            np.sign(noise),
            np.round(old + noise),
            old + noise / 3,
            old * np.exp(noise**3),
        )
        x[rows, columns] = np.choose(rng.integers(len(moves), size=len(columns)), moves)
    return x
