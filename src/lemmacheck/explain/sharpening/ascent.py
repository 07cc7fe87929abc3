"""The hunt's own methods, set to find the case that asks most of a constant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.evaluate.atlas import Sizes
from lemmacheck.explain.sharpening.dial import Dial, Extreme
from lemmacheck.hunt import Budget, Search, draws
from lemmacheck.hunt.methods import descend, sample, solve
from lemmacheck.hunt.resize import resized
from lemmacheck.hunt.search import Methods, Record
from lemmacheck.hunt.space import Scores, Space

_LEAST_GAIN = 1e-7
_LEAP = 0.2  # a change in the value, relative to it, that puts the level out of date
_STEEP = 1.0  # a larger gain is only roughly measured


class Turning(Search):
    """A search whose spaces leave the constant out."""

    def __init__(self, dial: Dial, seed: int, only: Sequence[Sizes] = ()) -> None:
        super().__init__(dial.meaning, seed, _METHODS, only)
        self.dial = dial
        free = [plan for plan in self.plans if dial.symbol not in plan.constructed]
        self.plans = [dial.fixing(free[k % len(free)]) for k in range(len(self.plans))]


class Ascent(Turning):
    """Climbs from the value of one extreme case. A better case counts only once it is certified."""

    def __init__(self, dial: Dial, seed: int, only: Sequence[Sizes], start: Extreme) -> None:
        super().__init__(dial, seed, only)
        self.start, self.level = start, start.level
        self.best = start if start.space.sizes in only else None
        self.gain = 0.0 if self.best else -8.0  # that of the best
        self.has_leapt = False
        self.records[0] = Record(-1.0, start.space, start.parameters)

    def score(self, space: Space, parameters: Array) -> Scores:
        gains = self._gains(space, parameters)
        suspects = np.flatnonzero(gains > self.gain + max(_LEAST_GAIN, abs(self.gain) / 10))
        if len(suspects):
            again = self._gains(space, parameters[:, suspects], self.rng)
            steady = np.abs(again - gains[suspects]) < (gains[suspects] - self.gain) / 10
            gains[suspects[~steady]] = -np.inf
            top = suspects[gains[suspects].argmax()]
            if steady.any() and not self._improves(space, parameters[:, top].copy(), gains[top]):
                gains[suspects] = -np.inf
        # The methods judge progress by how near the fitness is to 0, and take 0 itself for a trivial tie.
        return Scores(gains, np.isfinite(gains), gains - 10 * _LEAST_GAIN, [])

    def _gains(self, space: Space, parameters: Array, jitter: np.random.Generator | None = None) -> Array:
        self.tried += parameters.shape[1]
        self.charge(space.cost.of(2 * parameters.shape[1]) + 100e3)
        return self.dial.gains(space, parameters, self.level, jitter)

    def _improves(self, space: Space, parameters: Array, gain: float) -> bool:
        self.charge(self.meaning.exact_work(space.sizes) + (8 + len(space.blocks)) * space.cost.of(32))
        if abs(gain) < _STEEP and self.level:
            least = gain - min(gain - self.gain, abs(gain)) / 10
            parameters = self.dial.tamed(space, parameters, self.level, least)
        found = self.dial.extreme(space, parameters)
        if found is None or not self.dial.beats(found, self.best):
            return False
        self.best, self.gain = found, gain
        if abs(found.level - self.level) > _LEAP * abs(self.level) and gain > 0:
            self.has_leapt, self.budget = True, Budget(work=0)
        return True


def _polish(search: Search) -> Iterator[None]:
    """Steps of every length from the best case, or from its likeness at new sizes."""
    assert isinstance(search, Ascent)
    rng = search.rng
    for chosen in search.spaces():
        origin = search.best or search.start
        sizes = origin.space.sizes if search.best and rng.random() < 0.6 else chosen.sizes
        space = search.like(origin.space, sizes)
        children = _grown(rng, origin, space) if sizes != origin.space.sizes else origin.parameters[:, None]
        height, stalled = -np.inf, 0
        while stalled < 3:
            fitness = search.score(space, children).fitness
            stalled = 0 if fitness.max() > height + max(_LEAST_GAIN, abs(fitness.max()) / 50) else stalled + 1
            height, parent = fitness.max(), children[:, fitness.argmax()]
            children = _stepped(rng, space, parent, max(16, search.batch_size(space, 2)))
            yield


def _grown(rng: np.random.Generator, origin: Extreme, space: Space) -> Array:
    """Likenesses at other sizes. Since growing repeats rows, some have a whole block drawn afresh."""
    children = resized(rng, origin.space, origin.parameters, space, 6 + len(space.blocks))
    for column, (_, block, rows) in enumerate(space.blocks):
        children[rows, column] = draws.generic(rng, block, 1)[:, 0]
    return children


def _stepped(rng: np.random.Generator, space: Space, parent: Array, cases: int) -> Array:
    """The parent, and copies with some entries, often of one block, moved by an amount or by a factor."""
    moved = rng.random((len(parent), cases)) < rng.random(cases) ** 2 + 1 / (len(parent) + 1)
    owners = rng.integers(-len(space.blocks) // 2, len(space.blocks) or 1, cases)
    for k, (_, block, rows) in enumerate(space.blocks):
        moved[rows] = (moved[rows] | (block.count == 1)) & (owners == k) | moved[rows] & (owners < 0)
    steps = moved * rng.standard_normal(moved.shape) * 10 ** rng.uniform(-4, 2, cases)
    steps[:, 0] = 0
    return np.where(rng.random(cases) < 0.6, parent[:, None] * np.exp(steps), parent[:, None] + steps / 100)


_METHODS: Methods = {_polish: 5.0, sample.sample: 2.0, descend.descend: 4.0, solve.solve: 4.0}
