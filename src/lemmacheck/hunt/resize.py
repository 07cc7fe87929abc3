"""Carrying a point to other sizes, so that a climb starts from the best smaller point and a witness can shrink."""

from __future__ import annotations

import numpy as np

from hypothesis_matrices.charts import Block
from lemmacheck.evaluate import Array
from lemmacheck.hunt.space import Space


def resized(rng: np.random.Generator, old: Space, parameters: Array, new: Space, cases: int) -> Array:
    """Variants of one column of parameters, in a space that has the same charts at other sizes."""
    columns = []
    for _ in range(cases):
        stretch, pad, seed = (
            rng.random() < 0.3,
            rng.random() < 0.6,
            rng.random(max(new.dimension, old.dimension, 1)),
        )
        pairs = zip(old.blocks, new.blocks, strict=True)
        parts = [_block(a, parameters[rows], b, stretch, pad, seed) for (_, a, rows), (_, b, _) in pairs]
        columns.append(np.concatenate([np.zeros(0), *parts]))
    return np.stack(columns, 1)


def _block(old: Block, values: Array, new: Block, stretch: bool, pad: bool, seed: Array) -> Array:
    """One `seed` serves every axis of every block, so that they all lose or repeat the same indices."""
    if not old.count:
        return np.zeros(new.count)
    full = old.unpack(values[:, None])
    for axis, (before, after) in enumerate(zip(old.shape, new.shape, strict=True)):
        if stretch:
            kept = np.arange(after) * before // max(after, 1)
        elif after <= before:
            kept = np.sort(np.argsort(seed[:before])[:after])
        else:
            full = np.concatenate([full, np.zeros_like(full.take([0], axis))], axis)
            kept = np.minimum(np.arange(after), before)
            kept[before:] = before if pad else int(seed[0] * before)
        full = full.take(kept, axis)
    return new.pack(full)[:, 0]
