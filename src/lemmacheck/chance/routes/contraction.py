"""A product of indexed factors, written with the operations of linear algebra."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction

from lemmacheck import math as m
from lemmacheck.language import Node, Term, sizes
from lemmacheck.language.calculus.forms import transposed
from lemmacheck.language.terms import term

Factor = tuple[Node, tuple[int, ...]]
_Piece = tuple[Term, tuple[int, ...]]


class NoRoute(Exception):
    """This route does not apply."""


def total(terms: Iterable[tuple[Term, Fraction]], shape: tuple[Node, ...]) -> Term:
    """A weighted sum, balanced so that a long one stays shallow."""
    weights: dict[Node, Fraction] = {}
    for x, c in terms:
        weights[x.node] = weights.get(x.node, Fraction(0)) + c
    parts = [Term(x) if c == 1 else c * Term(x) for x, c in weights.items() if c]
    while len(parts) > 1:
        parts = [functools.reduce(operator.add, parts[i : i + 2]) for i in range(0, len(parts), 2)]
    return parts[0] if parts else m.zeros(*map(Term, shape)) if shape else term(0)


def contract(factors: Sequence[Factor], axes: int) -> Term:
    """Sum over each index from `axes` on. One with three neighbours would need an array of three axes."""
    if axes > 2 or any(len(indices) > 2 for _, indices in factors):
        raise NoRoute
    lengths = {i: Term(length) for x, indices in factors for i, length in zip(indices, x.shape, strict=True)}
    pieces = [
        (m.diag(Term(x)), indices[:1]) if len(set(indices)) < len(indices) else (Term(x), indices)
        for x, indices in factors
        if x.op != "ones"
    ]
    summed = {i for i in lengths if i >= axes}
    while summed:
        around = {i: sorted({j for _, own in pieces if i in own for j in own} - {i}) for i in sorted(summed)}
        index = min(around, key=lambda i: len(around[i]))
        summed.remove(index)
        touching = [piece for piece in pieces if index in piece[1]]
        result = _eliminated(touching, index, around[index]) if touching else lengths[index]
        pieces = [piece for piece in pieces if index not in piece[1]] + [(result, tuple(around[index]))]
    return _assembled(pieces, [lengths[i] for i in range(axes)])


def _on(pieces: list[_Piece], *indices: int) -> Term | None:
    """The entrywise product of the pieces with just these indices."""
    found = [x if own == indices else x.T for x, own in pieces if sorted(own) == sorted(indices)]
    return functools.reduce(operator.mul, sorted(found, key=lambda x: x.node.digest)) if found else None


def _eliminated(pieces: list[_Piece], index: int, neighbours: list[int]) -> Term:
    weights, matrices = _on(pieces, index), [_on(pieces, index, j) for j in neighbours]
    match [A for A in matrices if A is not None]:
        case [] if weights is not None:
            return m.sum(weights)
        case [A]:
            return (m.ones(A.shape[0]) if weights is None else weights) @ A
        case [A, B]:
            return transposed(A) @ (B if weights is None else m.diag(weights) @ B)
    raise NoRoute


def _assembled(pieces: list[_Piece], lengths: list[Term]) -> Term:
    vectors = [_on(pieces, i) for i in range(len(lengths))]
    parts = [x for x in (_on(pieces), _on(pieces, 0, 1)) if x is not None]
    if any(x is not None for x in vectors) or (lengths and not any(x.shape for x in parts)):
        sides = [m.ones(length) if x is None else x for x, length in zip(vectors, lengths, strict=True)]
        parts.append(sides[0] if len(sides) == 1 else m.outer(*sides))
    kept = [x for x in parts if sizes.constant(x.node) != 1]
    return functools.reduce(operator.mul, kept) if kept else term(1)
