"""A fresh sample at one exact point, and the confidence bounds that it supports.

Floats evaluate the sample, so rounding must not speak for it. Each value gets a radius from rounding everything
anew, and the samples that count most are evaluated again in balls.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, reduce
from typing import Any, NoReturn

import numpy as np
from flint import arb, fmpq

from lemmacheck.chance.costs import OWN_OPERATIONS
from lemmacheck.chance.laws import law
from lemmacheck.chance.sampling import importance
from lemmacheck.chance.sampling.confidence import interval
from lemmacheck.chance.sampling.draws import at_scores, noise, outcomes
from lemmacheck.chance.sampling.estimates import summary
from lemmacheck.chance.sampling.growth import Growth, is_almost_surely_defined
from lemmacheck.chance.trees import randoms
from lemmacheck.evaluate import Array, Exact, Floats, Undecided
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.language import Node, Undefined, facts
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ONE

_PILOT = 1024
_ROUNDING = 1e-9  # the least radius, relative to the value
_SAFETY = 1e3  # times the change that rounding anew makes
_TINY = 1e-300
_AUDITED = 32
_PROBES, _PROBED_IN_BALLS = 512, 6


def _refuse(ev: Floats, tree: Node) -> NoReturn:
    raise Undecided  # an average that changes within the sample has no bounds of its own


class _Sampler(Floats):
    """Takes whatever is the same in every sample from exact arithmetic."""

    rules = Floats.rules | dict.fromkeys(OWN_OPERATIONS, _refuse)

    def __init__(self, ev: Exact, fixed: Callable[[Node], Array]) -> None:
        super().__init__(ev.counts, {}, ev.choice)
        self._fixed = fixed

    def __call__(self, tree: Node) -> Any:
        if self._outer is None and not tree.truth and tree not in self.memo:
            value = self._fixed(tree)
            self.memo[tree] = value if self.jitter is None else self.rounded_anew(value, tree)
        return super().__call__(tree)


def _are_lost(ev: Floats, x: Node) -> Array:
    lost: Array = reduce(np.logical_or, (_is_lost(symbol, ev(symbol)) for symbol in randoms(x)))
    return lost


def _is_lost(symbol: Node, draws: Array) -> Array:
    """The samples in which a continuous draw has rounded to an end of its support, and is no longer known."""
    known = law(symbol)
    lost = (np.abs(draws) < _TINY) | np.isinf(draws) | (draws == 1) & (term(known.support[1]).node is ONE)
    result: Array = lost.any(tuple(range(len(symbol.shape)))) & (not known.integer)
    return result


def _undefined(values: Array, lost: Array) -> Array:
    """The numbers of the samples in which the draws are known and floats give no value."""
    return np.flatnonzero((np.isnan(values) & ~lost).reshape(-1, values.shape[-2]).any(0))


def _unrounded(symbol: Node, draw: Array) -> Array:
    """A continuous draw stands for all the numbers that round to it."""
    exact: Array = entrywise(lambda value: fmpq(*float(value).as_integer_ratio()))(draw)
    return exact if law(symbol).integer else exact * np.array(arb(1, 2.0**-50))


class Evidence:
    def __init__(self, ev: Exact, x: Node, rng: np.random.Generator, chunks: list[int], level: float) -> None:
        """The sample comes in chunks of these sizes, so that memory stays bounded."""
        self.ev, self.x, self.rng, self.level = ev, x, rng, level
        self._middle = cache(self._converted)
        self._radii: dict[Node, Array] = {}  # of the fixed parts that are known less well than floats can hold
        self._audits: list[tuple[dict[Node, Array], Array, Array]] = []
        if not is_almost_surely_defined(x):
            self._probe(min(_PROBES, chunks[0]))
        pilot = min(_PILOT, 4 * chunks[0])
        self._proposal = importance.adapted(_Sampler(ev, self._middle), x, rng, pilot) if x.truth else None
        values, self._low, self._high = (
            np.concatenate(column, -2) for column in zip(*map(self._chunk, chunks), strict=True)
        )
        if not np.isfinite(values).all():
            raise Undecided
        self.estimate = summary(values, x)._replace(low=summary(self._low, x).low, high=summary(self._high, x).high)

    def _converted(self, part: Node) -> Array:
        try:
            balls = entrywise(arb)(self.ev(part))
        except Undefined:  # it may stand in a branch that is never taken
            return np.full((*self.ev.shape(part), 1), np.nan)
        middle: Array = balls.astype(float)
        if ((radii := entrywise(arb.rad)(balls).astype(float)) > 1e-15 * np.abs(middle).max(initial=0.0)).any():
            self._radii[part] = radii
        return middle

    def _floats(self, jitter: np.random.Generator | None = None) -> Floats:
        floats = _Sampler(self.ev, self._middle)
        floats.by_terms, floats.jitter = True, jitter  # what is left when large terms cancel is no clear margin
        return floats

    def _probe(self, samples: int) -> None:
        """Raises Undefined if that is so on a ball of draws far out, where no fair sample would ever look."""
        floats, x = self._floats(), self.x
        stretch = np.exp(samples / np.arange(samples, 0, -1))[:, None]  # half are below 8, the last is astronomic
        scores = noise(floats, x, self.rng, samples) * stretch
        far = at_scores(floats, x, scores)
        suspects = _undefined(outcomes(far, x, scores), _are_lost(far, x))
        for k in suspects[:: 1 + len(suspects) // _PROBED_IN_BALLS]:
            with suppress(Undecided, OverflowError):  # floats may only have overflowed
                self._in_balls(self._draws(far, k))

    def _chunk(self, samples: int) -> tuple[Array, Array, Array]:
        """Each weighted sample, and bounds on it."""
        x = self.x
        drawn = importance.sample(self._floats(), x, self._proposal, self.rng, samples)
        value = outcomes(drawn.ev, x, drawn.scores)

        def change(floats: Floats) -> Array:
            result: Array = np.abs(at_scores(floats, x, drawn.scores).margin(x) - value)
            return result

        radius = _SAFETY * change(self._floats(self.rng)) + _ROUNDING * (1 if x.truth else np.abs(value))
        for part, reach in list(self._radii.items()):
            ends = self._floats(), self._floats()
            ends[0].memo[part], ends[1].memo[part] = self._middle(part) - reach, self._middle(part) + reach
            radius += 1.5 * np.maximum(*map(change, ends))
        lost = _are_lost(drawn.ev, x)
        radius = np.where(lost, np.inf, radius)
        for k in _undefined(value, lost)[:1]:
            self._in_balls(self._draws(drawn.ev, k))  # raises Undefined if that is so on a whole ball of draws
        if not x.truth and not np.isfinite(radius).all():
            raise Undecided
        low, high = value - np.fmin(radius, np.inf), value + np.fmin(radius, np.inf)
        if x.truth:
            value, low, high = np.heaviside(-value, 0), 1.0 * (high < 0), 1.0 * (low < 0)
        weights = np.exp(drawn.logs)
        if not self._audits:
            influence = np.abs(low * weights).reshape(-1, samples).max(0)
            for k in {*np.argsort(influence)[-_AUDITED:], *range(_AUDITED // 2)}:
                self._audits.append((self._draws(drawn.ev, k), low[..., k, :], high[..., k, :]))
        return value * weights, low * weights * (1 - _ROUNDING * x.truth), high * weights

    def _draws(self, sample: Floats, k: int) -> dict[Node, Array]:
        return {symbol: sample(symbol)[..., k, :] for symbol in randoms(self.x)}

    def _in_balls(self, draws: dict[Node, Array]) -> Any:
        if any(np.isnan(draw).any() for draw in draws.values()):
            raise Undecided
        return self.ev.inside({symbol: _unrounded(symbol, draw) for symbol, draw in draws.items()})(self.x)

    def _audit(self) -> None:
        for draws, low, high in self._audits:
            if self.x.truth and low[0] < high[0]:
                continue
            try:
                value = self._in_balls(draws)
            except Undefined:
                raise Undecided from None
            ranges = np.broadcast(low, np.array(fmpq(int(value))) if self.x.truth else value, high)
            if any(arb(x) < float(lo) or arb(x) > float(hi) for lo, x, hi in ranges):
                raise Undecided

    def _extent(self, part: Node) -> tuple[float, float]:
        middle, radius = self._middle(part), self._radii.get(part, 0.0)
        return float((middle - radius).min(initial=np.inf)), float((middle + radius).max(initial=-np.inf))

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The average lies between these, but for the error level. Raises Undecided if no test would be valid."""
        x, samples = self.x, self._low.shape[-2]
        if not is_almost_surely_defined(x):
            raise Undecided
        if x.truth:
            least, most, slack = 0.0, importance.heaviest(self._proposal), 0.0
        else:
            most, loss = Growth(self._extent, self.ev.counts, x.free).truncation(x, samples)
            least, slack = 0.0 if facts.is_nonnegative(x) else -most, loss + 1e-12 * most
        if not math.isfinite(most + slack):
            raise Undecided
        self._audit()
        rows = list(zip(self._low.reshape(-1, samples), self._high.reshape(-1, samples), strict=True))
        ends = np.array([interval(low, high, least, most, self.level / len(rows)) for low, high in rows])
        shape = self.estimate.value.shape
        return ends[:, 0].reshape(shape) - slack, ends[:, 1].reshape(shape) + slack
