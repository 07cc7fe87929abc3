"""The best constant at each size, from the least upwards for as long as it moves."""

from __future__ import annotations

import itertools
import math
import time

import numpy as np

from lemmacheck.checking import Settings
from lemmacheck.explain.sharpening.ascent import Ascent, Turning
from lemmacheck.explain.sharpening.dial import Dial, Extreme
from lemmacheck.hunt import Budget
from lemmacheck.hunt.ladder import REACH, Sizes

# Work is in modelled nanoseconds.
_WORK = 4e9
_STAGES = 24  # the work is cut into so many parts: one for each rung, and some to finish with
_FINISH = 4
_ALWAYS = 4  # rungs that are tried even if the value stands still
_PATIENCE = 3
_STILL = 1e-4


def size_of(extreme: Extreme) -> int:
    return max(extreme.space.sizes.values(), default=0)


class Survey:
    def __init__(self, dial: Dial, first: Extreme, settings: Settings) -> None:
        self.dial, self.best, self.settings = dial, first, settings
        self.by_size: list[Extreme] = []
        self.tried = 0
        self._seeds = itertools.count(settings.seed << 20)
        self._search = Turning(dial, settings.seed)

    def run(self) -> None:
        idle = 0
        for rung in range(len(REACH) if self._search.ladder.symbols else 1):
            if self.best.value == self.dial.limit or (idle >= _PATIENCE and rung > _ALWAYS):
                break
            before = self.best
            start = self.by_size[-1] if self.by_size and not self.dial.beats(before, self.by_size[-1]) else before
            if (sizes := self._sizes(rung)) and (found := self._climb(sizes, start, 1)):
                self.by_size.append(found)
            idle = 0 if self.dial.beats(self.best, before, _STILL) else idle + 1
        self._climb([self.best.space.sizes], self.best, _FINISH)
        self.by_size = [found for found in self.by_size if size_of(found) != size_of(self.best)]
        self.by_size = sorted([*self.by_size, self.best], key=size_of)

    def _sizes(self, rung: int) -> list[Sizes]:
        """Some on this rung that can be afforded. The first are in the proportions of the best so far."""
        ladder, old = self._search.ladder, self.best.space.sizes
        drawn = [ladder.draw(self._search.rng, rung) for _ in range(12)]
        options = [sizes for sizes in drawn if sizes is not None]
        top = max((max(sizes.values(), default=0) for sizes in options), default=0)
        options = [sizes for sizes in options if max(sizes.values(), default=0) == top][:3]
        scaled = {symbol: math.ceil(n * top / max(1, size_of(self.best))) for symbol, n in old.items()}
        distinct = {tuple(sizes.values()): sizes for sizes in ([scaled, *options] if options else [])}
        return [
            sizes
            for sizes in distinct.values()
            if ladder.work(sizes)
            and self.dial.meaning.exact_work(sizes) + self._search.space(sizes).cost.of(300) < _WORK / _STAGES
        ]

    def _climb(self, sizes: list[Sizes], start: Extreme, stages: int) -> Extreme | None:
        """Ascents in turn, each from the level that the last one reached."""
        share, found = stages / _STAGES, None
        cases, seconds = self.settings.cases, self.settings.seconds
        work = _WORK * share if cases is seconds is None else math.inf
        left, deadline = Budget(work, (cases or math.inf) * share), time.monotonic() + (seconds or math.inf) * share
        portion = Budget(work / (2 + stages), left.cases / (2 + stages))
        while (
            left.work > 0 and left.cases > 0 and time.monotonic() < deadline and self.best.value != self.dial.limit
        ):
            ascent = Ascent(self.dial, next(self._seeds), sizes, found or start)
            end = min(deadline, time.monotonic() + (seconds or math.inf) * share / (2 + stages))
            with np.errstate(all="ignore"):
                ascent.run(Budget(portion.work, portion.cases, end))
            left = Budget(left.work - ascent.total_work - 2e6, left.cases - ascent.tried - 1)
            self.tried += ascent.tried
            found = ascent.best or found
            self.best = found if found and self.dial.beats(found, self.best) else self.best
        return found
