"""Numbers, vectors and rectangular matrices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from hypothesis_matrices import charts
from hypothesis_matrices.arguments import Number, Size, bounds, condition, draw_nested, draw_size
from hypothesis_matrices.charts import Array, Block
from hypothesis_matrices.drawing import draw_arrays, draw_member, finished


def _boxed(
    draw: st.DrawFn, shape: tuple[int, ...], least: Number | None, most: Number | None, exact: bool
) -> Array:
    lo, hi = bounds(least, most, exact)
    entries, folded = draw_arrays(draw, [Block(shape)], exact, options=1)
    if lo is None and hi is None:
        return finished(entries)
    # Clipping alone keeps small integers to shrink to, but would miss the inside of a narrow or distant interval.
    return finished(np.clip(charts.confine(entries, lo, hi) if folded % 2 else entries, lo, hi))


@st.composite
def reals(
    draw: st.DrawFn, *, min_value: Number | None = None, max_value: Number | None = None, exact: bool = False
) -> Any:
    """Real numbers, bounds included, of the moderate sizes that the entries of the matrices have."""
    return _boxed(draw, (1,), min_value, max_value, exact).item()


@st.composite
def positive_reals(draw: st.DrawFn, *, exact: bool = False) -> Any:
    """Real numbers above 0."""
    return charts.above_zero(draw_member(draw, charts.entries(1), exact)).item()


@st.composite
def vectors(
    draw: st.DrawFn,
    *,
    size: Size = None,
    min_value: Number | None = None,
    max_value: Number | None = None,
    exact: bool = False,
) -> Array:
    """Vectors, with entries within the bounds."""
    return _boxed(draw, (draw_size(draw, "size", size),), min_value, max_value, exact)


@st.composite
def unit_vectors(draw: st.DrawFn, *, size: Size = None, exact: bool = False) -> Array:
    """Vectors of Euclidean norm 1."""
    return draw_member(draw, charts.unit(draw_size(draw, "size", size)), exact)


@st.composite
def probability_vectors(draw: st.DrawFn, *, size: Size = None, exact: bool = False) -> Array:
    """Nonnegative vectors that sum to 1."""
    return draw_member(draw, charts.simplex(draw_size(draw, "size", size)), exact)


@st.composite
def matrices(
    draw: st.DrawFn,
    *,
    rows: Size = None,
    columns: Size = None,
    min_value: Number | None = None,
    max_value: Number | None = None,
    exact: bool = False,
) -> Array:
    """Matrices, with entries within the bounds."""
    shape = draw_size(draw, "rows", rows), draw_size(draw, "columns", columns)
    return _boxed(draw, shape, min_value, max_value, exact)


@st.composite
def low_rank_matrices(
    draw: st.DrawFn, *, rows: Size = None, columns: Size = None, max_rank: Size = None, exact: bool = False
) -> Array:
    """Matrices of rank at most `max_rank`."""
    rank = None if max_rank is None else draw_size(draw, "max_rank", max_rank, 0)
    m, n = draw_size(draw, "rows", rows), draw_size(draw, "columns", columns)
    rank = draw(st.integers(0, min(m, n))) if rank is None else min(rank, m, n)
    return draw_member(draw, charts.factored(m, n, rank), exact)


@st.composite
def full_rank_matrices(
    draw: st.DrawFn, *, rows: Size = None, columns: Size = None, max_condition: Number = 1e6, exact: bool = False
) -> Array:
    """Matrices whose largest singular value is at most `max_condition` times the least."""
    bound = condition(max_condition, exact)
    m, n = draw_size(draw, "rows", rows), draw_size(draw, "columns", columns)
    chart = charts.singular(m, n, min(m, n))
    values, left, right = draw_arrays(draw, chart.blocks, exact)
    return finished(chart.build(charts.conditioned(values, bound), left, right))


@st.composite
def orthogonal_matrices(draw: st.DrawFn, *, size: Size = None, exact: bool = False) -> Array:
    """Square matrices with orthonormal columns: rotations and reflections."""
    n = draw_size(draw, "size", size)
    return draw_member(draw, charts.stiefel(n, n), exact)


@st.composite
def orthonormal_frames(draw: st.DrawFn, *, rows: Size = None, columns: Size = None, exact: bool = False) -> Array:
    """Matrices with orthonormal columns: the Stiefel manifold."""
    return draw_member(draw, charts.stiefel(*draw_nested(draw, ("columns", columns), 1, rows=rows)), exact)


def _one_hot(X: Array, j: int) -> None:
    """The columns from j on encode one category, so together they are collinear with an intercept."""
    level = np.argmax(X[:, j:], axis=1)
    X[:, j:] = (level[:, None] == np.arange(X.shape[1] - j)).astype(int)


def _replacing(column: Callable[[Array, int], Any]) -> Callable[[Array, int], None]:
    def flaw(X: Array, j: int) -> None:
        X[:, j] = column(X, j)

    return flaw


# Each spoils column j of a design in place. The column before the first is the last.
_FLAWS = (
    _replacing(lambda X, j: X[:, j - 1]),  # duplicated
    _replacing(lambda X, j: 1),  # an intercept
    _replacing(lambda X, j: X[:, :j].sum(1) + X[:, j + 1 :].sum(1)),  # collinear
    _replacing(lambda X, j: X[:, j - 1] + X[:, j] / 10**8),  # nearly collinear
    _replacing(lambda X, j: X[:, j] * 10**6),  # in other units
    _replacing(lambda X, j: X[:, j] + 10**6),  # far from centred
    _one_hot,
)


@st.composite
def design_matrices(draw: st.DrawFn, *, rows: Size = None, columns: Size = None, exact: bool = False) -> Array:
    """Any matrix, drawn as regression designs come: collinear, duplicated, one-hot, badly scaled, wide."""
    shape = draw_size(draw, "rows", rows), draw_size(draw, "columns", columns)
    X, *options = draw_arrays(draw, [Block(shape)], exact, options=4)
    for flaw, column in zip(options[::2], options[1::2], strict=True):
        if flaw % 2:
            _FLAWS[flaw // 2 % len(_FLAWS)](X[..., 0], column % shape[1])
            X = finished(X)[..., None]
    return finished(X)
