"""The moves of a proof. Each gives a goal that implies the one before it, or refuses."""

from __future__ import annotations

import functools
import itertools
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.language import Node
from lemmacheck.language.tree import ZERO
from lemmacheck.prove.kernel import elementary
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, Terms, join, network
from lemmacheck.prove.kernel.meaning.relations import Goal
from lemmacheck.prove.kernel.meaning.scalars import applied, cleared, quotients
from lemmacheck.prove.kernel.network import Unsupported, flatten, minus, relabel, unused_label
from lemmacheck.prove.kernel.theory import Theory, Use


def require(condition: object) -> None:
    if not condition:
        raise Unsupported


@dataclass(frozen=True)
class Rewrite:
    """Subtract multiples of equations."""

    uses: tuple[Use, ...]

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        return Goal(theory.rewritten(goal.poly, self.uses), goal.relation)


@dataclass(frozen=True)
class Multiply:
    """Multiply an equation by an invertible matrix, on the left or on the right."""

    which: int
    label: int

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        matrix, inverse = theory.invertible[self.which]
        require(goal.relation == "==" and goal.poly.scope.get(self.label) is inverse.scope[ROW])
        ends = {COLUMN: 0} if self.label == ROW else {ROW: 0, COLUMN: self.label}
        return Goal(join([(matrix, ends), (goal.poly, {self.label: 0})]), "==")


@dataclass(frozen=True)
class Clear:
    """Multiply by a power of a divisor, which is positive unless the goal is an equation."""

    name: str

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        power = quotients(theory, goal.poly)[self.name]
        power += (
            power % 2 and goal.relation != "==" and not theory.evident(*applied(theory, self.name, "reciprocal"))
        )
        return Goal(cleared(theory, goal.poly, self.name, power), goal.relation)


@dataclass(frozen=True)
class Scale:
    """Multiply by a scalar that a fact says is positive."""

    fact: int

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        factor = theory.fact(self.fact, ">").poly
        require(not factor.scope)
        return Goal(goal.poly * factor, goal.relation)


@dataclass(frozen=True)
class Split:
    """Cut each index of one length into ranges."""

    size: Node
    cuts: tuple[Node, ...]

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        alphabet, total = theory.alphabet, theory.number(0)
        ranges = list(itertools.pairwise((ZERO, *self.cuts, self.size)))
        require(all(theory.at_most(*ends) for ends in ranges))
        free = [i for i, size in goal.poly.scope.items() if size is self.size]
        for monomial, c in goal.poly.terms.items():
            factors = flatten(monomial)
            labels = free + [i for i, size in alphabet.scope(factors).items() if size is self.size and i >= 0]
            alphabet.spend(20 * len(ranges) ** len(labels))
            for choice in itertools.product(ranges, repeat=len(labels)):
                cut = factors
                for i, (start, stop) in zip(labels, choice, strict=True):
                    # The projector onto a range, between the label and all that had it.
                    k, window = (
                        unused_label(cut),
                        functools.partial(alphabet.window, self.size, start, minus(stop, start)),
                    )
                    cut = [*window(i, k), *window(k + 1, k), *relabel(cut, {i: k + 1})]
                total += network(alphabet, cut) * c
        return Goal(total, goal.relation)


@dataclass(frozen=True)
class Square:
    """Compare the squares of two sides, of which the larger is not negative; in an equation neither is."""

    larger: Terms

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        require(self.larger.items() <= goal.poly.terms.items())
        larger = Poly(theory.alphabet, self.larger)
        smaller = larger - goal.poly
        require(theory.evident(larger) and (goal.relation != "==" or theory.evident(smaller)))
        return Goal(larger * larger - smaller * smaller, goal.relation)


@dataclass(frozen=True)
class Piece:
    """A multiple of the sum of the squared entries of a root, which is never negative.

    The entries may be weighted by facts of sign, and along a label the sum may be a semidefinite quadratic form.
    """

    scale: fmpq
    root: Terms
    scope: tuple[tuple[int, Node], ...] = ()  # the labels that are summed along
    weights: tuple[tuple[int, tuple[tuple[int, int], ...]], ...] = ()  # a fact, and where its labels go
    forms: tuple[tuple[int, int], ...] = ()  # a label, and a fact

    def value(self, theory: Theory, other: Terms | None = None) -> Poly:
        """With another root, the bilinear form of the two."""
        left, right = (Poly(theory.alphabet, terms) for terms in (self.root, self.root if other is None else other))
        forms, weights = dict(self.forms), [(theory.fact(k, ">=", ">").poly, dict(to)) for k, to in self.weights]
        require(self.scale > 0 and all(i < 0 for i in (*forms, *dict(self.scope))))
        require(all(to.get(i, 0) < 0 and to[i] not in forms for weight, to in weights for i in weight.scope))
        parts = [(left, {i: -2 * i for i in left.scope}), (right, {i: -2 * i + (i in forms) for i in right.scope})]
        parts += [(weight, {i: -2 * to[i] for i in weight.scope}) for weight, to in weights]
        parts += [(theory.fact(k, ">>").poly, {ROW: -2 * i, COLUMN: 1 - 2 * i}) for i, k in forms.items()]
        return join(parts, [f for i, size in self.scope for f in theory.alphabet.ones(size, -2 * i)]) * self.scale

    def is_positive(self, theory: Theory) -> bool:
        facts = [theory.facts[k] for k, _ in self.weights]
        strict = all(fact.relation == ">" and not fact.poly.scope for fact in facts)
        return strict and not self.forms and not self.scope and bool(Poly(theory.alphabet, self.root).constant)


@dataclass(frozen=True)
class Squares:
    """Subtract what is never negative."""

    pieces: tuple[Piece, ...]

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        require(goal.relation != "==")
        for monomial in (monomial for piece in self.pieces for monomial in piece.root):
            theory.alphabet.scope(flatten(monomial))  # refuses lengths that disagree
        rest = goal.poly - sum(piece.value(theory) for piece in self.pieces)
        return Goal(rest, ">=" if any(piece.is_positive(theory) for piece in self.pieces) else goal.relation)


@dataclass(frozen=True)
class Elementary:
    """Expand with the laws of the elementary functions."""

    def __call__(self, theory: Theory, goal: Goal) -> Goal:
        require(elementary.vanishes(theory, goal.poly))
        return Goal(theory.number(0), goal.relation)


Move = Rewrite | Multiply | Clear | Scale | Split | Square | Squares | Elementary
