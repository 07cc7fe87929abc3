"""What a search has seen: how many distinct cases, at which sizes, and the tightest."""

from __future__ import annotations

import math

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt.rounding import wildness_of
from lemmacheck.hunt.space import Scores, Space
from lemmacheck.language import Node

_MOST_HASHES = 1 << 21
_TIES_COMPARED = 40  # batches
_MIXERS = np.random.default_rng(0).integers(1 << 63, size=1024, dtype=np.uint64) * np.uint64(2) + np.uint64(1)


class Distinct:
    """Counts distinct hashes in bounded memory: exactly up to about a million, and beyond that within 0.3%."""

    def __init__(self) -> None:
        self._parts = [np.zeros(0, np.uint64)]
        self._held = 0
        self._halvings = 0  # only hashes that start with so many zero bits are kept

    def add(self, hashes: Array) -> None:
        self._parts.append(hashes[hashes >> np.uint64(64 - self._halvings) == 0] if self._halvings else hashes)
        self._held += len(self._parts[-1])
        if self._held > _MOST_HASHES and len(kept := self._merge()) > _MOST_HASHES // 2:
            self._halvings += 1
            self._held = int(kept.searchsorted(np.uint64(1 << 64 - self._halvings)))
            self._parts = [kept[: self._held].copy()]

    def _merge(self) -> Array:
        if len(self._parts) > 1:
            (ordered := np.concatenate(self._parts)).sort()
            is_new = np.ones(len(ordered), bool)
            np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
            self._parts, self._held = [ordered[is_new]], int(is_new.sum())
        return self._parts[0]

    def __len__(self) -> int:
        return len(self._merge()) << self._halvings


class Tally:
    def __init__(self) -> None:
        self.cases = Distinct()
        self.met = 0  # counting repeats, and cases where the goal was undefined
        self.undefined = False  # whether there was such a case
        self.sizes: dict[Node, tuple[int, int]] = {}
        self.tightest: tuple[float, Space, Array] | None = None
        self._ties_seen = 0

    def add(self, space: Space, parameters: Array, scores: Scores) -> None:
        self.met += int(scores.met.sum())
        counted = scores.counted
        self.undefined |= bool((counted != scores.met).any())
        if not counted.any():
            return
        self.cases.add(_hashes(space, scores.values, len(counted))[counted])
        for symbol, value in space.sizes.items():
            lo, hi = self.sizes.get(symbol, (value, value))
            self.sizes[symbol] = min(lo, value), max(hi, value)
        if not space.by_terms:
            self._note_tightest(space, parameters, np.where(counted & (scores.margin <= 0), scores.margin, -np.inf))

    def _note_tightest(self, space: Space, parameters: Array, closeness: Array) -> None:
        if len(ties := np.flatnonzero(closeness > -3 * TIE)) and self._ties_seen < _TIES_COMPARED:
            # All ties are as tight; the one to show is plain to read, with every variable in play.
            self._ties_seen += 1
            x = parameters[:, ties := ties[:: 1 + len(ties) // 32]]
            idle = sum(~x[rows].any(0) for _, block, rows in space.blocks if block.role != "angles")
            clutter = wildness_of(x) + 3 * (x != np.round(x)).any(0) + sum(abs(n - 2) for n in space.sizes.values())
            closeness[ties] = 1 / (1 + clutter + 4 * idle)
        if closeness[best := int(closeness.argmax())] > (self.tightest[0] if self.tightest else -math.inf):
            self.tightest = closeness[best], space, parameters[:, best].copy()


def _hashes(space: Space, values: list[Array], cases: int) -> Array:
    total = np.full(cases, hash(space.size_key) % (1 << 64), np.uint64)
    for value in values:
        bits = (value + 0.0).reshape(-1, value.shape[-1]).view(np.uint64)
        bits ^= bits >> np.uint64(32)  # a round number differs from others only in its leading bits
        total = total * _MIXERS[-1] + np.einsum("i,ij->j", _MIXERS.take(np.arange(len(bits)), mode="wrap"), bits)
    return np.asarray((total ^ total >> np.uint64(29)) * _MIXERS[-2])
