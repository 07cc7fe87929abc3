"""A claim on its way to a repair, and the cheap evidence against its variants."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lemmacheck.checking import Claim
from lemmacheck.evaluate import Array, Meaning, Outcome, Point
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.explain.meanings import sized_meaning
from lemmacheck.explain.mending.edits import Edit
from lemmacheck.explain.mending.sample import Batch, sample
from lemmacheck.explain.syntax import Line, lines_of, spliced
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.language import Node, Proposition

# In modelled nanoseconds.
_GLANCE = Budget(work=12e6)
_READING = 8e3  # for each character
_PREPARING = 8e3  # for each node of a meaning
# Margins that rounding does not explain: at most ordinary cases, and at any, even an ill-conditioned one.
_PLAINLY, _BLATANTLY = 1e-6, 1e-2


class Glance(NamedTuple):
    counterexample: Point | None
    is_satisfied: bool  # some case met the hypotheses, and none was suspect


@dataclass
class Desk:
    """What the drafts of one search share."""

    seed: int
    work: float = 0.0
    drafts: dict[str, Draft] = field(default_factory=dict)

    def draft(self, text: str, cost: float = 0.0, edits: tuple[Edit, ...] = ()) -> Draft:
        if text not in self.drafts:
            self.work += _READING * len(text)
            self.drafts[text] = Draft(self, Claim.from_text(text), cost, edits)
        return self.drafts[text]

    def glance(self, proposition: Proposition) -> Glance:
        """A short hunt."""
        search = Search(sized_meaning(proposition, self.seed), self.seed, METHODS)
        search.run(_GLANCE)
        self.work += search.total_work + _effort(search.meaning)
        referee = search.referee
        case = referee.counterexample
        return Glance(case.point if case else None, referee.admitted and not (case or referee.unconfirmed))


def _effort(meaning: Meaning) -> float:
    """Of setting up a search."""
    return 10 * _PREPARING * len(meaning.proposition.nodes)


@dataclass
class Draft:
    desk: Desk
    claim: Claim
    cost: float
    edits: tuple[Edit, ...]
    witnesses: list[Point] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.claim.text

    @property
    def proposition(self) -> Proposition:
        assert self.claim.proposition is not None
        return self.claim.proposition

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.text)

    @cached_property
    def meaning(self) -> Meaning:
        meaning = sized_meaning(self.proposition, self.desk.seed)
        self.desk.work += _PREPARING * len(meaning.proposition.nodes) * (1 + 3 * meaning.is_random)
        return meaning

    @cached_property
    def batches(self) -> list[Batch]:
        if self.claim.proposition is None:
            return []
        batches = sample(Search(self.meaning, self.desk.seed, METHODS))
        self.desk.work += 2 * _effort(self.meaning) + sum(
            3 * self.meaning.work(b.sizes).of(b.cases) for b in batches
        )
        return batches

    def margins(self, statement: Node, meaning: Meaning | None = None) -> Array:
        """Of a statement at the draft's ordinary cases, under its own meaning or a variant's."""
        floats = ((meaning or self.meaning).floats(batch.sizes, batch.values) for batch in self.batches)
        return np.concatenate([np.zeros(0), *(ev.margin(statement) for ev in floats)])

    def edited(self, edit: Edit) -> Draft:
        cost, edits = self.cost + edit.cost, (*self.edits, edit)
        variant = self.desk.draft(spliced(self.text, edit.splices), cost, edits)
        variant.cost = min(variant.cost, cost)
        return variant

    def shares_variables(self, other: Draft) -> bool:
        """Whether each of its cases is a case of the other."""
        if self.claim.proposition is None or other.claim.proposition is None:
            return False
        ours, theirs = self.meaning.proposition, other.meaning.proposition
        return set(ours.variables) == set(theirs.variables) and set(ours.sizes) >= set(theirs.sizes)

    def learn(self, witness: Point) -> None:
        """Keep a counterexample for use against variants, if it is a case of this draft."""
        ours = self.meaning.proposition
        if {*witness.sizes, *witness.values} == set(ours.variables):
            counts = {n: int(witness.values[n].item().p) for n in ours.sizes if n not in witness.sizes}
            self.witnesses.append(replace(witness, sizes={**witness.sizes, **counts}))

    def refutes(self, variant: Draft) -> bool:
        """Whether a variant fails at an ordinary case or a known witness, or escapes by being undefined."""
        if not self.shares_variables(variant):
            return False
        meaning = variant.meaning
        for batch in self.batches:
            self.desk.work += meaning.work(batch.sizes).of(batch.cases)
            margins = batch.margins(meaning)
            doubtful = (margins > _PLAINLY) | np.isnan(margins)
            if (margins > _BLATANTLY).any() or doubtful.sum() > batch.cases / 8:
                return True
        return self.has_witness_against(meaning)

    def has_witness_against(self, meaning: Meaning) -> bool:
        for point in reversed(self.witnesses):
            self.desk.work += meaning.exact_work(point.sizes)
            if meaning.certify(point, PRECISIONS[:1]).outcome is Outcome.FAILS:
                return True
        return False
