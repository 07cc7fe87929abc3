"""The whole upper tail of a quantity that depends on the sizes alone. One climb then serves every threshold."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from lemmacheck.chance.costs import CURVE_ROUNDS
from lemmacheck.chance.sampling import importance
from lemmacheck.chance.sampling.draws import outcomes
from lemmacheck.chance.sampling.estimates import ERRORS, Estimate, of_probability
from lemmacheck.evaluate import Array, Floats
from lemmacheck.language import Node, Undefined

_DEEPEST = 1e-45


class Curve(NamedTuple):
    thresholds: Array
    logs: Array  # of the probability of reaching each
    errors: Array  # relative
    samples: int

    def at(self, t: Array) -> Estimate:
        value = np.exp(np.interp(t, self.thresholds, self.logs, left=0.0, right=-np.inf))
        return of_probability(value, value * np.interp(t, self.thresholds, self.errors), self.samples)


@functools.lru_cache(maxsize=64)
def curve(y: Node, counts: tuple[tuple[Node, int], ...], seed: int, samples: int) -> Curve:
    """Each round of adaptation speaks for the thresholds between the last round's elite and its own."""
    ev, rng = (
        Floats(dict(counts), {s: np.full(1, float(n)) for s, n in counts}),
        np.random.default_rng([seed, abs(y.digest)]),
    )
    pieces: list[tuple[Array, Array, Array]] = []
    proposal, reached = None, -np.inf
    for left in reversed(range(CURVE_ROUNDS)):
        drawn = importance.sample(ev, y, proposal, rng, samples)
        unsorted = outcomes(drawn.ev, y, drawn.scores)
        values = unsorted[:, 0]
        if np.isnan(values).any():
            if pieces:  # so far out, floats have overflowed
                break
            raise Undefined("the event is undefined with a positive probability")
        order = np.argsort(values)
        values, weights = values[order], np.exp(drawn.logs[order, 0])
        tails, squares = (np.cumsum(w[::-1])[::-1] for w in (weights, weights**2))
        errors = ERRORS * np.sqrt(np.maximum(squares / tails**2 - 1 / samples, 0))
        level = values[elite := int((1 - importance.ELITE) * samples)]
        last = not left or tails[elite] < _DEEPEST * samples or level == values[-1]
        own = (values > reached) & (values <= (np.inf if last else level))
        pieces.append((values[own], np.log(np.minimum(tails[own] / samples, 1)), errors[own]))
        if last:
            break
        proposal = importance.fitted(y, drawn, unsorted >= level)
        reached = max(reached, level)
    thresholds, logs, errors = map(np.concatenate, zip(*pieces, strict=True))
    return Curve(thresholds, logs, errors, samples)
