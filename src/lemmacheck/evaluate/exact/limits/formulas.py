"""An integrand as scalar formulas in its variable, one for each entry, with everything else already a number."""

from __future__ import annotations

import functools

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flint import fmpq

from lemmacheck.evaluate.exact.scalars import Real, Undecided
from lemmacheck.evaluate.exact.values import as_case, entrywise
from lemmacheck.evaluate.interpreter import MOVEMENT, Array, Interpreter, Rule, flat, matmul
from lemmacheck.language import DEFINITIONS, Node, Term, apply, walk
from lemmacheck.language.calculus.adjoints import smoothed

if TYPE_CHECKING:
    from lemmacheck.evaluate.exact import Exact


@dataclass(frozen=True, eq=False)
class Formula:
    """An operation on formulas and numbers. "x" is the variable, and "if" chooses by the sign of its first argument."""

    op: str
    args: tuple[Any, ...] = ()


Scalar = Formula | Real
X = Formula("x")
_FUNCTIONS = ("exp", "log", "sin", "cos", "arctan", "gamma", "lgamma", "factorial", "comb", "erf", "erfc")


def formula(op: str, *args: Scalar) -> Scalar:
    match op, args:
        case "*", (a, b) if not any(isinstance(arg, Formula) for arg in args):
            return a * b  # type: ignore[operator]
        case "+", (a, b) if not any(isinstance(arg, Formula) for arg in args):
            return a + b  # type: ignore[operator]
    return Formula(op, args)


_add, _multiply = (entrywise(functools.partial(formula, op)) for op in "+*")


def _operation(op: str) -> Rule:
    return lambda ev, tree: entrywise(functools.partial(formula, op))(*map(ev, tree.args))


def _power(ev: Tracer, tree: Node) -> Any:
    return _operation("**")(ev, tree) if (equal := smoothed(Term(tree))) is None else ev(equal.node)


def _negated(x: Array) -> Array:
    result: Array = _multiply(as_case(fmpq(-1)), x)
    return result


def _choose(gap: Array, negative: Array, positive: Array) -> Array:
    result: Array = entrywise(functools.partial(formula, "if"))(gap, negative, positive)
    return result


def _where(ev: Tracer, condition: Node, then: Array, otherwise: Array) -> Array:
    """Here a tie may take either branch, and both are enclosed."""
    if ev.variable not in condition.free:
        return then if ev(condition) else otherwise
    first, second = condition.args[0], condition.args[-1]
    match condition.op:
        case "<" | "<=" if not first.shape and not second.shape:
            return _choose(ev(apply("-", first, second)), then, otherwise)
        case "==" | "!=" if not first.shape and not second.shape:
            tie, rest = (then, otherwise) if condition.op == "==" else (otherwise, then)
            gap = ev(apply("-", first, second))
            return _choose(gap, rest, _choose(gap, tie, rest))
        case "not":
            return _where(ev, first, otherwise, then)
        case "and":
            return _where(ev, first, _where(ev, second, then, otherwise), otherwise)
        case "or":
            return _where(ev, first, then, _where(ev, second, then, otherwise))
    raise Undecided


def _branch(ev: Tracer, tree: Node) -> Array:
    condition, then, otherwise = tree.args
    if ev.variable not in condition.free:
        return ev.spread(ev(then if ev(condition) else otherwise), tree)
    return _where(ev, condition, ev(then), ev(otherwise))


def _fold(combine: Any, items: Any, start: int) -> Array:
    result: Array = functools.reduce(combine, items) if len(items := list(items)) else as_case(fmpq(start))
    return result


def _rounds(ev: Tracer, loop: Node) -> list[Array]:
    return [ev.at(loop.args[0], k)(loop.args[1]) for k in ev.rounds(loop.args[0])]


def _product(A: Array, B: Array) -> Array:
    return _fold(_add, _multiply(A.swapaxes(0, 1)[:, :, None], B[:, None]), 0)


_MOVING = ("T", "flip", "vec", "stack", "row", "block", "index", "diag")


class Tracer(Interpreter):
    """Runs a tree with a formula for its variable. What does not mention the variable is left to `Exact`."""

    rules: dict[str, Rule] = {  # type: ignore[misc]
        **{op: MOVEMENT[op] for op in _MOVING},
        **{op: _operation(op) for op in ("+", "*", "/", *_FUNCTIONS)},
        "**": _power,
        "-": lambda ev, t: _add(ev(t.args[0]), _negated(ev(t.args[1]))),
        "neg": lambda ev, t: _negated(ev(t.args[0])),
        "sqrt": lambda ev, t: entrywise(functools.partial(formula, "**"))(ev(t.args[0]), as_case(fmpq(1, 2))),
        "xlogy": lambda ev, t: ev(apply("*", t.args[0], apply("log", t.args[1]))),
        "abs": lambda ev, t: _choose(x := ev(t.args[0]), _negated(x), x),
        "sign": lambda ev, t: _choose(x := ev(t.args[0]), ev.number(-1), _choose(x, ev.number(0), ev.number(1))),
        "maximum": lambda ev, t: _choose(ev(apply("-", *t.args)), ev(t.args[1]), ev(t.args[0])),
        "where": _branch,
        "@": matmul(_product),
        "sum": lambda ev, t: _fold(_add, flat(ev, ev(t.args[0])), 0),
        "prod": lambda ev, t: _fold(_multiply, flat(ev, ev(t.args[0])), 1),
        "sum_over": lambda ev, t: ev.spread(_fold(_add, _rounds(ev, t), 0), t),
        "prod_over": lambda ev, t: ev.spread(_fold(_multiply, _rounds(ev, t), 1), t),
    }

    def __init__(self, exact: Exact, variable: Node) -> None:
        super().__init__(exact.counts, {variable: as_case(X)})
        self.exact, self.variable = exact, variable

    def __call__(self, tree: Node) -> Any:
        if self.variable not in tree.free:
            return self.exact(tree)
        if tree not in self.memo and tree.op not in self.rules and tree.op not in DEFINITIONS:
            raise Undecided
        return super().__call__(tree)

    def number(self, value: Any) -> Array:
        return self.exact.number(value)

    def whole(self, count: Node) -> int:
        if self.variable in count.free:
            raise Undecided
        return super().whole(count)

    def at(self, index: Node, value: int) -> Any:
        return Tracer(self.exact.at(index, value), self.variable)

    def rounds(self, index: Node) -> range:
        if self.variable in index.free:
            raise Undecided
        return super().rounds(index)


def formulas(ev: Exact, binder: Node) -> Array:
    """The body of an integral or a series, entry by entry."""
    x, body = binder.args
    if any(x in axis.free for part in walk(body) for axis in part.shape):
        raise Undecided
    traced: Array = Tracer(ev, x)(body)
    return traced
