"""An exact point as people and JSON read it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from lemmacheck.evaluate import Array, Exact, Meaning, Point, Undecided
from lemmacheck.evaluate.exact.scalars import Real, differ, fraction, rational, tidy
from lemmacheck.evaluate.interpreter import Interpreter
from lemmacheck.language import Node, Proposition, Undefined, apply, number, plain, substitute, to_latex, to_text
from lemmacheck.language.logic import RELATIONS
from lemmacheck.language.sizes import is_integer_symbol
from lemmacheck.language.text import decimal
from lemmacheck.language.tree import unnamed

_BITS = 512
_DIGITS = (6, 12, 24, 48, 96)  # the fewest that tell two sides apart
_SHORT = 12  # characters in a fraction that is easier to read than its decimal


@dataclass(frozen=True)
class Side:
    """Part of the claim, evaluated. A value is a string or nested lists of them; a rounded one starts with `≈`."""

    text: str
    latex: str
    value: Any


@dataclass(frozen=True)
class Witness:
    values: Mapping[str, Any]  # integers, exact strings such as "3/5", and nested lists of those
    sides: tuple[Side, ...]  # left, right and perhaps more, of the relation that decides the claim here
    point: Point

    @classmethod
    def at(cls, proposition: Proposition, meaning: Meaning, point: Point) -> Witness:
        values: dict[str, Any] = {size.data: value for size, value in point.sizes.items()}
        for symbol, array in point.values.items():
            values[symbol.data] = _each((lambda x: int(x.p)) if is_integer_symbol(symbol) else _exactly, array)
        values |= {symbol.data: to_text(tree) for symbol, tree in point.formulas.items()}
        sides: tuple[Side, ...] = ()
        with ctx.workprec(_BITS), suppress(Undecided, Undefined, OverflowError):
            ev = point.under(meaning.exact)
            with suppress(Undecided):  # evaluated in the judge's order, so that the eigenvectors are the judge's
                all(map(ev, (*meaning.proposition.hypotheses, meaning.proposition.goal)))
            values |= _chosen_eigenvectors(proposition, ev)
            sides = _sides(ev, meaning.shown(deciding_relation(ev, proposition.goal, lambda part: ev(plain(part)))))
        return cls(values, sides, point)


def point_from(proposition: Proposition, values: Mapping[str, Any], choice: int = 0) -> Point:
    """The point that `Witness.values` describes. Raises KeyError, TypeError or ValueError if it is not one."""
    sizes = {size: int(values[size.data]) for size in proposition.sizes}
    read = np.frompyfunc(_read, 1, 1)
    others = (symbol for symbol in proposition.variables if symbol not in sizes)
    return Point(sizes, {s: read(np.array(values[s.data], object)[..., None]) for s in others}, choice)


def _read(text: str | int) -> fmpq:
    if not re.fullmatch(r"-?[\d.]+(/\d+|e-?\d{1,4})?", str(text)):
        raise ValueError(f"not an exact number: {text!r}")
    return rational(Fraction(text))


def _each(function: Any, array: Array) -> Any:
    return np.frompyfunc(function, 1, 1)(array)[..., 0].tolist()


def _exactly(x: fmpq) -> str:
    spellings = [str(x)]
    if x.height_bits() < 10_000 and number(size := abs(fraction(x))).op == "number" and len(str(x)) > 5:
        spellings.append("-" * (x < 0) + decimal(size))
    return min(spellings, key=len)


def _rounded(x: Real, digits: int) -> str:
    if (
        isinstance(x := tidy(x), fmpq)
        and x.height_bits() < 2000
        and len(text := _exactly(x)) <= max(_SHORT, digits)
    ):
        return text
    return "≈" + _to_digits(x, digits)


def _to_digits(x: Real, digits: int) -> str:
    return "0" if arb(x).contains(arb(0)) else arb(x).mid().str(digits, radius=False)


def _chosen_eigenvectors(proposition: Proposition, ev: Exact) -> dict[str, Any]:
    names = {unnamed(tree): tree.data for tree in proposition.definitions}
    return {
        names.get(tree, to_text(tree)): _each(lambda x: _rounded(x, _DIGITS[2]).lstrip("≈"), ev.memo[plain(tree)])
        for tree in proposition.nodes
        if tree.op == "eigvecs" and plain(tree) in ev.memo
    }


def deciding_relation(ev: Interpreter, statement: Node, holds: Callable[[Node], bool]) -> Node:
    """The first relation that fails, or else the last."""
    statement = unnamed(statement)
    parts = list(statement.args)
    if statement.is_binder:
        index, body = parts
        parts = [substitute(body, {index: number(k)}) for k in ev.rounds(index)]
    if statement.op in RELATIONS or not parts:
        return statement
    if statement.op != "implies":
        parts = [next((part for part in parts[:-1] if not holds(part)), parts[-1])]
    return deciding_relation(ev, parts[-1], holds)


def _sides(ev: Exact, relation: Node) -> tuple[Side, ...]:
    if relation.op not in RELATIONS:
        return ()
    trees = list(relation.args)
    pairs = [pair for pair in np.broadcast(*(ev(plain(side)) for side in trees)) if differ(*pair)]
    digits = next((d for d in _DIGITS if all(_to_digits(a, d) != _to_digits(b, d) for a, b in pairs)), _DIGITS[-1])
    sides = [_side(ev, tree, digits) for tree in trees]
    if relation.op in ("<<", ">>") and any(tree.shape for tree in trees):
        low, high = trees if relation.op == "<<" else trees[::-1]
        with suppress(Undecided, Undefined):
            sides.append(_side(ev, apply("eigvals", apply("-", high, low) if low.shape else high), _DIGITS[0]))
    return tuple(sides)


def _side(ev: Exact, tree: Node, digits: int) -> Side:
    return Side(to_text(tree), to_latex(tree), _each(lambda x: _rounded(x, digits), ev(plain(tree))))
