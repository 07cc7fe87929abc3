"""Writing a goal as a sum of weighted squares, from the simplest kinds of weight to the richest."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import fmpq

from lemmacheck.prove.gram import positive_solution
from lemmacheck.prove.kernel.algebra import Poly, labelled
from lemmacheck.prove.kernel.checker import Piece
from lemmacheck.prove.kernel.network import Monomial, flatten
from lemmacheck.prove.kernel.relations import Goal
from lemmacheck.prove.rewriting import Rewriter
from lemmacheck.prove.roots import Labels, candidate_roots

_MOST_ROOTS = 30  # of one kind
# How many facts may weight a square, and whether the square must show in the goal.
_STAGES = ((0, True), (1, True), (0, False), (1, False), (2, True))


@dataclass(frozen=True)
class _Kind:
    """What squares have in common, as in a `Piece`."""

    scope: Labels
    weights: tuple[tuple[int, tuple[tuple[int, int], ...]], ...]
    forms: tuple[tuple[int, int], ...]


class _Squares:
    def __init__(self, rewriter: Rewriter, goal: Goal) -> None:
        self.rewriter, self.theory, self.goal = rewriter, rewriter.theory, goal
        self.signs = self._bearing()
        self.longest = max((len(flatten(m)) for m in goal.poly.terms), default=0)
        self.product = functools.cache(self._product)

    def _bearing(self) -> dict[int, Poly]:
        """The facts of sign that are about the goal's atoms, and about few others."""
        facts = {k: fact for k, fact in enumerate(self.theory.facts) if fact.relation != "=="}
        reduced = {k: self.rewriter.reduce(fact.poly)[0] for k, fact in facts.items()}
        letters, wanted = self.theory.alphabet.letters, {name for name, _ in self.goal.poly.factors}
        names = {k: {name for name, _ in p.factors if letters[name].kind == "atom"} for k, p in reduced.items()}
        near = [k for k in facts if names[k] & wanted or facts[k].relation == ">>"]
        distinct = {(reduced[k].key, facts[k].relation): k for k in near if len(names[k] - wanted) <= 2}
        return {k: reduced[k] for k in distinct.values()}

    def is_hopeless(self) -> bool:
        """A square holds each atom more than once, so one that stands alone must be in some fact."""
        polys = [*self.signs.values(), *(rule.poly for rule in self.rewriter.rules)]
        excused = {name for poly in polys for name, _ in poly.factors}
        counts = [Counter(name for name, _ in flatten(m)) for m in self.goal.poly.terms]
        lone = (name for count in counts for name in count if all(other[name] < 2 for other in counts))
        return any(name not in excused and self.theory.alphabet.letters[name].kind == "atom" for name in lone)

    def _product(self, kind: _Kind, a: Monomial, b: Monomial) -> Poly:
        if kind.weights and not kind.weights[0][1]:  # a scalar, which multiplies the rest
            value = self.signs[kind.weights[0][0]] * self.product(replace(kind, weights=kind.weights[1:]), a, b)
        else:
            value = Piece(fmpq(1), {a: fmpq(1)}, kind.scope, kind.weights, kind.forms).value(
                self.theory, {b: fmpq(1)}
            )
        return self.rewriter.reduce(value)[0]

    def _kinds(self, scope: Labels, most: int) -> Iterator[_Kind]:
        """Each way to weight squares by at most so many facts."""
        facts, sizes = self.theory.facts, dict(scope)
        options: list[tuple[int, tuple[tuple[int, int], ...]]] = [
            (k, tuple(zip(own, labels, strict=True)))
            for k in self.signs
            for own in [facts[k].poly.scope] * (facts[k].relation != ">>")
            for labels in itertools.permutations(sizes, len(own))
            if [sizes[i] for i in labels] == list(own.values())
        ]
        options.sort(key=lambda weight: len(weight[1]))
        forms = [
            (i, k)
            for k in self.signs
            for i in sizes
            if facts[k].relation == ">>" and sizes[i] is facts[k].poly.scope[-1]
        ]
        for n, m in (split for split in itertools.product(range(3), repeat=2) if sum(split) <= most):
            for weights, metric in itertools.product(
                itertools.combinations(options, n), itertools.combinations(forms, m)
            ):
                taken = dict(metric)
                if len(taken) == m and all(i not in taken for _, labels in weights for _, i in labels):
                    yield _Kind(scope, weights, metric)

    def _is_usable(self, kind: _Kind, root: Monomial, *, shown: bool) -> bool:
        length = 2 * len(flatten(root))
        if length > self.longest + (2 if shown else 4):
            return False
        square = self.product(kind, root, root).terms
        if not (kind.scope or (kind.weights and root)) and length <= self.longest:
            return bool(square)
        return bool(square) and (not shown or not square.keys().isdisjoint(self.goal.poly.terms))

    def pieces(self) -> tuple[Piece, ...] | None:
        bounds = (m for poly in self.signs.values() if not poly.scope for m in poly.terms)
        roots = candidate_roots(self.rewriter, dict.fromkeys([*self.goal.poly.terms, *bounds]))
        for k in self.signs:
            if self.theory.facts[k].relation != ">>":
                roots.setdefault(tuple(labelled(self.theory.facts[k].poly.scope.values()).items()), [()])
        for most, shown in _STAGES:
            blocks = [
                (kind, usable[:_MOST_ROOTS])
                for scope, group in roots.items()
                if shown or len(scope) < 2
                for kind in self._kinds(scope, most if len(scope) <= 2 else 0)
                if (usable := [root for root in group if self._is_usable(kind, root, shown=shown)])
            ]
            if (pieces := self._solved(blocks)) is not None:
                return pieces
        return None

    def _solved(self, blocks: list[tuple[_Kind, list[Monomial]]]) -> tuple[Piece, ...] | None:
        if self.goal.relation == ">":
            blocks += [(kind, [()]) for kind, group in blocks if not kind.scope and group[0] == () and group[1:]]
        products = [
            {(i, j): self.product(kind, group[i], group[j]).terms for i in range(len(group)) for j in range(i + 1)}
            for kind, group in blocks
        ]
        squares = positive_solution(products, self.goal.poly.terms, self.theory.alphabet.spend)
        if squares is None:
            return None
        chosen = ((*blocks[k], scale, row) for k, scale, row in squares)
        return tuple(
            Piece(scale, {group[i]: c for i, c in row.items()}, kind.scope, kind.weights, kind.forms)
            for kind, group, scale, row in chosen
        )


def sum_of_squares(rewriter: Rewriter, goal: Goal) -> tuple[Piece, ...] | None:
    squares = _Squares(rewriter, goal)
    return None if squares.is_hopeless() else squares.pieces()
