"""Where a climb begins."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.hunt import draws
from lemmacheck.hunt.resize import resized
from lemmacheck.hunt.search import TRIVIAL, Record, Search
from lemmacheck.hunt.space import Space

RECORD_SHARE = 0.4


def starts(search: Search, space: Space, count: int, styles: tuple[draws.Style, ...]) -> tuple[Space, Array]:
    """Fresh draws, or variants of the best point so far. The space may change to suit."""
    rng = search.rng
    records = [record for record in search.records.values() if record.space.dimension]
    if records and rng.random() < RECORD_SHARE:
        here = [record for record in records if record.space.sizes == space.sizes]
        records = here if here and rng.random() < 0.4 else records
        return _from_record(search, max(records, key=lambda record: record.fitness), space, count)
    space = replace(space, by_terms=rng.random() < 0.15)
    rivals = int(draws.pick(rng, (1, 4, 16)))
    parameters = draws.draw(rng, space, count * rivals, styles)
    fitness = search.score(space, parameters).fitness
    winners = np.where(np.abs(fitness) < TRIVIAL, -np.inf, fitness).reshape(count, rivals).argmax(1)
    return space, parameters[:, np.arange(count) * rivals + winners]


def _from_record(search: Search, record: Record, space: Space, count: int) -> tuple[Space, Array]:
    rng, variants = search.rng, min(count, 8)
    space = search.like(record.space, space.sizes)
    x = resized(rng, record.space, record.parameters, space, variants)[:, rng.integers(variants, size=count)]
    spread = np.abs(x).mean(0) * 10 ** -rng.uniform(0, 3, count) * (rng.random(count) < 0.7)
    return space, x + rng.standard_normal(x.shape) * spread
