"""Determinants and inverses."""

from __future__ import annotations

import numpy as np

from lemmacheck.evaluate.floats.kernels.batches import SMALL, TINY, lapack, pays
from lemmacheck.evaluate.interpreter import Array, transpose

Indices = tuple[int, ...]

_SINGULAR = 1e13


class Minors(dict[tuple[Indices, Indices], Array]):
    """Determinants of submatrices by their rows and columns: Laplace's expansion, with the smaller ones shared."""

    def __init__(self, A: Array) -> None:
        super().__init__({((), ()): np.ones(A.shape[2:])})
        self.update({((i,), (j,)): entry for i, row in enumerate(A) for j, entry in enumerate(row)})

    def __missing__(self, place: tuple[Indices, Indices]) -> Array:
        rows, columns = place
        terms = (self[rows[:1], (j,)] * self[rows[1:], _without(columns, k)] for k, j in enumerate(columns))
        self[place] = total = next(terms)
        for k, term in enumerate(terms):
            (np.add if k % 2 else np.subtract)(total, term, out=total)
        return total


def _without(indices: Indices, k: int) -> Indices:
    return indices[:k] + indices[k + 1 :]


def det(A: Array) -> Array:
    every = tuple(range(len(A)))
    return Minors(A)[every, every] if len(A) <= SMALL else lapack(np.linalg.det, A)[0]


def logdet(A: Array) -> Array:
    if len(A) <= SMALL:
        sign = det(A)
        value = np.log(sign)
    else:
        sign, value = lapack(np.linalg.slogdet, A)
    return np.where(sign > 0, value, np.nan)


def inv(A: Array) -> Array:
    inverse = _by_cofactors(A) if pays(A, 3 * len(A) ** 3) else lapack(_inverse_or_nan, A)[0]
    # This measure of conditioning ignores the units of rows and columns.
    inverse *= np.where(np.abs(transpose(inverse) * A).sum((0, 1)) < _SINGULAR, 1.0, np.nan)
    return inverse


def _by_cofactors(A: Array) -> Array:
    minors, every, inverse = Minors(A), tuple(range(len(A))), np.empty(A.shape)
    size = np.abs(determinant := minors[every, every])
    determinant = np.where((size > TINY) & (size < np.inf), determinant, np.nan)  # or its digits are lost
    signed = determinant, -determinant
    for i, j in np.ndindex(A.shape[:2]):
        np.divide(minors[_without(every, j), _without(every, i)], signed[(i + j) % 2], out=inverse[i, j])
    return inverse


def _inverse_or_nan(stack: Array) -> Array:
    """One singular matrix would make LAPACK give up on them all."""
    singular = np.linalg.slogdet(stack)[0] == 0
    return np.linalg.inv(np.where(singular[..., None, None], np.nan, stack))
