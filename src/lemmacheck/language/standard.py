"""Laws that are affine images of a standard one."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from lemmacheck.language.arithmetic import sqrt
from lemmacheck.language.domains import Domain
from lemmacheck.language.laws import bernoulli, gamma_law, laplace, normal
from lemmacheck.language.matrices import sqrtm
from lemmacheck.language.rewrite import transform
from lemmacheck.language.terms import Operand, Term
from lemmacheck.language.tree import Node


def _gaussian(new: Callable[..., Term], mean: Term, variance: Term, *shape: Term) -> Term:
    return mean + (sqrtm(variance) @ new(normal) if variance.shape else sqrt(variance) * new(normal))


# From a function that draws a symbol of the same shape, and the arguments of the law.
_IMAGES: dict[str, Callable[..., Term]] = {
    "rademacher": lambda new, *shape: 2 * new(bernoulli, Fraction(1, 2)) - 1,
    "gaussian": _gaussian,
    "chisquare": lambda new, degrees, *shape: 2 * new(gamma_law, degrees / 2, 1),
    "gamma_law": lambda new, a, rate, *shape: new(gamma_law, a, 1) / rate,
    "laplace": lambda new, centre, scale, *shape: centre + scale * new(laplace, 0, 1),
}


def standardised(tree: Node) -> Node:
    """A tree whose named laws are all standard ones. The draw under x is named `x_standard`."""
    return transform(tree, lambda part: _image(part, f"{part.data}_standard"))


def reparametrised(tree: Node, x: Node) -> Node:
    """A tree of the same value in which x moves the draws, as far as can be, and not their laws."""
    if any(symbol.op == "random" and x in symbol.free for symbol in tree.free):
        return tree  # outside an average, another draw would be another value
    # No declared name has a prime.
    return transform(tree, lambda part: _image(part, f"{part.data}_standard'") if x in part.free else part)


def _image(symbol: Node, name: str) -> Node:
    if symbol.op != "random" or symbol.domain.op not in _IMAGES:
        return symbol

    def new(family: Callable[..., Domain], *standard: Operand) -> Term:
        return family(*standard, *Term(symbol).shape).member(name)

    image = _IMAGES[symbol.domain.op](new, *map(Term, symbol.domain.args)).node
    return symbol if any(part.domain is symbol.domain for part in image.free) else image
