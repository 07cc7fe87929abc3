"""Cases that floats point to: what judging one costs, and which are only noise."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt.rounding import wildness_of
from lemmacheck.hunt.space import Space

TAME = 2  # orders of magnitude
_POOL = 256
_SCREENED = 24
_REPEATS = 4
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Suspect:
    space: Space
    parameters: Array
    wildness: float

    @property
    def is_tame(self) -> bool:
        return self.wildness <= TAME

    @property
    def cost(self) -> float:
        return self.space.judging_cost(self.wildness)

    @property
    def key(self) -> tuple[object, ...]:
        return self.space.size_key, self.space.choice, self.parameters.tobytes()


def some(rng: np.random.Generator, columns: Array, most: int) -> Array:
    """In random order."""
    return rng.choice(columns, min(most, len(columns)), replace=False)


def steady(rng: np.random.Generator, space: Space, parameters: Array, columns: Array) -> tuple[Array, float]:
    """Some of these columns whose goal still fails when every operation is rounded anew; and the work of that."""
    if not len(columns):
        return columns, 0.0
    if len(columns) > _SCREENED:
        columns, half = some(rng, columns, _POOL), _SCREENED // 2
        ranked = columns[np.argsort(wildness_of(parameters[:, columns]))]
        columns = np.concatenate([ranked[:half], some(rng, ranked[half:], half)])
    # Relative to the sides alone, noise against an exact 0 would look like a steady margin of 1.
    scores = replace(space, by_terms=True).score(np.tile(parameters[:, columns], _REPEATS), rng)
    again = scores.margin.reshape(_REPEATS, -1)
    gap = np.abs(np.abs(again) - TIE).min(0)
    kept = (again.min(0) > -TIE) & (np.ptp(again, axis=0) <= gap / 2) & (gap > _ROUNDING)
    return columns[kept], 1.5 * space.cost.of(again.size)
