"""Estimates with generous error bars. They steer the search, and confirm nothing."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lemmacheck.chance.sampling import importance
from lemmacheck.chance.sampling.draws import outcomes
from lemmacheck.evaluate import Array, Floats
from lemmacheck.language import Node

ERRORS = 3  # standard errors, for a probability
_UNSEEN = 10  # hits, or misses, that a sample may lack by chance


class Estimate(NamedTuple):
    value: Array
    low: Array
    high: Array


def of_probability(value: Array, error: Array, samples: int) -> Estimate:
    unseen = _UNSEEN / samples
    return Estimate(
        value, np.maximum(value - error - unseen * (value > 0.5), 0), np.minimum(value + error + unseen, 1)
    )


def summary(samples: Array, x: Node) -> Estimate:
    """The samples run along the axis after those of x. The largest one shows what a heavy tail may still hold."""
    axis, n = len(x.shape), samples.shape[len(x.shape)]
    value = samples.mean(axis)
    deviations = np.abs(samples - np.expand_dims(value, axis))
    largest = deviations.max(axis, keepdims=True) + 1e-320
    # The estimate of a mean is more often skewed, and each of its entries is another chance to stray.
    errors = (
        ERRORS if x.truth else math.sqrt((ERRORS + 1) ** 2 + 2 * math.log(math.prod(samples.shape[:axis]) or 1))
    )
    error = errors * largest.squeeze(axis) * (np.sqrt(((deviations / largest) ** 2).sum(axis)) + 0.5) / n
    if x.truth:
        return of_probability(value, error, n)
    return Estimate(value, value - error, value + error)


def estimate(ev: Floats, x: Node, rng: np.random.Generator, samples: int, pilot: int) -> Estimate:
    """The probability of an event or the mean of a quantity, in each case."""
    proposal = importance.adapted(ev, x, rng, pilot) if x.truth else None
    drawn = importance.sample(ev, x, proposal, rng, samples)
    values = outcomes(drawn.ev, x, drawn.scores)
    return summary(np.heaviside(-values, 0) * np.exp(drawn.logs) if x.truth else values, x)
