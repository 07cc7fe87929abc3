"""What the squares in a sum of squares might be: halves of the goal's terms, grouped by their free labels."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from flint import fmpq

from lemmacheck.language import Node, apply
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, identity, network
from lemmacheck.prove.kernel.network import Factor, Monomial, degrees, flatten, relabel, unused_label, without
from lemmacheck.prove.search.rewriting import Rewriter

Labels = tuple[tuple[int, Node], ...]

_LONGEST = 12  # factors in a term that is halved


def candidate_roots(rewriter: Rewriter, terms: Iterable[Monomial]) -> dict[Labels, list[Monomial]]:
    """For each shape, shortest first. A root may be constant along some of its labels."""
    alphabet = rewriter.alphabet
    products = [product for monomial in terms for product in _spellings(rewriter, flatten(monomial))]
    halves = {half for product in products for half in _halves(rewriter, product)}
    roots: dict[Labels, set[Monomial]] = {(): {()}}
    for monomial in (m for half in sorted(halves) for m in rewriter.reduce(network(alphabet, half))[0].terms):
        scope = Poly(alphabet, {monomial: fmpq(1)}).scope
        if list(scope) == [-1 - k for k in range(len(scope))]:
            roots.setdefault(tuple(scope.items()), set()).add(monomial)
    for size in [labels[0][1] for labels in roots if len(labels) == 1]:
        vectors = Poly(alphabet, dict.fromkeys(roots[(ROW, size),], fmpq(1)))
        pairs = roots.setdefault(((ROW, size), (COLUMN, size)), set())
        pairs.update(vectors.terms, vectors.T.terms)
        roots[(ROW, size),] |= roots[()]
    for labels in (labels for labels in roots if len(labels) == 2 and labels[0][1] is labels[1][1]):
        roots[labels].update(identity(alphabet, labels[0][1]).terms)
    return {
        labels: sorted(group, key=rewriter.order)
        for labels, group in sorted(roots.items(), key=lambda r: len(r[0]))
    }


def _spellings(rewriter: Rewriter, factors: list[Factor]) -> Iterator[list[Factor]]:
    """A term, and the same with inv(M) M inv(M) for an inverse, or with an eigenvector beside its value."""
    yield factors
    letters, k = rewriter.alphabet.letters, unused_label(factors)
    for name, labels in factors:
        rest = without(factors, (name, labels))
        for matrix, inverse in rewriter.theory.invertible:
            for monomial in matrix.terms if {name} == {other for other, _ in inverse.factors} else ():
                middle = relabel(flatten(monomial, k + 2), {ROW: k, COLUMN: k + 1})
                yield [*rest, (name, (labels[0], k)), *middle, (name, (k + 1, labels[1]))]
        if isinstance(tree := letters[name].data, Node) and tree.op == "eigvals" and labels and len(factors) == 2:
            for other in (other for other in letters if letters[other].data is apply("eigvecs", *tree.args)):
                yield [*rest, (other, (k, *labels)), (name, (k,))]


def _halves(rewriter: Rewriter, factors: list[Factor]) -> Iterator[tuple[Factor, ...]]:
    """The parts of a product, of up to about half its length, that few labels tie to the rest."""
    whole, sizes = degrees(factors), rewriter.alphabet.scope(factors)
    for length in range(1, len(factors) // 2 + 2) if len(factors) <= _LONGEST else ():
        for part in set(itertools.combinations(factors, length)):
            rewriter.alphabet.spend(8)
            ties = [i for i, times in degrees(part).items() if times < whole[i]]
            for order in itertools.permutations(ties) if len(ties) <= (4 if length == 2 else 2) else ():
                if (lengths := [repr(sizes[i]) for i in order]) == sorted(lengths):
                    yield tuple(relabel(part, {i: -1 - k for k, i in enumerate(order)}))
