"""Which sizes to try: a ladder of rungs, each reaching further above the least sizes than the one below."""

from __future__ import annotations

import math

import numpy as np

from lemmacheck.evaluate import Meaning
from lemmacheck.evaluate.atlas import Sizes
from lemmacheck.evaluate.work import Work
from lemmacheck.language import Node, Undefined, sizes
from lemmacheck.language.membership import conditions

REACH = (0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 15, 23, 31, 47, 63, 99, 149, 255, 399, 699)
_TRIES = 12
_MOST_WORK = 2e9
_MOST_ENTRIES = 2e7
_RANKED = ("stiefel", "projector")


class Ladder:
    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning
        self.symbols = meaning.proposition.sizes
        stated = (*meaning.proposition.hypotheses, *(c for s in self.symbols for c in conditions(s)))
        # Hypotheses on the sizes alone are met here, and cost no cases.
        self.hypotheses = tuple(tree for tree in stated if tree.free.issubset(self.symbols))
        self.too_large = ""  # the limit that some sizes passed
        self._work: dict[tuple[int, ...], Work | None] = {}
        self._least = {symbol: self._least_value(symbol) for symbol in self.symbols}
        # One size reaches the rung. A rank, which another size bounds, could not.
        self._leaders = [s for s in self.symbols if s.domain.args[1].free.isdisjoint(self.symbols)]

    def _least_value(self, symbol: Node) -> float:
        """A lower bound that a hypothesis such as `n >= 7` sets, so that the ladder starts there."""
        bounds = [-math.inf]
        for tree in self.hypotheses:
            if (
                tree.op in ("<", "<=")
                and tree.args[1] is symbol
                and (lo := sizes.constant(tree.args[0])) is not None
            ):
                bounds.append(math.floor(lo) + 1 if tree.op == "<" else math.ceil(lo))
        return max(bounds)

    def draw(self, rng: np.random.Generator, rung: int) -> Sizes | None:
        """Admissible sizes on this rung, if a few tries find any."""
        for _ in range(_TRIES if self.symbols else 1):
            reach = int(rng.integers(REACH[rung - 1] + 1, REACH[rung] + 1)) if rung else 0
            chosen: dict[Node, int] = {}
            leader = self._leaders[rng.integers(len(self._leaders))] if self._leaders else None
            for symbol in self.symbols:
                far = symbol is leader or rng.random() < 0.3
                near = rng.integers(min(reach, 2) + 1) if rng.random() < 0.3 else rng.integers(reach + 1)
                chosen[symbol] = self._value(rng, symbol, chosen, reach if far else int(near))
            if self.work(chosen):
                return chosen
        return None

    def bounds(self, symbol: Node, earlier: Sizes) -> tuple[float, float]:
        """The range of a size, given those before it."""

        def bound(tree: Node, default: float) -> float:
            try:
                return float(sizes.rational(tree, earlier)) if sizes.is_count(tree) else default
            except (KeyError, Undefined, OverflowError):
                return default

        lo = max(bound(symbol.domain.args[0], -math.inf), self._least[symbol])
        return lo, bound(symbol.domain.args[1], math.inf)

    def _value(self, rng: np.random.Generator, symbol: Node, earlier: Sizes, offset: int) -> int:
        lo, hi = self.bounds(symbol, earlier)
        if lo == -math.inf:
            return math.floor(hi) - offset if hi < math.inf else offset * int(rng.choice([-1, 1]))
        if hi == math.inf or math.ceil(lo) > hi:
            return math.ceil(lo) + offset
        least, most = math.ceil(lo), math.floor(hi)
        if symbol not in self._leaders and most - least > 1 and rng.random() < 0.4:
            return least + 1 + int(rng.random() * min(most - least - 1, REACH[-1]))  # a rank that is at neither end
        if least + offset <= most:
            return least + offset
        return most if rng.random() < 0.4 else int(rng.integers(least, most + 1))

    def work(self, chosen: Sizes) -> Work | None:
        """What a batch costs at these sizes, or None if they are not admissible."""
        key = tuple(chosen[symbol] for symbol in self.symbols)
        if key not in self._work:
            try:
                self._work[key] = self.meaning.work(chosen) + Work(1, 1, 1) if self._admits(chosen) else None
                if (work := self._work[key]) and (work.of(1) > _MOST_WORK or work.entries > _MOST_ENTRIES):
                    raise OverflowError("one case would take too much time or memory")
            except Undefined:
                self._work[key] = None
            except OverflowError as error:
                self._work[key], self.too_large = None, str(error)
        return self._work[key]

    def _admits(self, chosen: Sizes) -> bool:
        for symbol in self.meaning.proposition.symbols:
            if 0 in sizes.dimensions(symbol, chosen):
                return False
            if (domain := symbol.domain).op in (*_RANKED, "lowrank"):
                most = sizes.whole(domain.args[0], chosen) if domain.op in _RANKED else math.inf
                if not 0 <= sizes.whole(domain.args[-1], chosen) <= most:
                    return False
        floats = self.meaning.floats(chosen, {})
        return all(floats.margin(tree)[0] < 0 for tree in self.hypotheses)

    def raised(self, chosen: Sizes, symbol: Node) -> list[Sizes]:
        """Admissible sizes at which one is increased to cover each of the others, or all of them together."""
        others = [value for other, value in chosen.items() if other is not symbol] or [1]
        candidates = (
            {**chosen, symbol: chosen[symbol] + more} for more in (max(others) - 1, sum(others)) if more > 0
        )
        return [candidate for candidate in candidates if self.work(candidate)]

    def smaller(self, chosen: Sizes) -> list[Sizes]:
        """Admissible sizes just below these, or far below, the least first."""
        groups = [*([symbol] for symbol in self.symbols), list(self.symbols)]
        found = {
            tuple(_lowered(chosen[s])[step] if s in group else chosen[s] for s in self.symbols)
            for group in groups
            for step in range(len(_lowered(1)))
        }
        candidates = (dict(zip(self.symbols, key, strict=True)) for key in sorted(found, key=lambda k: (sum(k), k)))
        return [candidate for candidate in candidates if candidate != chosen and self.work(candidate)]


def _lowered(n: int) -> list[int]:
    return [min(n, max(1, value)) for value in (n - 1, n - n // 8, n - n // 2, 2, 1)]
