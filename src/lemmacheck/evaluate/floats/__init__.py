"""The floating-point meaning: fast, batched, and trusted with nothing but suspicion."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from lemmacheck.evaluate.floats import margins, matrices, quadrature, search, special, values
from lemmacheck.evaluate.interpreter import MOVEMENT, Array, Interpreter, Rule, flat
from lemmacheck.language import Node

_ROUNDING = 2e-16
_LARGEST = 10**308
_UNROUNDED = frozenset(MOVEMENT) - {"+", "-", "*", "cumsum", "cumprod"} | {"rank", "sign", "floor", "natural"}

# glibc gives freed memory back to the system after every batch, and faulting it in again takes a fifth of the time.
# Once it has seen a block of this size freed, it keeps up to twice as much: see M_MMAP_THRESHOLD in mallopt(3).
np.empty(30_000_000, np.uint8)


class Floats(Interpreter):
    """Gives an array for a quantity and a margin for a statement. Use it under `np.errstate(all="ignore")`."""

    rules = (
        MOVEMENT | values.RULES | matrices.RULES | special.RULES | margins.RULES | quadrature.RULES | search.RULES
    )

    by_terms = False  # whether margins are relative to the terms of each side, and not its value
    jitter: np.random.Generator | None = None  # if set, rounds every result anew, to show what is only noise

    def number(self, value: Fraction | int) -> Array:
        rounded = float(value) if -_LARGEST < value < _LARGEST else math.inf if value > 0 else -math.inf
        return np.full((1,) * self.case_axes, rounded)

    def apply(self, rule: Rule, tree: Node) -> Any:
        value = rule(self, tree)
        return (
            value if self.jitter is None or tree.truth or tree.op in _UNROUNDED else self.rounded_anew(value, tree)
        )

    def rounded_anew(self, value: Array, tree: Node) -> Array:
        """A value with another rounding error. A small integer is taken to have none."""
        assert self.jitter is not None
        size = flat(self, np.abs(value)).max(0, initial=0.0) if tree.op in matrices.NORMWISE else np.abs(value)
        exact = (value == np.round(value)) & (size < 1e6) & (value != 0)
        error = size * self.jitter.normal(0, _ROUNDING, value.shape)
        return np.where(exact | np.isinf(value), value, value + error)

    def margin(self, statement: Node) -> Array:
        return values.or_nan(self, statement)
