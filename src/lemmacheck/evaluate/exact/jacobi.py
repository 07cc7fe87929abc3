"""A rigorous enclosure of the spectrum of a symmetric matrix of balls, however its eigenvalues cluster.

Rotations find an approximate decomposition, and are not trusted: the bounds come from its residual alone.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from flint import arb, ctx

from lemmacheck.evaluate.exact.linear import eye, product
from lemmacheck.evaluate.exact.scalars import Real, Undecided
from lemmacheck.evaluate.interpreter import Array

_MOST_SWEEPS = 40
_midpoints = np.frompyfunc(lambda x: arb(x).mid(), 1, 1)


@dataclass(frozen=True)
class Enclosure:
    """The matrix is within `distance` of U diag(values) U', for an orthogonal U that is within `skew` of Q."""

    values: list[arb]  # exact, largest first
    Q: Array
    skew: arb
    distance: arb

    def apply(self, function: Callable[[Real], Real], error: Real) -> Array:
        """A function of the matrix, given a bound on how far `distance` can move it."""
        images = np.array([function(value) for value in self.values], object)
        radius = arb(error + 3 * self.skew * _bound(images)).abs_upper()
        result: Array = product(self.Q * images, self.Q.T) + np.array(arb(0, radius))
        return result


def _bound(A: Array) -> arb:
    """At least the Frobenius norm."""
    return sum((arb(x).abs_upper() for x in A.flat), arb(0)).abs_upper()


def enclose(A: Array) -> Enclosure:
    if not _bound(A).is_finite():
        raise Undecided
    diagonal, Q = _rotate(_midpoints(A + A.T) / 2)
    order = sorted(range(len(A)), key=diagonal.__getitem__, reverse=True)
    values, Q = diagonal[order], Q[:, order]
    # The orthogonal polar factor U of Q satisfies |Q - U| <= |Q'Q - I|.
    if not (skew := _bound(product(Q.T, Q) - eye(len(A)))) < 1:
        raise Undecided
    distance = _bound(A - product(Q * values, Q.T)) + 3 * skew * _bound(values)
    return Enclosure(list(values), Q, skew, distance.abs_upper())


def _rotate(B: Array) -> tuple[Array, Array]:
    Q, negligible = _midpoints(eye(len(B))), (_bound(B) * arb(2) ** (4 - ctx.prec)).mid()
    for _ in range(_MOST_SWEEPS):
        settled = True
        for p, q in itertools.combinations(range(len(B)), 2):
            if abs(off := B[p, q].mid()) > negligible:
                settled, half = False, ((B[q, q].mid() - B[p, p].mid()) / 2).mid()
                tangent = off / (half + (half * half + off * off).sqrt() * (-1 if half < 0 else 1))
                cosine = (1 + tangent * tangent).rsqrt()
                c, s = np.array(cosine.mid()), np.array((tangent * cosine).mid())
                for M in (B, B.T, Q.T):
                    M[p], M[q] = c * M[p] - s * M[q], s * M[p] + c * M[q]
        B, Q = _midpoints(B), _midpoints(Q)
        if settled:
            break
    return B.diagonal(), Q
