"""Expectations of polynomials. Independent parts factor, and a known law expands into its cumulants.

Any other mean of a product is an atom.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator

from lemmacheck.language import Node
from lemmacheck.language.tree import ONE, ZERO
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, identity, join, network
from lemmacheck.prove.kernel.meaning.distributions import MOMENTS, Draw, is_correlated, origin
from lemmacheck.prove.kernel.meaning.linear import assume_psd
from lemmacheck.prove.kernel.meaning.scalars import applied
from lemmacheck.prove.kernel.network import Factor, flatten
from lemmacheck.prove.kernel.theory import Theory

Group = tuple[Factor, ...]
Known = frozenset[Node]
_NOTHING = Known()


def expectation(theory: Theory, p: Poly, known: Known = _NOTHING) -> Poly:
    """The mean, given some random symbols."""
    alphabet, result = theory.alphabet, theory.number(0)
    for monomial, c in p.terms.items():
        factors = flatten(monomial)
        fixed = [factor for factor in factors if alphabet.letters[factor[0]].sources <= known]
        means = []
        for group, given in _independent(theory, [f for f in factors if f not in fixed], known):
            # Each factor gets labels of its own, so that one atom serves however they are tied.
            fresh = itertools.count(-1, -1)
            apart = tuple((name, tuple(next(fresh) for _ in labels)) for name, labels in group)
            ties = enumerate(i for _, labels in group for i in labels)
            means.append((_mean(theory, apart, given), {-1 - k: i for k, i in ties}))
        fixed += [f for i, size in alphabet.scope(factors).items() if i >= 0 for f in alphabet.ones(size, i)]
        result += join([(theory.number(c), {}), *means], fixed)
    return result


def _independent(theory: Theory, factors: list[Factor], known: Known) -> Iterator[tuple[Group, Known]]:
    """Groups that are independent of each other, and what each is conditioned on."""
    groups: list[tuple[set[Node], list[Factor]]] = [(conditions := set(map(origin, known)), [])]
    for factor in factors:
        origins = set(map(origin, theory.alphabet.letters[factor[0]].sources))
        related = [group for group in groups if group[0] & origins]
        groups = [group for group in groups if not group[0] & origins]
        groups.append((origins.union(*(s for s, _ in related)), [factor, *(f for _, fs in related for f in fs)]))
    return ((tuple(sorted(fs)), known if origins & conditions else _NOTHING) for origins, fs in groups if fs)


def _mean(theory: Theory, group: Group, known: Known) -> Poly:
    draws = [theory.alphabet.letters[name].data for name, _ in group]
    if not known and all(isinstance(draw, Draw) for draw in draws):
        if draws[0].law.op == "iid":
            return _by_rows(theory, group)
        if len({name for name, _ in group}) == 1:
            return (_normal_vector if is_correlated(draws[0].law) else _by_entries)(theory, group)
    if (nested := _tower(theory, group, known)) is not None:
        return nested
    return _moment(theory, [network(theory.alphabet, [factor]) for factor in group], known)


def _moment(theory: Theory, parts: list[Poly], known: Known) -> Poly:
    """The atom for the mean of a product, with what Cauchy and Schwarz say of it."""

    def mean(*factors: Poly) -> Poly:
        product = functools.reduce(Poly.__mul__, factors)
        atom = theory.entrywise("expect", product, given=known, sources=known, weight=2 * len(factors) - 1)
        if theory.evident(product):
            theory.assume(atom, ">=", "the mean of what is not negative")
        return atom

    result = mean(*parts)
    if len(parts) == 2 and not result.scope:
        (x, y), (a, b) = parts, map(mean, parts)
        for bound in (mean(x, x) - a * a, mean(y, y) - b * b):
            theory.assume(bound, ">=", "a variance is not negative")
        for s, t in ((0, 0), (a, b)):
            bound = (mean(x, x) - s * s) * (mean(y, y) - t * t) - (result - s * t) ** 2
            theory.assume(bound, ">=", "the Cauchy-Schwarz inequality")
    elif len(parts) == 2 and len(parts[0].scope) == 1 and not known:
        x, y = (part.at(dict.fromkeys(part.scope, label)) for part, label in zip(parts, (ROW, COLUMN), strict=True))
        for matrix in (mean(x, y), mean(x, y) - mean(x) * mean(y)) if x.key == y.T.key else ():
            assume_psd(theory, matrix, x.scope[ROW], "second moments are positive semidefinite")
    return result


def _tower(theory: Theory, group: Group, known: Known) -> Poly | None:
    """A product with a conditional mean in it, brought to one form by conditioning in two stages."""
    letters = theory.alphabet.letters
    inner = [factor for factor in group if applied(theory, factor[0], "expect")]
    for name, labels in (factor for factor in inner if letters[factor[0]].sources >= known):
        if not all(letters[other].sources <= letters[name].sources for other, _ in group):
            return expectation(
                theory, expectation(theory, network(theory.alphabet, group), letters[name].sources), known
            )
        if len(inner) == 1:
            integrand = applied(theory, name, "expect")[0].at({-1 - k: i for k, i in enumerate(labels)})
            others = network(theory.alphabet, [factor for factor in group if factor not in inner])
            return expectation(theory, integrand * others, known)
    return None


def _splits(group: Group) -> Iterator[tuple[Group, Group]]:
    """Each part that holds the first factor, and the rest."""
    for chosen in itertools.product((True, False), repeat=len(group) - 1):
        rest = tuple(itertools.compress(group[1:], (not c for c in chosen)))
        yield (group[0], *itertools.compress(group[1:], chosen)), rest


def _from_cumulants(theory: Theory, group: Group, cumulant: Callable[[Group], Poly]) -> Poly:
    """The sum over all partitions of the product of the cumulants of the parts."""

    @functools.cache
    def moment(factors: Group) -> Poly:
        theory.alphabet.spend(5 * 2 ** len(factors))
        parts = ((cumulant(part), rest) for part, rest in _splits(factors))
        return sum((k * moment(rest) if rest else k for k, rest in parts if k), theory.number(0))

    return moment(group)


def _where_equal(theory: Theory, group: Group, axes: int, moment: Callable[[Group], Poly]) -> Poly:
    """For draws that are independent unless their first indices agree, from their moments where those do."""
    alphabet = theory.alphabet

    @functools.cache
    def local(factors: Group) -> Poly:
        return moment(factors) - sum(local(part) * moment(rest) for part, rest in _splits(factors) if rest)

    def cumulant(factors: Group) -> Poly:
        name, first = factors[0]
        ends = (
            (alphabet.letters[name].axes[k], first[k], other[k]) for _, other in factors[1:] for k in range(axes)
        )
        return local(factors) and local(factors) * network(
            alphabet, [f for end in ends for f in alphabet.delta(*end)]
        )

    return _from_cumulants(theory, group, cumulant) if axes else moment(group)


def _by_entries(theory: Theory, group: Group) -> Poly:
    draw = theory.alphabet.letters[group[0][0]].data
    kth = functools.cache(lambda k: theory.number(1) * MOMENTS[draw.law.op](theory, k, *draw.parameters))
    return _where_equal(theory, group, len(group[0][1]), lambda factors: kth(len(factors)))


def _by_rows(theory: Theory, group: Group) -> Poly:
    def first_row(factor: Factor) -> Poly:
        window = theory.alphabet.window(theory.alphabet.letters[factor[0]].axes[0], ZERO, ONE, 0, 0)
        return network(theory.alphabet, [(factor[0], (0, *factor[1][1:])), *window])

    return _where_equal(theory, group, 1, lambda factors: _moment(theory, list(map(first_row, factors)), _NOTHING))


def _normal_vector(theory: Theory, group: Group) -> Poly:
    draw = theory.alphabet.letters[group[0][0]].data
    mean, variance = draw.parameters
    if not group[0][1]:
        return _by_entries(theory, group)
    if not draw.law.args[1].shape:
        variance *= identity(theory.alphabet, draw.law.shape[0])

    def cumulant(factors: Group) -> Poly:
        labels = {-1 - k: label for k, (_, (label,)) in enumerate(factors)}
        return (mean, variance)[len(factors) - 1].at(labels) if len(factors) < 3 else theory.number(0)

    return _from_cumulants(theory, group, cumulant)


def is_normal(theory: Theory, p: Poly) -> bool:
    """Whether a polynomial is affine in normal draws."""
    letters = theory.alphabet.letters
    terms = ([letters[name].data for name, _ in flatten(m) if letters[name].sources] for m in p.terms)
    return all(
        len(t) < 2 and all(isinstance(d, Draw) and d.law.op in ("normal", "gaussian") for d in t) for t in terms
    )
