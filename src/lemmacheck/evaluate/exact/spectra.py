"""Eigenvalues, and all that is built on them, for two-axis arrays of `Real`.

A rational matrix goes through its characteristic polynomial, which gives multiplicities exactly. A matrix of balls
goes through an enclosure and a perturbation bound. Callers make sure of symmetry.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from flint import acb_poly, arb, ctx, fmpq, fmpq_mat, fmpq_poly

from lemmacheck.evaluate.exact import scalars
from lemmacheck.evaluate.exact.jacobi import enclose
from lemmacheck.evaluate.exact.linear import eye, product, to_flint
from lemmacheck.evaluate.exact.scalars import Real, Undecided, compare, sign
from lemmacheck.evaluate.interpreter import Array
from lemmacheck.language import Undefined

_SHORT = 600  # bits in a coefficient
_MOST_PROBED = 16  # at a higher degree, 128 bits may fail to isolate ordinary roots


def _roots(M: fmpq_mat) -> list[tuple[Real, Real, int]]:
    """The real part, imaginary part and multiplicity of each distinct eigenvalue."""
    roots: list[tuple[Real, Real, int]] = []
    for factor, times in M.charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append((-factor[0] / factor[1], fmpq(0), times))
        else:
            roots += [(root.real, root.imag, times) for root, _ in _isolated(factor)]
    return roots


def _isolated(factor: fmpq_poly) -> list[Any]:
    """Flint can take minutes over roots that cluster far from 1, so a bounded attempt goes first."""
    if factor.degree() <= _MOST_PROBED and factor.numer().height_bits() > _SHORT:
        try:
            with ctx.workprec(128):
                acb_poly(factor).roots(maxprec=256)
        except ValueError:
            raise Undecided from None
    found: list[Any] = factor.complex_roots()
    return found


def descending(values: list[Real]) -> list[Real]:
    return sorted(values, key=functools.cmp_to_key(compare), reverse=True)


def eigvals(A: Array) -> Array:
    """Largest first. A repeated eigenvalue of a rational matrix is one object, repeated."""
    if isinstance(M := to_flint(A), fmpq_mat):
        with suppress(Undecided):
            return np.array(descending([value for value, _, times in _roots(M) for _ in range(times)]), object)
    enclosure = enclose(A)
    return np.array([x + arb(0, enclosure.distance) for x in enclosure.values], object)  # by Weyl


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
            shadows = (projector @ column for column in np.roll(reference.T, -len(columns), 0))
            square = (v := next(v for v in shadows if sign(v @ v))) @ v
            projector = projector - np.outer(v, v) / np.array(square)
            columns.append(v / np.array(scalars.power(square, fmpq(1, 2))))
    return np.array(columns, object).reshape(A.shape).T


def _of_rational(A: Array, function: Callable[[Real], Real]) -> Array:
    result: Array = sum((P * np.array(function(x)) for x, _, P in _eigenspaces(A, list(eigvals(A)))), A * 0)
    return result


def logm(A: Array) -> Array:
    if isinstance(to_flint(A), fmpq_mat):
        return _of_rational(A, scalars.log)
    near = enclose(A)
    scalars.log(near.values[-1] + arb(0, near.distance))  # raises unless A is surely definite
    # In the Frobenius norm, a function of symmetric matrices is as Lipschitz as it is on their eigenvalues.
    return near.apply(scalars.log, near.distance / (near.values[-1] - near.distance))


def powm(A: Array, t: Real, semidefinite: bool) -> Array:
    """A**t, where the caller may know that A is semidefinite although its balls cannot show it."""

    def power(x: Real) -> Real:
        if x < 0 or (not semidefinite and sign(x) < 0):
            raise Undefined("a power of a matrix that is not positive semidefinite")
        return scalars.power(x, t)

    if isinstance(to_flint(A), fmpq_mat):
        return _of_rational(A, power)
    near = enclose(A)
    distance, low, high = near.distance, near.values[-1] - near.distance, near.values[0] + near.distance
    if low > 0:
        steepest = scalars.maximum(scalars.power(low, t - 1), scalars.power(high, t - 1))
        return near.apply(power, distance * abs(arb(t)) * steepest)
    if not (semidefinite and t > 0):
        power(near.values[-1] + arb(0, distance))
        raise Undecided
    # Raising negative values to 0 moves the decomposition no further from a semidefinite A.
    # Powers up to 1 are Hölder continuous, and higher ones Lipschitz.
    holder = compare(t, fmpq(1)) <= 0
    error = scalars.power(distance, t) if holder else distance * t * scalars.power(high, t - 1)
    return near.apply(lambda x: power(scalars.maximum(x, fmpq(0))), error)
