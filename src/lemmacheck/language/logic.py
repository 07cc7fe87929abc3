"""Relations and connectives."""

from __future__ import annotations

from functools import partial

from lemmacheck.language import sizes
from lemmacheck.language.arithmetic import common_shape
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import abbreviation, build, builds, describe, public, relate, square
from lemmacheck.language.terms import Operand, Statement, Term, statement, term

# Each reversed relation means its partner with the sides exchanged.
REVERSED = {">": "<", ">=": "<=", ">>": "<<"}
RELATIONS = ("==", "!=", "<", "<=", "<<", *REVERSED)


def _compare(op: str, left: Operand, right: Operand) -> Statement:
    a, b = term(left), term(right)
    if common_shape(op, a, b) and op in ("<<", ">>"):
        for side in (a, b):
            if side.shape:
                square(side, op)
            elif sizes.constant(side.node) != 0:
                raise IllFormed(f"`{op}` compares matrices, but {describe(side)}; multiply it by `eye(n)`")
    return relate(op, a, b)


def _connect(op: str, *parts: Statement) -> Statement:
    return relate(op, *map(statement, parts))


for _op in RELATIONS:
    builds(_op)(partial(_compare, _op))
for _op in ("and", "or", "not"):
    builds(_op)(partial(_connect, _op))


@public
@builds("implies")
def implies(premise: Statement, conclusion: Statement) -> Statement:
    """The conclusion holds wherever the premise does."""
    return _connect("implies", premise, conclusion)


@public
@builds("where")
def where(condition: Statement, then: Operand, otherwise: Operand) -> Term:
    """One term where the condition holds, and another where not. Only the chosen one need be defined."""
    a, b = term(then), term(otherwise)
    return build("where", common_shape("where", a, b), statement(condition), a, b)


_indicator = abbreviation("indicator", lambda event: where(event, 1, 0))


@public
def indicator(event: Statement) -> Term:
    """1 where the event holds, else 0. It is a scalar: a relation between arrays means every entry."""
    result: Term = _indicator(event)
    return result
