"""Bounds on a mean that are valid at every sample size, by betting (Waudby-Smith and Ramdas)."""

from __future__ import annotations

import numpy as np

from lemmacheck.evaluate import Array

_STAKES = np.concatenate([[0.95, 0.75], 0.5 ** np.arange(1, 12)])[:, None]
_BLOCKS = 256


def lower_bound(samples: Array, level: float) -> float:
    """From independent samples of a quantity that is never negative: above its mean with probability <= level.

    If the mean is m, wealth that stakes a share of itself on each `sample / m` has mean 1. By Markov's inequality
    it rarely reaches 1 / level, and it falls as m rises.
    """
    points, counts = _coarsened(np.sort(samples))
    lo, hi = 0.0, float(samples.mean())
    for _ in range(44 if hi > 0 else 0):
        middle = (lo + hi) / 2
        wealth = np.logaddexp.reduce(np.log1p(_STAKES * (points / middle - 1)) @ counts) - np.log(len(_STAKES))
        lo, hi = (middle, hi) if wealth >= -np.log(level) else (lo, middle)
    return lo


def _coarsened(ordered: Array) -> tuple[Array, Array]:
    """Each block of samples moves to its two ends and keeps its mean. The logarithm is concave, so wealth falls."""
    starts = np.unique(np.linspace(0, len(ordered), _BLOCKS, endpoint=False).astype(int))
    sizes = np.diff([*starts, len(ordered)])
    first, last = ordered[starts], ordered[starts + sizes - 1]
    excess = np.add.reduceat(ordered - np.repeat(first, sizes), starts)
    raised = np.divide(excess, last - first, out=np.zeros(len(starts)), where=last > first)
    return np.concatenate([first, last]), np.concatenate([sizes - raised, raised])


def interval(low: Array, high: Array, least: float, most: float, level: float) -> tuple[float, float]:
    """For a quantity between `least` and `most`, each sample of which is known to lie between `low` and `high`."""
    above_least, below_most = (np.clip(x, 0, most - least) for x in (low - least, most - high))
    return least + lower_bound(above_least, level / 2), most - lower_bound(below_most, level / 2)
