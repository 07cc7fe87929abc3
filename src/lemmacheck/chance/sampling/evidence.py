"""A fresh sample at one exact point, and the confidence bounds that it supports.

Floats evaluate the sample, so rounding must not speak for it. Each value gets a radius from rounding everything anew,
and the samples that count most are evaluated again in balls.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from flint import arb, fmpq

from lemmacheck.chance.costs import OWN_OPERATIONS
from lemmacheck.chance.sampling import importance
from lemmacheck.chance.sampling.confidence import interval
from lemmacheck.chance.sampling.draws import at_scores
from lemmacheck.chance.sampling.estimates import summary
from lemmacheck.chance.sampling.growth import Growth, is_defined
from lemmacheck.chance.trees import randoms
from lemmacheck.evaluate import Array, Exact, Floats, Undecided
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.language import Node, Undefined, facts
from lemmacheck.language.tree import SYMBOLS

_PILOT = 1024
_ROUNDING = 1e-9  # the least radius, relative to the value
_SAFETY = 1e3  # times the change that rounding anew makes
_AUDITED = 24


def _fixed_parts(x: Node, loops: frozenset[Node] = frozenset()) -> Iterator[Node]:
    """The largest parts that are the same in every sample."""
    if not (x.is_random or x.truth or x.op == "slice") and loops.isdisjoint(x.free):
        yield x
    elif x.op in OWN_OPERATIONS:  # an average that changes within the sample has no bounds of its own
        raise Undecided
    else:
        for arg in x.domain.args if x.op in SYMBOLS else x.args:
            yield from _fixed_parts(arg, loops | {x.args[0]} if x.is_binder else loops)


class Evidence:
    def __init__(self, ev: Exact, x: Node, rng: np.random.Generator, chunks: list[int], level: float) -> None:
        """The sample comes in chunks of these sizes, so that memory stays bounded."""
        self.ev, self.x, self.rng, self.level = ev, x, rng, level
        self.middles: dict[Node, Array] = {}
        self.radii: dict[Node, Array] = {}
        for part in dict.fromkeys(_fixed_parts(x)):
            self._convert(part)
        floats = self._floats()
        self.proposal = importance.adapted(floats, x, rng, min(_PILOT, 4 * chunks[0])) if x.truth else None
        self._audits: list[tuple[dict[Node, Array], Array, Array]] = []
        values, self.low, self.high = (
            np.concatenate(column, -2) for column in zip(*(self._chunk(floats, n) for n in chunks), strict=True)
        )
        if not np.isfinite(values).all():
            raise Undecided
        self.estimate = summary(values, x)._replace(low=summary(self.low, x).low, high=summary(self.high, x).high)

    def _convert(self, part: Node) -> None:
        try:
            balls = entrywise(arb)(self.ev(part))
        except Undefined:  # it may stand in a branch that is never taken
            self.middles[part] = np.full((*self.ev.shape(part), 1), np.nan)
            return
        self.middles[part] = balls.astype(float)
        if ((radii := entrywise(arb.rad)(balls).astype(float)) > 1e-15 * np.abs(self.middles[part])).any():
            self.radii[part] = radii

    def _floats(self, moved: dict[Node, Array] | None = None) -> Floats:
        return Floats(self.ev.counts, self.middles | (moved or {}), self.ev.choice)

    def _chunk(self, floats: Floats, samples: int) -> tuple[Array, Array, Array]:
        """Each weighted sample, and bounds on it."""
        x = self.x
        drawn = importance.sample(floats, x, self.proposal, self.rng, samples)
        scores, inner = drawn.scores, drawn.ev
        value = inner.margin(x)
        noisy = self._floats()
        noisy.jitter = self.rng
        noisy.memo = {part: noisy.rounded_anew(middle, part) for part, middle in self.middles.items()}
        radius = _SAFETY * np.abs(at_scores(noisy, x, scores).margin(x) - value)
        radius += _ROUNDING * (1 if x.truth else np.abs(value))
        for part, reach in self.radii.items():
            ends = (self._floats({part: self.middles[part] + side * reach}) for side in (-1, 1))
            radius += 1.5 * np.max([np.abs(at_scores(end, x, scores).margin(x) - value) for end in ends], 0)
        low, high = value - np.fmin(radius, np.inf), value + np.fmin(radius, np.inf)
        if x.truth:
            value, low, high = np.heaviside(-value, 0), 1.0 * (high < 0), 1.0 * (low < 0)
        weights = np.exp(drawn.logs)
        if not self._audits:
            influence = np.abs(low * weights).reshape(-1, samples).max(0)
            for k in {*np.argsort(influence)[-_AUDITED:], *range(_AUDITED // 2)}:
                self._audits.append(({s: inner(s)[..., k, :] for s in randoms(x)}, low[..., k, :], high[..., k, :]))
        return value * weights, low * weights * (1 - _ROUNDING * x.truth), high * weights

    def _audit(self) -> None:
        exactly = entrywise(lambda value: fmpq(*float(value).as_integer_ratio()))
        for draws, low, high in self._audits:
            if self.x.truth and low[0] < high[0]:
                continue
            try:
                value = self.ev.inside({symbol: exactly(draw) for symbol, draw in draws.items()})(self.x)
            except Undefined:
                raise Undecided from None
            ranges = np.broadcast(low, np.array(fmpq(int(value))) if self.x.truth else value, high)
            if any(arb(x) < float(lo) or arb(x) > float(hi) for lo, x, hi in ranges):
                raise Undecided

    def _extent(self, part: Node) -> tuple[float, float]:
        if any(s.op == "bound" and s not in self.x.free for s in part.free):
            raise Undecided
        self._convert(part)
        middle, radius = self.middles[part], self.radii.get(part, 0.0)
        return float((middle - radius).min(initial=np.inf)), float((middle + radius).max(initial=-np.inf))

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The average lies between these, but for the error level. Raises Undecided if no test would be valid."""
        x, samples = self.x, self.low.shape[-2]
        if not is_defined(x):
            raise Undecided
        if x.truth:
            least, most, loss = 0.0, importance.heaviest(self.proposal), 0.0
        else:
            most, loss = Growth(self._extent, dict(self.ev.counts)).truncation(x, samples)
            least = 0.0 if facts.is_nonnegative(x) else -most
        if not math.isfinite(most + loss):
            raise Undecided
        self._audit()
        lows, highs = self.low.reshape(-1, samples), self.high.reshape(-1, samples)
        ends = np.array(
            [interval(*pair, least, most, self.level / len(lows)) for pair in zip(lows, highs, strict=True)]
        )
        slack = 0.0 if x.truth else loss + 1e-12 * most
        shape = self.estimate.value.shape
        return ends[:, 0].reshape(shape) - slack, ends[:, 1].reshape(shape) + slack
