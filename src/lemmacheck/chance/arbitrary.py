"""Arbitrary laws. One is tested on finitely many atoms, which with their weights are ordinary for-all variables."""

from __future__ import annotations

from collections.abc import Callable

from lemmacheck import math as m
from lemmacheck.chance.trees import bound, over, randoms, replace
from lemmacheck.language import Node, Term, apply, domains
from lemmacheck.language.laws import is_arbitrary

PARTS = ("count", "weights", "atoms", "outcome")  # of a witness, each named as in `X_count`


def _label(symbol: Node) -> str:
    label: str = symbol.domain.args[-1].data
    return label


def _weights(symbol: Node) -> Term:
    # Outcomes multiply with the draws. Where only one atom would fit, a claim must not seem tested.
    count = domains.size(f"{_label(symbol)}_count", 2 if symbol.domain.op == "iid" else 1)
    return m.simplex(count).member(f"{_label(symbol)}_weights")


def _atoms(symbol: Node) -> Term:
    shape = [*_weights(symbol).shape, *Term(symbol).shape[symbol.domain.op == "iid" :]]
    return box(shape).member(f"{symbol.data}_atoms")


def box(shape: list[Term], lo: Term = -m.inf, hi: Term = m.inf) -> domains.Domain:
    """Arrays of any shape, with entries within the bounds."""
    if len(shape) > 2:
        return domains.indexed(shape[0], box(shape[1:], lo, hi))
    families: tuple[Callable[..., domains.Domain], ...] = (m.real, m.vector, m.matrix)
    return families[len(shape)](*shape, lo, hi)


def _outcomes(symbol: Node) -> Term:
    (k,) = _weights(symbol).shape
    return k ** Term(symbol.shape[0]) if symbol.domain.op == "iid" else k


def _at(tree: Node, symbol: Node, outcome: Term) -> tuple[Node, Term]:
    """A tree at one outcome of the joint law of a symbol, and the probability of that outcome."""
    joint = [s for s in randoms(tree) if is_arbitrary(s) and _label(s) == _label(symbol)]
    weights = _weights(symbol)
    if symbol.domain.op == "anylaw":
        return replace(tree, {s: _atoms(s)[outcome].node for s in joint}), weights[outcome]
    (k,), i = weights.shape, bound(m.range(Term(symbol.shape[0])).node, outcome.node)
    digit = m.mod(m.floor(outcome / k**i), k)
    draws = {s: over("stack", i, _atoms(s)[digit].node) for s in joint}
    return replace(tree, draws), Term(over("prod", i, weights[digit].node))


def _first(tree: Node) -> Node | None:
    return next(filter(is_arbitrary, randoms(tree)), None)


def summed(x: Node) -> Node:
    """The average of a quantity or an event, as a sum over the atoms of each arbitrary law in it."""
    if (symbol := _first(x)) is None:
        return apply("prob" if x.truth else "expect", x)
    outcome = bound(m.range(_outcomes(symbol)).node, x)
    value, weight = _at(x, symbol, outcome)
    return over("sum", outcome, (weight * Term(summed(value))).node)


def on_every_atom(statement: Node) -> Node:
    """A hypothesis on arbitrary quantities restricts their laws."""
    if (symbol := _first(statement)) is None:
        return statement
    others = [side for side in statement.args if side is not symbol]
    if statement.op in ("<", "<=") and len(others) == 1 and not others[0].shape and not others[0].is_random:
        return replace(statement, {symbol: _atoms(symbol).node})  # a plain bound, which a search can construct
    outcome = bound(m.range(_outcomes(symbol)).node, statement)
    return over("all", outcome, on_every_atom(_at(statement, symbol, outcome)[0]))


def on_one_atom(tree: Node) -> tuple[Node, list[Node]]:
    """A tree at an outcome that a variable picks, and the hypotheses that this outcome can occur."""
    if (symbol := _first(tree)) is None:
        return tree, []
    value, weight = _at(tree, symbol, domains.size(f"{_label(symbol)}_outcome", 0, _outcomes(symbol) - 1))
    value, others = on_one_atom(value)
    return value, [(weight > 0).node, *others]
