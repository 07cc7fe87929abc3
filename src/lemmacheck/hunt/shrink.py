"""Towards a counterexample that a person can check on paper: the least sizes, then zeros and small integers."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lemmacheck.evaluate import Array, Outcome
from lemmacheck.evaluate.atlas import entries_chart
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt import draws
from lemmacheck.hunt.length import guessed_length, length
from lemmacheck.hunt.methods import METHODS
from lemmacheck.hunt.plans import Plan
from lemmacheck.hunt.referee import Case, judged
from lemmacheck.hunt.resize import resized
from lemmacheck.hunt.rounding import coarsenings, exactly, to_digits
from lemmacheck.hunt.search import Budget, Record, Search
from lemmacheck.hunt.space import Space

_WORK = 100e6  # for each stage
_GRIDS = np.array([1, 1, 2, 3, 4, 5, 7, 10, 12])


def shrink(search: Search, case: Case) -> Case:
    if case.space is None:
        return case
    with np.errstate(all="ignore"):
        shrinker = _Shrinker(search, case)
        while shrinker.cut() or shrinker.hunt_below():
            pass
        shrinker.work = _WORK
        shrinker.redraw()
        shrinker.simplify()
        shrinker.switch_to_entries()
        shrinker.simplify()
    return shrinker.case


class _Shrinker:
    def __init__(self, search: Search, case: Case) -> None:
        self.search, self.rng, self.work = search, search.rng, _WORK + min(search.spent, 2 * _WORK)
        self._adopt(case)

    def _adopt(self, case: Case) -> None:
        assert case.space is not None
        assert case.parameters is not None
        self.case, self.space, self.parameters = case, replace(case.space, by_terms=False), case.parameters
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
            guesses = guessed_length(values, len(failing)) - 1e-6 * scores.margin[failing]
            self.work -= 40 * len(failing) * space.dimension
            failing = failing[np.unique(guesses, return_index=True)[1]]
        return self._judge(space, candidates[:, failing[:4]])

    def _judge(self, space: Space, candidates: Array) -> bool:
        for column in range(candidates.shape[1]):
            self.work -= space.exact_work
            if not self._may_be_shorter(space, candidates[:, column]):
                continue
            case = judged(space, candidates[:, column])
            if case and case.judgement.outcome is Outcome.FAILS:
                if shorter := length(case.point) < length(self.case.point):
                    self._adopt(case)
                return shorter
        return False

    def _may_be_shorter(self, space: Space, parameters: Array) -> bool:
        """Checked first, as a judgement may need millions of samples. The judge may move a point onto equations."""
        if space.equations or not np.isfinite(parameters).all():
            return True
        point = space.point(exactly(parameters))
        return point is not None and length(point) < length(self.case.point)

    def _cases(self, space: Space, most: int = 2000) -> int:
        return int(np.clip(2e6 / space.cost.per_case, 1, most)) if space.dimension else 1

    def cut(self) -> bool:
        """Drop some indices of the witness, or draw anew at smaller sizes."""
        for sizes in self.search.ladder.smaller(self.space.sizes):
            space = self.search.like(self.space, sizes)
            cases = self._cases(space)
            cut = resized(self.rng, self.space, self.parameters, space, min(cases, 12))
            if self._try(space, np.concatenate([cut, draws.draw(self.rng, space, cases, groups=8)], 1)):
                return True
        return False

    def hunt_below(self) -> bool:
        """Search in earnest at the sizes just below, about as hard as it took to get here."""
        if self.work < 0 or not (smaller := self.search.ladder.smaller(self.space.sizes)):
            return False
        search = Search(self.search.meaning, int(self.rng.integers(1 << 32)), METHODS, only=smaller[-3:])
        search.records[-1] = Record(-0.5, self.space, self.parameters)
        search.run(Budget(work=min(self.work, 3 * self.search.spent + _WORK / 10, _WORK)))
        self.work -= search.total_work
        if case := search.referee.counterexample:
            self._adopt(case)
        return case is not None

    def redraw(self) -> None:
        """Start afresh from small integers, which often fail as well."""
        for plan in self.search.plans * 2:
            space = self.search.space(self.space.sizes, plan, plain=True)
            self._try(space, draws.draw(self.rng, space, self._cases(space), (draws.integers,), 8))

    def simplify(self) -> None:
        if self.space.equations:  # rounding breaks them, so floats cannot screen what the judge will mend
            self._judge(self.space, coarsenings(self.parameters)[:, :9])
        moves = (self._wholesale, self._piecemeal, self._wholesale)
        while self.space.dimension and any(self._try(self.space, move()) for move in moves):
            while self._try(self.space, self._piecemeal()):
                pass

    def _wholesale(self) -> Array:
        """Whole blocks rounded at once, perhaps after scaling them together or apart."""
        x, cases, rng = self.parameters, self._cases(self.space, 600), self.rng
        candidates = np.repeat(x[:, None], cases, 1)
        tops, grid = 1000 ** rng.uniform(0, 1, cases) ** 2, rng.choice(_GRIDS, cases)
        together, moves = tops / np.abs(x).max(), rng.integers(3, size=cases)
        for _, block, rows in self.space.blocks:
            part = x[rows, None]
            options = [
                np.round(part * grid) / grid,
                np.round(part * together),
                np.round(part * tops / np.abs(part).max(initial=0)),
            ]
            moved = np.choose(
                np.where(rng.random(cases) < 0.7, moves, rng.integers(3, size=cases)) * (block.role != "angles"),
                options,
            )
            candidates[rows] = np.where(np.isfinite(moved) & (rng.random(cases) < 0.85), moved, part)
        return np.concatenate([coarsenings(x), candidates], 1)

    def _piecemeal(self) -> Array:
        """Each parameter in turn, made simpler."""
        x = self.parameters
        sign, exponent = np.sign(x), np.log10(np.abs(x) + 1e-300)
        simpler = [0 * x, 0 * x + 1, sign, np.abs(x), np.trunc(x / 2), x - sign, np.ceil(x), np.floor(x)]
        simpler += [way(x * grid) / grid for grid in (2, 3, 5) for way in (np.floor, np.ceil)]
        simpler += [to_digits(x, digits) for digits in (1, 2, 3, 5, 8)]
        simpler += [sign * 10 ** np.trunc(exponent * share) for share in (0.5, 0.9, 1, 1.1)]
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
        entries = np.concatenate(
            [charts[symbol].blocks[0].pack(value)[:, 0] for symbol, value in point.values.items()]
        )
        self.parameters = np.array([float(x) if x.height_bits() < 1000 else np.nan for x in entries])
        self.work = _WORK / 2
