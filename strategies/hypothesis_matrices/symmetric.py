"""Symmetric matrices.

Most are drawn in one of two ways from the same parameters: by eigenvalues and a rotation, which reaches repeated
and clustered eigenvalues, or by entries, which shrinks to small integers.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from hypothesis_matrices import charts
from hypothesis_matrices.arguments import Number, Size, condition, draw_nested, draw_size, number
from hypothesis_matrices.charts import Array
from hypothesis_matrices.drawing import draw_arrays, draw_member, finished


def _symmetrised(A: Array) -> Array:
    """Symmetric to the last bit."""
    result: Array = (A + A.T) / 2
    return result


@st.composite
def diagonal_matrices(draw: st.DrawFn, *, size: Size = None, exact: bool = False) -> Array:
    """Square matrices that are zero off the diagonal."""
    return draw_member(draw, charts.diagonal(draw_size(draw, "size", size)), exact)


@st.composite
def symmetric_matrices(draw: st.DrawFn, *, size: Size = None, exact: bool = False) -> Array:
    """Symmetric matrices, often singular or with repeated or clustered eigenvalues."""
    chart = charts.spectral(draw_size(draw, "size", size))
    values, lower, rotated = draw_arrays(draw, chart.blocks, exact, options=1)
    if rotated % 2:
        return finished(chart.build(values, lower))
    return finished(np.where(np.tri(len(lower), dtype=bool)[..., None], lower, lower.swapaxes(0, 1)))


@st.composite
def matrices_with_eigenvalues(
    draw: st.DrawFn,
    *,
    eigenvalues: Sequence[Number] | Array | st.SearchStrategy[Sequence[Number] | Array],
    exact: bool = False,
) -> Array:
    """Symmetric matrices with these eigenvalues: a chosen gap, cluster or condition number."""
    given = draw(eigenvalues) if isinstance(eigenvalues, st.SearchStrategy) else eigenvalues
    if np.array(given, object).ndim != 1 or not len(given):
        raise InvalidArgument(f"eigenvalues={given!r} must be a list of at least one number, or a strategy of such")
    values = np.array([number(f"eigenvalues[{k}]", value, exact) for k, value in enumerate(given)])
    chart = charts.spectral(len(values))
    return finished(chart.build(values, *draw_arrays(draw, chart.blocks[1:], exact)))


def _semidefinite(draw: st.DrawFn, n: int, rank: int, max_condition: Number, exact: bool) -> Array:
    bound = condition(max_condition, exact)
    chart = charts.spectral(n)
    values, lower, rotated = draw_arrays(draw, chart.blocks, exact, options=1)
    values = charts.conditioned(values[:rank], bound)
    if not rotated % 2:
        # With G = [I; B], the nonzero eigenvalues of G (L L' + diag(values)) G' lie from min(values) to its trace.
        L, G = lower[:rank, :rank, 0], np.concatenate([np.eye(rank, dtype=lower.dtype), lower[rank:, :rank, 0]])
        A = (G @ (L @ L.T + np.diag(values[:, 0])) @ G.T)[..., None]
        if not rank or np.trace(A) <= bound * values.min():
            return _symmetrised(finished(A))
    return finished(chart.build(np.concatenate([values, lower[rank:, 0] * 0]), lower))


@st.composite
def psd_matrices(
    draw: st.DrawFn, *, size: Size = None, rank: Size = None, max_condition: Number = 1e12, exact: bool = False
) -> Array:
    """Symmetric positive semidefinite matrices of exactly this rank, by default any.

    The largest eigenvalue is at most `max_condition` times the least one that is not zero.
    """
    n, r = draw_nested(draw, ("rank", rank), 0, size=size)
    return _semidefinite(draw, n, r, max_condition, exact)


@st.composite
def pd_matrices(draw: st.DrawFn, *, size: Size = None, max_condition: Number = 1e12, exact: bool = False) -> Array:
    """Symmetric positive definite matrices, whose largest eigenvalue is at most `max_condition` times the least."""
    n = draw_size(draw, "size", size)
    return _semidefinite(draw, n, n, max_condition, exact)


@st.composite
def correlation_matrices(draw: st.DrawFn, *, size: Size = None, exact: bool = False) -> Array:
    """Positive semidefinite matrices with a unit diagonal."""
    C = draw_member(draw, charts.correlation(draw_size(draw, "size", size)), exact)
    return _symmetrised(C if exact else np.clip(C, -1, 1))


@st.composite
def projectors(draw: st.DrawFn, *, size: Size = None, rank: Size = None, exact: bool = False) -> Array:
    """Orthogonal projectors of exactly this rank, by default any."""
    P = draw_member(draw, charts.projector(*draw_nested(draw, ("rank", rank), 0, size=size)), exact)
    return _symmetrised(P)
