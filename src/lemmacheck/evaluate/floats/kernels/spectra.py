"""Eigenvalues, singular values, and functions of a matrix."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np

from hypothesis_matrices.charts import product
from lemmacheck.evaluate.floats.kernels import closed, rotations
from lemmacheck.evaluate.floats.kernels.batches import (
    SMALL,
    direction,
    dot,
    identity_like,
    lapack,
    normalised,
    pays,
)
from lemmacheck.evaluate.interpreter import Array, transpose

_NOISE = 2e-15  # of a closed form, relative to the largest entry
_TAYLOR = np.array([1 / math.factorial(k) for k in range(16)]).reshape(4, 4)


def sort(x: Array) -> Array:
    """Largest first. One NaN spoils the whole vector."""
    if len(x) > 2 * SMALL or x.size < 200 * len(x):
        result: Array = np.sort(x, 0)[::-1] + 0 * x.max(0, initial=0.0)
        return result
    rows = list(x)
    for i, j in itertools.combinations(range(len(x)), 2):
        rows[i], rows[j] = np.maximum(rows[i], rows[j]), np.minimum(rows[i], rows[j])
    return np.array(rows).reshape(x.shape)


def _in_closed_form(form: Callable[[Array], Array], A: Array) -> Array:
    """A value or a gap that is only noise becomes 0, since a root or a reciprocal would make much of it."""
    A, scale = normalised(A)
    values = form(A)
    for above, below in itertools.pairwise(values):
        below += (gap := above - below) * (gap < _NOISE)
    result: Array = values * scale * (np.abs(values) > _NOISE)
    return result


def eigvals(A: Array) -> Array:
    """The eigenvalues of symmetric matrices, largest first."""
    if pays(A, 2 * len(A) ** 3):
        return _in_closed_form(closed.EIGVALS[len(A)], A)
    return lapack(np.linalg.eigvalsh, A)[0][::-1]


def eigh(A: Array) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of symmetric matrices, largest first."""
    if pays(A, 7 * len(A) ** 3):
        return rotations.diagonalise(A)
    values, vectors = lapack(np.linalg.eigh, A)
    return values[::-1], vectors[:, ::-1]


def svdvals(A: Array) -> Array:
    A = A if len(A) >= A.shape[1] else transpose(A)
    if pays(A, 4 * A.shape[1] ** 3):
        return _in_closed_form(lambda X: closed.SVDVALS[X.shape[1]](_square(X)), A)
    return lapack(np.linalg.svdvals, A)[0]


def opnorm(A: Array) -> Array:
    """The largest singular value, which alone loses nothing by being squared."""
    A, scale = normalised(A if len(A) <= A.shape[1] else transpose(A))
    result: Array = np.sqrt(eigvals(product(A, transpose(A)))[0]) * scale
    return result


def _square(X: Array) -> Array:
    """Square matrices with the singular values of tall ones, by modified Gram-Schmidt."""
    if len(X) == (n := X.shape[1]):
        return X
    R, rest = np.zeros((n, *X.shape[1:])), X
    for k in range(n):
        unit, R[k, k] = direction(rest[:, 0], _NOISE**2)
        R[k, k + 1 :] = dot(unit, rest[:, 1:])
        rest = rest[:, 1:] - unit[:, None] * R[k, k + 1 :]
    return R


def spectral_function(A: Array, function: Callable[[Array], Array]) -> Array:
    values, U = eigh(A)
    return product(U * function(values), transpose(U))


def expm(A: Array) -> Array:
    """Scaling and squaring around a Taylor polynomial. SciPy's version loops over the cases in Python."""
    halvings = np.ceil(np.log2(np.abs(A).sum(0).max(0, initial=0.0) * 2 + 1))
    halvings = np.where(halvings <= 30, halvings, np.nan)
    powers = [identity_like(A), A / 2**halvings]
    while len(powers) <= 4:
        powers.append(product(powers[-1], powers[1]))
    # Horner's rule in the fourth power takes six products where the plain one takes fifteen.
    cubics = np.tensordot(_TAYLOR, np.broadcast_arrays(*powers[:4]), 1)
    result: Array = functools.reduce(lambda tail, cubic: cubic + product(powers[4], tail), cubics[::-1])
    for step in range(int(np.nan_to_num(halvings).max())):
        result = np.where(step < halvings, product(result, result), result)
    return result
