"""Importance sampling for rare events, adapted to each case by the cross-entropy method."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from lemmacheck.chance.sampling.draws import at_scores, noise, outcomes, rows
from lemmacheck.evaluate import Array, Floats
from lemmacheck.language import Node

ELITE = 0.15  # the share of a sample that the next proposal is fitted to
_PLAIN = 0.1  # the share of plain draws, which bounds every weight
_LEAST_SHARE = 0.08
_COMMON = 0.02  # an event this likely needs no help
_ROUNDS = 24
_EQUALS = 16  # so many of the largest weights count the same in a fit, lest one sample decide it


@dataclass(frozen=True)
class Proposal:
    """A mixture for the scores: as they are, on a shell around 0, shifted, or shifted the opposite way.

    Arrays have an axis of length 1 for the samples.
    """

    shares: Array
    shift: Array
    spread: Array  # around the shift
    radius: Array  # the mean and
    thickness: Array  # the standard deviation of the logarithm of the length, on the shell


@dataclass(frozen=True)
class Sample:
    scores: Array
    ev: Floats  # at those scores
    logs: Array  # of the weights
    origins: Array  # the probability that each sample came from each part of the mixture


def heaviest(proposal: Proposal | None) -> float:
    return 1 / _PLAIN if proposal else 1.0


def _continuous(ev: Floats, x: Node) -> Array:
    """Which scores are not those of coins. A coin is weighed by the side that it shows: its score is only noise."""
    return np.concatenate([np.full(own.stop - own.start, s.domain.op != "bernoulli") for s, own in rows(ev, x)])


def _dot(a: Array, b: Array) -> Array:
    result: Array = np.einsum("i...,i...->...", a, b)
    return result


def _log_length(scores: Array) -> Array:
    result: Array = np.log(_dot(scores, scores) + (len(scores) == 0)) / 2
    return result


def sample(ev: Floats, x: Node, proposal: Proposal | None, rng: np.random.Generator, samples: int) -> Sample:
    plain = noise(ev, x, rng, samples)
    if proposal is None:
        return Sample(plain, at_scores(ev, x, plain), np.zeros(plain.shape[1:]), np.ones((4, *plain.shape[1:])))
    smooth = _continuous(ev, x)
    part = (rng.random(plain.shape[1:]) > np.cumsum(proposal.shares, 0)[:3]).sum(0)
    length = proposal.radius + proposal.thickness * rng.standard_normal(plain.shape[1:])
    stretch = np.choose(part, [1, np.exp(length - _log_length(plain[smooth])), proposal.spread, proposal.spread])
    scores = (
        plain * np.where(smooth.reshape(-1, *[1] * part.ndim), stretch, 1) if not smooth.all() else plain * stretch
    )
    scores += proposal.shift * np.array([0, 0, 1, -1])[part]
    inner = at_scores(ev, x, scores)
    ratios = [
        _shell_ratio(proposal, scores[smooth]),
        *(_shift_ratio(inner, x, scores, side * proposal.shift, proposal.spread) for side in (1, -1)),
    ]
    parts = np.stack(np.broadcast_arrays(0.0, *ratios)) + np.log(proposal.shares)
    relative = np.exp(parts - (top := parts.max(0)))
    return Sample(scores, inner, -top - np.log(total := relative.sum(0)), relative / total)


def _shell_ratio(proposal: Proposal, scores: Array) -> Array:
    """The logarithm of its density over the plain one. Directions are uniform in both, so only lengths count."""
    n, length = len(scores), _log_length(scores)
    if not n:
        return length
    own = -(((length - proposal.radius) / proposal.thickness) ** 2) / 2 - np.log(proposal.thickness * math.tau**0.5)
    result: Array = own - (n * length - np.exp(2 * length) / 2 - (n / 2 - 1) * math.log(2) - math.lgamma(n / 2))
    return result


def _shift_ratio(inner: Floats, x: Node, scores: Array, shift: Array, spread: Array) -> Array:
    total = np.zeros(scores.shape[1:])
    for symbol, own in rows(inner, x):
        if symbol.domain.op == "bernoulli":
            lead = special.ndtri(inner(symbol.domain.args[0]))
            heads, tails = (
                special.log_ndtr(side * (lead + shift[own])) - special.log_ndtr(side * lead) for side in (1, -1)
            )
            total += np.where(scores[own] > -lead, heads, tails).sum(0)
        else:
            gaps = scores[own] - shift[own]
            total += (_dot(scores[own], scores[own]) - _dot(gaps, gaps) / spread**2) / 2 - len(gaps) * np.log(
                spread
            )
    return total


def adapted(ev: Floats, event: Node, rng: np.random.Generator, samples: int) -> Proposal | None:
    """Each round fits the samples that came nearest to the event, until enough of them lie in it."""
    proposal = None
    for _ in range(_ROUNDS):
        drawn = sample(ev, event, proposal, rng, samples)
        margins = np.fmin(outcomes(drawn.ev, event, drawn.scores), 2.0)
        if proposal is None and ((margins < 0).mean(0) >= _COMMON).all():
            break
        level = np.sort(margins, 0)[int(ELITE * samples)]
        proposal = fitted(event, drawn, (margins < 0) | (margins <= level))
        if ((level < 0) | (level >= 2)).all():
            break
    return proposal


def fitted(x: Node, drawn: Sample, elite: Array) -> Proposal:
    scores, logs = drawn.scores, np.where(elite, drawn.logs, -np.inf)
    weights = np.exp(np.minimum(logs - np.sort(logs, 0)[-_EQUALS], 0))
    weights = weights / weights.sum(0)

    def mean(values: Array) -> Array:
        result: Array = (values * weights).sum(-weights.ndim, keepdims=True)
        return result

    # A few steps of expectation-maximisation tell an event with one side from one with two.
    shift, lean = mean(scores), np.zeros(())
    for _ in range(4):
        sides = np.tanh(_dot(shift, scores) + np.arctanh(lean))
        shift, lean = mean(sides * scores), np.clip(mean(sides), -0.8, 0.8)
    for _, own in rows(drawn.ev, x):
        # Entries that differ by no more than noise get one shift, as James and Stein would have it.
        common = shift[own].mean(0)
        signal = ((shift[own] - common) ** 2).sum(0) + 1e-300
        kept = np.clip(1 - (len(shift[own]) - 1) * mean(weights) / signal, 0, 1)
        shift[own] = common + kept * (shift[own] - common)
    smooth = _continuous(drawn.ev, x)
    gaps, length = (scores - sides * shift)[smooth], _log_length(scores[smooth])
    spread = np.sqrt((mean(_dot(gaps, gaps)) + 3) / (len(gaps) + 2))  # in few dimensions, it must not collapse
    radius = mean(length)
    steepness = np.abs(len(gaps) - np.exp(2 * radius)) + np.sqrt(len(gaps) + 1)  # of the plain density there
    thickness = 1.3 * np.sqrt(mean((length - radius) ** 2)) + 0.2 / (1 + np.exp(radius)) + 3 / steepness
    origins = mean(drawn.origins) + 1e-9
    shell = np.clip(origins[1] / origins[1:].sum(0), _LEAST_SHARE, 1 - 2 * _LEAST_SHARE)
    aimed = np.stack([shell, (1 - shell) * (1 + lean) / 2, (1 - shell) * (1 - lean) / 2])
    return Proposal(
        np.concatenate([np.full_like(aimed[:1], _PLAIN), (1 - _PLAIN) * aimed]), shift, spread, radius, thickness
    )
