"""Random arrays as polynomials in independent entries, for every size at once.

A monomial is a product of indexed factors, as in `einsum`. Indices below the number of axes are the entry's own,
and the others are summed.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from lemmacheck import math as m
from lemmacheck.chance.routes.contraction import Factor, NoRoute, contract, total
from lemmacheck.chance.trees import bound, over, replace
from lemmacheck.language import IllFormed, Node, Term, apply, number, sizes, walk
from lemmacheck.language.calculus.forms import provided
from lemmacheck.language.definedness import is_defined
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ONE, SYMBOLS, ZERO

Monomial = tuple[Factor, ...]
Polynomial = dict[Monomial, Fraction]
Symbols = frozenset[Node]

_MOST_TERMS = 300
MOST_PRODUCTS = 2500
_HIGHEST_POWER = 16


def collected(terms: Iterable[tuple[Sequence[Factor], Fraction]], axes: int) -> Polynomial:
    """Like terms together. Sorting the factors and renaming the summed indices makes most of them look alike."""
    found: Polynomial = {}
    for factors, c in terms:
        names = {i: i for i in range(axes)}
        ordered = sorted(factors, key=lambda f: (f[0].digest, [min(i, axes) for i in f[1]]))
        key = tuple((x, tuple(names.setdefault(i, len(names)) for i in indices)) for x, indices in ordered)
        found[key] = found.get(key, Fraction(0)) + c
        if len(found) > _MOST_TERMS:
            raise NoRoute
    return {key: c for key, c in found.items() if c}


def _product(axes: int, *parts: tuple[Polynomial, Sequence[int]]) -> Polynomial:
    """A product of polynomials, with the index that each of their axes takes."""

    def renamed(position: int, monomial: Monomial) -> list[Factor]:
        own = parts[position][1]
        apart = 1000 * (position + 1)
        return [(x, tuple(own[i] if i < len(own) else apart + i for i in indices)) for x, indices in monomial]

    if math.prod(len(p) for p, _ in parts) > MOST_PRODUCTS:
        raise NoRoute
    choices = itertools.product(*(p.items() for p, _ in parts))
    return collected(
        (
            (
                [f for k, (monomial, _) in enumerate(choice) for f in renamed(k, monomial)],
                Fraction(math.prod(c for _, c in choice)),
            )
            for choice in choices
        ),
        axes,
    )


def _atom(tree: Node) -> Polynomial:
    if (value := sizes.constant(tree)) is not None:
        return {(): value} if value else {}
    return {((tree, tuple(range(len(tree.shape)))),): Fraction(1)}


def _sum(tree: Node, parts: Iterable[Polynomial], symbols: Symbols) -> Polynomial:
    """Fixed terms become one factor, so that they cancel before they are multiplied and not after."""
    found = collected((item for part in parts for item in part.items()), len(tree.shape))
    fixed = {key: c for key, c in found.items() if not drawn_in(key, symbols)}
    if len(fixed) < 2:
        return found
    return {key: c for key, c in found.items() if key not in fixed} | _atom(written(fixed, tree.shape).node)


def drawn_in(monomial: Monomial, symbols: Symbols) -> list[Factor]:
    return [factor for factor in monomial if factor[0] in symbols]


@functools.lru_cache(maxsize=4096)
def _expanded(tree: Node, symbols: Symbols) -> Polynomial:  # noqa: C901
    if tree in symbols or symbols.isdisjoint(tree.free):
        return _atom(tree)
    n, args = len(tree.shape), tree.args
    own = range(n)

    def part(arg: Node, indices: Sequence[int] | None = None) -> tuple[Polynomial, Sequence[int]]:
        return _expanded(arg, symbols), own[: len(arg.shape)] if indices is None else indices

    def spread(arg: Node, sign: int) -> Polynomial:
        ones = [part(m.ones(Term(axis)).node, [i]) for i, axis in enumerate(tree.shape) if not arg.shape]
        return _product(n, part(arg), part(number(sign)), *ones)

    match tree.op:
        case "+" | "-":
            return _sum(tree, [spread(args[0], 1), spread(args[1], 1 if tree.op == "+" else -1)], symbols)
        case "neg":
            return spread(args[0], -1)
        case "*":
            return _product(n, *map(part, args))
        case "/" if symbols.isdisjoint(args[1].free):
            return _product(n, part(args[0]), part(apply("/", ONE, args[1])))
        case "**" if not args[1].shape and (k := sizes.constant(args[1]) or 0) in range(1, _HIGHEST_POWER + 1):
            base = part(args[0])
            return functools.reduce(lambda p, _: _product(n, (p, own), base), range(int(k) - 1), base[0])
        case "matrix_power" if (k := sizes.constant(args[1]) or 0) in range(1, _HIGHEST_POWER + 1):
            return _expanded(functools.reduce(functools.partial(apply, "@"), args[:1] * int(k)), symbols)
        case "@":
            rows = len(args[0].shape) - 1
            return _product(n, part(args[0], [*own[:rows], n]), part(args[1], [n, *own[rows:]]))
        case "T":
            return _product(n, part(args[0], own[::-1]))
        case "sum":
            return _product(0, part(args[0], range(len(args[0].shape))))
        case "diag" if n == 1:
            return _product(1, part(args[0], [0, 0]))
        case "diag":
            return _product(2, part(args[0]), part(m.eye(Term(tree.shape[0])).node))
        case "index":
            return _product(n, *itertools.starmap(part, _selection(tree)))
        case "where" if symbols.isdisjoint(args[0].free) and args[2] is ZERO:
            return _filtered(args[0], _expanded(args[1], symbols))
        case "row" | "block":
            axis = int(tree.op == "row")
            ends = itertools.accumulate((Term(arg.shape[axis]) for arg in args), initial=term(0))
            places = (m.eye(Term(tree.shape[axis]))[start:stop].node for start, stop in itertools.pairwise(ends))
            inside = [0, 2] if axis else [2, 1]
            blocks = [_product(2, part(x, inside), part(at, [2, axis])) for x, at in zip(args, places, strict=True)]
            return _sum(tree, blocks, symbols)
        case "stack":
            units = [term([int(i == j) for j in range(len(args))]).node for i in range(len(args))]
            rows_ = [_product(n, part(x, own[1:]), part(unit)) for x, unit in zip(args, units, strict=True)]
            return _sum(tree, rows_, symbols)
        case "sum_over" | "stack_over" if args[0].domain.args[2] is ONE:
            rounds = _by_rounds(args[0], _expanded(args[1], symbols), len(args[1].shape), tree.op == "sum_over")
            return _product(n, (rounds, own if tree.op == "stack_over" else [n, *own]))
    raise NoRoute


def _selection(tree: Node) -> list[tuple[Node, list[int]]]:
    """Indexing, as a product with rows of the identity."""
    x, *keys = tree.args
    kept, summed = itertools.count(), itertools.count(len(tree.shape))
    indices, selectors = [], []
    for key, length in itertools.zip_longest(keys, x.shape):
        if key is None or (key.op == "slice" and key.args == (ZERO, length)):
            indices.append(next(kept))
        else:
            indices.append(i := next(summed))
            selectors.append((m.eye(Term(length))[Term(key)].node, [next(kept), i] if key.op == "slice" else [i]))
    return [(x, indices), *selectors]


def _only_if(condition: Node, x: Node) -> Node:
    """A factor that need be defined only where a condition holds."""
    return x if is_defined(x) else apply("where", condition, x, ZERO)


def _filtered(condition: Node, polynomial: Polynomial) -> Polynomial:
    """A polynomial where a condition holds, and else 0."""
    flag = apply("where", condition, ONE, ZERO), ()
    return {(flag, *((_only_if(condition, x), own) for x, own in key)): c for key, c in polynomial.items()}


def _by_rounds(index: Node, body: Polynomial, axes: int, may_be_reversed: bool) -> Polynomial:
    """The body of a loop, with the rounds along a new first axis."""
    start, stop, _ = map(Term, index.domain.args)
    length = m.maximum(stop - start, 0) if may_be_reversed else stop - start
    own = bound(m.range(start, start + length).node, index)

    def stacked(x: Node, indices: tuple[int, ...]) -> Factor:
        moved = tuple(i + 1 for i in indices)
        if index not in x.free:
            return x if sizes.at_most(ONE, length.node) else _only_if(apply("<", ZERO, length.node), x), moved
        try:
            return over("stack", own, replace(x, {index: own.node})), (0, *moved)
        except IllFormed:  # its shape changes from round to round
            raise NoRoute from None

    every = m.ones(length).node, (0,)
    return collected((([every, *itertools.starmap(stacked, key)], c) for key, c in body.items()), axes + 1)


@functools.lru_cache(maxsize=4096)
def degree(tree: Node, symbols: Symbols) -> float:
    """The degree of a tree in some symbols, and infinity if it is no polynomial that can be written out."""
    try:
        return max((len(drawn_in(key, symbols)) for key in _expanded(tree, symbols)), default=0)
    except NoRoute:
        return math.inf


def written(polynomial: Polynomial, shape: tuple[Node, ...]) -> Term:
    return total(((contract(key, len(shape)), c) for key, c in polynomial.items()), shape)


def coefficient(tree: Node, symbols: Symbols, *taken: Node) -> Term:
    """The array that multiplies these symbols, in a scalar polynomial."""
    shape = tuple(axis for symbol in taken for axis in symbol.shape)
    terms = []
    for key, c in _expanded(tree, symbols).items():
        if [x for x, _ in drawn_in(key, symbols)] == list(taken):
            indices = [i for _, own in drawn_in(key, symbols) for i in own]
            names = {i: indices.index(i) for i in indices}
            fixed = [(x, tuple(names.get(i, i + len(shape)) for i in own)) for x, own in key if x not in symbols]
            fixed += [(m.ones(Term(axis)).node, (k,)) for k, axis in enumerate(shape)]
            fixed += [(m.eye(Term(shape[k])).node, (names[i], k)) for k, i in enumerate(indices) if names[i] != k]
            terms.append((fixed, c))
    return guarded(written(collected(terms, len(shape)), shape), of_degree(tree, symbols, len(taken)))


def of_degree(tree: Node, symbols: Symbols, only: int | None) -> Polynomial:
    return {key: c for key, c in _expanded(tree, symbols).items() if only in (None, len(drawn_in(key, symbols)))}


def guarded(value: Term, polynomial: Polynomial) -> Term:
    """A factor that has dropped out may still leave the whole undefined, or make its mean diverge."""
    kept = set(walk(value.node))
    for x in dict.fromkeys(x for key in polynomial for x, _ in key):
        if x not in kept and x.op not in (*SYMBOLS, "ones", "eye"):
            value = provided(value, Term(x))
    return value
