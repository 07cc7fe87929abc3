"""Random laws, and the averages taken over them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from lemmacheck.language.arrays import outer
from lemmacheck.language.domains import Domain, domain, family
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.logic import indicator, where
from lemmacheck.language.registry import (
    abbreviation,
    axes,
    build,
    builds,
    count,
    describe,
    operation,
    public,
    relate,
    square,
)
from lemmacheck.language.terms import Operand, Size, Statement, Term, statement, term
from lemmacheck.language.tree import Node, node

Given: TypeAlias = "Operand | Statement | None"


_LAWS = frozenset(
    {"normal", "rademacher", "uniform", "exponential", "bernoulli", "binomial", "poisson", "gaussian"}
    | {"chisquare", "student", "gamma_law", "beta_law", "laplace"}
)


def is_law(tree: Node) -> bool:
    """Whether a node is one named law, and not a quantity."""
    return tree.op in _LAWS


def is_arbitrary(symbol: Node) -> bool:
    """Whether a random symbol stands for every law."""
    return symbol.domain.op in ("anylaw", "iid")


def parameters(law: Node) -> tuple[Node, ...]:
    """The arguments of a law with independent entries, without its shape."""
    return law.args[: len(law.args) - len(law.shape)]


def _law(op: str, shape: tuple[Size, ...], *scalars: Operand) -> Domain:
    for parameter in scalars:
        axes(term(parameter), 0, f"the parameters of `{op}` are scalars")
    return family(op, shape, *map(term, scalars), *map(count, shape), symbol="random")


@domain
def normal(*shape: Size) -> Domain:
    """Independent standard normal entries."""
    return _law("normal", shape)


@domain
def rademacher(*shape: Size) -> Domain:
    """Independent fair signs."""
    return _law("rademacher", shape)


@domain
def uniform(*shape: Size) -> Domain:
    """Independent entries, uniform on [0, 1]."""
    return _law("uniform", shape)


@domain
def exponential(*shape: Size) -> Domain:
    """Independent exponential entries of rate 1."""
    return _law("exponential", shape)


@domain
def bernoulli(p: Operand, *shape: Size) -> Domain:
    """Independent entries that are 1 with probability p, else 0."""
    return _law("bernoulli", shape, p)


@domain
def binomial(n: Size, p: Operand, *shape: Size) -> Domain:
    """Independent counts of the successes in n trials."""
    return _law("binomial", shape, count(n, "a number of trials"), p)


@domain
def poisson(rate: Operand, *shape: Size) -> Domain:
    """Independent Poisson counts."""
    return _law("poisson", shape, rate)


@domain
def gaussian(mean: Operand, variance: Operand, *shape: Size) -> Domain:
    """A normal vector with a covariance matrix, or independent normal entries with a variance."""
    mean, variance = term(mean), term(variance)
    if not mean.shape and not variance.shape:
        return _law("gaussian", shape, mean, variance)
    length = (square(variance, "gaussian"),) if variance.shape else mean.node.shape
    if shape or mean.node.shape not in ((), length):
        raise IllFormed(f"the arguments do not fit one normal vector: {describe(mean)} and {describe(variance)}")
    return family("gaussian", tuple(map(Term, length)), mean, variance, symbol="random")


@domain
def chisquare(degrees: Size, *shape: Size) -> Domain:
    """Independent chi-square entries."""
    return _law("chisquare", shape, degrees)


@domain
def student(degrees: Size, *shape: Size) -> Domain:
    """Independent entries of Student's t law."""
    return _law("student", shape, degrees)


@domain
def gamma_law(a: Operand, rate: Operand, *shape: Size) -> Domain:
    """Independent entries with density proportional to x**(a - 1) * exp(-rate * x)."""
    return _law("gamma_law", shape, a, rate)


@domain
def beta_law(a: Operand, b: Operand, *shape: Size) -> Domain:
    """Independent entries with density proportional to x**(a - 1) * (1 - x)**(b - 1)."""
    return _law("beta_law", shape, a, b)


@domain
def laplace(centre: Operand, scale: Operand, *shape: Size) -> Domain:
    """Independent entries with density proportional to exp(-abs(x - centre) / scale)."""
    return _law("laplace", shape, centre, scale)


@dataclass(frozen=True)
class _Arbitrary(Domain):
    """Its members share one joint law, which is labelled with the name of the first."""

    names: list[str] = field(default_factory=list)

    def member(self, name: str) -> Term:
        self.names.append(name)
        label = Term(node("label", data=self.names[0]))
        return _labelled(self.node.op, *map(Term, self.node.shape), label).member(name)


def _labelled(op: str, *args: Term) -> Domain:
    return family(op, args[:-1], *map(count, args[:-1]), args[-1], symbol="random")


for _op in ("anylaw", "iid"):
    builds(_op)(partial(_labelled, _op))


@public
def anylaw(*shape: Size) -> Domain:
    """Every law. Names that are declared together have any joint law."""
    return _Arbitrary(_law("anylaw", shape).node, "random")


@public
def iid(n: Size, *shape: Size) -> Domain:
    """n independent draws, along the first axis, from one arbitrary law."""
    return _Arbitrary(_law("iid", (n, *shape)).node, "random")


_mean = operation("expect", lambda x: x.node.shape)
_mean_given = operation("expect_given", lambda x, *known: x.node.shape)
_mean_on = abbreviation("expect_on", lambda x, event: _mean(where(event, x, 0)) / build("prob", (), event))


def _expect(x: Operand, *known: Any) -> Term:
    if not known:
        return _mean(x)
    return term(_mean_on(x, *known) if isinstance(known[0], Statement) else _mean_given(x, *known))


def _variance(x: Term, *known: Any) -> Term:
    return _expect((x - _expect(x, *known)) ** 2, *known)


def _covariance(x: Term, y: Term, *known: Any) -> Term:
    a, b = (z - _expect(z, *known) for z in (x, y))
    return _expect(outer(a, b) if a.shape and b.shape else a * b, *known)


_var = abbreviation("var", _variance)
_var_given = abbreviation("var_given", _variance)
_cov = abbreviation("cov", lambda x, y=None: _covariance(x, x if y is None else y))
_cov_given = abbreviation("cov_given", _covariance)
_prob_given = abbreviation("prob_given", lambda event, *known: _expect(indicator(event), *known))


def _known(given: Given) -> list[Any]:
    if isinstance(given, Statement):
        return [given]
    return [] if given is None else [term(part) for part in (given if isinstance(given, list | tuple) else [given])]


@public
@builds("prob")
def prob(event: Statement, *, given: Given = None) -> Term:
    """The probability of an event, with the for-all variables held fixed."""
    event, known = statement(event), _known(given)
    return _prob_given(event, *known) if known else build("prob", (), event)


@public
def expect(x: Operand, *, given: Given = None) -> Term:
    """The mean of each entry. `given` is a random quantity, a list of them, or an event."""
    return _expect(x, *_known(given))


@public
def var(x: Operand, *, given: Given = None) -> Term:
    """The variance of each entry."""
    known = _known(given)
    return _var_given(term(x), *known) if known else term(_var(term(x)))


@public
def cov(x: Operand, y: Operand | None = None, *, given: Given = None) -> Term:
    """The covariance of two scalars or vectors, or the covariance matrix of one vector."""
    pair = [term(z) for z in (x, y) if z is not None]
    return _cov_given(pair[0], pair[-1], *known) if (known := _known(given)) else term(_cov(*pair))


@builds("distributed")
def _distributed(x: Term, model: Term) -> Statement:
    if x.node.shape != model.node.shape:
        raise IllFormed(f"`distributed` needs equal shapes, but {describe(x)} and {describe(model)}")
    return relate("distributed", x, model)


@public
def distributed(x: Operand, law: Domain | Operand) -> Statement:
    """x has this law, or the same law as another quantity."""
    if isinstance(law, Domain) and not is_law(law.node):
        raise IllFormed("`distributed` needs one law, such as `gaussian(0, 1)`")
    return _distributed(term(x), Term(law.node) if isinstance(law, Domain) else term(law))
