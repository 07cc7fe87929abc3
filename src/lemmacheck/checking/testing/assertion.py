"""Asserting a claim of floating-point results."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.checking.claim import Claim
from lemmacheck.checking.testing.arguments import bind, deterministic, overridden
from lemmacheck.checking.witness import deciding_relation
from lemmacheck.evaluate import Array, Floats
from lemmacheck.evaluate.floats import kernels
from lemmacheck.evaluate.interpreter import Rule, flat
from lemmacheck.language import Node, plain, to_text, transform
from lemmacheck.language.logic import RELATIONS
from lemmacheck.language.membership import conditions

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _loosened(op: str) -> Rule:
    return lambda ev, relation: Floats.rules[op](ev, relation) - ev.tolerance


def _numerical_rank(ev: _Tolerant, tree: Node) -> Array:
    values = kernels.svdvals(ev(tree.args[0]))
    result: Array = (values > max(ev.tolerance, kernels.RANK_CUTOFF) * values[:1]).sum(0) + 0 * values.sum(0)
    return result


def _differs(ev: _Tolerant, relation: Node) -> Array:
    left, right = map(ev, relation.args)
    result: Array = 0.5 - np.sign(flat(ev, np.abs(left - right)).max(0, initial=0.0))
    return result


class _Tolerant(Floats):
    """A relation may miss by `tolerance` times the size of the terms that its sides are computed from."""

    rules = Floats.rules | {op: _loosened(op) for op in ("<", "<=", "==", "<<")}
    rules |= {"!=": _differs, "rank": _numerical_rank}
    by_terms = True
    tolerance = 0.0


def assert_holds(claim: Claim, arrays: Mapping[str, ArrayLike], tolerance: float) -> None:
    """Raise AssertionError unless the arrays lie in their domains, meet the hypotheses and satisfy the claim."""
    __tracebackhide__ = True
    if not 0 <= tolerance < 1:
        raise ValueError(f"the tolerance is relative, so it must be at least 0 and below 1, not {tolerance}")
    proposition = overridden(deterministic(claim), arrays)
    counts, values = bind(proposition, arrays)
    loose, tight = _Tolerant(counts, values), Floats(counts, values)
    loose.tolerance = tolerance

    def holds(statement: Node) -> bool:
        # Under `not`, or as a premise, it is the tight reading that gives the benefit of the doubt.
        return any(ev.margin(plain(statement))[0] < 0 for ev in (loose, tight))

    required = [
        *((f"`{s.data}` is not in {to_text(s.domain)}", c) for s in proposition.variables for c in conditions(s)),
        *((f"a hypothesis of `{claim.name}` is not met", tree) for tree in proposition.hypotheses),
        (f"`{claim.name}` does not hold", proposition.goal),
    ]
    with np.errstate(all="ignore"):
        for complaint, statement in required:
            if not holds(statement):
                lines = _explained(loose, deciding_relation(loose, statement, holds))
                raise AssertionError(f"{complaint}:\n" + textwrap.indent("\n".join(lines), "  "))


def _explained(ev: _Tolerant, relation: Node) -> list[str]:
    margin = ev.margin(plain(relation))[0]
    sides = [side for side in relation.args if relation.op in RELATIONS and side.op != "number"]
    lines = [_written(relation), *(_shown(_written(side) + " = ", ev.margin(plain(side))) for side in sides)]
    if np.isnan(margin):
        return [*lines, "A side is undefined at these values."]
    if margin < 0:
        return [*lines, "It is true, but the claim denies it."]
    if relation.op == "!=":
        return lines
    return [*lines, f"The relative error is {margin + ev.tolerance:.2g}, and the tolerance {ev.tolerance:g}."]


def _written(tree: Node) -> str:
    return to_text(transform(tree, lambda part: part.args[0] if part.op == "unchecked" else part))


def _shown(prefix: str, value: Array) -> str:
    return prefix + np.array2string(value[..., 0], 100, precision=12, separator=", ", prefix=prefix, threshold=36)
