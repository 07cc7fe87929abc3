"""Determinants and inverses."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from lemmacheck.evaluate.floats.kernels.batches import SMALL, TINY, lapack, pays
from lemmacheck.evaluate.interpreter import Array, transpose

Indices = tuple[int, ...]

_SINGULAR = 1e13
_CANCELLED = 1e-12  # the square of a determinant's share of its bound


class Minors(dict[tuple[Indices, Indices], Array]):
    """Determinants of submatrices by their rows and columns: Laplace's expansion, with the smaller ones shared."""

    def __init__(self, A: Array) -> None:
        super().__init__({((), ()): np.ones(A.shape[2:])})
        self.update({((i,), (j,)): entry for i, row in enumerate(A) for j, entry in enumerate(row)})
        self.whole = self[(every := tuple(range(len(A)))), every]

    def __missing__(self, place: tuple[Indices, Indices]) -> Array:
        rows, columns = place
        terms = (self[rows[:1], (j,)] * self[rows[1:], _without(columns, k)] for k, j in enumerate(columns))
        self[place] = total = next(terms)
        for k, term in enumerate(terms):
            (np.add if k % 2 else np.subtract)(total, term, out=total)
        return total


def _without(indices: Indices, k: int) -> Indices:
    return indices[:k] + indices[k + 1 :]


def _checked(A: Array, determinant: Array, values: Array, stable: Callable[[Array], Array]) -> Array:
    """Values from cofactors, with LAPACK's in their place where the determinant has lost its digits.

    It is right only to a rounding of Hadamard's bound, and three singular values of 1e-5 take it below that.
    """
    bound = np.einsum("ij...,ij...->i...", A, A).prod(0)  # squared, so that it leaves the range of floats first
    lost = (bound < TINY) | (bound > 1 / TINY) | ((determinant**2 < _CANCELLED * bound) & (determinant != 0))
    if lost.any():
        values[..., lost] = lapack(stable, A[..., lost])[0]
    return values


def det(A: Array) -> Array:
    if len(A) > SMALL:
        return lapack(np.linalg.det, A)[0]
    determinant = Minors(A).whole
    return _checked(A, determinant, determinant.copy(), np.linalg.det)


def logdet(A: Array) -> Array:
    if len(A) > SMALL:
        return lapack(_logdet_or_nan, A)[0]
    determinant = Minors(A).whole
    return _checked(A, determinant, np.where(determinant > 0, np.log(determinant), np.nan), _logdet_or_nan)


def inv(A: Array) -> Array:
    inverse = _by_cofactors(A) if pays(A, 3 * len(A) ** 3) else lapack(_inverse_or_nan, A)[0]
    # This measure of conditioning ignores the units of rows and columns.
    inverse *= np.where(np.abs(transpose(inverse) * A).sum((0, 1)) < _SINGULAR, 1.0, np.nan)
    return inverse


def _by_cofactors(A: Array) -> Array:
    minors, every, inverse = Minors(A), tuple(range(len(A))), np.empty(A.shape)
    signed = minors.whole, -minors.whole
    for i, j in np.ndindex(A.shape[:2]):
        np.divide(minors[_without(every, j), _without(every, i)], signed[(i + j) % 2], out=inverse[i, j])
    return _checked(A, minors.whole, inverse, _inverse_or_nan)


def _logdet_or_nan(stack: Array) -> Array:
    sign, value = np.linalg.slogdet(stack)
    return np.where(sign > 0, value, np.nan)


def _inverse_or_nan(stack: Array) -> Array:
    """One singular matrix would make LAPACK give up on them all."""
    singular = np.linalg.slogdet(stack)[0] == 0
    return np.linalg.inv(np.where(singular[..., None, None], np.nan, stack))
