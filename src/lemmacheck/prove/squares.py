"""Writing a goal as a sum of weighted squares: candidate roots from its terms, then a Gram matrix for each kind."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import fmpq

from lemmacheck.prove.gram import Products, positive_solution
from lemmacheck.prove.kernel.algebra import Poly, network
from lemmacheck.prove.kernel.checker import Piece
from lemmacheck.prove.kernel.network import Monomial, Scope, degrees, flatten, relabel
from lemmacheck.prove.kernel.relations import Goal
from lemmacheck.prove.rewriting import Rewriter

_LONGEST = 12  # factors in a term that is halved
_MOST_ROOTS = 40  # of one kind


@dataclass(frozen=True)
class _Kind:
    """Roots with the same labels, under the same weights and forms."""

    scope: tuple[tuple[int, object], ...]
    weights: tuple[tuple[int, tuple[tuple[int, int], ...]], ...]
    forms: tuple[tuple[int, int], ...]


def sum_of_squares(rewriter: Rewriter, goal: Goal) -> tuple[Piece, ...] | None:
    theory = rewriter.theory
    signs = _bearing(rewriter, goal.poly)
    known = {m for fact in signs.values() for m in fact.terms}
    if not _could_be(rewriter, goal.poly, known):
        return None
    roots: dict[tuple[tuple[int, object], ...], list[Monomial]] = {(): [()]}
    for monomial in [*goal.poly.terms, *(m for k, p in signs.items() if not p.scope for m in p.terms)]:
        for half in _halves(rewriter, monomial):
            group = roots.setdefault(tuple(half.scope.items()), [])
            group += [
                m for m in half.terms if m not in group and Poly(half.alphabet, {m: fmpq(1)}).scope == half.scope
            ]

    @functools.cache
    def product(kind: _Kind, a: Monomial, b: Monomial) -> Poly:
        if kind.weights and not kind.weights[0][1]:  # a scalar, which multiplies the rest
            rest = product(replace(kind, weights=kind.weights[1:]), a, b)
            return rewriter.reduce(signs[kind.weights[0][0]] * rest)[0]
        piece = Piece(fmpq(1), {a: fmpq(1)}, kind.weights, kind.forms)
        return rewriter.reduce(piece.value(theory, {b: fmpq(1)}))[0]

    heaviest = max(len(flatten(m)) for m in goal.poly.terms)
    for level in range(3):
        blocks: list[tuple[_Kind, list[Monomial]]] = []
        for scope, group in roots.items():
            for kind in _kinds(rewriter, dict(scope), signs, level):
                usable = []
                for root in group:
                    if 2 * len(flatten(root)) <= heaviest + 2:
                        square = product(kind, root, root).terms.keys()
                        plain = not scope and not kind.weights and 2 * len(flatten(root)) <= heaviest
                        if plain or square & goal.poly.terms.keys() or (not root and square):
                            usable.append(root)
                blocks += [(kind, usable[:_MOST_ROOTS])] if usable else []
        if goal.relation == ">":
            blocks += [(kind, [()]) for kind, group in blocks if group != [()] and () in group]
        products: Products = [
            {(i, j): product(kind, group[i], group[j]).terms for i in range(len(group)) for j in range(i + 1)}
            for kind, group in blocks
        ]
        if (solution := positive_solution(products, goal.poly.terms, theory.alphabet.spend)) is not None:
            return tuple(
                Piece(scale, {blocks[k][1][i]: c for i, c in row.items()}, blocks[k][0].weights, blocks[k][0].forms)
                for k, scale, row in solution
            )
        if not signs:
            break
    return None


def _could_be(rewriter: Rewriter, goal: Poly, known: set[Monomial]) -> bool:
    """A square holds each atom more than once, so one that stands alone must be in some fact."""
    letters = rewriter.alphabet.letters
    polys = [*known, *(m for rule in rewriter.rules for m in rule.poly.terms)]
    excused = {name for m in polys for name, _ in flatten(m)}
    counts = [Counter(name for name, _ in flatten(m)) for m in goal.terms]
    names = {name for count in counts for name in count if letters[name].kind == "atom"}
    return all(name in excused or any(count[name] > 1 for count in counts) for name in names)


def _bearing(rewriter: Rewriter, goal: Poly) -> dict[int, Poly]:
    """The facts of sign that bear on a goal, directly or through one other."""
    facts = {k: fact.poly for k, fact in enumerate(rewriter.theory.facts) if fact.relation != "=="}
    reduced = {k: rewriter.reduce(poly)[0] for k, poly in facts.items()}
    names = {k: {name for name, _ in poly.factors if name[0] != "!"} for k, poly in reduced.items()}
    wanted = {name for name, _ in goal.factors}
    near = wanted.union(*(names[k] for k in facts if not names[k].isdisjoint(wanted)))
    distinct = {reduced[k].key: k for k in facts if names[k] <= near and not names[k].isdisjoint(wanted)}
    return {k: reduced[k] for k in distinct.values()}


def _kinds(rewriter: Rewriter, scope: Scope, signs: dict[int, Poly], level: int) -> Iterator[_Kind]:
    """Each way to weight roots by at most `level` facts."""
    facts = rewriter.theory.facts
    weights = [
        (k, tuple(zip(facts[k].poly.scope, labels, strict=True)))
        for k in signs
        if facts[k].relation != ">>"
        for labels in itertools.permutations(scope, len(facts[k].poly.scope))
        if [scope[i] for i in labels] == list(facts[k].poly.scope.values())
    ]
    # A fact about every entry may also be summed by itself.
    weights += [
        (k, tuple((i, -1 - n) for n, i in enumerate(facts[k].poly.scope)))
        for k in signs
        if not scope and facts[k].relation != ">>" and facts[k].poly.scope
    ]
    forms = [
        (i, k) for k in signs if facts[k].relation == ">>" for i in scope if scope[i] is facts[k].poly.scope[-1]
    ]
    for total in range(level + 1):
        for n in range(total + 1):
            for ws, fs in itertools.product(
                itertools.combinations(weights, n), itertools.combinations(forms, total - n)
            ):
                taken = [i for i, _ in fs]
                moved = [(j, facts[k].poly.scope[i]) for k, to in ws for i, j in to]
                if len(set(taken)) == len(taken) and all(j not in taken and dict(moved)[j] is n for j, n in moved):
                    yield _Kind(tuple(scope.items()), ws, fs)


def _halves(rewriter: Rewriter, monomial: Monomial) -> Iterator[Poly]:
    """The parts of a term, of about half its length, that at most two labels tie to the rest."""
    factors = flatten(monomial)
    whole, seen = degrees(factors), set()
    for length in range(1, len(factors) // 2 + 2) if len(factors) <= _LONGEST else ():
        for part in itertools.combinations(factors, length):
            rewriter.alphabet.spend(5)
            ties = [i for i, times in degrees(part).items() if times < whole[i]]
            if len(ties) <= 2 and part not in seen:
                seen.add(part)
                for order in itertools.permutations(ties):
                    free = {i: -1 - k for k, i in enumerate(order)}
                    yield rewriter.reduce(network(rewriter.alphabet, relabel(part, free)))[0]
