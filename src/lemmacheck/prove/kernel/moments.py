"""Expectations of polynomials: independent parts factor, and a standard law expands into its cumulants."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import fmpq

from lemmacheck.language import Node
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, join, network
from lemmacheck.prove.kernel.linear import assume_psd
from lemmacheck.prove.kernel.network import Factor, Scope, flatten
from lemmacheck.prove.kernel.theory import Theory

# The k-th moment of one entry, for k >= 1, from the parameters of the law.
MOMENTS: dict[str, Callable[..., Poly | fmpq | int]] = {
    "normal": lambda k: 0 if k % 2 else math.prod(range(1, k, 2)),
    "rademacher": lambda k: 1 - k % 2,
    "uniform": lambda k: fmpq(1, k + 1),
    "exponential": math.factorial,
    "bernoulli": lambda k, p: p,
}


@dataclass(frozen=True)
class Draw:
    """An atom whose entries are independent, with a standard law."""

    tree: Node
    law: str
    parameters: tuple[Poly, ...]


def random_atom(
    theory: Theory, tree: Node, law: Node, scope: Scope, sources: frozenset[object], meaning: Callable[[Node], Poly]
) -> Poly:
    """The atom for a random symbol or one of its entries. It has no sources outside an expectation."""
    data: Node | Draw = tree
    if sources and law.op in MOMENTS and not law.is_random:
        data = Draw(tree, law.op, tuple(map(meaning, law.args[: len(law.args) - len(law.shape)])))
    z = theory.atom((tree, bool(sources)), scope, data, sources=sources)
    if law.op in ("rademacher", "bernoulli"):
        theory.assume(z * z - (z if law.op == "bernoulli" else 1), "==", "the two values of a coin")
    for bound in {"uniform": (z, 1 - z), "bernoulli": (z, 1 - z), "exponential": (z,)}.get(law.op, ()):
        theory.assume(bound, ">=", "the range of a law")
    return z


def expectation(theory: Theory, p: Poly) -> Poly:
    letters, result = theory.alphabet.letters, theory.number(0)
    for monomial, c in p.terms.items():
        factors = flatten(monomial)
        fixed = [factor for factor in factors if not letters[factor[0]].sources]
        groups = _independent(theory, [factor for factor in factors if factor not in fixed])
        means = [_mean(theory, group) for group in groups]
        summed = theory.alphabet.scope(factors)
        fixed += [f for i in summed if i >= 0 for f in theory.alphabet.ones(summed[i], i)]
        result += join([(theory.number(c), {}), *means], fixed)
    return result


def _independent(theory: Theory, factors: list[Factor]) -> list[list[Factor]]:
    groups: list[tuple[frozenset[object], list[Factor]]] = []
    for factor in factors:
        sources = theory.alphabet.letters[factor[0]].sources
        related = [group for group in groups if group[0] & sources]
        groups = [group for group in groups if group not in related]
        groups.append((sources.union(*(s for s, _ in related)), [factor, *(f for _, fs in related for f in fs)]))
    return [sorted(members) for _, members in groups]


def _mean(theory: Theory, group: list[Factor]) -> tuple[Poly, dict[int, int]]:
    """The mean of a product in which each factor has labels of its own, and the labels that they had."""
    fresh = itertools.count(-1, -1)
    apart = [(name, tuple(next(fresh) for _ in labels)) for name, labels in group]
    labels = {new: old for a, b in zip(apart, group, strict=True) for new, old in zip(a[1], b[1], strict=True)}
    draw = theory.alphabet.letters[group[0][0]].data
    if isinstance(draw, Draw) and len({name for name, _ in group}) == 1:
        return _standard(theory, draw, apart), labels
    product = network(theory.alphabet, apart)
    mean = theory.entrywise("expect", product, sources=frozenset(), weight=len(group))
    if theory.evident(product):
        theory.assume(mean, ">=", "the mean of what is not negative")
    if len(group) == 2 and group[0][0] == group[1][0] and len(labels) <= 2:
        first, _ = _mean(theory, apart[:1])
        if not labels:
            theory.assume(mean - first * first, ">=", "a variance is not negative")
        for matrix in (mean, mean - first * first.at({ROW: COLUMN})) if labels else ():
            assume_psd(theory, matrix, mean.scope[ROW], "second moments are positive semidefinite")
    return mean, labels


def _standard(theory: Theory, draw: Draw, factors: list[Factor]) -> Poly:
    """A sum over the partitions of the factors: the cumulant for each part, where its indices agree."""
    alphabet, axes = theory.alphabet, theory.alphabet.letters[factors[0][0]].axes
    moments = [
        theory.number(1) * (MOMENTS[draw.law](k, *draw.parameters) if k else 1) for k in range(len(factors) + 1)
    ]
    if not axes:
        return moments[-1]
    cumulants = [theory.number(0)]
    for k in range(1, len(moments)):
        cumulants.append(
            moments[k] - sum(cumulants[j] * moments[k - j] * math.comb(k - 1, j - 1) for j in range(1, k))
        )

    def partitions(rest: list[tuple[int, ...]], weight: Poly, deltas: list[Factor]) -> Iterator[Poly]:
        alphabet.spend(20)
        if not rest:
            yield weight * network(alphabet, deltas)
        for k in (k for k in range(len(rest)) if cumulants[k + 1]):
            for part in itertools.combinations(rest[1:], k):
                same = [
                    f
                    for other in part
                    for ends in zip(axes, rest[0], other, strict=True)
                    for f in alphabet.delta(*ends)
                ]
                yield from partitions(
                    [r for r in rest[1:] if r not in part], weight * cumulants[k + 1], deltas + same
                )

    parts = partitions([labels for _, labels in factors], theory.number(1), [])
    return Poly.total(alphabet, (term for part in parts for term in part.terms.items()))
