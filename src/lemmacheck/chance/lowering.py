"""From a proposition with random quantities to one over for-all variables alone."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from lemmacheck import math as m
from lemmacheck.chance import arbitrary
from lemmacheck.chance.conditioning import filled_in, unconditioned
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes import NUMERICAL, reduced
from lemmacheck.chance.trees import fresh, randoms, replace
from lemmacheck.language import (
    IllFormed,
    Node,
    Proposition,
    Term,
    apply,
    conjuncts,
    plain,
    rebuild,
    transform,
    walk,
)
from lemmacheck.language.domains import Domain
from lemmacheck.language.laws import is_arbitrary, is_law
from lemmacheck.language.membership import conditions
from lemmacheck.language.registry import operation
from lemmacheck.language.sizes import SIZE_DOMAIN, constant
from lemmacheck.language.standard import standardised
from lemmacheck.language.terms import Statement, term
from lemmacheck.language.tree import ONE, unused

# A probability, marked so that a verdict can say how small the ones that it saw were.
operation("observed", lambda p: ())
# A value by a numerical route, and the average to sample where that route cannot be made rigorous.
operation("attempt", lambda value, average: value.node.shape)


@dataclass(frozen=True)
class Lowered:
    proposition: Proposition
    continuous: tuple[Node, ...]  # variables that stand for a draw from a continuous law


def lower(proposition: Proposition) -> Lowered:
    """A random quantity outside any average becomes a variable over its support."""
    _refuse_reserved_names(proposition)
    taken = {symbol.data for symbol in proposition.symbols}
    goal = transform(_with_laws_compared(proposition.goal, taken), by_complements)
    nodes = list(walk(*proposition.symbols, *proposition.hypotheses, goal))
    if any(tree.op == "distributed" for tree in nodes):
        raise IllFormed("`distributed` can be claimed, but not assumed or denied; declare a law with `~` instead")
    stated = [averaged(tree) for tree in proposition.hypotheses]
    implied = [averaged(tree) for symbol in nodes if symbol.op == "random" for tree in _requirements(symbol)]
    goal, possible = arbitrary.on_one_atom(averaged(goal))
    # Beside a goal about one draw, a hypothesis is about that draw. Beside any other, it holds almost surely.
    hypotheses = [
        *(_almost_surely(arbitrary.on_every_atom(tree)) for tree in implied),
        *possible,
        *(tree if goal.is_random else _almost_surely(tree) for tree in map(arbitrary.on_every_atom, stated)),
    ]
    symbols = dict.fromkeys(symbol for tree in (goal, *hypotheses) for symbol in randoms(tree))
    supports = [_in_support(symbol) for symbol in symbols]
    parts = tuple(part for tree in (*supports, *hypotheses) for part in conjuncts(drawn(tree)))
    roots = (*map(averaged, proposition.variables), *parts, goal := drawn(goal))
    variables = tuple(tree for tree in walk(*roots) if tree.op == "variable")
    return Lowered(Proposition(variables, parts, goal), tuple(drawn(s) for s in symbols if not law(s).integer))


def _refuse_reserved_names(proposition: Proposition) -> None:
    """A symbol that lowering brings in would be the same node as a declared one with its name and domain."""
    reserved: set[str] = set()
    for symbol in proposition.randoms:
        parts = arbitrary.PARTS if is_arbitrary(symbol) else ["standard"] * (standardised(symbol) is not symbol)
        reserved.update(f"{symbol.data}_{part}" for part in parts)
    if name := next((symbol.data for symbol in proposition.symbols if symbol.data in reserved), None):
        raise IllFormed(f"a witness to this claim needs the name `{name}`; choose another")


@functools.lru_cache(maxsize=1024)
def averaged(tree: Node) -> Node:
    """A tree with each average taken, as far as the exact routes go."""

    def over_atoms(part: Node) -> Node:
        return arbitrary.summed(part.args[0]) if part.op in ("prob", "expect") else part

    def by_routes(part: Node) -> Node:
        if part.op == "held_over":
            return filled_in(part)
        if part.op not in ("prob", "expect"):
            return part
        value = reduced(part.args[0])
        added = set(walk(value)) - set(walk(part))
        if any(new.op in NUMERICAL for new in added):
            value = apply("attempt", value, part)
        return apply("observed", value) if part.op == "prob" and part.args[0].is_random else value

    return plain(transform(transform(standardised(plain(unconditioned(tree))), over_atoms), by_routes))


def drawn(tree: Node) -> Node:
    """A tree with a variable for each draw that is outside an average."""
    tree = arbitrary.on_one_atom(tree)[0]
    return plain(replace(tree, {symbol: _stand_in(symbol) for symbol in randoms(tree)}))


def _stand_in(symbol: Node) -> Node:
    known = law(symbol)
    lo, hi = (Term(drawn(term(end).node)) for end in known.support)
    variable = arbitrary.box(list(Term(symbol).shape), lo, hi).member(symbol.data)
    return (m.floor(variable + 0.5) if known.integer else variable).node


def _in_support(symbol: Node) -> Node:
    known, x = law(symbol), Term(symbol)
    lo, hi = known.support
    return (term(known.density(x)) > 0 if known.integer else (x > lo) & (x < hi)).node


def _almost_surely(statement: Node) -> Node:
    return (
        apply("<=", averaged(apply("prob", apply("not", statement))), term(0).node)
        if statement.is_random
        else statement
    )


def _requirements(symbol: Node) -> list[Node]:
    """What its law asks of the parameters and the sizes."""
    plain_size = ((axis.op == "variable" and axis.domain is SIZE_DOMAIN) or constant(axis) for axis in symbol.shape)
    sizes = [
        plain((Term(axis) >= 1).node) for axis, known in zip(symbol.shape, plain_size, strict=True) if not known
    ]
    return [*conditions(symbol), *sizes]


def by_complements(relation: Node) -> Node:
    """`prob(A) >= 1 - delta` as a bound on the probability of failure, which floats can hold however small."""

    def complement(side: Node) -> Term | None:
        if side.op == "prob":
            return m.prob(~Statement(side.args[0]))
        if side.op == "-" and side.args[0] is ONE:
            return Term(side.args[1])
        rest = complement(side.args[0]) if side.op == "-" and side.args[0].op == "-" else None
        return None if rest is None else rest + Term(side.args[1])

    if relation.op in ("<", "<=", "==") and {side.op for side in relation.args} == {"prob", "-"}:
        low, high = map(complement, relation.args)
        if low is not None and high is not None:
            return apply(relation.op, high.node, low.node)
    return relation


def _with_laws_compared(goal: Node, taken: set[str]) -> Node:
    """Two laws are equal if, in every direction, their distribution functions are."""
    if goal.op in ("and", "or", "implies", "all_over"):
        start = goal.op in ("implies", "all_over")
        return rebuild(
            goal, [*goal.args[:start], *(_with_laws_compared(part, taken) for part in goal.args[start:])]
        )
    if goal.op != "distributed":
        return goal
    x, model = (fresh(Domain(part, "random"), goal) if is_law(part) else Term(part) for part in goal.args)
    if x.shape:
        direction = arbitrary.box(list(x.shape)).member(unused("_".join(["direction", *map(str, x.shape)]), taken))
        x, model = m.sum(direction * x), m.sum(direction * model)
    threshold = m.real().member(unused("threshold", taken))
    return plain((m.prob(x <= threshold) == m.prob(model <= threshold)).node)
