"""Writing a goal as a sum of weighted squares, from the simplest kinds of weight to the richest."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from flint import fmpq

from lemmacheck.prove.kernel.algebra import Poly, is_scalar, labelled
from lemmacheck.prove.kernel.meaning.relations import Goal
from lemmacheck.prove.kernel.moves import Piece
from lemmacheck.prove.kernel.network import Monomial, flatten
from lemmacheck.prove.search.gram import positive_solution
from lemmacheck.prove.search.rewriting import Rewriter
from lemmacheck.prove.search.roots import Labels, candidate_roots

_MOST_ROOTS = 30  # of one kind


class _Stage(NamedTuple):
    labels: int  # the most that a root has
    facts: int  # the most that weight a square
    close: bool = True  # whether those are about the goal's letters alone
    shown: bool = True  # whether each square must show in the goal


_STAGES = (
    _Stage(1, 0),
    _Stage(1, 1),
    _Stage(4, 0),
    _Stage(1, 1, shown=False),
    _Stage(1, 2),
    _Stage(1, 1, close=False),
    _Stage(2, 2),
    _Stage(1, 1, close=False, shown=False),
    _Stage(0, 2, close=False, shown=False),
)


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
        polys = [*self.signs.values(), *(rule.poly for rule in rewriter.rules)]
        self.known = {name for poly in polys for name, _ in poly.factors}
        self.counts = [self._atoms(monomial) for monomial in goal.poly.terms]
        self.product = functools.cache(self._product)

    def _bearing(self) -> dict[int, Poly]:
        """The facts of sign that are about the goal's atoms, and about few others."""
        facts = {k: fact for k, fact in enumerate(self.theory.facts) if fact.relation != "=="}
        reduced = {k: self.rewriter.reduce(fact.poly)[0] for k, fact in facts.items()}
        letters, wanted = self.theory.alphabet.letters, {name for name, _ in self.goal.poly.factors}
        names = {k: {name for name, _ in p.factors if letters[name].kind == "atom"} for k, p in reduced.items()}
        related = [k for k in facts if names[k] & wanted or facts[k].relation == ">>"]
        near = [k for k in related if len(names[k] - wanted) <= 3]
        brought = wanted.union(*(names[k] for k in near))
        near += [k for k in facts if names[k] and names[k] <= brought and not facts[k].poly.scope]
        distinct = {(reduced[k].key, facts[k].relation): k for k in near}
        return {k: reduced[k] for k in distinct.values()}

    def _atoms(self, monomial: Monomial) -> Counter[str]:
        return Counter(name for name, _ in flatten(monomial) if self.theory.alphabet.letters[name].kind == "atom")

    def is_hopeless(self) -> bool:
        """A square holds each atom more than once, so one that stands alone must be in some fact."""
        names = (name for count in self.counts for name in count if name not in self.known)
        return any(all(count[name] < 2 for count in self.counts) for name in names)

    def _might_show(self, root: Monomial) -> bool:
        """Whether some term has the atoms of a square, but for a few that facts could explain."""
        square = self._atoms(root + root)
        gaps = ((square - count, count - square) for count in self.counts)
        return any(more.total() <= 2 and (more + fewer).keys() <= self.known for more, fewer in gaps)

    def _product(self, kind: _Kind, a: Monomial, b: Monomial) -> Poly:
        if kind.weights and not kind.weights[0][1]:  # a scalar, which multiplies the rest
            value = self.signs[kind.weights[0][0]] * self.product(replace(kind, weights=kind.weights[1:]), a, b)
        elif scalars := tuple(sorted(filter(is_scalar, a + b))):
            arrays = (tuple(itertools.filterfalse(is_scalar, root)) for root in (a, b))
            value = Poly(self.theory.alphabet, {scalars: fmpq(1)}) * self.product(kind, *arrays)
        else:
            value = Piece(fmpq(1), {a: fmpq(1)}, kind.scope, kind.weights, kind.forms).value(
                self.theory, {b: fmpq(1)}
            )
        return self.rewriter.reduce(value)[0]

    def _kinds(self, scope: Labels, signs: list[int], most: int) -> Iterator[_Kind]:
        """Each way to weight squares by at most so many facts."""
        facts, sizes = self.theory.facts, dict(scope)
        options: list[tuple[int, tuple[tuple[int, int], ...]]] = [
            (k, tuple(zip(own, labels, strict=True)))
            for k in signs
            for own in [facts[k].poly.scope] * (facts[k].relation != ">>")
            for labels in itertools.permutations(sizes, len(own))
            if [sizes[i] for i in labels] == list(own.values())
        ]
        options.sort(key=lambda weight: len(weight[1]))
        forms = [
            (i, k)
            for k in signs
            for i in sizes
            if facts[k].relation == ">>" and sizes[i] is facts[k].poly.scope[-1]
        ]
        for n, m in (split for split in itertools.product(range(3), repeat=2) if sum(split) <= most):
            for weights, metric in itertools.product(
                itertools.combinations(options, n), itertools.combinations(forms, m)
            ):
                self.theory.alphabet.spend(20)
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
        wanted = {name for name, _ in self.goal.poly.factors}
        close = [
            k
            for k, poly in self.signs.items()
            if all(name in wanted or "delta" in name for name, _ in poly.factors)
        ]
        roots = {
            scope: list(filter(self._might_show, group)) if scope[1:] else group for scope, group in roots.items()
        }
        tried = []
        for stage in _STAGES:
            blocks = [
                (kind, usable[:_MOST_ROOTS])
                for scope, group in roots.items()
                if len(scope) <= stage.labels
                for kind in self._kinds(scope, close if stage.close else list(self.signs), stage.facts)
                if (usable := [root for root in group if self._is_usable(kind, root, shown=stage.shown)])
            ]
            if blocks not in tried and (pieces := self._solved(blocks)) is not None:
                return pieces
            tried.append(blocks)
        return None

    def _solved(self, blocks: list[tuple[_Kind, list[Monomial]]]) -> tuple[Piece, ...] | None:
        if self.goal.relation == ">":
            blocks = blocks + [
                (kind, [()]) for kind, group in blocks if not kind.scope and group[0] == () and group[1:]
            ]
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
