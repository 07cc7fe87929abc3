"""Integrals and series in floating point, a whole batch at a time. One that has not converged is NaN.

An interval is cut at the kinks and peaks that the tree shows, and each piece gets a double-exponential rule, whose
nodes crowd towards the ends so fast that a singularity there does no harm.
"""

from __future__ import annotations

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lemmacheck.evaluate.floats.values import defined, each_round, is_vectorised, or_nan
from lemmacheck.evaluate.interpreter import Array, Interpreter, Rule
from lemmacheck.language import Node, Term, apply, binders, number, plain, walk
from lemmacheck.language.calculus.derivatives import derivative
from lemmacheck.language.calculus.forms import degrees, fresh, replaced
from lemmacheck.language.terms import term
from lemmacheck.language.tree import SYMBOLS


class _Plan(NamedTuple):
    reach: int  # of the transformed variable; at 7, the last node lies within 1e-230 of its end
    steps: int  # in each unit of it
    agreement: float  # with the rule of half the nodes, whose error is about the square root of its own


_SINGLE, _NESTED = _Plan(7, 24, 1e-8), _Plan(5, 14, 1e-5)
_SCALES = np.geomspace(1e-7, 1e7, 57)
_NEGLIGIBLE = 1e-15
_MOST_CUTS = 4
_TERMS = (1024, 128)  # of a series, if they can be evaluated at once and if not
_EXTRAPOLATIONS = 7


def _in_scope(integral: Node, degree: int) -> list[Node]:
    """The scalar parts of an integrand that are polynomials of this degree in its variable."""
    x, body = integral.args
    scalars = (part for part in walk(body) if not (part.shape or part.truth) and part.free <= integral.free | {x})
    return [part for part in scalars if x in part.free and max(degrees(part, x) or [0]) == degree]


@lru_cache(maxsize=256)
def _slopes(integral: Node) -> dict[Node, Node]:
    x = Term(integral.args[0])
    return {line: derivative(Term(line), x).node for line in _in_scope(integral, 1)}


@lru_cache(maxsize=256)
def _cuts(integral: Node) -> tuple[Node, ...]:
    """Points at which the integrand may have a kink, a jump or a peak."""
    x, lines, parabolas = Term(integral.args[0]), _slopes(integral), _in_scope(integral, 2)
    vanishing: list[Term] = []
    for part in walk(integral.args[1]):
        if part.op in ("<", "<=", "maximum", "minimum") and any(arg in lines for arg in part.args):
            vanishing.append(Term(apply("-", *part.args)))
        elif part.op in ("abs", "sign", "**") and part.args[0] in lines:
            vanishing.append(Term(part.args[0]))
        elif part.op == "exp" and part.args[0] in parabolas:
            vanishing.append(derivative(Term(part.args[0]), x))
    roots = (
        replaced(-line / derivative(line, x), x, term(0)).node
        for line in vanishing
        if not line.shape
        and line.node.free <= integral.free | {x.node}
        and max(degrees(line.node, x.node) or [0]) == 1
    )
    return tuple(dict.fromkeys(map(plain, roots)))[:_MOST_CUTS]


def _plan(integral: Node) -> _Plan:
    inner = any(part.op == integral.op and integral.args[0] in part.free for part in walk(integral.args[1]))
    outer = any(symbol.op == "bound" and symbol.domain.op == "real" for symbol in integral.free)
    return _NESTED if inner or outer else _SINGLE


def effort(tree: Node) -> tuple[int, int]:
    """About how often the body of an integral or a series is called, and at how many points in all."""
    if tree.op == "series_over":
        return (2, 2 * _TERMS[0]) if is_vectorised(tree) else (_TERMS[1], _TERMS[1])
    pieces, (reach, steps, _) = 1 + len(_cuts(tree)), _plan(tree)
    return 3 * pieces, 3 * reach * steps * pieces


def _points(ev: Interpreter, integral: Node) -> tuple[list[Array], Array]:
    """The ends of the pieces in rising order, and the orientation of the integral."""
    a, b = map(ev, integral.args[0].domain.args)
    lo, hi = np.minimum(a, b), np.maximum(a, b)
    points = [end for end in (lo, hi) if np.isfinite(end).any()]
    for cut in [or_nan(ev, cut) for cut in _cuts(integral)] or [ev.number(0)] * (not points):
        inside = np.clip(np.where(np.isfinite(cut), cut, 0.0), lo, hi)
        if not any(np.allclose(inside, point, rtol=1e-14, atol=0, equal_nan=True) for point in points):
            points.append(inside)
    middle = list(np.sort(np.broadcast_arrays(*points), 0))
    first, last = ([end] * (not np.isfinite(end).any()) for end in (lo, hi))
    return [*first, *middle, *last], np.sign(b - a)


def _rule(ev: Interpreter, integral: Node, lo: Array, hi: Array) -> tuple[Array, Array, Array]:
    """Nodes as an end plus an offset from it, and their weights."""
    (reach, steps, _), cases = _plan(integral), (1,) * ev.case_axes
    t = np.linspace(-reach, reach, 2 * reach * steps + 1).reshape(-1, *cases)
    stretched, speed = np.sinh(t), np.cosh(t) / steps
    if np.isfinite(lo).any() and np.isfinite(hi).any():
        share = 1 / (1 + np.exp(np.abs(stretched)))
        offset = np.where(t < 0, share, -share) * (hi - lo)
        return np.where(t < 0, lo, hi), offset, speed * (1 - share) * np.abs(offset)
    end, side = (lo[None], 1) if np.isfinite(lo).any() else (hi[None], -1)
    # The nodes are densest at the distance from the end at which most of the integral lies.
    heights = np.abs(_heights(ev, integral, end, side * _SCALES.reshape(-1, *cases)))
    mass = heights.sum(tuple(range(1, 1 + len(integral.shape)))) * _SCALES.reshape(-1, *cases)
    distance = _SCALES[np.where(np.isfinite(mass), mass, 0.0).argmax(0)] * np.exp(stretched)
    return end, side * distance, speed * distance


def _heights(ev: Interpreter, integral: Node, end: Array, offset: Array) -> Array:
    """The integrand along the first axis. `1 - x` is taken as `(1 - end) - offset`, or it would round to 0."""
    x, body = integral.args
    at_end, values = ev.inside({x: end}, new_axis=True), {x: end + offset}
    for line, slope in _slopes(integral).items():
        if line.op not in SYMBOLS:
            values[line] = or_nan(at_end, line) + or_nan(at_end, slope) * offset
    heights: Array = ev.inside(values, new_axis=True)(body)
    return np.moveaxis(heights, len(body.shape), 0)


def _trimmed(terms: Array) -> tuple[Array, Array]:
    """Terms with 0 where they overflowed, and the largest one next to such a place or at the far end."""
    finite = np.isfinite(terms)
    terms = np.where(finite, terms, 0.0)
    size = np.abs(terms)
    edge = np.maximum((size[1:] * ~finite[:-1]).max(0), (size[:-1] * ~finite[1:]).max(0))
    return terms, np.where(finite.any(0), np.maximum(edge, size[-2:].max(0)), np.inf)


def _integral(ev: Interpreter, tree: Node) -> Array:
    points, orientation = _points(ev, tree)
    value = mass = error = edge = ev.spread(ev.number(0), tree)
    for lo, hi in itertools.pairwise(points):
        end, offset, weights = _rule(ev, tree, lo, hi)
        weights = weights.reshape(len(weights), *[1] * len(tree.shape), *weights.shape[1:])
        terms, cut_off = _trimmed(_heights(ev, tree, end, offset) * weights)
        piece = terms.sum(0)
        value, mass = value + piece, mass + np.abs(terms).sum(0)
        error = error + np.abs(piece - 2 * terms[::2].sum(0))
        edge = edge + np.where(lo == hi, 0.0, cut_off + np.abs(terms[0]))
    underflows = any(part.op in ("exp", "**", "erfc") for part in walk(tree.args[1]))
    seen = (mass > 1e-280) | (orientation == 0) | (not underflows)  # else the nodes may have missed a narrow peak
    converged = (error <= _plan(tree).agreement * mass) & (edge <= _NEGLIGIBLE * mass) & seen
    return defined(converged, orientation * np.where(np.abs(value) <= _NEGLIGIBLE * mass, 0.0, value))


@lru_cache(maxsize=256)
def _truncated(series: Node) -> Node:
    """The sum of the first terms of a series."""
    k, body = map(Term, series.args)
    start, _, step = map(Term, k.node.domain.args)
    j = fresh(binders.range(Term(number(_TERMS[not is_vectorised(series)]))).node, body)
    return apply("sum_over", j.node, replaced(body, k, start + step * j).node)


def _series(ev: Interpreter, tree: Node) -> Array:
    """The partial sum if the terms have died out, else Richardson's extrapolation, which suits rational terms."""
    raw = each_round(ev, _truncated(tree))
    terms, edge = _trimmed(raw)
    sums, mass = np.cumsum(terms, 0), np.abs(terms).sum(0)
    late = np.abs(terms[-len(terms) // 16 :]).max(0)
    table = [sums[(len(terms) >> k) - 1] for k in reversed(range(_EXTRAPOLATIONS))]
    for order in range(1, _EXTRAPOLATIONS):
        previous, table = table[-1], [b + (b - a) / (2**order - 1) for a, b in itertools.pairwise(table)]
    settled = (np.abs(table[0] - previous) <= 1e-13 * mass) & np.isfinite(raw).all(0) & (late <= 0.01 * mass)
    value = np.where(np.maximum(edge, late) <= _NEGLIGIBLE / 100 * mass, sums[-1], defined(settled, table[0]))
    # Where large terms cancel, rounding is all that is left.
    return defined(np.isfinite(raw[0] + mass) & (np.abs(value) >= 1e-5 * mass), value)


RULES: dict[str, Rule] = {"integral_over": _integral, "series_over": _series}
