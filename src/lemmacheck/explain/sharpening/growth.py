"""Whether the value that a constant needs settles down, or runs away."""

from __future__ import annotations

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.explain.sharpening.dial import Dial, Extreme
from lemmacheck.explain.sharpening.survey import size_of

_FAR_OUT = 6  # orders of magnitude from 1


def runs_away_with_size(dial: Dial, by_size: list[Extreme]) -> bool:
    """Whether the last steps in size, each by the same factor, gain about as much as one another."""
    sizes = np.array([max(1, size_of(found)) for found in by_size], float)
    if len(set(sizes)) < 4:
        return False
    demands = np.maximum.accumulate(_demands(dial, [found.value for found in by_size]))
    last = np.flatnonzero(demands >= demands[-1])[0]
    if sizes[-1] > 2.5 * sizes[last] or last < 3:
        return False
    step = min(np.log(4), np.log(sizes[last] / sizes[0]) / 2)
    marks = np.log(sizes[last]) - step * np.array([2, 1, 0])
    return _keeps_pace(np.interp(marks, np.log(sizes), demands), np.exp(-step / 4), 0.09)


def runs_away_with_scale(dial: Dial, first: Extreme, best: Extreme) -> bool:
    """Whether the extremal case is far out, and the last half of the way gains as much as the quarter before."""
    low, high = _demands(dial, [first.value, best.value])
    if high > 10**_FAR_OUT * max(1, abs(low)):
        return True
    magnitudes = np.abs(np.where(best.parameters == 0, 1.0, best.parameters))
    if np.abs(np.log10(magnitudes)).max(initial=0.0) < _FAR_OUT:
        return False
    tamer = [np.sign(best.parameters) * magnitudes**power for power in (0.25, 0.5)]
    values = [value for x in tamer if (value := dial.tipping_point(best.space, x)) is not None]
    if len(values) < 2:
        return False
    return _keeps_pace(_demands(dial, [*values, best.value]), 1.0, 0.15)


def _demands(dial: Dial, values: list[float]) -> Array:
    """Values on a scale that rises with what they ask. One that falls towards 0 asks without bound."""
    signed = dial.sense * np.array(values)
    demands: Array = -1 / signed if (signed < 0).all() else signed
    return demands


def _keeps_pace(demands: Array, ratio: float, least: float) -> bool:
    """Whether the second gain is at least so much of the first, and so much of the whole."""
    first, second = np.diff(demands)
    return bool(second > least * abs(demands[-1]) and first > 0 and second >= ratio * first)
