"""What the two meanings share: statements as facts and as goals."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from lemmacheck.language import Node, Undefined, sizes, transform, walk
from lemmacheck.language.domains import Domain
from lemmacheck.language.membership import conditions
from lemmacheck.language.tree import ZERO, unused
from lemmacheck.prove.kernel.algebra import Poly
from lemmacheck.prove.kernel.meaning.functions import log
from lemmacheck.prove.kernel.meaning.scalars import absolute, reciprocal
from lemmacheck.prove.kernel.network import Scope, Unsupported
from lemmacheck.prove.kernel.sequents import Sequent, negation
from lemmacheck.prove.kernel.theory import Theory

# How the right side less the left compares with zero.
COMPARISONS = {"==": "==", "<=": ">=", "<": ">", "<<": ">="}


@dataclass(frozen=True)
class Goal:
    """A polynomial to be shown `==`, `>=` or `>` zero, at every value of its free labels."""

    poly: Poly
    relation: str


class Meaning:
    """Trees as polynomials. Reading a tree records, as facts, what follows from its being defined."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self._names: set[str] = set()

    def fresh(self, name: str, domain: Domain) -> Node:
        """A variable that the claim does not mention."""
        self._names.add(name := unused(name, self._names))
        return domain.member(name).node

    def differences(self, left: Node, right: Node) -> tuple[list[Poly], Scope]:
        """The entries of right - left, and the labels that they run over."""
        raise NotImplementedError

    def assume_loewner(self, left: Node, right: Node, reason: str) -> None:
        raise NotImplementedError

    def loewner_goals(self, left: Node, right: Node) -> list[Goal]:
        """That right - left is symmetric, and that its quadratic form is never negative."""
        raise NotImplementedError

    def declare(self, symbol: Node) -> None:
        for condition in conditions(symbol):
            if condition.args[0].op != "floor":
                self.assume(
                    transform(condition, lambda t: t.args[0] if t.op == "unchecked" else t),
                    f"the domain of {symbol.data}",
                )

    def read(self, sequent: Sequent) -> list[Goal]:
        self.suppose(sequent)
        return self.goals(sequent.goal)

    def suppose(self, sequent: Sequent) -> None:
        self._names.update(symbol.data for symbol in sequent.symbols)
        for symbol in sequent.symbols:
            self.declare(symbol)
        for hypothesis in sequent.hypotheses:
            self.assume(hypothesis, "a hypothesis")

    def goals(self, statement: Node) -> list[Goal]:
        op, sides = statement.op, statement.args
        if op == "<<" and any(side.shape for side in sides):
            return self.loewner_goals(*sides)
        if op not in COMPARISONS:
            raise Unsupported
        return [Goal(p, COMPARISONS[op]) for p in self.differences(*sides)[0]]

    def assume(self, statement: Node, reason: str) -> None:
        """Record what can be read of a statement that is true."""
        op, args = statement.op, statement.args
        with contextlib.suppress(Unsupported, Undefined):
            if op == "and":
                for part in args:
                    self.assume(part, reason)
            elif op == "not" and (opposite := negation(args[0])).op != "not":
                self.assume(opposite, reason)
            elif op == "<<" and any(side.shape for side in args):
                self.assume_loewner(args[0], args[1], reason)
            elif op == "!=" and not any(side.shape for side in args):
                self.assume_nonzero(self.differences(*args)[0][0])
            elif op in COMPARISONS:
                entries, scope = self.differences(*args)
                whole = op == "<" and all(map(sizes.is_whole, args))
                for entry in entries:
                    self.theory.assume(entry - int(whole), ">=" if whole else COMPARISONS[op], reason, scope)
                if not any(side.shape for side in args) and any(tree.op == "exp" for tree in walk(*args)):
                    self._assume_logarithms(statement, reason)

    def _assume_logarithms(self, statement: Node, reason: str) -> None:
        """The logarithms of two positive sides compare as they do, which brings down an exponent."""
        (left,), _ = self.differences(ZERO, statement.args[0])
        (right,), scope = self.differences(ZERO, statement.args[1])
        if all(self.theory.evident(side, strictly=True) for side in (left, right)) and not scope:
            self.theory.assume(log(self.theory, right) - log(self.theory, left), COMPARISONS[statement.op], reason)

    def assume_nonzero(self, p: Poly) -> None:
        reciprocal(self.theory, p)
        self.theory.assume(p * p, ">", "a hypothesis")
        self.theory.assume(absolute(self.theory, p), ">", "a hypothesis")
