"""Reasons to distrust a variant in which a hunt finds no fault."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lemmacheck.checking import Result, Verdict
from lemmacheck.explain.meanings import sized_meaning
from lemmacheck.explain.mending import substance
from lemmacheck.explain.mending.drafts import Draft
from lemmacheck.language import Node, Term, plain
from lemmacheck.language.matrices import absm
from lemmacheck.language.tree import ZERO

_ROUNDING = 1e-9
_NEARLY = 20  # a bound is nearly attained if the gap can be less than the sum of its sides over this


def is_empty(draft: Draft, variant: Draft) -> bool:
    """Where ordinary cases miss the hypotheses, hunts ask whether a variant is hollow, or does without them."""
    if draft.claim.proposition is None or not draft.proposition.hypotheses or _wide_sizes(variant):
        return False
    if variant.batches and not variant.proposition.sizes:
        return False
    proposition = variant.proposition.plain
    if draft.shares_variables(variant) and not {*draft.proposition.plain.hypotheses} <= {*proposition.hypotheses}:
        return True  # an edited hypothesis may leave next to nothing, and no case can show that it does not
    stronger = [replace(proposition, goal=reason) for reason in substance.hollow_reasons(variant, proposition.goal)]
    return any(draft.desk.glance(other).is_satisfied for other in (replace(proposition, hypotheses=()), *stronger))


def needs_proof(draft: Draft, variant: Draft) -> bool:
    """Whether an edit may only have put the failure out of the hunt's reach."""
    return draft.shares_variables(variant) and (_hides_in_noise(draft, variant) or _only_makes_room(draft, variant))


def keeps_its_reach(draft: Draft, variant: Draft, result: Result) -> bool:
    """Whether a repair is known to hold beyond size 1. Cases that meet an equation may be found only there."""
    if substance.assumes_an_equation(draft, variant) and result.verdict is Verdict.PROVED:
        return True
    seen = _wide_sizes(variant) if result.verdict is Verdict.PROVED else set()
    return all(result.sizes[name][1] > 1 for name in (_wide_sizes(draft) - seen) & result.sizes.keys())


def _wide_sizes(draft: Draft) -> set[str]:
    return {size.data for batch in draft.batches for size, n in batch.sizes.items() if n > 1}


def _hides_in_noise(draft: Draft, variant: Draft) -> bool:
    """Whether an equation that failed in closed form can now only be estimated."""
    return substance.is_equation(variant) and _is_estimated(variant) and not _is_estimated(draft)


def _is_estimated(draft: Draft) -> bool:
    return any(tree.is_average for tree in draft.meaning.proposition.nodes)


def _only_makes_room(draft: Draft, variant: Draft) -> bool:
    """Whether a bound has been weakened until it is nowhere near, so that it may fail again at a larger size.

    Tail bounds are spared: the true ones are often out by a factor.
    """
    proposition = variant.proposition.plain
    goal = proposition.goal
    if goal.op not in ("<", "<=", "<<") or ZERO in goal.args or goal is draft.proposition.plain.goal:
        return False
    if not proposition.sizes or substance.has_probability(variant):
        return False
    before, after = (draft.margins(one.meaning.proposition.goal, one.meaning) for one in (draft, variant))
    if np.any(after > before + _ROUNDING):
        return False
    tighter = replace(proposition, goal=_tightened(goal))
    is_near = draft.has_witness_against(sized_meaning(tighter, draft.desk.seed))
    return not (is_near or draft.desk.glance(tighter).counterexample)


def _tightened(bound: Node) -> Node:
    low, high = map(Term, bound.args)
    if bound.op == "<<" and low.shape and high.shape:
        return plain((low + (absm(low) + absm(high)) / _NEARLY << high).node)
    return plain((low + (abs(low) + abs(high)) / _NEARLY <= high).node)
