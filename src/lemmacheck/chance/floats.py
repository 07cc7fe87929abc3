"""Floats, with averages. A margin gives each estimate the benefit of its error bar, so noise makes few suspects."""

from __future__ import annotations

import copy
import functools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lemmacheck.chance import costs, quadratic
from lemmacheck.chance.trees import averages
from lemmacheck.evaluate import Array, Floats
from lemmacheck.evaluate.floats import kernels
from lemmacheck.evaluate.floats.margins import TIE, term_size
from lemmacheck.evaluate.interpreter import Interpreter, Rule, flat
from lemmacheck.language import Node, apply

if TYPE_CHECKING:
    from lemmacheck.chance.sampling.estimates import Estimate

_SMALLEST = 1e-300


@dataclass
class Reach:
    """How far the evaluations of one claim have looked."""

    computed: float = math.inf  # the least probability
    sampled: float = math.inf  # the least probability that sampling told from 0
    samples: float = math.inf  # the fewest behind an estimate


def _least(values: Array) -> float:
    return float(values.min(initial=np.inf, where=values >= _SMALLEST))


@functools.lru_cache(maxsize=4096)
def _averages_in(tree: Node) -> frozenset[Node]:
    return frozenset(averages(tree))


def held(ev: Interpreter, tree: Node) -> Any:
    placeholder, body, value = tree.args
    return ev.inside({placeholder: ev(value)})(body)


def _observed(ev: ChanceFloats, tree: Node) -> Array:
    p: Array = ev(tree.args[0])
    if _averages_in(tree).isdisjoint(ev.sampled):
        ev.reach.computed = min(ev.reach.computed, _least(p))
    return p


def _average(ev: ChanceFloats, tree: Node) -> Array:
    if finite := costs.enumeration(tree, ev.counts):
        result: Array = ev(finite)
        return result
    leaning, end = ev.leaning or (None, 0)
    loops = [ev.counts.get(s) for s in tree.free if s.op == "bound"]
    key = (tree, *loops, ev.leaning if leaning in _averages_in(tree.args[0]) else None)
    if key not in ev.estimates or None in loops:
        ev.estimates[key] = _estimate(ev, tree)
    return ev.estimates[key][end if leaning is tree else 0]


def _estimate(ev: ChanceFloats, tree: Node) -> Estimate:
    from lemmacheck.chance.sampling.curves import curve
    from lemmacheck.chance.sampling.estimates import estimate

    x = tree.args[0]
    if tabulated := costs.tabulated(tree, ev.counts):
        y, ray = tabulated
        samples, t = costs.curve_samples(y, ev.counts), ev(ray.end.node)
        counts = tuple((s, n) for s, n in ev.counts.items() if s in y.free)
        nudge = (TIE * np.abs(t) + _SMALLEST) * (-1 if ray.closed else 1)
        found = curve(y, counts, ev.seed, samples).at(t + nudge)
    else:
        shapes = [ev(s).shape[-ev.case_axes :] for s in tree.free]
        samples = costs.samples(x, ev.counts, math.prod(np.broadcast_shapes(*shapes)))
        found = estimate(ev, x, np.random.default_rng([ev.seed, abs(tree.digest)]), samples, costs.PILOT)
    ev.sampled.add(tree)
    ev.reach.samples = min(ev.reach.samples, samples)
    if x.truth:
        ev.reach.sampled = min(ev.reach.sampled, _least(np.where(found.low > 0, found.value, 0)))
    return found


def _attempt(ev: ChanceFloats, tree: Node) -> Array:
    """A probability cannot diverge, so where its quadrature fails as a rule, a sample takes over."""
    formula, average = tree.args
    value: Array = ev(formula)
    failed = np.isnan(value)
    if average.op != "prob" or failed.mean() < 0.5 or not costs.fits(average.args[0], ev.counts, value.size):
        return value
    return np.where(failed, ev(average), value)


def _quadratic_tail(ev: Floats, tree: Node) -> Array:
    A, b, t, closed = map(ev, tree.args)
    return quadratic.in_floats(A, b, t, closed, term_size(ev, tree.args[1]) + term_size(ev, tree.args[2]))


def _cautious(ev: ChanceFloats, relation: Node) -> Array:
    margin: Array = Floats.rules[relation.op](ev, relation)
    doubtful = sorted(_averages_in(relation) & ev.sampled, key=lambda tree: tree.digest)
    if not doubtful or relation.is_random or ev.leaning:
        return margin
    difference = apply("-", *relation.args)
    low = high = gap = ev(difference)
    for tree in doubtful:
        changes = np.stack(
            np.broadcast_arrays(*(ev.leaned(tree, end)(difference) - gap for end in (1, 2)), 0 * gap)
        )
        low, high = (
            low + np.nan_to_num(changes.min(0), nan=-np.inf),
            high + np.nan_to_num(changes.max(0), nan=np.inf),
        )
    if relation.op == "<<" and difference.shape:
        excess = np.maximum(kernels.eigvals(gap)[0], kernels.largest(gap - gap.swapaxes(0, 1)))
        excess = excess - np.sqrt(((high - low) ** 2).sum((0, 1))) / 2
    else:
        excess = flat(ev, np.maximum(low, -high) if relation.op == "==" else low).max(0, initial=-np.inf)
    scale = sum(flat(ev, np.abs(ev(side))).max(0, initial=0.0) for side in relation.args) + _SMALLEST
    cautious: Array = np.minimum(margin, np.maximum(excess / scale, -1.0) - TIE)
    return cautious


_RULES: dict[str, Rule] = {
    "prob": _average,
    "expect": _average,
    "observed": _observed,
    "attempt": _attempt,
    "held_over": held,
    "quadratic_tail": _quadratic_tail,
    **dict.fromkeys(("<", "<=", "==", "<<"), _cautious),
}


class ChanceFloats(Floats):
    """The seed fixes the samples, so a margin is a function of the case, as smooth as the claim allows."""

    rules = Floats.rules | _RULES

    def __init__(self, *args: Any, seed: int, reach: Reach) -> None:
        super().__init__(*args)
        self.seed, self.reach = seed, reach
        self.estimates: dict[tuple[Any, ...], Estimate] = {}
        self.sampled: set[Node] = set()
        self.leaning: tuple[Node, int] | None = None  # an average, and the field of its estimate to take

    def leaned(self, average: Node, end: int) -> Self:
        """This interpreter, with one average at an end of its error bar."""
        other = copy.copy(self)
        other.leaning, other._outer = (average, end), self._outer and self._outer.leaned(average, end)
        other.memo = {t: x for t, x in self.memo.items() if t.op == "variable" or average not in _averages_in(t)}
        return other
