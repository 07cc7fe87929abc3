"""The certain meaning, in rationals and balls. It alone decides a refutation."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq

from lemmacheck.evaluate.exact import integrals, scalars, searches, special, truths, values
from lemmacheck.evaluate.interpreter import MOVEMENT, Array, Interpreter, Rule
from lemmacheck.language import Node, Undefined


class Exact(Interpreter):
    """Gives an array of `Real` for a quantity and a bool for a statement, at flint's working precision."""

    rules = MOVEMENT | values.RULES | special.RULES | truths.RULES | integrals.RULES | searches.RULES

    def number(self, value: Fraction | int) -> Array:
        return values.as_case(scalars.rational(value))

    def apply(self, rule: Rule, tree: Node) -> Any:
        try:
            value = rule(self, tree)
        except Undefined as error:
            error.tree = error.tree or tree
            raise
        except scalars.Tied:
            if tree.truth:
                raise
            raise scalars.Undecided from None  # a tie in a condition leaves open whether the value is defined
        return values.entrywise(scalars.tidy)(value) if tree.op in ("*", "prod", "cumprod") else value

    @cached_property
    def symmetric_symbols(self) -> frozenset[Node]:
        """The variables that happen to be symmetric at this point."""
        root = self._outer.symmetric_symbols if self._outer else None
        return root if root is not None else frozenset(filter(self._is_symmetric_variable, self.memo))

    def _is_symmetric_variable(self, tree: Node) -> bool:
        if tree.op != "variable" or len(tree.shape) != 2 or tree.shape[0] is not tree.shape[1]:
            return False
        A = self.memo[tree]
        return all(isinstance(a, fmpq) and a == b for a, b in zip(A.flat, A.swapaxes(0, 1).flat, strict=True))
