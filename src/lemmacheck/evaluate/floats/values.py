"""Quantities in floating point, a whole batch at a time. NaN marks a case where one is undefined."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from lemmacheck.evaluate.floats import kernels
from lemmacheck.evaluate.interpreter import (
    Array,
    Interpreter,
    Rule,
    eager,
    flat,
    subscript,
)
from lemmacheck.language import Node, Undefined, sizes, walk


def defined(condition: Array, value: Array) -> Array:
    return value if condition.all() else np.where(condition, value, np.nan)


def or_nan(ev: Interpreter, tree: Node) -> Array:
    """The value of a tree, or NaN if the sizes alone leave it undefined or LAPACK gives up on the batch."""
    try:
        value: Array = ev(tree)
    except (Undefined, np.linalg.LinAlgError):
        return ev.number(0) * np.nan
    return value


def _power(ev: Interpreter, tree: Node) -> Array:
    base, exponent = tree.args
    k = sizes.constant(exponent)
    if base.op == "norm" and len(base.args) == 1 and k == 2:
        return _sum_of_squares(ev, base)
    x: Array = ev(base)
    if k in (2, 3, 4):
        square = x * x
        return square if k == 2 else square * (x if k == 3 else square)
    p = ev(exponent)
    return defined(((x != 0) | (p >= 0)) & ~np.isnan(x + p), x**p)


def _sum_of_squares(ev: Interpreter, norm: Node) -> Array:
    x = flat(ev, ev(norm.args[0]))
    return kernels.dot(x, x)


def log(x: Array) -> Array:
    return defined(x > 0, np.log(x))


def _is_whole(x: Array) -> Array:
    result: Array = x == np.round(x)
    return result


def _factorial(n: Array) -> Array:
    from scipy.special import gamma

    return defined(_is_whole(n) & (n >= 0), gamma(n + 1))


def _comb(n: Array, k: Array) -> Array:
    from scipy.special import comb

    return defined(_is_whole(n) & _is_whole(k) & (n >= 0), np.round(comb(n, k)))


def _softmax(ev: Interpreter, tree: Node) -> Array:
    x = ev(tree.args[0])
    weights: Array = np.exp(x - flat(ev, x).max(0, initial=-np.inf))
    return weights / flat(ev, weights).sum(0)  # type: ignore[no-any-return]


def _largest(x: Array) -> Array:
    top = x.max(0, initial=-np.inf)
    return defined(top > -np.inf, top)


def _where(ev: Interpreter, tree: Node) -> Array:
    margin, then, otherwise = (or_nan(ev, arg) for arg in tree.args)
    return ev.spread(np.where(margin < 0, then, np.where(margin >= 0, otherwise, np.nan)), tree)


@lru_cache(maxsize=1024)
def is_vectorised(loop: Node) -> bool:
    """Whether all rounds of a loop can run at once: its index decides no shape and no inner loop."""
    index, body = loop.args
    for part in walk(body):
        counts = part.args if part.op in ("slice", "range") else part.args[1:] if part.op == "matrix_power" else ()
        opaque = (part,) if part.is_average or part.op == "eigvecs" else ()  # their rules want one number
        if any(index in tree.free for tree in (*counts, *part.shape, *opaque)):
            return False
    return True


def each_round(ev: Interpreter, loop: Node) -> Array:
    """The body of a loop in every round, along the first axis."""
    index, body = loop.args
    rounds = ev.rounds(index)
    if not rounds:
        return np.zeros((0, *ev.shape(body), *[1] * ev.case_axes))
    if not is_vectorised(loop):
        rows = [(or_nan if body.truth else Interpreter.__call__)(ev.at(index, k), body) for k in rounds]
        return np.stack(np.broadcast_arrays(*rows))
    inner = ev.inside({index: np.array(rounds, float).reshape(-1, *[1] * ev.case_axes)}, new_axis=True)
    inner.counts = {symbol: value for symbol, value in ev.counts.items() if symbol is not index}
    values = np.moveaxis(inner(body), len(body.shape), 0)
    return np.broadcast_to(values, (len(rounds), *values.shape[1:]))


def _index(ev: Interpreter, tree: Node) -> Array:
    x: Array = ev(tree.args[0])
    for axis, key in reversed(list(enumerate(tree.args[1:]))):
        length = x.shape[axis]
        if all(symbol in ev.counts for symbol in key.free):
            x = x[(*[slice(None)] * axis, subscript(ev, key, length))]
        elif length == 0:
            raise Undefined("an index is out of range")
        else:
            wanted = ev(key)
            valid = _is_whole(wanted) & (wanted >= -length) & (wanted < length)
            positions = np.where(valid, wanted, 0).astype(int).reshape((1,) * (x.ndim - wanted.ndim) + wanted.shape)
            x = defined(valid, _picked(x, positions, axis))
    return x


def _picked(x: Array, positions: Array, axis: int) -> Array:
    """As `np.take_along_axis`, but where all cases want the same entry, as in a loop, it is copied as one row."""
    positions = positions[..., 0] if positions.shape[-1] == 1 else positions
    places: list[Array] = list(np.indices(x.shape[: positions.ndim], sparse=True))
    places[axis] = positions
    return x[tuple(places)].squeeze(axis)


def _reduction(function: Callable[[Array], Array]) -> Rule:
    return lambda ev, tree: function(flat(ev, ev(tree.args[0])))


RULES: dict[str, Rule] = {
    "pi": lambda ev, t: ev.number(1) * math.pi,
    "inf": lambda ev, t: ev.number(1) * math.inf,
    "/": eager(lambda a, b: defined(b != 0, a / b)),
    "**": _power,
    "sqrt": eager(np.sqrt),
    "exp": eager(np.exp),
    "log": eager(log),
    "sin": eager(np.sin),
    "cos": eager(np.cos),
    "arctan": eager(np.arctan),
    "sinh": eager(np.sinh),
    "tanh": eager(np.tanh),
    "sign": eager(np.sign),
    "floor": eager(np.floor),
    "maximum": eager(np.maximum),
    "natural": eager(lambda k: defined(_is_whole(k) & (k >= 0), k)),
    "factorial": eager(_factorial),
    "comb": eager(_comb),
    "xlogy": eager(lambda x, y: x * log(np.where((x == 0) & (y == y), 1.0, y))),
    "softmax": _softmax,
    "where": _where,
    "index": _index,
    "sum": _reduction(lambda x: x.sum(0)),
    "prod": _reduction(lambda x: x.prod(0)),
    "max": _reduction(_largest),
    "sort": eager(kernels.sort),
    "sum_over": lambda ev, t: each_round(ev, t).sum(0),
    "prod_over": lambda ev, t: each_round(ev, t).prod(0),
    "max_over": lambda ev, t: _largest(each_round(ev, t)),
    "stack_over": each_round,
}
