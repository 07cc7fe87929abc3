"""Towards a counterexample that a person can check on paper: the least sizes, then zeros and small integers."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from lemmacheck.evaluate import Array, Outcome, Point
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt import draws
from lemmacheck.hunt.atlas import entries_chart
from lemmacheck.hunt.plans import Plan
from lemmacheck.hunt.referee import Case, judged
from lemmacheck.hunt.resize import resized
from lemmacheck.hunt.rounding import coarsenings, to_digits
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space

_WORK = 150e6
_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 8, 9, 10, 13, 17, 25, 100, 1e3, 1e4, 1e6])


def shrink(search: Search, case: Case) -> Case:
    with np.errstate(all="ignore"):
        shrinker = _Shrinker(search, case)
        while shrinker.lower_sizes():
            pass
        shrinker.redraw()
        shrinker.simplify()
        shrinker.switch_to_entries()
        shrinker.simplify()
    return shrinker.case


def _length(point: Point) -> tuple[int, float]:
    """What is to be made small."""
    entries = [x for value in point.values.values() for x in value.flat]
    bits = sum(math.log2(abs(int(x.p)) + 1) + 1.2 * math.log2(int(x.q)) + 0.1 * (x < 0) for x in entries)
    return sum(map(abs, point.sizes.values())), bits


def _guessed_length(values: list[Array], cases: int) -> Array:
    """As `_length`, from floats."""
    x = np.concatenate([np.broadcast_to(v.reshape(-1, v.shape[-1]), (v[..., 0].size, cases)) for v in values])
    bits = 60 + np.abs(np.log2(np.abs(x) + 1e-300))
    for q in _DENOMINATORS[::-1]:
        p = np.abs(x) * q
        bits = np.where(np.abs(p - np.round(p)) <= 1e-13 * p, np.log2((p + 1) * q**1.2), bits)
    result: Array = (bits + 0.1 * (x < 0)).sum(0)
    return result


class _Shrinker:
    def __init__(self, search: Search, case: Case) -> None:
        assert case.space is not None
        assert case.parameters is not None
        self.search, self.rng, self.case = search, search.rng, case
        self.space, self.parameters = replace(case.space, by_terms=False), case.parameters
        self.work = _WORK
        # If floats cannot see this failure, they cannot rule out a tie either.
        self.threshold = 0.0 if self.space.score(self.parameters[:, None]).margin[0] > 0 else -3 * TIE

    def _try(self, space: Space, candidates: Array) -> bool:
        """Adopt the shortest of these candidates that the judge confirms, if it is shorter than what we have."""
        if self.work < 0:
            return False
        self.work -= space.cost.of(candidates.shape[1])
        scores = space.score(candidates)
        failing = np.flatnonzero(scores.met & (scores.margin > self.threshold))
        if len(failing) and scores.values:
            values = [v[..., failing] if v.shape[-1] > 1 else v for v in scores.values]
            _, first = np.unique(
                _guessed_length(values, len(failing)) - 1e-6 * scores.margin[failing], return_index=True
            )
            self.work -= 100 * len(failing) * space.dimension
            failing = failing[first]
        for column in failing[:4]:
            self.work -= space.meaning.exact_work(space.sizes)
            case = judged(space, candidates[:, column])
            if case and case.judgement.outcome is Outcome.FAILS:
                if _length(case.point) >= _length(self.case.point):
                    return False
                self.case, self.space, self.parameters = case, space, candidates[:, column]
                return True
        return False

    def _cases(self, space: Space) -> int:
        return int(np.clip(2e6 / space.cost.per_case, 1, 2000)) if space.dimension else 1

    def lower_sizes(self) -> bool:
        for sizes in self.search.ladder.smaller(self.space.sizes):
            space = self.search.like(self.space, sizes)
            cases = self._cases(space)
            cut = resized(self.rng, self.space, self.parameters, space, min(cases, 12))
            if self._try(space, np.concatenate([cut, draws.draw(self.rng, space, cases, groups=8)], 1)):
                return True
        return False

    def redraw(self) -> None:
        """Start afresh from small integers, which often fail as well."""
        for plan in self.search.plans * 2:
            free = len(self.space.meaning.proposition.variables) - len(self.space.sizes) + len(plan.slacks)
            space = self.search.space(self.space.sizes, plan, [0] * (free - len(plan.constructed)))
            self._try(space, draws.draw(self.rng, space, self._cases(space), (draws.integers,), 8))

    def simplify(self) -> None:
        while self.space.dimension and (
            self._try(self.space, self._wholesale()) or self._try(self.space, self._piecemeal())
        ):
            pass

    def _wholesale(self) -> Array:
        """Everything rounded at once, perhaps after scaling."""
        x, cases = self.parameters, min(self._cases(self.space), 300)
        factors = np.ones((len(x), cases))
        tops = self.rng.uniform(1, 10, cases) ** self.rng.integers(1, 3, cases)
        for _, block, rows in self.space.blocks:
            if block.role != "angles":
                own = self.rng.random(cases) < 0.5
                factors[rows] = tops / np.where(own, np.abs(x[rows]).max(initial=0.0), np.abs(x).max())
        scaled = np.nan_to_num(x[:, None] * factors, posinf=0, neginf=0)
        grid = self.rng.choice([1, 2, 3, 4, 5, 10], cases)
        rounded = np.round(scaled * np.where(factors == 1, grid, 1)) / np.where(factors == 1, grid, 1)
        return np.concatenate([coarsenings(x), rounded, np.round(x[:, None] * grid[:24]) / grid[:24]], 1)

    def _piecemeal(self) -> Array:
        """Each parameter in turn, made simpler."""
        x = self.parameters
        simpler = [
            0 * x,
            0 * x + 1,
            np.sign(x),
            np.abs(x),
            np.round(x),
            np.trunc(x / 2),
            x - np.sign(x),
            np.round(2 * x) / 2,
        ]
        simpler += [np.ceil(x), np.floor(x), *(to_digits(x, digits) for digits in (1, 2, 3, 5, 8))]
        simpler += [np.sign(x) * 10 ** np.trunc(np.log10(np.abs(x) + 1e-300) * share) for share in (0.5, 0.9, 1)]
        values = np.stack(simpler)
        kinds, rows = np.nonzero(values != x)
        chosen = self.rng.permutation(len(rows))[: self._cases(self.space)]
        candidates = np.repeat(x[:, None], len(chosen) + 1, 1)
        candidates[rows[chosen], np.arange(len(chosen))] = values[kinds[chosen], rows[chosen]]
        return candidates

    def switch_to_entries(self) -> None:
        """Go on with the entries of the witness as parameters, since it is these that a reader sees."""
        point = self.case.point
        if point.formulas or not point.values:
            return
        charts = {symbol: entries_chart(symbol, point.sizes) for symbol in point.values}
        self.space = replace(self.space, plan=Plan(), charts=charts, unconfined=frozenset(charts))
        columns = [charts[symbol].blocks[0].pack(value)[:, 0] for symbol, value in point.values.items()]
        self.parameters = np.array(
            [float(x) if x.height_bits() < 1000 else np.nan for x in np.concatenate(columns)]
        )
