"""The tail of z'Az + b'z for a standard normal z: a chi-square if A is a multiple of a projector."""

from __future__ import annotations

import numpy as np
from flint import arb, fmpq

from hypothesis_matrices.charts import product
from lemmacheck.evaluate import Array, Undecided
from lemmacheck.evaluate.exact import linear, scalars
from lemmacheck.evaluate.exact.scalars import Real
from lemmacheck.evaluate.exact.special import gammainc
from lemmacheck.evaluate.floats import kernels

_ROUNDING = 1e-12
_STEP, _NODES, _BEND = 0.125, 200, 0.5  # of the contour
_FAR = 10**4  # squared standard deviations, beyond which no probability of interest lies


def in_floats(A: Array, b: Array, t: Array, closed: Array, terms: Array) -> Array:
    """NaN where b and t are what is left of `terms` so large that rounding would decide."""
    from scipy import special

    cases = np.broadcast_shapes(A.shape[2:], b.shape[1:], t.shape, terms.shape)
    size = np.maximum(kernels.largest(A), np.abs(b).max(0)) + 1e-300
    A, b, t = A / size, b / size, np.where(terms * _ROUNDING > size + np.abs(t), np.nan, t) / size
    trace, squares = np.trace(A), (A * A).sum((0, 1))
    unit, slope = squares / trace, np.sqrt((b * b).sum(0))
    half_rank, x = np.round(trace / unit) / 2, np.maximum(t / unit, 0) / 2
    chisquare = np.where(unit > 0, special.gammaincc(half_rank, x), special.gammainc(half_rank, x))
    flat = np.where(slope > 0, special.ndtr(-t / slope), np.where(t == 0, closed, (t < 0) + 0 * t))
    tail = np.array(np.broadcast_to(np.where(squares == 0, flat, chisquare), cases))
    is_projector = kernels.largest(product(A, A) - unit * A) <= _ROUNDING * squares
    general = np.broadcast_to(
        (squares > 0) & ~np.isnan(t) & ~(is_projector & (slope**2 <= _ROUNDING * unit**2)), cases
    )
    if general.any():
        values, U = kernels.eigh(np.broadcast_to(A, (*A.shape[:2], *cases))[:, :, general])
        loadings = (U * np.broadcast_to(b, (len(b), *cases))[:, general][:, None]).sum(0)
        tail[general] = _inverted(values, loadings**2, np.broadcast_to(t, cases)[general])
    return tail


def _inverted(values: Array, squares: Array, t: Array) -> Array:
    """Invert the generating function along a hyperbola through its saddle point, for whichever tail is smaller."""
    scale = np.sqrt((2 * values**2 + squares).sum(0))
    side = np.where(t >= values.sum(0), 1.0, -1.0)
    values, squares, t = side * values / scale, squares / scale**2, side * t / scale
    values, squares = np.where(np.abs(values) > _ROUNDING, values, 0), np.where(squares > _ROUNDING**2, squares, 0)

    def exponent(s: Array) -> Array:
        gaps = 1 - 2 * values[:, None] * s
        result: Array = (squares[:, None] * s * s / gaps - np.log(gaps)).sum(0) / 2 - s * t - np.log(s)
        return result

    pole = 1 / (2 * np.maximum(values.max(0), 0) + 1e-300)
    lo, hi = np.full_like(t, -10.0), np.full_like(t, 50.0)
    for _ in range(4):
        grid = lo + (hi - lo) * np.linspace(0, 1, 17)[:, None]
        best = np.take_along_axis(
            grid, np.fmin(exponent(1 / (np.exp(-grid) + 1 / pole)), np.inf).argmin(0)[None], 0
        )[0]
        lo, hi = best - (hi - lo) / 16, best + (hi - lo) / 16
    saddle = 1 / (np.exp(-best) + 1 / pole)
    gaps = 1 - 2 * values * saddle
    width = ((2 * (values / gaps) ** 2 + squares / gaps**3).sum(0) + saddle**-2) ** -0.5
    # Far out the integrand falls like exp(-s * drift), and the contour bends that way.
    drift = t + (squares * values / (4 * values**2 + 1e-12)).sum(0)
    bend, u = _BEND * np.sign(drift), _STEP * np.arange(_NODES)[:, None]
    path = saddle + width * (1j * np.sinh(u) + bend * (np.cosh(u) - 1))
    terms = (np.exp(exponent(path)) * width * (1j * np.cosh(u) + bend * np.sinh(u))).imag * _STEP / np.pi
    terms[np.logical_or.accumulate(np.abs(terms) + np.abs(np.roll(terms, 1, 0)) < 1e-17 * np.abs(terms[0]))] = 0
    tail: Array = np.clip(terms.sum(0) - terms[0] / 2, 0, 1)
    return np.where(side > 0, tail, 1 - tail)


def in_balls(A: Array, b: Array, t: Real, closed: Real) -> Real:
    """Raises Undecided unless the form is a chi-square, up to the radii of its entries."""
    squares, slope = _squared_length(A), _squared_length(b)
    if squares == 0 and slope == 0:
        return fmpq(int(scalars.sign(t) < int(closed == 1)))
    if squares == 0:
        return scalars.analytic(arb.erfc)(scalars.divide(t, scalars.power(2 * slope, fmpq(1, 2)))) / 2
    if scalars.sign(trace := np.trace(A)) == 0:
        raise Undecided
    unit = squares / trace
    # An eigenvalue e of A / unit has abs(e * (e - 1)) <= residual, so it lies within twice that of 0 or 1.
    residual = arb(_squared_length(linear.product(A, A) - A * np.array(unit)) / unit**4).abs_upper().sqrt()
    error = 2 * residual + arb(slope / (unit * unit)).abs_upper().sqrt()
    if not error * len(A) < 2.0**-40 or not (rank := (trace / unit + arb(0, 0.25)).unique_fmpz()):
        raise Undecided
    far = arb(_FAR * (len(A) + 1)) + 4 * arb(t / unit).abs_upper()
    level = (t / unit + arb(0, (error * far).abs_upper())) / 2
    ends = [
        arb(gammainc(fmpq(rank, 2), end if end > 0 else fmpq(0), unit > 0))
        for end in (level.lower(), level.upper())
    ]
    beyond = 0 if error == 0 else arb(gammainc(fmpq(len(A), 2), far / 2, upper=True)).abs_upper()
    return scalars.tidy(ends[0].union(ends[1]) + arb(0, beyond))


def _squared_length(x: Array) -> Real:
    return scalars.tidy(sum((entry * entry for entry in x.flat), fmpq(0)))
