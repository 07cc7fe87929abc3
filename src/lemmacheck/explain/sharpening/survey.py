"""The best constant at each size, from the least upwards."""

from __future__ import annotations

import itertools
import math
import time

from lemmacheck.checking import Settings
from lemmacheck.evaluate.atlas import Sizes
from lemmacheck.explain.sharpening.ascent import Ascent, Turning
from lemmacheck.explain.sharpening.dial import Dial, Extreme
from lemmacheck.hunt import Budget
from lemmacheck.hunt.ladder import REACH

# Work is in modelled nanoseconds. A budget in cases or seconds is shared out in the same proportions.
_WORK = 8e9
_ASCENT = 55e6  # or more, at sizes so dear that this would not pay for a few steps
_ASCENTS = 3  # on each rung
_FINISH = 10  # ascents at the best sizes
_ALWAYS = 4  # rungs that are tried even if the value stands still
_PATIENCE = 3  # rungs without a gain, after which only cheap ones are tried, and in strides
_STRIDE = 3
_STILL = 1e-4
_SAME = 1e-6  # within this, a smaller case is the better one to show


def size_of(extreme: Extreme) -> int:
    return max(extreme.space.sizes.values(), default=0)


class Survey:
    def __init__(self, dial: Dial, first: Extreme, settings: Settings) -> None:
        self.dial, self.first, self.best, self.settings = dial, first, first, settings
        self.by_size: list[Extreme] = []
        self.tried = 0
        self._spent = 0.0
        self._seeds = itertools.count(settings.seed << 20)
        self._search = Turning(dial, settings.seed)
        self._deadline = time.monotonic() + (settings.seconds or math.inf)

    def run(self) -> None:
        idle = 0
        for rung in range(len(REACH) if self._search.ladder.symbols else 1):
            is_still = idle >= _PATIENCE and rung > _ALWAYS
            if is_still and rung % _STRIDE:
                continue
            before = self.best
            start = self.by_size[-1] if self.by_size and not self.dial.beats(before, self.by_size[-1]) else before
            if found := self._climb(self._sizes(rung, 3 * _ASCENT if is_still else _WORK / 8), start, _ASCENTS):
                self.by_size.append(found)
            idle = 0 if self.dial.beats(self.best, before, _STILL) else idle + 1
        self._climb([self.best.space.sizes], self.best, _FINISH)
        as_good = (found for found in self.by_size if not self.dial.beats(self.best, found, _SAME))
        self.best = min([self.best, *as_good], key=size_of)
        others = [found for found in self.by_size if size_of(found) != size_of(self.best)]
        self.by_size = sorted([*others, self.best], key=size_of)

    def _sizes(self, rung: int, most: float) -> list[Sizes]:
        """Some on this rung. They start with equal sizes, and with the proportions of the best so far."""
        ladder, old = self._search.ladder, self.best.space.sizes
        drawn = [sizes for _ in range(12) if (sizes := ladder.draw(self._search.rng, rung)) is not None]
        top = max((max(sizes.values(), default=0) for sizes in drawn), default=0)
        widest = [sizes for sizes in drawn if max(sizes.values(), default=0) == top][:2]
        scaled = {symbol: math.ceil(n * top / max(1, size_of(self.best))) for symbol, n in old.items()}
        distinct = {
            tuple(sizes.values()): sizes for sizes in ([dict.fromkeys(old, top), scaled, *widest] if drawn else [])
        }
        return [sizes for sizes in distinct.values() if ladder.work(sizes) and self._price(sizes) < most]

    def _price(self, sizes: Sizes) -> float:
        return max(_ASCENT, self.dial.meaning.exact_work(sizes) + self._search.space(sizes).cost.of(600))

    def _climb(self, sizes: list[Sizes], start: Extreme, ascents: int) -> Extreme | None:
        """Ascents in turn, each from the level that the last one reached. One that ends in a leap is cheap."""
        found, price = None, max(map(self._price, sizes), default=0.0)
        end = self._spent + min(ascents * price, _WORK / 8)
        while self._spent < min(end, _WORK) and not self.dial.is_spent(self.best):
            ascent = Ascent(self.dial, next(self._seeds), sizes, found or start)
            ascent.run(self._budget(price))
            self._spent += min(price, ascent.total_work + _ASCENT / 20) if ascent.has_leapt else price
            self.tried += ascent.tried
            found = ascent.best or found
            self.best = found if found and self.dial.beats(found, self.best) else self.best
        return found

    def _budget(self, price: float) -> Budget:
        cases, seconds = self.settings.cases, self.settings.seconds
        if cases is seconds is None:
            return Budget(work=price)
        share = 2 * price / _WORK  # few surveys take more than half of the ladder
        deadline = min(self._deadline, time.monotonic() + (seconds or math.inf) * share)
        return Budget(cases=max(1, (cases or math.inf) * share), deadline=deadline)
