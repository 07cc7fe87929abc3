"""Balls, with averages. One that has to be sampled is a ball that holds it, but for a stated error level."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from flint import arb

from lemmacheck.chance import costs, quadratic
from lemmacheck.chance.floats import held
from lemmacheck.evaluate import Array, Exact, Undecided
from lemmacheck.evaluate.exact.values import as_case, entrywise
from lemmacheck.evaluate.interpreter import Rule
from lemmacheck.language import Node, walk

if TYPE_CHECKING:
    from lemmacheck.chance.sampling.evidence import Evidence

Reading = Literal["estimate", "plausible", "certain"]

_CHUNK = 2e6  # entries in memory at once
_MOST_KEPT = 4e6  # values of one sample
_MOST_WORK = 2e9
_LOOSE = 1e-3  # the relative radius of an integral beyond which a sample does better
_PIECE = 2.0**16  # the ratio of the ends of one ball: a wider one would round its lower end down to 0


class Trial:
    """The fresh samples for one point. Each average gets its own, at the next of the error levels."""

    def __init__(self, rng: np.random.Generator, levels: Iterator[float], samples: int) -> None:
        self.rng, self.levels, self.samples = rng, levels, samples
        self.reading: Reading = "plausible"
        self.evidence: dict[tuple[Any, ...], Evidence | None] = {}
        self.drawn = 0  # the size of the largest sample
        self.untestable = False  # whether some average has no valid test, however large the sample
        self.piece, self.pieces = 0, 1  # of a certain interval that is too wide for one ball
        self._split: Evidence | None = None

    def ball(self, ev: Exact, average: Node) -> Array:
        loops = [ev.counts.get(s) for s in average.free if s.op == "bound"]
        if None in loops:
            raise Undecided
        nested = any(part.op in costs.OWN_OPERATIONS for part in walk(average.args[0]))
        key = (average, *loops, (self.reading, self.piece) if nested else None)
        if key not in self.evidence:
            self.evidence[key] = None  # a sample that fails is not drawn again
            self.evidence[key] = self._sample(ev, average.args[0])
        if (evidence := self.evidence[key]) is None:
            raise Undecided
        if self.reading == "estimate":
            low, high = (evidence.estimate.value * (1 + side * 1e-9) for side in (-1, 1))
        elif self.reading == "plausible":
            low = evidence.estimate.low
            high = np.where(low > 0, np.minimum(evidence.estimate.high, low * _PIECE), evidence.estimate.high)
        else:
            low, high = self._piece(evidence, may_split=not nested)
        result: Array = entrywise(lambda lo, hi: arb(float(lo)).union(arb(float(hi))) + arb(0, 5e-324))(low, high)
        return result

    def _sample(self, ev: Exact, x: Node) -> Evidence:
        from lemmacheck.chance.sampling.evidence import Evidence

        each = costs.one_sample(x, ev.counts, x.truth)
        total = min(self.samples, _MOST_WORK / (2 * each.per_case), _MOST_KEPT / math.prod(ev.shape(x)))
        chunk = int(max(64, min(total, _CHUNK / each.entries)))
        chunks = [chunk] * max(1, int(total / chunk))
        self.drawn = max(self.drawn, sum(chunks))
        return Evidence(ev, x, self.rng, chunks, next(self.levels))

    def _piece(self, evidence: Evidence, may_split: bool) -> tuple[Array, Array]:
        try:
            low, high = evidence.bounds
        except Undecided:
            self.untestable = True
            raise
        if may_split and low.size == 1 and 0 < low * _PIECE < high and self._split in (None, evidence):
            self._split, self.pieces = evidence, math.ceil(math.log(high.item() / low.item(), _PIECE))
            return low * _PIECE**self.piece, np.minimum(high, low * _PIECE ** (self.piece + 1))
        return low, high


def _average(ev: ChanceExact, tree: Node) -> Array:
    finite = costs.enumeration(tree, ev.counts)
    result: Array = ev(finite) if finite else ev.trial.ball(ev, tree)
    return result


def _attempt(ev: ChanceExact, tree: Node) -> Any:
    with suppress(Undecided):
        value = ev(tree.args[0])
        if all(arb(x).rad() < _LOOSE * (abs(arb(x)) + _LOOSE**3).abs_upper() for x in value.flat):
            return value
    return ev(tree.args[1])


_RULES: dict[str, Rule] = {
    "prob": _average,
    "expect": _average,
    "observed": lambda ev, t: ev(t.args[0]),
    "attempt": _attempt,
    "held_over": held,
    "quadratic_tail": lambda ev, t: as_case(quadratic.in_balls(*(ev(arg)[..., 0][()] for arg in t.args))),
}


class ChanceExact(Exact):
    rules = Exact.rules | _RULES

    def __init__(self, *args: Any, trial: Trial) -> None:
        super().__init__(*args)
        self.trial = trial
