"""Where a climb begins."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.resize import resized
from lemmacheck.hunt.search import TRIVIAL, Search
from lemmacheck.hunt.space import Space

RESIZED_SHARE = 0.35


def starts(search: Search, space: Space, count: int, styles: tuple[draws.Style, ...]) -> tuple[Space, Array]:
    """Fresh draws, or the best point at another size, resized. The space may change to suit."""
    rng = search.rng
    others = [r for r in search.records.values() if r.space.sizes != space.sizes]
    if others and rng.random() < RESIZED_SHARE:
        record = max(others, key=lambda r: r.fitness)
        space = search.like(record.space, space.sizes)
        grown = resized(rng, record.space, record.parameters, space, min(count, 8))[
            :, rng.integers(min(count, 8), size=count)
        ]
        return space, grown + rng.normal(0, 1, grown.shape) * 10 ** -rng.uniform(0.5, 3, count)
    space = replace(space, by_terms=rng.random() < 0.15)
    rivals = int(draws.pick(rng, (1, 4, 16)))
    parameters = draws.draw(rng, space, count * rivals, styles)
    fitness = search.score(space, parameters).fitness
    winners = np.where(np.abs(fitness) < TRIVIAL, -np.inf, fitness).reshape(count, rivals).argmax(1)
    return space, parameters[:, np.arange(count) * rivals + winners]
