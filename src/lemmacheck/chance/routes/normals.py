"""Quadratic functions of normal entries."""

from __future__ import annotations

from dataclasses import dataclass

from lemmacheck import math as m
from lemmacheck.chance.routes import polynomials
from lemmacheck.chance.routes.contraction import NoRoute
from lemmacheck.chance.routes.summaries import are_normal
from lemmacheck.chance.trees import entries, fresh, randoms, replace
from lemmacheck.language import Node, Term
from lemmacheck.language.registry import operation
from lemmacheck.language.terms import term

# P(z'Az + b'z > t) for a symmetric A. If the last argument is 1, equality counts too.
quadratic_tail = operation("quadratic_tail", lambda A, b, t, closed: ())


@dataclass(frozen=True)
class Quadratic:
    """z'Az + b'z + c, with A symmetric."""

    A: Term
    b: Term
    c: Term


def joined(tree: Node) -> tuple[Node, Node]:
    """A tree in one normal vector, which holds all its symbols, and that vector."""
    symbols = randoms(tree)
    if not are_normal(tree) or any(len(symbol.shape) > 1 for symbol in symbols):
        raise NoRoute
    if len(symbols) == 1 and symbols[0].shape:
        return tree, symbols[0]
    z = fresh(m.normal(m.sum(entries(symbol) for symbol in symbols)), tree)
    start, parts = term(0), {}
    for symbol in symbols:
        stop = start + entries(symbol)
        parts[symbol], start = (z[start:stop] if symbol.shape else z[start]).node, stop
    return replace(tree, parts), z.node


def quadratic(tree: Node) -> Quadratic:
    tree, z = joined(tree)
    if polynomials.degree(tree, symbols := frozenset([z])) > 2:
        raise NoRoute
    A, b, c = (polynomials.coefficient(tree, symbols, *[z] * k) for k in (2, 1, 0))
    return Quadratic((A + A.T) / 2, b, c)
