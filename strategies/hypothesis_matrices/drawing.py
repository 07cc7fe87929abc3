"""Drawing a chart's parameters: one string of bytes for all of them, read through a palette for each block.

Hypothesis spends far longer on each choice than on each byte, and it shrinks bytes towards 0, 1, 2, ..., which every
palette reads as 0, 1, -1, ...
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np
from hypothesis import strategies as st

from hypothesis_matrices.charts import Array, Block, Chart

_PLAIN_BYTES = 5  # these mean the same in every palette
_MOST_SEPARATE = 100  # up to this many parameters have a byte each


def _whole(byte: int) -> int:
    return (byte + 1) // 2 * (1 if byte % 2 else -1)


Palette = Callable[[int], Fraction | int]

_SMALL: tuple[Palette, ...] = (
    lambda byte: _whole(byte % 9),
    lambda byte: (0, 1, 0, -1)[byte % 4],
    lambda byte: Fraction(_whole(byte % 13), 1 + byte % 4),
)
_ALL: tuple[Palette, ...] = (
    _whole,
    *_SMALL,
    lambda byte: Fraction(_whole(byte), 97),  # nothing special, and not exact in floats
    lambda byte: _whole(1 + byte % 10) * Fraction(10) ** _whole(byte % 13),  # twelve orders of magnitude
    lambda byte: 1 + byte % 2 + Fraction(byte % 5, 10**9),  # two tight clusters
)


@cache
def _table(palettes: tuple[Palette, ...], exact: bool) -> Array:
    rows = [[Fraction(_whole(b) if b < _PLAIN_BYTES else palette(b)) for b in range(256)] for palette in palettes]
    return np.array(rows, object if exact else float)


@lru_cache(maxsize=256)
def _source(blocks: tuple[Block, ...]) -> tuple[st.SearchStrategy[bytes], Callable[[Array], Array]]:
    """A strategy of bytes, and the function that makes of them one byte for each parameter."""
    corners = [np.max(block.places, axis=0) if block.shape else [0] for block in blocks]
    # Leading corners come first and spare bytes are ignored, so when a size shrinks the rest keeps its values.
    position = np.argsort(np.argsort(np.concatenate([[], *corners]), kind="stable"))
    if len(position) <= _MOST_SEPARATE:
        return st.binary(min_size=len(position)), lambda data: data[position]

    # Many parameters lie on a square grid, with a byte for each row and each column. A zero clears its whole line,
    # and where one byte is 1 the other passes unchanged, so a failure still shrinks to single entries.
    side = math.isqrt(len(position) - 1) + 1
    ring = np.sqrt(position).astype(int)
    along = position - ring**2
    row, column = 2 * np.minimum(along, ring), 2 * np.minimum(2 * ring - along, ring) + 1
    noise = np.random.default_rng(0).integers(2**30, size=len(position))

    def spread(data: Array) -> Array:
        low, high = np.minimum(data[row], data[column]), np.maximum(data[row], data[column])
        return np.where(low == 0, 0, high - noise % np.maximum(low, 1))

    return st.binary(min_size=2 * side), spread


def draw_blocks(
    draw: st.DrawFn, blocks: Sequence[Block], exact: bool, palettes: tuple[Palette, ...] = _ALL
) -> list[Array]:
    """The free parameters of each block, with an axis of one case."""
    table = _table(palettes, exact)
    chosen = [table[draw(st.integers(0, len(table) - 1))] for _ in blocks]
    source, spread = _source(tuple(blocks))
    data = spread(np.frombuffer(draw(source), np.uint8))
    ends = np.cumsum([block.count for block in blocks])
    return [
        palette[data[end - block.count : end], None]
        for block, palette, end in zip(blocks, chosen, ends, strict=True)
    ]


@st.composite
def parameters(draw: st.DrawFn, chart: Chart) -> Array:
    """A flat array of small fractions for a chart: often 0, 1, -1 or tied, and shrinking to zeros."""
    return np.concatenate([np.empty((0, 1), object), *draw_blocks(draw, chart.blocks, True, _SMALL)])[:, 0]
