"""Polynomials in networks: what a scalar, a vector or a matrix is at every size at once."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from flint import fmpq

from lemmacheck.evaluate.exact.scalars import rational
from lemmacheck.language import Node, sizes
from lemmacheck.language.tree import INF, ONE
from lemmacheck.prove.kernel.network import (
    Alphabet,
    Component,
    Factor,
    Letter,
    Monomial,
    Scope,
    Unsupported,
    flatten,
    relabel,
    unused_label,
)

Terms = dict[Monomial, fmpq]
Number = int | Fraction | fmpq
ROW, COLUMN = -1, -2


def is_scalar(component: Component) -> bool:
    return all(i >= 0 for _, labels in component for i in labels)


class Poly:
    """An array, whose axes are the free labels. Arithmetic is entrywise, and constant along a missing label."""

    def __init__(self, alphabet: Alphabet, terms: Terms) -> None:
        self.alphabet, self.terms = alphabet, terms

    @classmethod
    def total(cls, alphabet: Alphabet, terms: Iterable[tuple[Monomial, fmpq]]) -> Poly:
        found: Terms = {}
        for monomial, c in terms:
            found[monomial] = found[monomial] + c if monomial in found else c
        alphabet.spend(2 + len(found))
        return cls(alphabet, {monomial: c for monomial, c in found.items() if c})

    @cached_property
    def factors(self) -> set[Factor]:
        return {factor for monomial in self.terms for component in monomial for factor in component}

    @cached_property
    def scope(self) -> Scope:
        letters = self.alphabet.letters
        axes = {(i, letters[name].axes[k]) for name, labels in self.factors for k, i in enumerate(labels) if i < 0}
        if len(scope := dict(sorted(axes, key=lambda axis: -axis[0]))) < len(axes):
            raise Unsupported
        return scope

    @cached_property
    def key(self) -> tuple[tuple[Monomial, fmpq], ...]:
        """Equal for equal polynomials, and ordered."""
        return tuple(sorted(self.terms.items()))

    @property
    def constant(self) -> fmpq | None:
        return self.terms.get((), fmpq(0)) if self.terms.keys() <= {()} else None

    def __bool__(self) -> bool:
        return bool(self.terms)

    def _same(self, other: Poly | Number) -> Poly:
        return other if isinstance(other, Poly) else constant(self.alphabet, other)

    def __add__(self, other: Poly | Number) -> Poly:
        return Poly.total(self.alphabet, [*self.terms.items(), *self._same(other).terms.items()])

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Number) -> Poly:
        return self + -other

    def __rsub__(self, other: Number) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Number) -> Poly:
        if not isinstance(other, Poly):
            scale = rational(other)
            return Poly(self.alphabet, {m: c * scale for m, c in self.terms.items()} if scale else {})
        if self.scope and other.scope:
            return join([(self, {}), (other, {})])
        self.alphabet.spend(2 * len(self.terms) * len(other.terms))
        pairs = itertools.product(self.terms.items(), other.terms.items())
        return Poly.total(self.alphabet, ((tuple(sorted(m + n)), c * d) for (m, c), (n, d) in pairs))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int) -> Poly:
        if (c := self.constant) is not None:
            self.alphabet.spend(exponent * c.height_bits())
            return self._same(c**exponent)
        self.alphabet.spend(exponent**2)
        return math.prod([self] * exponent, start=self._same(1))

    def at(self, labels: Mapping[int, int]) -> Poly:
        """This array with other free labels."""
        return join([(self, labels)]) if any(labels.get(i, i) != i for i in self.scope) else self

    def sum(self, scope: Scope) -> Poly:
        """The sum along some free labels."""
        labels = {i: k for k, i in enumerate(scope)}
        return join([(self, labels)], [f for i in scope for f in self.alphabet.ones(scope[i], labels[i])])

    @property
    def T(self) -> Poly:
        return self.at({ROW: COLUMN, COLUMN: ROW})


def constant(alphabet: Alphabet, value: Number) -> Poly:
    return Poly(alphabet, {(): rational(value)} if value else {})


def network(alphabet: Alphabet, factors: Iterable[Factor]) -> Poly:
    """The product of some factors."""
    if (normal := alphabet.normal(factors)) is None:
        return Poly(alphabet, {})
    monomial, lengths = normal
    return math.prod((count(alphabet, length) for length in lengths), start=Poly(alphabet, {monomial: fmpq(1)}))


def count(alphabet: Alphabet, size: Node) -> Poly:
    """A size or an index, as a number."""
    terms = []
    for symbols, c in sizes.polynomial(size).items():
        for symbol in symbols:
            if any(inner.op == "bound" for inner in symbol.free) or symbol is INF:
                raise Unsupported
            alphabet.letters.setdefault(f"#{symbol}", Letter("atom", (), symbol))
        terms.append((tuple(sorted(((f"#{symbol}", ()),) for symbol in symbols)), rational(c)))
    return Poly.total(alphabet, terms)


def join(parts: Sequence[tuple[Poly, Mapping[int, int]]], links: Iterable[Factor] = ()) -> Poly:
    """The product of relabelled arrays and of some links, summed over each label that is no longer free."""
    alphabet, links = parts[0][0].alphabet, list(links)
    moved = [{i: new.get(i, i) for i in p.scope} for p, new in parts]
    # A term that lacks a summed label must still be summed along it.
    ends = [(new[i], size) for (p, _), new in zip(parts, moved, strict=True) for i, size in p.scope.items()]
    links += [factor for i, size in ends if i >= 0 for factor in alphabet.ones(size, i)]
    lengths = alphabet.scope(links)
    if any(lengths.setdefault(i, size) is not size for i, size in ends):
        raise Unsupported
    first, terms = unused_label(links), []
    alphabet.spend(20 * math.prod(len(p.terms) for p, _ in parts))
    for choice in itertools.product(*(p.terms.items() for p, _ in parts)):
        factors, scalars, scale = list(links), list[Component](), fmpq(1)
        for (monomial, c), new in zip(choice, moved, strict=True):
            scalars += filter(is_scalar, monomial)
            arrays = flatten(itertools.filterfalse(is_scalar, monomial), max(first, unused_label(factors)))
            factors += relabel(arrays, new)
            scale *= c
        terms += [(tuple(sorted([*m, *scalars])), c * scale) for m, c in network(alphabet, factors).terms.items()]
    return Poly.total(alphabet, terms)


def labelled(shape: Iterable[Node]) -> Scope:
    """The labels of an array of this shape: -1 for its first axis, -2 for its second, and so on."""
    return {-1 - k: size for k, size in enumerate(shape) if size is not ONE}


def matmul(a: Poly, b: Poly, inner: Node) -> Poly:
    return join([(a, {COLUMN: 0}), (b, {ROW: 0})], a.alphabet.ones(inner, 0))


def identity(alphabet: Alphabet, size: Node) -> Poly:
    return network(alphabet, alphabet.delta(size, ROW, COLUMN))


def trace(a: Poly, size: Node) -> Poly:
    return join([(a, {ROW: 0, COLUMN: 0})], a.alphabet.ones(size, 0))
