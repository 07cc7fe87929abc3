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
from lemmacheck.chance.lowering import averaged, by_complements, drawn, lower
from lemmacheck.evaluate import Array, Exact, Floats, Judgement, Meaning, Outcome, Point, Undecided, certify
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.work import Work, estimate
from lemmacheck.language import Node, Proposition, Undefined, plain, walk

LEVEL = 1e-9
_SHARDS = 64  # a long search is cut into at most so many, and they share the level
_SAMPLES = (2**12, 2**15, 2**18, 2**21)
_NOISE = 1e-6  # a margin that quadrature in floats may show for a true claim
_UNSETTLED = (Outcome.TIED, Outcome.UNDECIDED)


class Chance(Meaning):
    """`level` bounds the probability that any point at all is wrongly judged to fail."""

    is_random = True

    def __init__(self, proposition: Proposition, seed: int = 0, level: float = LEVEL / _SHARDS) -> None:
        lowered = lower(proposition)
        super().__init__(lowered.proposition)
        self._written = proposition
        self._samples: tuple[int, ...] = _SAMPLES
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
        return costs.extra_work(trees, sizes) + estimate(trees, sizes)

    def exact_work(self, sizes: Mapping[Node, int]) -> float:
        extra = costs.extra_work((*self.proposition.hypotheses, self.proposition.goal), sizes)
        return Meaning(self.proposition).exact_work(sizes) + 3 * extra.per_batch + 20 * extra.per_case

    def certify(self, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> Judgement:
        judgement = self._judge(point, precisions)
        if judgement.outcome is Outcome.FAILS and self._continuous:
            return self._around(point)
        return replace(judgement, cause=self._as_written(judgement.cause)) if judgement.cause else judgement

    def _as_written(self, cause: Undefined) -> Undefined:
        """A formula that a route brought in is undefined where the average that it stands for is."""
        written = self._written.nodes
        owners = (tree for tree in written if tree.is_average and cause.tree in {*walk(averaged(tree))})
        if cause.tree in written or (owner := next(owners, None)) is None:
            return cause
        renamed = Undefined("it diverges, or what it averages is undefined")
        renamed.tree = owner
        return renamed

    def _judge(self, point: Point, precisions: tuple[int, ...]) -> Judgement:
        """The sample grows while a violation is suspected and cannot be confirmed."""
        drawn_before = 0
        for samples in self._samples:
            trial = Trial(self._rng, self._levels, samples)
            seen = self._read(point, precisions[:1], trial, "plausible")
            if not trial.evidence and seen.outcome in _UNSETTLED and precisions[1:]:
                seen = self._read(point, precisions[1:], trial, "plausible")
            if not trial.evidence or seen.outcome is Outcome.UNDEFINED:
                return seen
            if seen.outcome is Outcome.FAILS and self._confirms(point, precisions[:1], trial):
                remark = f"confirmed on a fresh sample of {trial.drawn:,}, at error level {self._stated_level:g}"
                return Judgement(Outcome.FAILS, evidence="statistical", remark=f"A counterexample, {remark}.")
            margin, sampled = self._in_floats(point)
            if math.isnan(margin) and not sampled:  # an integral that may diverge, which no sample can tell
                return Judgement(Outcome.UNDECIDED)
            # What a smaller sample suspected, a large one dismisses. What quadrature suspects, none does.
            suspected = seen.outcome in _UNSETTLED and margin > _NOISE
            if seen.outcome is not Outcome.FAILS and not (suspected and (not sampled or samples < _SAMPLES[-2])):
                return seen
            if trial.drawn == drawn_before or (drawn_before and trial.untestable):
                break
            drawn_before = trial.drawn
        if seen.outcome is not Outcome.FAILS and sampled:
            return seen
        self._samples = _SAMPLES[:-1]  # the largest sample has been in vain once
        remark = f"A violation is suspected, but no valid test confirms it on a sample of {trial.drawn:,}."
        return Judgement(Outcome.UNDECIDED, remark=remark)

    def _in_floats(self, point: Point) -> tuple[float, bool]:
        """The margin of the goal, and whether it came from a sample."""
        with np.errstate(all="ignore"):
            values = {symbol: entrywise(arb)(value).astype(float) for symbol, value in point.values.items()}
            ev = ChanceFloats(point.sizes, values, point.choice, seed=self._seed, reach=Reach())
            return float(ev.margin(self.proposition.goal)[0]), bool(ev.sampled)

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
        """One draw has probability 0. It refutes if a whole ball of draws beside it does, or else a random one."""
        rng = np.random.default_rng([self._seed, 0, 3])

        def moved(point: Point, offset: Callable[[], Any]) -> Point:
            with ctx.workprec(PRECISIONS[1]):
                shift = entrywise(lambda x: x + offset() * (abs(x) or 1))
                values = {symbol: shift(point.values[symbol]) for symbol in self._continuous}
            formulas = {symbol: tree for symbol, tree in point.formulas.items() if symbol not in values}
            return replace(point, values={**point.values, **values}, formulas=formulas)

        near = moved(point, lambda: fmpq(int.from_bytes(rng.bytes(12), signed=True), 2**160))
        if (ball := self._judge(moved(near, lambda: arb(0, 2.0**-200)), PRECISIONS[1:2])).outcome not in _UNSETTLED:
            return ball
        one = self._judge(near, PRECISIONS[1:])
        remark = "A counterexample, confirmed in exact arithmetic at this draw and at a random one near it."
        return replace(one, evidence="statistical", remark=remark) if one.outcome is Outcome.FAILS else one

    def shown(self, relation: Node) -> Node:
        return flipped if (flipped := by_complements(plain(relation))) is not plain(relation) else relation

    def remarks(self) -> tuple[str, ...]:
        reach = self._reach
        found = (
            (reach.computed, "Probabilities were computed without sampling, down to {:.0e}."),
            (reach.sampled, "Probabilities were estimated by importance sampling, down to {:.0e}."),
            (reach.samples, "Each estimate used {:,} samples or more; a violation within its noise is not seen."),
        )
        return tuple(remark.format(figure) for figure, remark in found if figure < math.inf)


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
        with np.errstate(all="ignore"):
            return judge(lowered)
