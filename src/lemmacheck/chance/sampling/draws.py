"""Every draw is a rising function of a standard normal score, so one sample serves all parameters and all laws."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import special

from lemmacheck.chance.trees import randoms
from lemmacheck.evaluate import Array, Floats
from lemmacheck.language import Node
from lemmacheck.language.laws import parameters


def _by_tails(lower: Callable[..., Any], upper: Callable[..., Any]) -> Callable[..., Array]:
    """A quantile function that takes the smaller tail, which is the one that floats hold accurately."""

    def quantile(score: Array, *given: Array) -> Array:
        score, *arrays = np.broadcast_arrays(score, *given)
        x = np.empty(score.shape)
        for function, chosen in ((lower, score < 0), (upper, ~(score < 0))):
            tail = np.maximum(special.ndtr(-np.abs(score[chosen])), 1e-300)  # at 0 it might leave the support
            x[chosen] = function(*(array[chosen] for array in arrays), tail)
        return x

    return quantile


def _least_count(reached: Callable[[Array], Array], most: Array) -> Array:
    """The least whole number at which a condition holds, by bisection."""
    lo, hi = np.full(most.shape, -1.0), np.where(most < 2.0**50, np.ceil(most), np.nan)
    while (unsettled := hi - lo > 1).any():
        middle = np.floor((lo + hi) / 2)
        enough = reached(middle)
        lo, hi = np.where(unsettled & ~enough, middle, lo), np.where(unsettled & enough, middle, hi)
    return hi


def _poisson_bound(rate: Array, tail: Array) -> Array:
    depth = 1 - np.log(tail)
    result: Array = rate + 2 * np.sqrt(rate * depth) + depth
    return result


# From the scores and the parameters of the law.
_QUANTILES: dict[str, Callable[..., Array]] = {
    "normal": lambda z: z,
    "uniform": special.ndtr,
    "exponential": lambda z: -special.log_ndtr(-z),
    "laplace": lambda z, centre, scale: -np.sign(z) * (special.log_ndtr(-np.abs(z)) + math.log(2)),
    "bernoulli": lambda z, p: (z > -special.ndtri(p)) + 0 * p,
    "gamma_law": _by_tails(
        lambda a, rate, q: special.gammaincinv(a, q), lambda a, rate, q: special.gammainccinv(a, q)
    ),
    "beta_law": _by_tails(special.betaincinv, special.betainccinv),
    "student": _by_tails(special.stdtrit, lambda k, q: -special.stdtrit(k, q)),
    "binomial": _by_tails(
        lambda n, p, q: _least_count(lambda k: special.betaincc(k + 1, n - k, p) >= q, n),
        lambda n, p, q: _least_count(lambda k: special.betainc(k + 1, n - k, p) <= q, n),
    ),
    "poisson": _by_tails(
        lambda rate, q: _least_count(lambda k: special.pdtr(k, rate) >= q, rate + 1),
        lambda rate, q: _least_count(lambda k: special.pdtrc(k, rate) <= q, _poisson_bound(rate, q)),
    ),
}


def rows(ev: Floats, x: Node) -> Iterator[tuple[Node, slice]]:
    """Each random symbol of a tree, and the scores that are its own."""
    start = 0
    for symbol in randoms(x):
        yield symbol, slice(start, start := start + math.prod(ev.shape(symbol)))


def noise(ev: Floats, x: Node, rng: np.random.Generator, samples: int) -> Array:
    """Scores with an axis of samples, the same for every case."""
    dimension = max(own.stop for _, own in rows(ev, x))
    return rng.standard_normal((dimension, samples, *[1] * ev.case_axes))


def at_scores(ev: Floats, x: Node, scores: Array) -> Floats:
    """An interpreter with the samples as one more axis of cases."""
    inner = ev.inside(dict.fromkeys(randoms(x), scores), new_axis=True)
    for symbol, own in rows(ev, x):
        shaped = scores[own].reshape(*ev.shape(symbol), *scores.shape[1:])
        inner.memo[symbol] = _QUANTILES[symbol.domain.op](shaped, *map(inner, parameters(symbol.domain)))
    return inner


def outcomes(inner: Floats, x: Node, scores: Array) -> Array:
    """The margin of an event, or the value of a quantity, in every sample."""
    found, _ = np.broadcast_arrays(inner.margin(x) if x.truth else inner(x), scores[0])
    return found
