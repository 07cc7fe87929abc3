"""The mean of a polynomial: a sum over the ways to group its random factors, with a cumulant for each group."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from lemmacheck import math as m
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes.contraction import Factor, NoRoute, total
from lemmacheck.chance.routes.polynomials import (
    MOST_PRODUCTS,
    Monomial,
    Symbols,
    collected,
    drawn_in,
    guarded,
    of_degree,
    written,
)
from lemmacheck.chance.trees import folded
from lemmacheck.language import Node, Term, sizes
from lemmacheck.language.calculus.forms import provided
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ZERO


@functools.lru_cache(maxsize=1024)
def _moment(symbol: Node, r: int) -> Term:
    cumulants = ((k, folded(term(law(symbol).cumulant(k)))) for k in range(1, r + 1))
    parts = [
        (c * _moment(symbol, r - k), Fraction(math.comb(r - 1, k - 1))) for k, c in cumulants if c.node is not ZERO
    ]
    return folded(total(parts, ())) if r else term(1)


def _groupings(drawn: list[Factor]) -> Iterator[list[tuple[Node, list[Factor]]]]:
    """Each way to split random factors into groups of one symbol, with the weight of each group."""
    if not drawn:
        yield []
        return
    first, *rest = drawn
    symbol, twins = first[0], [k for k, factor in enumerate(rest) if factor[0] is first[0]]
    for size in range(len(twins) + 1) if symbol.shape else [len(twins)]:
        weight = folded(term(law(symbol).cumulant(size + 1))) if symbol.shape else _moment(symbol, size + 1)
        for chosen in itertools.combinations(twins, size) if weight.node is not ZERO else ():
            group = weight.node, [first, *(rest[k] for k in chosen)]
            for others in _groupings([factor for k, factor in enumerate(rest) if k not in chosen]):
                yield [group, *others]


def _averaged(key: Monomial, c: Fraction, symbols: Symbols, axes: int) -> Iterator[tuple[list[Factor], Fraction]]:
    """Within a group all indices agree. Two of the entry's own are tied by the identity."""
    for grouping in _groupings(drawn_in(key, symbols)):
        factors, weight = [factor for factor in key if factor[0] not in symbols], c
        same: dict[int, int] = {}
        for cumulant, group in grouping:
            value = sizes.constant(cumulant)
            weight, factors = weight * (value or 1), factors + [(cumulant, ())] * (value is None)
            for length, *indices in zip(group[0][0].shape, *(own for _, own in group), strict=True):
                first, *others = sorted({same.get(i, i) for i in indices})
                factors += [(m.ones(Term(length)).node, (first,))]
                factors += [(m.eye(Term(length)).node, (first, i)) for i in others if i < axes]
                merged = {i: first for i in others if i >= axes}
                same = {i: merged.get(j, j) for i, j in same.items()} | merged
        yield [(x, tuple(same.get(i, i) for i in own)) for x, own in factors], weight


def mean(tree: Node, symbols: Symbols, only: int | None = None) -> Term:
    """The mean of a polynomial, or `only` of its terms of one degree, over some of its symbols."""
    axes, chosen = len(tree.shape), of_degree(tree, symbols, only)
    terms = (t for key, c in chosen.items() for t in _averaged(key, c, symbols, axes))
    if len(listed := list(itertools.islice(terms, MOST_PRODUCTS))) == MOST_PRODUCTS:
        raise NoRoute
    value = guarded(written(collected(listed, axes), tree.shape), chosen)
    for symbol in sorted((s for s in symbols if law(s).heavy), key=repr):  # a factor of mean 0 hides no divergence
        highest = max((len(drawn_in(key, frozenset([symbol]))) for key in chosen), default=0)
        value = provided(value, _moment(symbol, highest))
    return value
