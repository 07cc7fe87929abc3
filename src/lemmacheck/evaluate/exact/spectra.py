"""Eigenvalues, and all that is built on them, for two-axis arrays of `Real`.

A rational matrix goes through its characteristic polynomial, which gives multiplicities exactly. A matrix of balls
goes through its rational midpoint and a perturbation bound. Callers make sure of symmetry.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from lemmacheck.evaluate.exact import scalars
from lemmacheck.evaluate.exact.linear import eye, from_flint, product, to_flint
from lemmacheck.evaluate.exact.scalars import Real, Undecided, compare, sign
from lemmacheck.evaluate.interpreter import Array
from lemmacheck.language import Undefined


def _roots(M: fmpq_mat) -> list[tuple[Real, Real, int]]:
    """The real part, imaginary part and multiplicity of each distinct eigenvalue."""
    roots: list[tuple[Real, Real, int]] = []
    for factor, times in M.charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append((-factor[0] / factor[1], fmpq(0), times))
        else:
            found: list[Any] = factor.complex_roots()
            roots += [(root.real, root.imag, times) for root, _ in found]
    return roots


def _midpoint(A: Array) -> tuple[fmpq_mat, arb]:
    """A symmetric rational matrix, and a bound on its distance from A in the Frobenius norm."""
    if isinstance(M := to_flint(A), fmpq_mat):
        return M, arb(0)
    if not isinstance(M := to_flint(from_flint(M.mid())), fmpq_mat):
        raise Undecided
    M = (M + M.transpose()) / 2
    distance = sum((arb(x).abs_upper() for x in (A - from_flint(M)).flat), arb(0)).abs_upper()
    if not distance.is_finite():
        raise Undecided
    return M, distance


def descending(values: list[Real]) -> list[Real]:
    return sorted(values, key=functools.cmp_to_key(compare), reverse=True)


def _eigenvalues(M: fmpq_mat) -> list[Real]:
    return descending([value for value, _, times in _roots(M) for _ in range(times)])


def eigvals(A: Array) -> Array:
    """Largest first. A repeated eigenvalue of a rational matrix is one object, repeated."""
    M, distance = _midpoint(A)
    values = _eigenvalues(M)
    return np.array(values if distance == 0 else [x + arb(0, distance) for x in values], object)  # by Weyl


def svdvals(A: Array) -> Array:
    gram = product(A.T, A) if len(A) >= A.shape[1] else product(A, A.T)
    squares = eigvals(gram)
    roots = {id(x): scalars.power(x, fmpq(1, 2), nonnegative=True) for x in squares}
    return np.array([roots[id(x)] for x in squares], object)


def spectral_radius(A: Array) -> Real:
    moduli: list[Any]
    if isinstance(M := to_flint(A), fmpq_mat):
        moduli = [
            abs(re) if im == 0 else scalars.power(re * re + im * im, fmpq(1, 2), True) for re, im, _ in _roots(M)
        ]
    else:
        try:
            moduli = [abs(root) for root in M.eig(multiple=True)]
        except ValueError:
            raise Undecided from None
    radius: Real = functools.reduce(scalars.maximum, [fmpq(0), *moduli])
    return radius


def is_semidefinite(A: Array) -> bool:
    if isinstance(M := to_flint(A), fmpq_mat):
        # With real roots alone, det(x + M) has no positive root just when no coefficient is negative.
        return all(c >= 0 for c in (-M).charpoly().coeffs())
    return sign(eigvals(A)[-1]) >= 0


def _eigenspaces(A: Array, values: list[Real]) -> list[tuple[Real, int, Array]]:
    """Each distinct eigenvalue, its multiplicity and its projector, by Lagrange's formula."""
    groups = [list(group) for _, group in itertools.groupby(values, id)]
    distinct, one = [group[0] for group in groups], eye(len(A))
    shifted = [A - one * np.array(value) for value in distinct]
    before = list(itertools.accumulate(shifted[:-1], product, initial=one))
    after = list(itertools.accumulate(shifted[:0:-1], product, initial=one))[::-1]
    spaces = []
    for value, group, left, right in zip(distinct, groups, before, after, strict=False):
        gaps = [value - other for other in distinct if other is not value]
        if not all(map(sign, gaps)):
            raise Undecided
        spaces.append((value, len(group), product(left, right) / np.array(np.prod([fmpq(1), *gaps]))))  # type: ignore[arg-type]
    return spaces


def eigvecs(A: Array, reference: Array) -> Array:
    """Gram-Schmidt on the columns of the reference, each projected onto its eigenspace."""
    columns: list[Array] = []
    for _, times, projector in _eigenspaces(A, list(eigvals(A))):
        for _ in range(times):
            v = projector @ reference[:, len(columns)]
            if sign(square := v @ v) == 0:
                raise Undecided
            projector = projector - np.outer(v, v) / np.array(square)
            columns.append(v / np.array(scalars.power(square, fmpq(1, 2))))
    return np.array(columns, object).reshape(A.shape).T


def _apply(M: fmpq_mat, values: list[Real], function: Callable[[Real], Real], error: Real) -> Array:
    A = from_flint(M)
    total = sum((P * np.array(function(value)) for value, _, P in _eigenspaces(A, values)), A * 0)
    return total if error == 0 else total + np.array(arb(0, arb(error).abs_upper()))


def _spectrum(values: list[Real], distance: arb) -> tuple[Real, Real]:
    """Bounds on the eigenvalues of every symmetric matrix this close to one that has these."""
    return (values[-1], values[0]) if distance == 0 else (values[-1] - distance, values[0] + distance)


def logm(A: Array) -> Array:
    M, distance = _midpoint(A)
    if not (values := _eigenvalues(M)):
        return A
    if sign(values[-1] + arb(0, distance) if distance != 0 else values[-1]) <= 0:
        raise Undefined("`logm` of a matrix that is not positive definite")
    # In the Frobenius norm, a function of symmetric matrices is as Lipschitz as it is on their eigenvalues.
    return _apply(M, values, scalars.log, distance / _spectrum(values, distance)[0])


def powm(A: Array, t: Real, semidefinite: bool) -> Array:
    """A**t, where the caller may know that A is semidefinite although its balls cannot show it."""
    M, distance = _midpoint(A)
    if not (values := _eigenvalues(M)):
        return A
    low, high = _spectrum(values, distance)
    error: Real
    if values[-1] + distance < 0:
        raise Undefined("a power of a matrix that is not positive semidefinite")
    if distance == 0:
        error = fmpq(0)
    elif low > 0:
        error = distance * abs(arb(t)) * scalars.maximum(scalars.power(low, t - 1), scalars.power(high, t - 1))
    elif semidefinite and t > 0:
        # The shifted midpoint lies above A. Powers up to 1 are Hölder continuous, and higher ones Lipschitz.
        M = M + to_flint(eye(len(A))) * distance.fmpq()
        values = _eigenvalues(M)
        lipschitz = 2 * len(A) * distance * t * scalars.power(high, t - 1)
        error = scalars.power(2 * distance, t) if compare(t, fmpq(1)) <= 0 else lipschitz
    else:
        raise Undecided
    return _apply(M, values, lambda x: scalars.power(x, t), error)
