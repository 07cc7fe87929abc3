"""What a proposition with random quantities means to a search, and how one point of it is judged."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from lemmacheck.chance import costs
from lemmacheck.chance.exact import ChanceExact, Reading, Trial
from lemmacheck.chance.floats import ChanceFloats, Reach
from lemmacheck.chance.lowering import averaged, drawn, lower
from lemmacheck.evaluate import Array, Exact, Floats, Judgement, Meaning, Outcome, Point, Undecided, certify
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.work import Work, estimate
from lemmacheck.language import Node, Proposition, walk

LEVEL = 1e-9
_SHARDS = 64  # a long search is cut into at most so many, and they share the level
_SAMPLES = (2**12, 2**15, 2**18, 2**21)
_NEAR = 100  # bits that the draws near a point share with it
_UNSETTLED = (Outcome.TIED, Outcome.UNDECIDED)


class Chance(Meaning):
    """`level` bounds the probability that any point at all is wrongly judged to fail."""

    def __init__(self, proposition: Proposition, seed: int = 0, level: float = LEVEL / _SHARDS) -> None:
        lowered = lower(proposition)
        super().__init__(lowered.proposition)
        self._seed, self._continuous, self._reach = seed, lowered.continuous, Reach()
        self._rng = np.random.default_rng([seed, 0, 1])  # apart from the samples that the search sees
        self._levels = (level / (k * (k + 1)) for k in itertools.count(1))
        self._stated_level = max(level, LEVEL)

    def floats(self, sizes: Mapping[Node, int], values: Mapping[Node, Array], choice: int = 0) -> Floats:
        return ChanceFloats(sizes, values, choice, seed=self._seed, reach=self._reach)

    def exact(self, sizes: Mapping[Node, int], values: Mapping[Node, Array], choice: int = 0) -> Exact:
        """For showing values, and never for judging: a sampled average is its estimate."""
        trial = Trial(np.random.default_rng([self._seed, 0, 2]), itertools.repeat(1.0), _SAMPLES[1])
        trial.reading = "estimate"
        return _AsWritten(sizes, values, choice, trial=trial)

    def work(self, sizes: Mapping[Node, int]) -> Work:
        trees = (*self.proposition.hypotheses, self.proposition.goal)
        return estimate(trees, sizes) + costs.extra_work(trees, sizes)

    def exact_work(self, sizes: Mapping[Node, int]) -> float:
        extra = costs.extra_work((*self.proposition.hypotheses, self.proposition.goal), sizes)
        return Meaning(self.proposition).exact_work(sizes) + 3 * extra.per_batch + 20 * extra.per_case

    def certify(self, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> Judgement:
        judgement = self._judge(point, precisions)
        if judgement.outcome is Outcome.FAILS and self._continuous:
            return self._around(point)
        return judgement

    def _judge(self, point: Point, precisions: tuple[int, ...]) -> Judgement:
        """The sample grows while it shows a violation that it cannot confirm."""
        for samples in _SAMPLES:
            trial = Trial(self._rng, self._levels, samples)
            first = self._read(point, precisions[:1], trial, "plausible")
            if not trial.evidence:
                again = first.outcome in _UNSETTLED and precisions[1:]
                first = self._read(point, precisions[1:], trial, "plausible") if again else first
                if not trial.evidence:
                    return first
            if first.outcome is not Outcome.FAILS:
                unseen = first.outcome is Outcome.UNDECIDED and all(trial.evidence.values())
                return Judgement(Outcome.TIED) if unseen else first
            if self._confirms(point, precisions[:1], trial):
                remark = f"confirmed on a fresh sample of {trial.drawn:,}, at error level {self._stated_level:g}"
                return Judgement(Outcome.FAILS, evidence="statistical", remark=f"A counterexample, {remark}.")
            if trial.drawn < samples / 2:
                break
        remark = f"A sample of {trial.drawn:,} suggests a violation, but no valid test confirms it."
        return Judgement(Outcome.UNDECIDED, remark=remark)

    def _read(self, point: Point, precisions: tuple[int, ...], trial: Trial, reading: Reading) -> Judgement:
        trial.reading = reading
        return certify(self.proposition, point, precisions, functools.partial(ChanceExact, trial=trial))

    def _confirms(self, point: Point, precisions: tuple[int, ...], trial: Trial) -> bool:
        while self._read(point, precisions, trial, "certain").outcome is Outcome.FAILS:
            trial.piece += 1
            if trial.piece >= trial.pieces:
                return True
        return False

    def _around(self, point: Point) -> Judgement:
        """One draw has probability 0. It refutes only if all the draws near it do, or a random one of them."""

        def moved(offset: Callable[[], Any]) -> Point:
            near = entrywise(lambda x: x + offset() * (abs(x) or 1) / 2**_NEAR)
            with ctx.workprec(PRECISIONS[1]):
                values = {s: near(point.values[s]) for s in self._continuous}
            formulas = {s: tree for s, tree in point.formulas.items() if s not in values}
            return replace(point, values={**point.values, **values}, formulas=formulas)

        if (ball := self._judge(moved(lambda: arb(0, 1)), PRECISIONS[1:2])).outcome not in _UNSETTLED:
            return ball
        one = self._judge(moved(lambda: fmpq(int.from_bytes(self._rng.bytes(16)), 2**128)), PRECISIONS[1:])
        remark = "A counterexample, confirmed in exact arithmetic at this draw and at a random one near it."
        return replace(one, evidence="statistical", remark=remark) if one.outcome is Outcome.FAILS else one

    def remarks(self) -> tuple[str, ...]:
        reach = self._reach
        found = {
            f"Probabilities were computed without sampling, down to {reach.computed:.0e}.": reach.computed,
            f"Probabilities were estimated by importance sampling, down to {reach.sampled:.0e}.": reach.sampled,
            f"An estimate used {reach.samples:,} samples or more; a violation within its noise is not seen.": reach.samples,
        }
        return tuple(remark for remark, figure in found.items() if figure < math.inf)


class _AsWritten(ChanceExact):
    """Also evaluates parts of the claim as it was written."""

    def __call__(self, tree: Node) -> Any:
        if self._outer is not None or tree in self.memo:
            return super().__call__(tree)
        lowered = drawn(averaged(tree))
        missing = (s for s in lowered.free if s not in self.memo and s not in self.counts)
        if any(missing) or any(part.op == "distributed" for part in walk(lowered)):
            raise Undecided
        judge = ChanceExact(self.counts, {}, self.choice, trial=self.trial)
        judge.memo, judge.eigenbases = self.memo, self.eigenbases
        return judge(lowered)
