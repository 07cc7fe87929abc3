"""Drawing a chart's parameters: one string of bytes for all of them, read through a palette for each block.

Hypothesis spends far longer on each choice than on each byte, and it shrinks bytes towards 0, 1, 2, ..., which
every palette reads as 0, 1, -1, ...
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from hypothesis import strategies as st

from hypothesis_matrices.charts import Array, Block, Chart

_PLAIN_BYTES = 5  # these mean the same in every palette
_MOST_SEPARATE = 100  # up to this many parameters have a byte each
_SPARE_BYTES = 20  # enough for a size to shrink by one while the bytes stay as they are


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
    lambda byte: _whole(byte) * Fraction(10) ** (byte // 26 - 5),  # from 1e-5 to 1e6
    lambda byte: 1 + byte % 2 + Fraction(byte % 5, 10**9),  # two tight clusters
)


@cache
def _table(palettes: tuple[Palette, ...], exact: bool) -> Array:
    """A row of 256 values for each palette."""
    rows = [[Fraction(_whole(b) if b < _PLAIN_BYTES else palette(b)) for b in range(256)] for palette in palettes]
    return np.array(rows, object if exact else float)


@lru_cache(maxsize=256)
def _bytes(count: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=count, max_size=count + _SPARE_BYTES)


@lru_cache(maxsize=256)
def _layout(blocks: tuple[Block, ...]) -> tuple[int, Callable[[Array], Array]]:
    """How many bytes to draw, and the function that makes of them one byte for each parameter."""
    corners = [np.max(block.places, axis=0) if block.shape else [0] for block in blocks]
    # Bytes are read from the end, where shrinking leaves what matters, and fill the leading corners first. So when
    # a size shrinks, the entries that remain keep their values.
    position = np.argsort(np.argsort(np.concatenate([[], *corners]), kind="stable"))
    if len(position) <= _MOST_SEPARATE:
        return len(position), lambda data: data[position]

    # Many parameters lie on a square grid, with a byte for each row and each column. A zero clears its whole line,
    # and where one byte is 1 the other passes unchanged, so a failure still shrinks to single entries.
    side = math.isqrt(len(position) - 1) + 1
    ring = np.sqrt(position).astype(int)
    along = position - ring**2
    row, column = 2 * np.minimum(along, ring), 2 * np.minimum(2 * ring - along, ring) + 1
    noise = np.random.default_rng(0).integers(256, size=len(position))

    def spread(data: Array) -> Array:
        pair = data.take(row), data.take(column)
        low, high = np.minimum(*pair), np.maximum(*pair)
        result: Array = (high - (noise * low >> 8)) * (low > 0)
        return result

    return 2 * side, spread


def _draw_flat(
    draw: st.DrawFn, blocks: Sequence[Block], table: Array, options: int = 0
) -> tuple[list[Array], bytes]:
    """The string opens with the options, then a byte that picks the palette of each block."""
    count, spread = _layout(tuple(blocks))
    drawn = draw(_bytes(options + len(blocks) + count))
    data = spread(np.frombuffer(drawn, np.uint8)[::-1])
    ends = accumulate(block.count for block in blocks)
    flats = [
        table[palette % len(table)].take(data[end - block.count : end])[:, None]
        for block, end, palette in zip(blocks, ends, drawn[options:], strict=False)
    ]
    return flats, drawn[:options]


@st.composite
def parameters(draw: st.DrawFn, chart: Chart) -> Array:
    """A flat array of small fractions for a chart: often 0, 1, -1 or tied, and shrinking to zeros."""
    flats, _ = _draw_flat(draw, chart.blocks, _table(_SMALL, exact=True))
    return np.concatenate([np.empty((0, 1), object), *flats])[:, 0]


def draw_arrays(draw: st.DrawFn, blocks: Sequence[Block], exact: bool, options: int = 0) -> list[Any]:
    """Each block in its own shape with an axis of one case, then so many numbers below 256 that shrink to 0."""
    flats, chosen = _draw_flat(draw, blocks, _table(_ALL, exact), options)
    return [*(block.unpack(flat) for block, flat in zip(blocks, flats, strict=True)), *chosen]


def draw_member(draw: st.DrawFn, chart: Chart, exact: bool) -> Array:
    return finished(chart.build(*draw_arrays(draw, chart.blocks, exact)))


def finished(member: Array) -> Array:
    """Without the axis of cases, and with nothing but fractions or floats: no bare integer, no negative zero."""
    zero = Fraction(0) if member.dtype == object else 0.0
    return np.ascontiguousarray(member[..., 0] + zero)
