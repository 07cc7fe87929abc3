"""A claim with a constant to turn: which way makes it truer, and the value at which one case tips over."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from lemmacheck.evaluate import Array, Meaning, Outcome
from lemmacheck.evaluate.atlas import entries_chart
from lemmacheck.hunt import Case
from lemmacheck.hunt.plans import Plan
from lemmacheck.hunt.referee import judged
from lemmacheck.hunt.rounding import coarsenings, to_digits
from lemmacheck.hunt.space import Scores, Space
from lemmacheck.language import Node
from lemmacheck.language.tree import ONE

LARGEST = 1e30  # constants are told apart from 1 / LARGEST up to this
_STEP = 0.01  # of the constant, for a slope
_BACK_OFFS = (1e-6, 1e-4, 3e-3, 0.03, 0.3)
_RESOLUTION = 1e-10
_HOPELESS = -10.0
_UNDERFLOW = 1e-295
_MOST_EXACT_WORK = 1.5e9  # modelled nanoseconds for one case; far-flung numbers cost more


def _clean(value: float) -> float:
    """A value, or 0 if it cannot be told from 0."""
    return value if abs(value) > 1e5 / LARGEST else 0.0


@dataclass(frozen=True)
class Extreme:
    """A case, the value at which it tips over, and a certified refutation just on the wrong side of that."""

    value: float
    space: Space
    parameters: Array
    case: Case

    @property
    def level(self) -> float:
        return _clean(self.value)


@dataclass(frozen=True)
class Dial:
    meaning: Meaning
    symbol: Node
    lo: float
    hi: float
    sense: int = 1  # 1 if a larger constant makes the claim truer, and -1 if a smaller one does

    @property
    def limit(self) -> float:
        """The value at which the claim says least."""
        return self.hi if self.sense > 0 else self.lo

    def is_spent(self, extreme: Extreme) -> bool:
        """Whether a case fails at every value."""
        return math.isclose(extreme.value, self.limit)

    def fixing(self, plan: Plan) -> Plan:
        """A plan that gives the constant some value, so that it takes no parameter."""
        return replace(plan, constructed={self.symbol: ONE, **plan.constructed})

    def turnable(self, space: Space) -> Space:
        """A space that fixes the constant, with the constant as one more parameter at the end."""
        others = {symbol: tree for symbol, tree in space.plan.constructed.items() if symbol is not self.symbol}
        charts = {**space.charts, self.symbol: entries_chart(self.symbol, space.sizes)}
        return replace(space, plan=replace(space.plan, constructed=others), charts=charts, by_terms=False)

    def scores(
        self, space: Space, parameters: Array, values: Array, jitter: np.random.Generator | None = None
    ) -> Scores:
        """Of every case at the first value, then of every case at the second, and so on."""
        rows = [np.tile(parameters, len(values)), np.repeat(values, parameters.shape[1])]
        return self.turnable(space).score(np.vstack(rows), jitter)

    def gains(
        self, space: Space, parameters: Array, level: float, jitter: np.random.Generator | None = None
    ) -> Array:
        """How far beyond a level each case tips over, relative to it, by one step of Newton's method.

        It is the logarithm of the ratio where the constant is a factor. Unlike a margin, it is not drawn to cases
        that are tight whatever the constant.
        """
        values = level + self.sense * (abs(level) or 1.0) * np.array([0, _STEP])
        scores = self.scores(space, parameters, values, jitter)
        here, there = np.arctanh(scores.fitness.clip(-1 + 1e-15, 1 - 1e-15)).reshape(2, -1)
        steps = np.where(here > there, here / (here - there) * _STEP, np.sign(here) * np.inf)
        gains = np.arcsinh(steps).clip(_HOPELESS, -_HOPELESS)
        misses = (gains == _HOPELESS) | ((here > 0) & ~scores.met[: len(here)]) | np.isnan(gains)
        misses |= ((parameters != 0) & (np.abs(parameters) < _UNDERFLOW)).any(0)
        result: Array = np.where(misses, _HOPELESS + np.minimum(here, 0), gains)
        return result

    def tamed(self, space: Space, parameters: Array, level: float, least_gain: float) -> Array:
        """Each block of parameters as plain as keeps the gain: kind to a reader, and to exact arithmetic."""
        x = parameters.copy()
        for _, _, rows in space.blocks:
            block, top = x[rows], np.abs(x[rows]).max(initial=1e-300)
            anything = np.random.default_rng(0).integers(-3, 4, len(block))
            plainer = [0 * block, np.sign(block), np.round(block / top), anything, np.round(block / top, 1)]
            options = np.column_stack([*plainer, coarsenings(block)])
            variants = np.repeat(x[:, None], options.shape[1], 1)
            variants[rows] = options
            if (kept := self.gains(space, variants, level) >= least_gain).any():
                x = variants[:, kept.argmax()]
        return x

    def tipping_point(self, space: Space, parameters: Array) -> float | None:
        """The last value at which one case seems to fail, by cutting the range into many parts at a time."""
        ends = np.arcsinh(np.array([self.lo, self.hi][:: self.sense]) * LARGEST)
        parts = int(np.clip(space.cost.per_batch / space.cost.per_case, 8, 128))
        found = None
        while True:
            grid = np.linspace(ends[0], ends[-1], parts)
            values = (np.sinh(grid) / LARGEST).clip(self.lo, self.hi)
            scores = self.scores(space, parameters[:, None], values)
            if not len(failing := np.flatnonzero(scores.met & (scores.margin > 0))):
                return found
            found, ends = float(values[failing[-1]]), grid[failing[-1] :][:2]
            if np.ptp(ends) < _RESOLUTION:
                return found

    def extreme(self, space: Space, parameters: Array) -> Extreme | None:
        """If only a value further back can be certified, that is the one that counts."""
        if (tip := self.tipping_point(space, parameters)) is None:
            return None
        digits = np.abs(np.log10(np.abs(parameters[parameters != 0]))).sum() / max(1, len(parameters))
        if self.meaning.exact_work(space.sizes) * (1 + digits / 4) > _MOST_EXACT_WORK:
            return None
        for back in _BACK_OFFS:
            value = to_digits(
                np.array(_clean(tip) - self.sense * (abs(_clean(tip)) or 1.0) * back), round(-np.log10(back)) + 2
            )
            value = value.clip(self.lo, self.hi)
            case = judged(self.turnable(space), np.append(parameters, value))
            if case and case.judgement.outcome is Outcome.FAILS:
                return Extreme(tip if back == _BACK_OFFS[0] else float(value), space, parameters, case)
        return None

    def beats(self, new: Extreme, old: Extreme | None, by: float = 0.0) -> bool:
        return old is None or self.sense * (new.level - old.level) > by * abs(old.level)
