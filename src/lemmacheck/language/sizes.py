"""Arithmetic on sizes and indices: their value at a point, and a normal form that decides equality."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from lemmacheck.language import limits
from lemmacheck.language.errors import PastLimit, Undefined
from lemmacheck.language.tree import INF, ONE, SYMBOLS, ZERO, Node, node, number, unnamed

Rational = int | Fraction
Polynomial = dict[tuple[Node, ...], Fraction]


def _whole(value: Rational, least: float = -math.inf) -> int:
    if value.denominator != 1 or value < least:
        raise Undefined("a size or an index is not a whole number in range")
    return int(value)


def _within_limit(digits: float) -> None:
    if digits > limits.DIGITS:
        raise OverflowError(f"this number has more than {limits.DIGITS:,} digits")


def _divide(a: Rational, b: Rational) -> Fraction:
    if b == 0:
        raise Undefined("division by zero")
    return Fraction(a) / b


def _power(base: Rational, exponent: Rational) -> Rational:
    times = abs(_whole(exponent))
    if (height := max(abs(base.numerator), base.denominator)) > 1:
        _within_limit(min(times, 10**9) * math.log10(height))
    return base**times if exponent >= 0 else _divide(1, base**times)


def _factorial(n: Rational) -> int:
    _within_limit(math.lgamma(min(_whole(n, 0), 10**9) + 1) / math.log(10))
    return math.factorial(int(n))


def _comb(n: Rational, k: Rational) -> int:
    n, k = _whole(n, 0), _whole(k)
    _within_limit(min(k, n - k, 10**9) * math.log10(n + 1))
    return math.comb(n, k) if k >= 0 else 0


RATIONAL_RULES: dict[str, Callable[..., Rational]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "**": _power,
    "neg": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "mod": lambda a, b: a - b * math.floor(_divide(a, b)),
    "maximum": max,
    "minimum": min,
    "factorial": _factorial,
    "comb": _comb,
    "natural": lambda k: _whole(k, 0),
}


def is_integer_symbol(tree: Node) -> bool:
    return tree.op in ("variable", "bound") and tree.domain.op in ("integer", "range")


def is_count(tree: Node) -> bool:
    """Whether a tree is rational arithmetic on integer symbols, and so may serve as a size or an index."""
    tree = unnamed(tree)
    if tree.op in SYMBOLS:
        return is_integer_symbol(tree)
    return tree.op == "number" or (tree.op in RATIONAL_RULES and all(map(is_count, tree.args)))


def rational(tree: Node, values: Mapping[Node, Any]) -> Rational:
    """The value of a count, given its symbols."""
    tree = unnamed(tree)
    if tree.op == "number":
        value: Fraction = tree.data
        return value.numerator if value.denominator == 1 else value
    if tree.op in SYMBOLS:
        return int(values[tree])
    result = RATIONAL_RULES[tree.op](*(rational(arg, values) for arg in tree.args))
    _within_limit(max(result.numerator.bit_length(), result.denominator.bit_length()) * math.log10(2) - 1)
    return result


def whole(tree: Node, values: Mapping[Node, Any]) -> int:
    """The value of a count that has to be an integer."""
    return _whole(rational(tree, values))


def dimensions(tree: Node, values: Mapping[Node, Any]) -> tuple[int, ...]:
    """The shape of a tree at given sizes."""
    shape = tuple(_whole(rational(axis, values), 0) for axis in tree.shape)
    if math.prod(shape) > limits.ENTRIES:
        raise OverflowError(f"an array has more than {limits.ENTRIES:,} entries")
    return shape


def constant(tree: Node) -> Fraction | None:
    """The value of a tree that is plainly a rational constant."""
    if tree.free or not is_count(tree):
        return None
    try:
        return Fraction(rational(tree, {}))
    except Undefined:
        return None
    except OverflowError as error:
        raise PastLimit(str(error)) from None


def polynomial(tree: Node) -> Polynomial:
    """A count as coefficients of products of symbols. Any other operation is one more symbol."""
    tree = unnamed(tree)
    if (value := constant(tree)) is not None:
        return {(): value} if value else {}
    parts = [] if tree.op in SYMBOLS else [polynomial(arg) for arg in tree.args]
    match tree.op, parts:
        case "+", [a, b]:
            return _add(a, b)
        case "-", [a, b]:
            return _add(a, b, -1)
        case "neg", [a]:
            return _add({}, a, -1)
        case "*", [a, b]:
            return _multiply(a, b)
        case "/", [a, b] if set(b) == {()}:
            return _add({}, a, 1 / b[()])
        case "**", [a, b] if set(b) == {()} and b[()] in (1, 2, 3):
            return reduce(_multiply, [a] * int(b[()]))
        case (("minimum" | "maximum"), [a, b]):
            for low, high in ((a, b), (b, a)):
                if _never_negative(_add(high, low, -1)):
                    return low if tree.op == "minimum" else high
            return {(node(tree.op, tuple(sorted(map(_written, parts), key=repr))),): Fraction(1)}
    return {(node(tree.op, tuple(map(_written, parts))) if parts else tree,): Fraction(1)}


def _add(a: Polynomial, b: Polynomial, times: Rational = 1) -> Polynomial:
    total = {key: a.get(key, Fraction(0)) + times * b.get(key, 0) for key in a | b}
    return {key: value for key, value in total.items() if value}


def _multiply(a: Polynomial, b: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for left, factor in a.items():
        total = _add(total, {tuple(sorted(left + right, key=repr)): c for right, c in b.items()}, factor)
    if len(total) > limits.DEPTH:
        raise PastLimit(f"a size has more than {limits.DEPTH} terms")
    return total


def _never_negative(terms: Polynomial) -> bool:
    """By the bounds of its symbols, last first: a + s * b is at least a + lo * b wherever b is not negative."""
    symbols = {atom for atoms in terms for atom in atoms}
    if not symbols:
        return terms.get((), 0) >= 0
    last = max(symbols, key=lambda symbol: (len(symbol.free), symbol.digest))
    rest = {atoms: c for atoms, c in terms.items() if last not in atoms}
    slope = {atoms[: (k := atoms.index(last))] + atoms[k + 1 :]: c for atoms, c in terms.items() if last in atoms}
    return any(
        _never_negative(_add({}, slope, side)) and _never_negative(_add(rest, _multiply(polynomial(end), slope)))
        for side, end in _bounds(last)
    )


def _bounds(atom: Node) -> list[tuple[int, Node]]:
    """The lower bound of an integer symbol after a 1, and its upper bound after a -1, where those are counts."""
    if not is_integer_symbol(atom):
        return []
    lo, hi, *step = atom.domain.args
    if step and (constant(step[0]) or 0) < 1:
        return []
    return [(side, end) for side, end in ((1, lo), (-1, node("-", (hi, ONE)) if step else hi)) if is_count(end)]


def _written(terms: Polynomial) -> Node:
    total = None
    for atoms, c in sorted(terms.items(), key=lambda term: (term[1] < 0, -len(term[0]), repr(term[0]))):
        factors = atoms if atoms and abs(c) == 1 else (number(abs(c)), *atoms)
        product = reduce(lambda a, b: node("*", (a, b)), factors)
        if total is None:
            total = product if c > 0 else node("neg", (product,))
        else:
            total = node("+" if c > 0 else "-", (total, product))
    return total or ZERO


@lru_cache(maxsize=4096)
def normal(tree: Node) -> Node:
    """The one spelling of a count: `1 + n` and `n + 1` become the same node."""
    return _written(polynomial(tree))


def combine(op: str, *counts: Node) -> Node:
    """The normal form of an operation on counts."""
    return normal(node(op, counts))


def at_most(a: Node, b: Node) -> bool:
    """Whether the domains of their symbols show that one count never exceeds another."""
    return _never_negative(_add(polynomial(b), polynomial(a), -1))


def is_negative(tree: Node) -> bool:
    """Whether a count is below 0, or is written with minus signs alone, as `-k` is, and may be."""
    if at_most(ZERO, tree):
        return False
    return all(c < 0 for c in polynomial(tree).values()) or at_most(tree, number(-1))


def is_whole(tree: Node) -> bool:
    """Whether a tree is a polynomial in integer symbols with whole coefficients."""
    terms = polynomial(tree).items() if is_count(tree) else None
    return terms is not None and all(c.denominator == 1 and all(map(is_integer_symbol, s)) for s, c in terms)


SIZE_DOMAIN = node("integer", (ONE, INF))
