"""The search for repairs: the likeliest edits first, each put to ever dearer tests until one of them fails."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lemmacheck.checking import Claim, Result, Settings, check
from lemmacheck.checking.pipeline import DEFAULT_WORK, meaning_of
from lemmacheck.evaluate import Meaning, Outcome, Point
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.explain.mending import provisos, slips, substance
from lemmacheck.explain.mending.sample import Batch, sample
from lemmacheck.explain.mending.slips import Edit
from lemmacheck.explain.syntax import lines_of, spliced, without_expectation
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.language import IllFormed, Proposition

# Work is in modelled nanoseconds.
_WORK = 2.5e9
_GLANCE = Budget(work=12e6)
_READING = 12e3  # for each character of a variant
_RIVALRY = 0.65  # how much more than the best repair another may cost
_PLAINLY = 1e-6  # a margin that rounding does not explain, at an ordinary case
_MOST_EDITS = 3


def repairs(result: Result, settings: Settings, limit: int = 3) -> tuple[str, ...]:
    """Whole claim texts that mend a refuted or ill-formed claim, the smallest change first."""
    if not result.verdict.is_error:
        return ()
    workshop = _Workshop(settings)
    with np.errstate(all="ignore"):
        draft = Claim.from_text(without_expectation(result.claim.text))
        workshop.open(_Draft(draft), [result.witness.point] if result.witness else [])
        return workshop.run(limit)


@dataclass
class _Draft:
    """A claim that fails, and all that is known to tell its variants apart."""

    claim: Claim
    cost: float = 0.0
    edits: int = 0
    meaning: Meaning | None = None
    batches: list[Batch] = field(default_factory=list)
    witnesses: list[Point] = field(default_factory=list)


class _Workshop:
    def __init__(self, settings: Settings) -> None:
        self.seed = settings.seed
        self.settings = Settings(seed=settings.seed, prove=False)
        self.work = 0.0
        self.agenda: list[tuple[float, int, Callable[[], None]]] = []
        self.order = itertools.count()
        self.seen: set[object] = set()
        self.found: list[str] = []
        self.ceiling = math.inf

    def run(self, limit: int) -> tuple[str, ...]:
        while self.agenda and len(self.found) < limit and self.work < _WORK and self.agenda[0][0] <= self.ceiling:
            with suppress(IllFormed, RecursionError, OverflowError):  # a variant may pass a limit
                heapq.heappop(self.agenda)[2]()
        return tuple(self.found)

    def plan(self, cost: float, step: Callable[[], None]) -> None:
        heapq.heappush(self.agenda, (cost, next(self.order), step))

    def open(self, draft: _Draft, witnesses: list[Point]) -> None:
        text, proposition = draft.claim.text, draft.claim.proposition
        try:
            lines = lines_of(text)
        except IllFormed:
            return
        edits: Iterable[Edit] = slips.edits(lines)
        if proposition:
            draft.meaning, draft.witnesses = meaning_of(proposition, self.seed), witnesses
            draft.batches = sample(Search(draft.meaning, self.seed, METHODS))
            self.seen.add(proposition.plain)
            edits = [*edits, *provisos.edits(text, lines, proposition)]
        for edit in edits:
            self.plan(draft.cost + edit.cost, partial(self.screen, draft, edit))

    def screen(self, draft: _Draft, edit: Edit) -> None:
        """Read a variant, and try it where the draft was tried."""
        text = spliced(draft.claim.text, edit.splices)
        if text in self.seen:
            return
        self.seen.add(text)
        self.work += _READING * len(text)
        variant = _Draft(Claim.from_text(text), draft.cost + edit.cost, draft.edits + 1)
        if (proposition := variant.claim.proposition) is None or proposition.plain in self.seen:
            return
        self.seen.add(proposition.plain)
        variant.meaning = meaning = meaning_of(proposition, self.seed)
        if draft.meaning and draft.meaning.proposition.variables == meaning.proposition.variables:
            if self.fails_as_before(draft, meaning):
                return
        before = draft.claim.proposition
        if substance.repeats_itself(proposition) > (substance.repeats_itself(before) if before else 0):
            return
        self.plan(variant.cost, partial(self.glance, draft, variant, meaning, proposition))

    def fails_as_before(self, draft: _Draft, meaning: Meaning) -> bool:
        for batch in draft.batches:
            self.work += meaning.work(batch.sizes).of(batch.cases)
            margins = batch.margins(meaning)
            if (margins > _PLAINLY).any() or np.isnan(margins).sum() > batch.cases / 8:
                return True
        for point in reversed(draft.witnesses):
            self.work += meaning.exact_work(point.sizes)
            if meaning.certify(point, PRECISIONS[:2]).outcome is Outcome.FAILS:
                return True
        return False

    def glance(self, draft: _Draft, variant: _Draft, meaning: Meaning, proposition: Proposition) -> None:
        search = Search(meaning, self.seed, METHODS)
        variant.batches = sample(search)
        if substance.is_hollow(meaning, variant.batches):
            return
        search.run(_GLANCE)
        self.work += search.total_work
        if case := search.referee.counterexample:
            if not draft.meaning:
                self.plan(variant.cost + 0.5, partial(self.open, variant, [case.point]))
            elif draft.meaning.proposition.variables == meaning.proposition.variables:
                draft.witnesses.append(case.point)
        elif search.referee.admitted and not search.referee.unconfirmed:
            self.plan(variant.cost, partial(self.verify, variant))

    def verify(self, variant: _Draft) -> None:
        self.work += DEFAULT_WORK
        if check(variant.claim, self.settings).verdict.holds:
            self.found.append(variant.claim.text)
            self.ceiling = min(self.ceiling, variant.cost + _RIVALRY)
