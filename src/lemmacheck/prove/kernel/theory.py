"""What is known in one proof: its atoms, the facts about them, and the signs that follow at a glance."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from lemmacheck.language import Node
from lemmacheck.prove.kernel.algebra import Number, Poly, constant, count, join, labelled, network
from lemmacheck.prove.kernel.network import Alphabet, Factor, Letter, Monomial, Scope, Unsupported, minus


@dataclass(frozen=True)
class Fact:
    """A polynomial compared with zero, at every value of its free labels. `>>` is the Loewner order."""

    poly: Poly
    relation: str
    reason: str


@dataclass(frozen=True)
class Use:
    """A multiple of an equation, and so zero: the equation is relabelled and joined to more factors."""

    source: int | Lemma  # the position of a fact, or an equation that follows from facts
    scale: fmpq
    labels: tuple[tuple[int, int], ...]
    context: tuple[Factor, ...]


@dataclass(frozen=True, eq=False)
class Lemma:
    uses: tuple[Use, ...]


@dataclass(frozen=True)
class Applied:
    """An atom that is a function of each entry of its arguments, whose labels are its own."""

    op: str
    args: tuple[Poly, ...]
    given: frozenset[Node] = frozenset()  # what a mean is conditioned on


Advice = Callable[["Theory", Poly], tuple[Use, ...]]


class Theory:
    """`advice` says how to simplify the argument of a function. It is not trusted: each answer is checked."""

    def __init__(self, work: int, advice: Advice) -> None:
        self.alphabet = Alphabet(work, self.at_most)
        self.facts: list[Fact] = []
        self.invertible: list[tuple[Poly, Poly]] = []  # matrices, each with its inverse
        self._advice = advice
        self._atoms: dict[Hashable, str] = {}
        self._stated: set[Hashable] = set()
        self._lemmas: dict[Lemma, Poly] = {}
        self._signs: dict[str, bool] = {}  # the letters that are never negative, and whether they are never zero
        self._ordered: dict[tuple[Node, Node, int], bool] = {}

    def number(self, value: Number) -> Poly:
        return constant(self.alphabet, value)

    def atom(self, key: Hashable, scope: Scope, data: Any, args: Iterable[Poly] = (), **traits: Any) -> Poly:
        """The letter for an array, which is new unless one has the same key."""
        if key not in self._atoms:
            letters = self.alphabet.letters
            args = list(args)
            traits.setdefault("weight", 1 + max((self.weight(m) for arg in args for m in arg.terms), default=0))
            drawn = frozenset().union(*(letters[name].sources for arg in args for name, _ in arg.factors))
            traits.setdefault("sources", drawn)
            self._atoms[key] = name = f"{len(self._atoms):04}"
            for size in scope.values():
                self.alphabet.delta(size, 0, 1)  # so that a certificate may name it
            letters[name] = Letter("atom", tuple(scope.values()), data, **traits)
        return network(self.alphabet, [(self._atoms[key], tuple(scope))])

    def named(self, key: Hashable) -> str | None:
        return self._atoms.get(key)

    def weight(self, monomial: Monomial) -> int:
        return sum(self.alphabet.letters[name].weight for component in monomial for name, _ in component)

    def entrywise(self, op: str, *args: Poly, given: frozenset[Node] = frozenset(), **traits: Any) -> Poly:
        """The atom for a function of each entry, which is the same however its labels are named."""
        scope = {i: size for arg in args for i, size in arg.scope.items()}
        if len(scope) > 4:
            raise Unsupported
        forms = {
            order: [arg.at({i: -1 - k for k, i in enumerate(order)}) for arg in args]
            for order in itertools.permutations(scope)
        }
        keys = {order: tuple(arg.key for arg in form) for order, form in forms.items()}
        best, *ties = (order for order in keys if keys[order] == min(keys.values()))
        swaps = tuple(tuple(map(best.index, order)) for order in ties)
        data = Applied(op, tuple(forms[best]), given)
        return self.atom(
            (op, keys[best], given), {i: scope[i] for i in best}, data, args, symmetries=swaps, **traits
        )

    def assume(self, poly: Poly, relation: str, reason: str, scope: Scope | None = None) -> None:
        """Record a fact. It is known for all values of the labels in `scope`, which may have cancelled."""
        if not poly or (poly.key, relation) in self._stated or not self._spans(poly, scope or {}):
            return
        self._stated.add((poly.key, relation))
        self.facts.append(Fact(poly, relation, reason))
        for monomial in poly.terms if relation in (">=", ">") and len(poly.terms) <= 3 else ():
            match monomial:
                case [[(name, labels)]] if len({i for i in labels if i < 0}) == len(labels):
                    letter = Poly(self.alphabet, {monomial: fmpq(1)})
                    if self.evident(letter):
                        self._signs[name] = self.evident(letter, strictly=True)

    def _spans(self, poly: Poly, scope: Scope) -> bool:
        # What holds for each of no values says nothing.
        return all(i in poly.scope or self.nonempty(size) for i, size in scope.items())

    def combination(self, uses: Iterable[Use]) -> tuple[Poly, Scope]:
        """The sum of some multiples of equations, and the free labels that they involve."""
        terms: list[tuple[Monomial, fmpq]] = []
        free: list[Factor] = []
        for use in uses:
            equation, labels = self.equation(use.source), dict(use.labels)
            terms += (join([(equation, labels)], use.context) * use.scale).terms.items()
            lengths = self.alphabet.scope(use.context) | {labels.get(i, i): n for i, n in equation.scope.items()}
            free += [f for i in lengths if i < 0 for f in self.alphabet.ones(lengths[i], i)]
        return Poly.total(self.alphabet, terms), self.alphabet.scope(free)

    def equation(self, source: int | Lemma) -> Poly:
        """A polynomial that is zero."""
        if isinstance(source, int):
            return self.fact(source, "==").poly
        if source not in self._lemmas:
            poly, scope = self.combination(source.uses)
            if not self._spans(poly, scope):
                raise Unsupported
            self._lemmas[source] = poly
        return self._lemmas[source]

    def fact(self, position: int, *relations: str) -> Fact:
        if self.facts[position].relation not in relations:
            raise Unsupported
        return self.facts[position]

    def rewritten(self, poly: Poly, uses: tuple[Use, ...]) -> Poly:
        zero, scope = self.combination(uses)
        if not scope.items() <= poly.scope.items():
            raise Unsupported
        return poly - zero

    def simplified(self, poly: Poly) -> Poly:
        return self.rewritten(poly, uses) if (uses := self._advice(self, poly)) else poly

    def matrix(
        self, tree: Node, key: Hashable, args: Iterable[Poly], symmetric: bool = False, **traits: Any
    ) -> Poly:
        """The atom that stands for a tree."""
        scope = labelled(tree.shape)
        return self.atom(key, scope, tree, args, symmetries=((1, 0),) * (symmetric and len(scope) == 2), **traits)

    def at_most(self, a: Node, b: Node) -> bool:
        if (key := (a, b, len(self.facts))) not in self._ordered:
            self.alphabet.spend(100)
            self._ordered[key] = self.evident(count(self.alphabet, minus(b, a)))
        return self._ordered[key]

    def nonempty(self, size: Node) -> bool:
        return self.evident(count(self.alphabet, size), strictly=True)

    def evident(self, poly: Poly, *, strictly: bool = False, depth: int = 3) -> bool:
        """Whether each entry is at least 0, as each term plainly is once a few known bounds are taken away."""
        self.alphabet.spend(5 + 3 * len(poly.terms))
        doubtful = [m for m, c in poly.terms.items() if c < 0 or not self._never_negative(m)]
        if not doubtful and (not strictly or any(map(self._positive, poly.terms))):
            return True
        if not depth or len(doubtful) > 3 * depth or not poly:
            return False
        target = max(doubtful or poly.terms)
        for fact in self.facts:
            if fact.relation in (">=", ">") and fact.poly.terms.get(target, 0) * poly.terms[target] > 0:
                related = target or any(m and m in poly.terms for m in fact.poly.terms)
                if related and fact.poly.scope.items() <= poly.scope.items():
                    rest = poly - fact.poly * (poly.terms[target] / fact.poly.terms[target])
                    if self.evident(rest, strictly=strictly and fact.relation == ">=", depth=depth - 1):
                        return True
        return False

    def _known(self, name: str) -> bool:
        return name in self._signs or self.alphabet.letters[name].kind != "atom"

    def _never_negative(self, monomial: Monomial) -> bool:
        odd = (component for component, times in Counter(monomial).items() if times % 2)
        return all(times % 2 == 0 or self._known(f[0]) for part in odd for f, times in Counter(part).items())

    def _positive(self, monomial: Monomial) -> bool:
        factors = [factor for component in monomial for factor in component]
        summed = (
            self.alphabet.letters[name].axes[k] for name, labels in factors for k, i in enumerate(labels) if i >= 0
        )
        return all(self._signs.get(name) for name, _ in factors) and all(map(self.nonempty, summed))
