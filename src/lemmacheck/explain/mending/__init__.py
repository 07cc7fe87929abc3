"""The search for repairs: the likeliest edits first, each put to ever dearer tests until it fails one."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from lemmacheck.checking import Result, Settings, Verdict, check
from lemmacheck.checking.pipeline import DEFAULT_WORK
from lemmacheck.evaluate import Point
from lemmacheck.explain.mending import fits, provisos, slips, substance, trust, typos
from lemmacheck.explain.mending.drafts import Desk, Draft
from lemmacheck.explain.mending.edits import Edit
from lemmacheck.explain.syntax import without_expectation
from lemmacheck.language.errors import PastLimit
from lemmacheck.prove import prove

# Work is in modelled nanoseconds.
_WORK = 2.4e9
_PROOF_WORK = 0.12e9
_WORK_FOR_RIVALS = 0.3e9  # after the first repair, for others
# How much more than the best repair another may cost. An inequality has many, and each is dear to check.
_RIVALRY = {True: 0.6, False: 0.3}
_SECOND_EDIT = 0.5  # what going on from an edit that mends only the shapes adds to the cost
_GAPS = 0.25  # what a narrower domain costs more if the claim is still undefined in parts of it
_DEAREST = 3.3  # beyond this, a variant is another claim and not a repair
_MOST_EDITS = 3
_HARDER = 3  # times the cases that it took to refute the claim
_LONGEST = 4000  # characters in a claim


def repairs(result: Result, settings: Settings, limit: int = 3) -> list[Result]:
    """The results of whole claims that mend a refuted or ill-formed one, the smallest change first."""
    claim = result.claim
    if not result.verdict.is_error or len(claim.text) > _LONGEST or isinstance(claim.error, PastLimit):
        return []
    workshop = _Workshop(settings.seed, _HARDER * result.cases)
    draft = workshop.desk.draft(without_expectation(claim.text))
    workshop.plan(0.0, partial(workshop.open, draft, result.witness.point if result.witness else None))
    with np.errstate(all="ignore"):
        return [workshop.results[repair.text] for repair in workshop.run(limit)]


class _Workshop:
    """An agenda of steps, each on one variant, taken in the order of the variants' costs."""

    def __init__(self, seed: int, least_cases: int) -> None:
        self.desk, self.least_cases = Desk(seed), least_cases
        self.results: dict[str, Result] = {}
        self.agenda: list[tuple[float, int, Callable[[], None]]] = []
        self.order = itertools.count()
        self.seen: set[object] = set()
        self.found: list[Draft] = []
        self.held: list[Draft] = []  # checked, but waiting for a better one
        self.most_cost, self.most_work = math.inf, _WORK

    def plan(self, cost: float, step: Callable[[], None]) -> None:
        heapq.heappush(self.agenda, (cost, next(self.order), step))

    def run(self, limit: int) -> list[Draft]:
        while self.agenda and len(self.found) < limit and self.desk.work < self.most_work:
            cost, _, step = heapq.heappop(self.agenda)
            if cost > self.most_cost:
                break
            with suppress(ValueError, ArithmeticError, RecursionError):  # a variant may pass a limit
                step()
        return self.found or self.held[:1]

    def open(self, draft: Draft, witness: Point | None) -> None:
        """Put the edits of a claim that fails on the agenda."""
        if draft.claim.proposition is None:
            self.propose(draft, typos.edits(draft))
            return
        self.seen.add(draft.proposition.plain)
        if witness:
            draft.learn(witness)
        self.propose(draft, [*slips.edits(draft.lines), *provisos.edits(draft)])
        for cost, fit in fits.FITS:
            self.plan(draft.cost + cost, partial(self.propose, draft, fit(draft, cost)))

    def propose(self, draft: Draft, edits: Iterable[Edit]) -> None:
        for edit in edits:
            if draft.cost + edit.cost < _DEAREST or not draft.edits:
                self.plan(draft.cost + edit.cost, partial(self.screen, draft, edit))

    def screen(self, draft: Draft, edit: Edit) -> None:
        """Read a variant, and try it where its draft was tried."""
        variant = draft.edited(edit)
        proposition = variant.claim.proposition
        if (key := proposition.plain if proposition else variant.text) in self.seen:
            return
        self.seen.add(key)
        if proposition is None:
            if len(variant.edits) < _MOST_EDITS and typos.gets_further(draft, variant):
                self.plan(variant.cost + _SECOND_EDIT, partial(self.open, variant, None))
        elif not draft.refutes(variant) and (doubt := substance.doubt(draft, variant)) is not None:
            variant.cost += doubt
            if variant.cost < _DEAREST or edit.cost >= slips.LAST_RESORT:
                self.plan(variant.cost, partial(self.glance, draft, variant))

    def glance(self, draft: Draft, variant: Draft) -> None:
        """A short hunt. Its counterexample serves against the variants still to come."""
        if draft.refutes(variant) or any(substance.adds_nothing(variant, other) for other in self.found):
            return
        glance = self.desk.glance(variant.proposition)
        if glance.counterexample:
            self.fail(draft, variant, glance.counterexample)
        elif glance.is_satisfied and not trust.is_empty(draft, variant):
            self.verify(draft, variant)

    def verify(self, draft: Draft, variant: Draft) -> None:
        result = self.results[variant.text] = self.checked(variant, trust.needs_proof(draft, variant))
        if result.verdict.holds and trust.keeps_its_reach(draft, variant, result):
            if variant.edits[-1].family and result.side_conditions:
                self.held.append(variant)
                self.plan(variant.cost + _GAPS, partial(self.offer, variant))
            else:
                self.offer(variant)
        elif result.witness:
            self.fail(draft, variant, result.witness.point)

    def checked(self, variant: Draft, needs_proof: bool) -> Result:
        """By the check that any claim gets, and then by a longer one if the claim itself was hard to refute."""
        settings = Settings(seed=self.desk.seed, shrink=False)
        if needs_proof:
            self.desk.work += _PROOF_WORK
            proof = prove(variant.proposition)
            return Result(
                claim=variant.claim, verdict=Verdict.PROVED if proof else Verdict.INCONCLUSIVE, proof=proof
            )
        result = check(variant.claim, settings)
        self.desk.work += _PROOF_WORK + DEFAULT_WORK * (result.verdict is Verdict.SURVIVED)
        if result.verdict is Verdict.SURVIVED and result.cases < self.least_cases:
            self.desk.work += DEFAULT_WORK
            return check(
                variant.claim, replace(settings, seed=settings.seed + 1, cases=self.least_cases, prove=False)
            )
        return result

    def fail(self, draft: Draft, variant: Draft, point: Point) -> None:
        """Learn from a refuted variant. One that has at least mended the shapes gets a second edit."""
        if draft.shares_variables(variant):
            draft.learn(point)
        elif draft.claim.proposition is None:
            self.plan(variant.cost + _SECOND_EDIT, partial(self.open, variant, point))

    def offer(self, repair: Draft) -> None:
        if not any(substance.adds_nothing(repair, other) for other in self.found):
            self.found.append(repair)
            self.most_cost = min(self.most_cost, repair.cost + _RIVALRY[substance.is_equation(repair)])
            self.most_work = min(self.most_work, self.desk.work + _WORK_FOR_RIVALS)
