"""An integrand as scalar formulas in its variable, one for each entry, with everything else already a number."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from flint import arb, fmpq

from lemmacheck.evaluate.exact.scalars import Real, Undecided
from lemmacheck.evaluate.exact.values import as_case, each_round, entrywise
from lemmacheck.evaluate.interpreter import MOVEMENT, Array, Interpreter, Rule, eager, flat, matmul
from lemmacheck.language import DEFINITIONS, Node, Term, apply, walk
from lemmacheck.language.calculus.adjoints import smoothed
from lemmacheck.language.text import UNBOUNDED

if TYPE_CHECKING:
    from lemmacheck.evaluate.exact import Exact


@dataclass(frozen=True, eq=False)
class Formula:
    """An operation on formulas and numbers.

    "x" is the variable of the integral at some depth, "integral" runs the next one over [0, 1], and "if" chooses by
    the sign of its first argument.
    """

    op: str
    args: tuple[Any, ...] = ()


Scalar = Formula | Real
_FUNCTIONS = ("exp", "sin", "cos", "arctan", "gamma", "lgamma", "factorial", "comb", "floor", "erf", "erfc")


def _each(op: str, *args: Array) -> Array:
    """An operation on each entry. Sums and products of numbers are worked out."""

    def entry(*parts: Any) -> Any:
        if op in ("+", "*") and not any(isinstance(part, Formula) for part in parts):
            return parts[0] + parts[1] if op == "+" else parts[0] * parts[1]
        return Formula(op, parts)

    result: Array = entrywise(entry)(*args)
    return result


_add, _multiply = (functools.partial(_each, op) for op in "+*")
_choose = functools.partial(_each, "if")  # from a gap, the value where it is negative, and where it is positive


def _operation(op: str) -> Rule:
    return lambda ev, tree: _each(op, *map(ev, tree.args))


def _power(ev: Tracer, tree: Node) -> Any:
    return _operation("**")(ev, tree) if (equal := smoothed(Term(tree))) is None else ev(equal.node)


def _log(f: Scalar) -> Scalar:
    """The logarithm of a density, with its exponential undone: on a complex ball, that would wind around 0."""
    match f:
        case Formula("exp", (exponent,)):
            result: Scalar = exponent
            return result
        case Formula("*" | "/" as op, (a, b)) if _is_positive(a) or _is_positive(b):
            return Formula("+", (_log(a), _log(b) if op == "*" else Formula("*", (fmpq(-1), _log(b)))))
    return Formula("log", (f,))


def _is_positive(f: Scalar) -> bool:
    if not isinstance(f, Formula):
        return f > 0
    return f.op == "exp" or (f.op in ("*", "/") and all(map(_is_positive, f.args)))


def _negated(x: Array) -> Array:
    return _multiply(as_case(fmpq(-1)), x)


def _matrix_power(ev: Tracer, tree: Node) -> Array:
    """For k >= 0, no entry of A**k is larger than opnorm(A)**k. That serves the tail of a series."""
    A, k = tree.args
    if ev.varies(A):
        raise Undecided
    bound = _multiply(as_case(arb(0, 1)), _each("**", ev(apply("opnorm", A)), ev(k)))
    return ev.spread(_choose(ev(k), _each("undefined", ev(k)), bound), tree)


def _inner_integral(ev: Tracer, tree: Node) -> Array:
    y, body = tree.args
    if len(ev.variables) > 1 or any(end in UNBOUNDED for end in y.domain.args):
        raise Undecided
    lo, length = ev(y.domain.args[0]), ev(apply("-", *y.domain.args[::-1]))
    point = _add(lo, _multiply(length, as_case(Formula("x", (len(ev.variables),)))))
    return _multiply(length, _each("integral", Tracer(ev.exact, {**ev.variables, y: point})(body)))


def _where(ev: Tracer, condition: Node, then: Array, otherwise: Array) -> Array:
    """Here a tie may take either branch, and both are enclosed."""
    if not ev.varies(condition):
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
    if not ev.varies(condition):
        return ev.spread(ev(then if ev(condition) else otherwise), tree)
    return _where(ev, condition, ev(then), ev(otherwise))


def _fold(combine: Any, items: Any, start: int) -> Array:
    result: Array = functools.reduce(combine, items) if len(items := list(items)) else as_case(fmpq(start))
    return result


def _product(A: Array, B: Array) -> Array:
    return _fold(_add, _multiply(A.swapaxes(0, 1)[:, :, None], B[:, None]), 0)


_MOVING = ("T", "flip", "vec", "stack", "row", "block", "index", "diag")


class Tracer(Interpreter):
    """Runs a tree with a formula for its variable. What does not mention the variable is left to `Exact`."""

    rules: ClassVar[dict[str, Rule]] = {
        **{op: MOVEMENT[op] for op in _MOVING},
        **{op: _operation(op) for op in ("+", "*", "/", *_FUNCTIONS)},
        "**": _power,
        "log": eager(entrywise(_log)),
        "-": lambda ev, t: _add(ev(t.args[0]), _negated(ev(t.args[1]))),
        "neg": lambda ev, t: _negated(ev(t.args[0])),
        "sqrt": lambda ev, t: _each("**", ev(t.args[0]), as_case(fmpq(1, 2))),
        "xlogy": lambda ev, t: ev(apply("*", t.args[0], apply("log", t.args[1]))),
        "abs": lambda ev, t: _choose(x := ev(t.args[0]), _negated(x), x),
        "sign": lambda ev, t: _choose(x := ev(t.args[0]), ev.number(-1), _choose(x, ev.number(0), ev.number(1))),
        "maximum": lambda ev, t: _choose(ev(apply("-", *t.args)), ev(t.args[1]), ev(t.args[0])),
        "where": _branch,
        "matrix_power": _matrix_power,
        "integral_over": _inner_integral,
        "@": matmul(_product),
        "sum": lambda ev, t: _fold(_add, flat(ev, ev(t.args[0])), 0),
        "prod": lambda ev, t: _fold(_multiply, flat(ev, ev(t.args[0])), 1),
        "sum_over": lambda ev, t: ev.spread(_fold(_add, each_round(ev, t), 0), t),
        "prod_over": lambda ev, t: ev.spread(_fold(_multiply, each_round(ev, t), 1), t),
    }

    def __init__(self, exact: Exact, variables: dict[Node, Array]) -> None:
        super().__init__(exact.counts, variables)
        self.exact, self.variables = exact, variables

    def varies(self, tree: Node) -> bool:
        return not tree.free.isdisjoint(self.variables)

    def __call__(self, tree: Node) -> Any:
        if not self.varies(tree):
            return self.exact(tree)
        if tree not in self.memo and tree.op not in self.rules and tree.op not in DEFINITIONS:
            raise Undecided
        return super().__call__(tree)

    def number(self, value: Any) -> Array:
        return self.exact.number(value)

    def whole(self, count: Node) -> int:
        if self.varies(count):
            raise Undecided
        return super().whole(count)

    def at(self, index: Node, value: int) -> Any:
        return Tracer(self.exact.at(index, value), self.variables)

    def rounds(self, index: Node) -> range:
        if self.varies(index):
            raise Undecided
        return super().rounds(index)


def formulas(ev: Exact, binder: Node) -> Array:
    """The body of an integral or a series, entry by entry."""
    x, body = binder.args
    if any(x in axis.free for part in walk(body) for axis in part.shape):
        raise Undecided
    traced: Array = Tracer(ev, {x: as_case(Formula("x", (0,)))})(body)
    return traced
