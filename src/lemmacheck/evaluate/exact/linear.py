"""Linear algebra on two-axis arrays of `Real`: exact where the entries are rational, else in balls."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from lemmacheck.evaluate.exact.scalars import Real, Undecided, sign, tidy
from lemmacheck.evaluate.interpreter import Array
from lemmacheck.language import Undefined


def to_flint(A: Array) -> Any:
    entries: list[Any] = [tidy(x) for x in A.flat]
    return (fmpq_mat if all(isinstance(x, fmpq) for x in entries) else arb_mat)(len(A), A.shape[1], entries)


def from_flint(M: fmpq_mat | arb_mat) -> Array:
    return np.array(M.entries(), object).reshape(M.nrows(), M.ncols())


def eye(n: int) -> Array:
    return np.where(np.eye(n, dtype=bool), np.array(fmpq(1)), np.array(fmpq(0)))


def product(A: Array, B: Array) -> Array:
    left, right = to_flint(A), to_flint(B)
    return from_flint(left * right if type(left) is type(right) else arb_mat(left) * arb_mat(right))


def det(A: Array) -> Real:
    result: Real = to_flint(A).det()
    return result


def inv(A: Array) -> Array:
    M = to_flint(A)
    try:
        return from_flint(M.inv())
    except ZeroDivisionError:
        raise Undefined("the inverse of a singular matrix") if isinstance(M, fmpq_mat) else Undecided from None


def _row_basis(A: Array) -> Array:
    """Independent rows that span the rows of A. Balls can show full rank, and no other."""
    if isinstance(M := to_flint(A), fmpq_mat):
        echelon, found = M.rref()
        return from_flint(echelon)[:found]
    A = A[np.array([not all(x == 0 for x in row) for row in A], bool)]
    used = np.array([not all(x == 0 for x in column) for column in A.T], bool)
    wide = len(A) <= used.sum()
    if sign(det(product(A, A.T) if wide else product(A.T[used], A[:, used]))) == 0:
        raise Undecided
    basis: Array = A if wide else eye(A.shape[1])[used]
    return basis


def rank(A: Array) -> Real:
    return fmpq(len(_row_basis(A)))


def pinv(A: Array) -> Array:
    rows = _row_basis(A)
    columns = product(A, rows.T)
    return product(rows.T, product(inv(product(columns.T, columns)), columns.T))


def expm(A: Array) -> Array:
    result = from_flint(arb_mat(to_flint(A)).exp())
    if not all(isinstance(x, arb) and x.is_finite() for x in result.flat):
        raise Undecided
    return result
