"""Quantities for certain, one case at a time. An undefined one raises `Undefined`."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import arb, fmpq

from lemmacheck.evaluate.choice import reference
from lemmacheck.evaluate.exact import linear, scalars, spectra
from lemmacheck.evaluate.exact.scalars import Undecided, analytic
from lemmacheck.evaluate.interpreter import Array, Interpreter, Rule, eager, flat, matmul, matrix_power
from lemmacheck.language import Node, Undefined, apply, facts

if TYPE_CHECKING:
    from lemmacheck.evaluate.exact import Exact


def as_case(value: Any) -> Array:
    """A number or an array, with the axis of its one case."""
    return np.array(value, object)[..., None]


def entrywise(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: np.frompyfunc(function, len(args), 1)(*args)


def _one_case(function: Callable[..., Any]) -> Callable[..., Array]:
    return lambda *args: as_case(function(*(x[..., 0] for x in args)))


def _raise(ev: Exact, base: Node, exponent: Array) -> Any:
    if base.op == "norm" and len(base.args) == 1:  # so that a squared norm stays rational
        return _raise(ev, apply("sum", apply("*", *base.args * 2)), exponent / 2)
    if base.op == "sqrt":
        ev(base)
        return entrywise(functools.partial(scalars.power, nonnegative=True))(ev(base.args[0]), exponent / 2)
    return entrywise(functools.partial(scalars.power, nonnegative=facts.is_nonnegative(base)))(ev(base), exponent)


def is_symmetric(ev: Exact, A: Array, *parts: Node) -> bool:
    """Whether a matrix, the sum or difference of these parts, is symmetric."""
    if all(facts.is_symmetric(part, ev.symmetric_symbols) for part in parts):
        return True
    pairs = [(A[i, j], A[j, i]) for i in range(len(A)) for j in range(i)]
    return not any(scalars.differ(*pair) for pair in pairs) and all(scalars.compare(*pair) == 0 for pair in pairs)


def _symmetric(ev: Exact, tree: Node) -> Array:
    """The first argument of a tree, which has to be symmetric."""
    A: Array = ev(tree.args[0])[..., 0]
    if not is_symmetric(ev, A, tree.args[0]):
        raise Undefined("its argument is not symmetric")
    return A


def _eigvecs(ev: Exact, tree: Node) -> Array:
    A = _symmetric(ev, tree)
    # Arguments that may be equal share a reference, and so get the same choice if they are.
    twins = {
        owner for owner, B in ev.eigenbases if A.shape == B.shape and not any(map(scalars.differ, A.flat, B.flat))
    }
    if len(twins) > 1:
        raise Undecided
    owner = twins.pop() if twins else tree
    ev.eigenbases.append((owner, A))
    return as_case(spectra.eigvecs(A, reference(owner, ev.choice, len(A)).astype(object)))


def _largest(items: Iterable[Array]) -> Array:
    if not (items := list(items)):
        raise Undefined("the maximum of nothing")
    top: Array = functools.reduce(entrywise(scalars.maximum), items)
    if any(x == arb.neg_inf() for x in top.flat):
        raise Undefined("the maximum of nothing")
    return top


def each_round(ev: Interpreter, loop: Node) -> Iterable[Any]:
    index, body = loop.args
    return (ev.at(index, k)(body) for k in ev.rounds(index))


def _fold(ev: Exact, tree: Node, items: Iterable[Array], combine: Callable[..., Any], start: int) -> Array:
    result: Array = functools.reduce(combine, items, ev.spread(ev.number(start), tree))
    return result


_product, _inverse = _one_case(linear.product), _one_case(linear.inv)

RULES: dict[str, Rule] = {
    "pi": lambda ev, t: as_case(arb.pi()),
    "inf": lambda ev, t: as_case(arb.pos_inf()),
    "/": eager(entrywise(scalars.divide)),
    "**": lambda ev, t: _raise(ev, t.args[0], ev(t.args[1])),
    "sqrt": lambda ev, t: _raise(ev, t.args[0], as_case(fmpq(1, 2))),
    "exp": eager(entrywise(analytic(arb.exp))),
    "log": eager(entrywise(scalars.log)),
    "sin": eager(entrywise(analytic(arb.sin))),
    "cos": eager(entrywise(analytic(arb.cos))),
    "arctan": eager(entrywise(analytic(arb.atan))),
    "sign": eager(entrywise(lambda x: fmpq(scalars.sign(x)))),
    "floor": eager(entrywise(scalars.floor)),
    "maximum": eager(entrywise(scalars.maximum)),
    "xlogy": eager(entrywise(scalars.xlogy)),
    **{op: eager(entrywise(scalars.counting(op))) for op in ("natural", "factorial", "comb")},
    "where": lambda ev, t: ev.spread(ev(t.args[1] if ev(t.args[0]) else t.args[2]), t),
    "sum": lambda ev, t: _fold(ev, t, flat(ev, ev(t.args[0])), operator.add, 0),
    "prod": lambda ev, t: _fold(ev, t, flat(ev, ev(t.args[0])), operator.mul, 1),
    "max": lambda ev, t: _largest(flat(ev, ev(t.args[0]))),
    "sort": eager(_one_case(lambda x: spectra.descending(list(x)))),
    "sum_over": lambda ev, t: _fold(ev, t, each_round(ev, t), operator.add, 0),
    "prod_over": lambda ev, t: _fold(ev, t, each_round(ev, t), operator.mul, 1),
    "max_over": lambda ev, t: _largest(each_round(ev, t)),
    "stack_over": lambda ev, t: np.array(list(each_round(ev, t)), object).reshape(*ev.shape(t), 1),
    "@": matmul(_product),
    "matrix_power": matrix_power(_product, _inverse),
    "inv": eager(_inverse),
    "det": eager(_one_case(linear.det)),
    "pinv": eager(_one_case(linear.pinv)),
    "rank": eager(_one_case(linear.rank)),
    "expm": eager(_one_case(linear.expm)),
    "svdvals": eager(_one_case(spectra.svdvals)),
    "spectral_radius": eager(_one_case(spectra.spectral_radius)),
    "eigvals": lambda ev, t: as_case(spectra.eigvals(_symmetric(ev, t))),
    "eigvecs": _eigvecs,
    "logm": lambda ev, t: as_case(spectra.logm(_symmetric(ev, t))),
    "powm": lambda ev, t: as_case(spectra.powm(_symmetric(ev, t), ev(t.args[1])[0], facts.is_psd(t.args[0]))),
}
