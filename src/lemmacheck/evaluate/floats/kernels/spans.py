"""What depends on a decision about rank."""

from __future__ import annotations

from functools import partial

import numpy as np

from hypothesis_matrices.charts import product
from lemmacheck.evaluate.floats.kernels.batches import direction, dot, identity_like, lapack, normalised, pays
from lemmacheck.evaluate.floats.kernels.inverses import inv
from lemmacheck.evaluate.interpreter import Array, transpose

RANK_CUTOFF = 1e-13  # relative to the largest, a direction that is any shorter is rounding
_LEAST_CASES = 60


def rank(A: Array, *, rescale: bool = True) -> Array:
    """With `rescale`, a row or a column counts however small it is."""
    A = _rescaled(_rescaled(A, 0), 1) if rescale else normalised(A)[0]
    if pays(A, _LEAST_CASES):
        Q = _basis(A)
        return np.asarray(dot(Q, Q).sum(0).round())
    (s,) = lapack(np.linalg.svdvals, A)
    result: Array = _counts(s).sum(0) + 0 * s.sum(0)
    return result


def proj(X: Array, *, rescale: bool = True) -> Array:
    if pays(X := _rescaled(X, 0) if rescale else normalised(X)[0], _LEAST_CASES):
        Q = _basis(X)
    else:
        U, s, _ = _svd(X)
        Q = U * _counts(s)
    return product(Q, transpose(Q))


def pinv(A: Array) -> Array:
    if not pays(A, _LEAST_CASES):
        U, s, Vt = _svd(A)
        return product(transpose(Vt) * np.where(_counts(s), 1 / s, 0.0), transpose(U))
    A, scale = normalised(A)
    C = product(transpose(A), Q := _basis(A))
    # A is Q C', and pivoting has left the columns of C far from dependent, so their normal equations lose little.
    gram = product(transpose(C), C)
    return product(product(C, inv(gram + identity_like(gram) * (gram == 0))), transpose(Q) / scale)


def _basis(X: Array) -> Array:
    """Orthonormal columns that span those of normalised matrices, and then zeros: Gram-Schmidt with pivoting."""
    Q, rest = np.empty((len(X), min(X.shape[:2]), *X.shape[2:])), X.copy()
    for k in range(Q.shape[1]):
        lengths = dot(rest, rest)
        longest = lengths == lengths.max(0)
        for j in range(1, len(longest)):
            longest[j] &= ~longest[:j].any(0)
        column = dot(transpose(rest), 1.0 * longest)
        column -= dot(transpose(Q[:, :k]), dot(Q[:, :k], column))  # again, for what rounding has left
        Q[:, k] = direction(column, RANK_CUTOFF)[0]
        rest -= Q[:, k, None] * dot(rest, Q[:, k])
    return Q


def _svd(A: Array) -> list[Array]:
    return lapack(partial(np.linalg.svd, full_matrices=False), A)


def _counts(singular_values: Array) -> Array:
    result: Array = singular_values > RANK_CUTOFF * singular_values[:1]
    return result


def _rescaled(A: Array, axis: int) -> Array:
    """Columns or rows at one scale, so that their units do not decide the rank."""
    scale = np.abs(A).max(axis, keepdims=True, initial=0.0)
    result: Array = A / (scale + (scale == 0))
    return result
