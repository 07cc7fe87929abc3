"""Learning at which sizes a claim says something: `inv(X.T @ X)` has no value unless X is tall."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np

from lemmacheck.evaluate.atlas import Sizes
from lemmacheck.hunt import draws
from lemmacheck.hunt.ladder import Ladder
from lemmacheck.hunt.space import Scores, Space
from lemmacheck.language import Node

_CASES = 8  # of a probe
_TRIES = 4
_FIRM = 0.2  # the share of a batch that has to count
_AS_DRAWN = 0.15  # a counterexample may lie among the few cases that count at other sizes
_HEAD_START = 20e6  # of work


class Footing:
    """Sizes are firm if ordinary cases there meet the hypotheses and give the goal a value."""

    def __init__(self, ladder: Ladder, rng: np.random.Generator, space_at: Callable[[Sizes], Space]) -> None:
        self.ladder, self.rng, self.space_at = ladder, rng, space_at
        self.spent = 0.0
        self._firm: dict[tuple[int, ...], bool] = {}
        self._slipped = False  # whether a batch has been wasted: until then, probes would be the only waste
        self._helped: Counter[Node] = Counter()  # how often raising each size has made sizes firm

    def note(self, space: Space, scores: Scores) -> None:
        if (share := scores.counted.mean()) >= _FIRM:
            self._firm.setdefault(space.size_key, True)
        self._slipped |= bool(share < _FIRM and not self._firm.get(space.size_key))

    def draw(self, rung: int, allowance: float) -> Sizes | None:
        """Sizes from this rung, with one of them raised above the others if that makes them firm."""
        drawn = sizes = self.ladder.draw(self.rng, rung)
        if not self._slipped or len(self.ladder.symbols) < 2 or self.rng.random() < _AS_DRAWN:
            return drawn
        limit = _HEAD_START + allowance * (0.1 if self._helped else 0.01)
        for _ in range(_TRIES):
            if sizes is None or self._is_firm(sizes, limit):
                return sizes or drawn
            for symbol in sorted(sizes, key=lambda s: -self._helped[s]):
                for raised in self.ladder.raised(sizes, symbol):
                    if self._is_firm(raised, limit):
                        self._helped[symbol] += 1
                        return raised
            sizes = self.ladder.draw(self.rng, rung)
        return drawn

    def _is_firm(self, sizes: Sizes, limit: float) -> bool:
        """As far as is known, or can be found out within a limit on the work."""
        key, work = tuple(sizes.values()), self.ladder.work(sizes)
        if key not in self._firm and work and self.spent + work.of(_CASES) < limit:
            space = self.space_at(sizes)
            self.spent += space.cost.of(_CASES)
            scores = space.score(draws.draw(self.rng, space, _CASES, draws.SMOOTH, 1))
            self._firm[key] = scores.counted.mean() >= _FIRM
        return self._firm.get(key, False)
