"""What the numerical meanings share: memoised evaluation, and the rules that only move entries.

A value is an array whose first axes are the shape of its node and whose last axes run over cases. So a scalar
broadcasts against a matrix by itself, and work on small matrices runs across contiguous cases.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lemmacheck.language import Node, Undefined, definition, sizes

Array = NDArray[Any]
Rule = Callable[[Any, Node], Any]


class Interpreter:
    """Evaluates plain trees at given values. An operation with no rule means its definition."""

    rules: ClassVar[dict[str, Rule]]

    def __init__(self, counts: Mapping[Node, int], values: Mapping[Node, Array], choice: int = 0) -> None:
        self.counts = counts  # the sizes, and the indices of the loops that are running
        self.choice = choice  # which eigenvectors to take, where there is a choice
        self.memo: dict[Node, Any] = dict(values)
        self.case_axes = 1
        self.eigenbases: list[tuple[Node, Array]] = []
        self._outer: Self | None = None
        self._own: frozenset[Node] = frozenset()

    def __call__(self, tree: Node) -> Any:
        if (value := self.memo.get(tree)) is None:
            if self._outer is not None and self._own.isdisjoint(tree.free):
                value = self._outer(tree)
                if self.case_axes > self._outer.case_axes:
                    value = np.expand_dims(value, len(tree.shape))
            elif (rule := self.rules.get(tree.op)) is not None:
                value = self.apply(rule, tree)
            else:
                value = self(definition(tree))
            self.memo[tree] = value
        return value

    def apply(self, rule: Rule, tree: Node) -> Any:
        return rule(self, tree)

    def number(self, value: Fraction | int) -> Array:
        """A constant scalar."""
        raise NotImplementedError

    def inside(self, values: Mapping[Node, Array], *, new_axis: bool = False) -> Self:
        """An interpreter with more symbols set, which leaves whatever does not mention them to this one.

        With `new_axis`, the new values have one more axis of cases, in front of the others.
        """
        inner = copy.copy(self)
        inner.memo, inner._outer, inner._own = dict(values), self, frozenset(values)
        inner.case_axes += new_axis
        return inner

    def at(self, index: Node, value: int) -> Self:
        """This interpreter in one round of a loop."""
        inner = self.inside({index: self.number(value)})
        inner.counts = {**self.counts, index: value}
        return inner

    def whole(self, count: Node) -> int:
        return sizes.whole(count, self.counts)

    def shape(self, tree: Node) -> tuple[int, ...]:
        return sizes.dimensions(tree, self.counts)

    def rounds(self, index: Node) -> range:
        """The values that the index of a loop takes."""
        start, stop, step = map(self.whole, index.domain.args)
        if step == 0:
            raise Undefined("a range has a step of 0")
        return range(start, stop, step)

    def spread(self, value: Array, tree: Node) -> Array:
        """A scalar or an array, with the shape of `tree`."""
        return np.broadcast_to(value, (*self.shape(tree), *value.shape[-self.case_axes :]))


def eager(function: Callable[..., Any]) -> Rule:
    """A rule that needs only the values of the arguments."""
    return lambda ev, tree: function(*map(ev, tree.args))


def flat(ev: Interpreter, x: Array) -> Array:
    """The entries of a value along one axis."""
    return x.reshape(math.prod(x.shape[: -ev.case_axes]), *x.shape[-ev.case_axes :])


def transpose(A: Array) -> Array:
    return A.swapaxes(0, 1)


def identity(ev: Interpreter, n: int) -> Array:
    return _on_diagonal(ev, n, ev.number(1))


def _on_diagonal(ev: Interpreter, n: int, values: Array) -> Array:
    return np.where(np.eye(n, dtype=bool).reshape(n, n, *[1] * ev.case_axes), values, ev.number(0))


def _diag(ev: Interpreter, tree: Node) -> Array:
    x = ev(tree.args[0])
    steps = np.arange(len(x))
    return _on_diagonal(ev, len(x), x) if len(tree.shape) == 2 else x[steps, steps]


def subscript(ev: Interpreter, key: Node, length: int) -> int | slice:
    if key.op != "slice":
        if not -length <= (position := ev.whole(key)) < length:
            raise Undefined("an index is out of range")
        return position
    start, stop = map(ev.whole, key.args)
    if not 0 <= start <= stop <= length:
        raise Undefined("a slice is out of range")
    return slice(start, stop)


def _index(ev: Interpreter, tree: Node) -> Array:
    x: Array = ev(tree.args[0])
    return x[tuple(subscript(ev, key, length) for key, length in zip(tree.args[1:], x.shape, strict=False))]


def _join(axis: int) -> Rule:
    def rule(ev: Interpreter, tree: Node) -> Array:
        parts = [ev(arg) for arg in tree.args]
        cases = np.broadcast_shapes(*(part.shape[2:] for part in parts))
        return np.concatenate([np.broadcast_to(part, part.shape[:2] + cases) for part in parts], axis)

    return rule


def _kron(ev: Interpreter, tree: Node) -> Array:
    a, b = map(ev, tree.args)
    products: Array = a[:, None] * b if len(tree.shape) == 1 else a[:, None, :, None] * b[:, None]
    return products.reshape(*ev.shape(tree), *products.shape[-ev.case_axes :])


def matmul(product: Callable[[Array, Array], Array]) -> Rule:
    """The rule for `@`, from a product of matrices."""

    def rule(ev: Interpreter, tree: Node) -> Array:
        (a, b), (row, column) = map(ev, tree.args), (len(arg.shape) == 1 for arg in tree.args)
        result = product(a[None] if row else a, b[:, None] if column else b)
        return result[0 if row else slice(None), 0 if column else slice(None)]

    return rule


def matrix_power(product: Callable[[Array, Array], Array], invert: Callable[[Array], Array]) -> Rule:
    """The rule for `matrix_power`, by repeated squaring."""

    def rule(ev: Interpreter, tree: Node) -> Array:
        A, k = ev(tree.args[0]), ev.whole(tree.args[1])
        result = base = invert(A) if k < 0 else A
        for bit in bin(abs(k))[3:]:
            result = product(result, result)
            result = product(result, base) if bit == "1" else result
        return result if k else identity(ev, len(A)) + 0 * A

    return rule


MOVEMENT: dict[str, Rule] = {
    "number": lambda ev, t: ev.number(t.data),
    "variable": lambda ev, t: ev.number(ev.counts[t]),
    "ones": lambda ev, t: ev.spread(ev.number(1), t),
    "zeros": lambda ev, t: ev.spread(ev.number(0), t),
    "eye": lambda ev, t: identity(ev, ev.shape(t)[0]),
    "T": lambda ev, t: transpose(ev(t.args[0])) if len(t.shape) == 2 else ev(t.args[0]),
    "unchecked": eager(lambda x: x),
    "flip": eager(lambda x: x[::-1]),
    "vec": lambda ev, t: flat(ev, transpose(ev(t.args[0])) if len(t.args[0].shape) == 2 else ev(t.args[0])),
    "stack": eager(lambda *items: np.stack(np.broadcast_arrays(*items))),
    "row": _join(1),
    "block": _join(0),
    "index": _index,
    "diag": _diag,
    "kron": _kron,
    "+": eager(np.add),
    "-": eager(np.subtract),
    "*": eager(np.multiply),
    "neg": eager(np.negative),
    "abs": eager(np.abs),
    "cumsum": eager(lambda x: np.cumsum(x, 0)),
    "cumprod": eager(lambda x: np.cumprod(x, 0)),
}
