"""Importance sampling for rare events, adapted to each case by the cross-entropy method."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from lemmacheck.chance.sampling.draws import at_scores, noise, rows
from lemmacheck.evaluate import Array, Floats
from lemmacheck.language import Node

_PLAIN, _SCALED = 0.1, 0.25  # shares of the mixture
_ELITE = 0.15
_COMMON = 0.02  # an event this likely needs no help
_ROUNDS = 16
_EQUALS = 16  # so many of the largest weights count the same in a fit, lest one sample decide it


@dataclass(frozen=True)
class Proposal:
    """A mixture for the scores: as they are, shifted one way or the opposite way, or scaled.

    The plain part bounds every weight. Arrays have an axis of length 1 for the samples.
    """

    shift: Array
    scale: Array
    forward: Array  # of the shifted part, the share that goes with the shift

    @property
    def parts(self) -> list[tuple[Array | float, Array | float, Array | float]]:
        """The share, centre and scale of each."""
        shifted = 1 - _PLAIN - _SCALED
        return [
            (_PLAIN, 0.0, 1.0),
            (_SCALED, 0.0, self.scale),
            (shifted * self.forward, self.shift, 1.0),
            (shifted * (1 - self.forward), -self.shift, 1.0),
        ]


def heaviest(proposal: Proposal | None) -> float:
    return 1 / _PLAIN if proposal else 1.0


def sample(
    ev: Floats, event: Node, proposal: Proposal | None, rng: np.random.Generator, samples: int
) -> tuple[Array, Floats, Array]:
    """Scores, an interpreter at them, and the logarithms of their weights."""
    scores = plain = noise(ev, event, rng, samples)
    if proposal is None:
        return scores, at_scores(ev, event, scores), np.zeros(scores.shape[1:])
    pick = rng.random(scores.shape[1:])
    for share, centre, scale in proposal.parts:
        scores, pick = np.where(pick >= 0, centre + scale * plain, scores), pick - share
    inner = at_scores(ev, event, scores)
    logs = [_log_density(inner, event, scores, centre, scale) for _, centre, scale in proposal.parts]
    mixture = np.logaddexp.reduce([log + np.log(part[0]) for log, part in zip(logs, proposal.parts, strict=True)])
    return scores, inner, logs[0] - mixture


def _log_density(inner: Floats, event: Node, scores: Array, centre: Array | float, scale: Array | float) -> Array:
    """A coin is weighed by the side that it shows. Its score would only add noise."""
    total = np.zeros(scores.shape[1:])
    for symbol, own in rows(inner, event):
        middle = centre[own] if isinstance(centre, np.ndarray) else centre
        if symbol.domain.op == "bernoulli":
            cut = -special.ndtri(inner(symbol.domain.args[0]))
            lead = (middle - cut) / scale
            total = total + np.where(scores[own] > cut, special.log_ndtr(lead), special.log_ndtr(-lead)).sum(0)
        else:
            gaps = scores[own] - middle
            total = total - (gaps * gaps).sum(0) / (2 * scale**2) - len(gaps) * np.log(scale)
    return total


def adapted(ev: Floats, event: Node, rng: np.random.Generator, samples: int) -> Proposal | None:
    """Each round fits the samples that came nearest to the event, until enough of them lie in it."""
    proposal = None
    for _ in range(_ROUNDS):
        scores, inner, logs = sample(ev, event, proposal, rng, samples)
        margins = np.fmin(inner.margin(event), 2.0)
        if proposal is None and ((margins < 0).mean(0) >= _COMMON).all():
            break
        level = np.sort(margins, 0)[int(_ELITE * samples)]
        elite = (margins < 0) | (margins <= level)
        proposal = _fitted(inner, event, scores, np.where(elite, logs, -np.inf))
        if ((level < 0) | (level >= 2)).all():
            break
    return proposal


def _fitted(inner: Floats, event: Node, scores: Array, logs: Array) -> Proposal:
    weights = np.exp(np.minimum(logs - np.sort(logs, 0)[-_EQUALS], 0))
    weights = weights / weights.sum(0)

    def mean(x: Array) -> Array:
        result: Array = (x * weights).sum(-weights.ndim, keepdims=True)
        return result

    # A few steps of expectation-maximisation tell an event with one side from one with two.
    shift, lean = mean(scores), np.zeros(())
    for _ in range(4):
        sides = np.tanh((shift * scores).sum(0) + np.arctanh(lean))
        shift, lean = mean(sides * scores), np.clip(mean(sides), -0.8, 0.8)
    for _, own in rows(inner, event):
        # Entries that differ by no more than noise get one shift, as James and Stein would have it.
        common = shift[own].mean(0)
        signal = ((shift[own] - common) ** 2).sum(0) + 1e-300
        kept = np.clip(1 - (len(shift[own]) - 1) * mean(weights) / signal, 0, 1)
        shift[own] = common + kept * (shift[own] - common)
    return Proposal(shift, np.sqrt(mean((scores * scores).mean(0))), (1 + lean) / 2)
