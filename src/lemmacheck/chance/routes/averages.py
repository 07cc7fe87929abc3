"""The routes for `prob` and `expect`, in the order in which they are tried."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from contextlib import suppress

from lemmacheck import math as m
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes import means, tails
from lemmacheck.chance.routes.contraction import NoRoute
from lemmacheck.chance.routes.forms import regrouped, scaled
from lemmacheck.chance.routes.jumps import has_unseen_jumps, two_sided
from lemmacheck.chance.routes.summaries import alike, one_entry, order_statistic, summarised, taken_apart
from lemmacheck.chance.trees import averages, bound, entries, independent, over, randoms, replace
from lemmacheck.language import IllFormed, Node, Statement, Term, apply, plain, rebuild, transform, walk
from lemmacheck.language.calculus.forms import ADDITIVE, LINEAR, provided
from lemmacheck.language.definedness import is_defined
from lemmacheck.language.terms import Operand, term
from lemmacheck.language.tree import INF, ONE, ZERO

_MOST_SCALARS = 4  # to take one by one; every order of them may have to be tried
NUMERICAL = frozenset({"integral_over", "series_over", "quadratic_tail"})


@functools.lru_cache(maxsize=4096)
def reduced(x: Node) -> Node:
    """The probability of an event or the mean of a quantity, with as few averages left in it as can be."""
    x = regrouped(plain(x))
    if not x.is_random:
        return m.indicator(Statement(x)).node if x.truth else x
    for route in _FOR_EVENTS if x.truth else _FOR_QUANTITIES:
        with suppress(NoRoute, IllFormed):  # the second, where a formula would pass a limit of the language
            if (result := route(x).node).shape == x.shape:
                return _settled(plain(result), x)
    return apply("prob" if x.truth else "expect", x)


def _settled(result: Node, x: Node) -> Node:
    """A route may bring in a probability as the parameter of a law. It is reduced in its turn."""
    old = set(averages(x))
    return transform(result, lambda part: reduced(part.args[0]) if part.op == "prob" and part not in old else part)


def _mean(x: Term | Statement) -> Term:
    return Term(reduced(x.node))


def _left(result: Node, x: Node) -> int:
    """How many averages a route has left to sampling."""
    return len(set(averages(result)) - set(averages(x)))


def _is_costly(tree: Node, at: Term) -> bool:
    return any(part.op in NUMERICAL and at.node in part.free for part in walk(tree))


def _apart(x: Node) -> Term:
    if (found := taken_apart(x)) is None:
        raise NoRoute
    return provided(Term(reduced(found[0])), found[1])


def _polynomial(x: Node) -> Term:
    return _mean(means.polynomial(x))


def _exponential(x: Node) -> Term:
    factor, rest = means.exponential(x)
    return factor * _mean(rest)


def _radial(x: Node) -> Term:
    return m.sum(map(_mean, means.radial(x)))


def _summarised(x: Node) -> Term:
    if (shorter := summarised(x)) is None:
        raise NoRoute
    return Term(reduced(shorter))


def _linear(x: Node) -> Term:
    """Into sums, past fixed factors, and into products of independent quantities."""
    args = x.args
    if x.op in LINEAR:
        result = rebuild(x, [reduced(args[0]), *args[1:]])
    elif x.op in ("sum_over", "stack_over"):
        result = rebuild(x, [args[0], reduced(args[1])])
    elif x.op in ADDITIVE or (x.op in ("*", "@", "kron") and independent(*args)):
        result = rebuild(x, [reduced(arg) for arg in args])
    elif x.op == "/" and independent(*args) and args[0] is not ONE:
        result = (Term(reduced(args[0])) * _mean(1 / Term(args[1]))).node
    elif x.op == "where" and not args[0].is_random:
        result = rebuild(x, [args[0], *map(reduced, args[1:])])
    elif x.op == "where" and args[2] is ZERO and independent(*args[:2]):
        result = _weighted(Term(reduced(args[0])), reduced(args[1]))
    elif x.op == "maximum" and all(arg.is_random for arg in args):
        a, b = map(Term, args)
        result = reduced(((a + b + abs(a - b)) / 2).node)
    else:
        raise NoRoute
    # One sample of the whole has less noise, and costs less, than samples of its parts.
    if _left(result, x) > 1 or (_left(result, x) and x.op not in ADDITIVE and not scaled(x)):
        raise NoRoute
    return Term(result)


def _alike(x: Node) -> Term:
    """Entries that are independent and alike have one mean."""
    if x.op in ("prod", "prod_over") and (items := alike(x)):
        return Term(reduced(items[1])) ** items[0]
    if (entry := one_entry(x)) is None:
        raise NoRoute
    return Term(reduced(entry)) * m.ones(*Term(x).shape)


def _one_by_one(x: Node) -> Term:
    """Sum or integrate over one scalar, if what is left for each of its values has an exact route."""
    scalars = [s for s in randoms(x) if not s.shape and not s.domain.is_random]
    if len(randoms(x)) > _MOST_SCALARS:
        raise NoRoute
    for symbol in sorted(scalars, key=lambda s: not law(s).integer):
        known = law(symbol)
        lo, hi = map(term, known.support)
        finite = known.integer and hi.node is not INF
        at = bound((m.range(hi + 1 if finite else m.inf) if known.integer else m.real(lo, hi)).node, x)
        rest = replace(x, {symbol: at.node})
        inner = reduced(rest)
        if symbol.domain.op == "bernoulli" or (finite and not _left(inner, x)):
            return Term(over("sum", at, _weighted(known.density(at), inner)))
        jumps = not known.integer and has_unseen_jumps(inner := two_sided(inner), at.node)
        if not (_left(inner, x) or _is_costly(inner, at) or jumps):
            return Term(over("series" if known.integer else "integral", at, (known.density(at) * Term(inner)).node))
    raise NoRoute


def _weighted(mass: Operand, value: Node) -> Node:
    """What has probability 0 may be undefined."""
    weight = term(mass)
    product = weight * Term(value)
    return (product if is_defined(value) else m.where(weight > 0, product, 0)).node


def _extreme(x: Node) -> Term:
    """A function of the largest of some entries, or of another order statistic."""
    for part in walk(x):
        if part.is_random and part.free <= x.free and (found := order_statistic(part)):  # not one for each round
            interval, density = found
            at = bound(interval.node, x)
            if not (rest := replace(x, {part: at.node})).is_random:
                return Term(over("integral", at, (density(at) * Term(rest)).node))
    raise NoRoute


_FOR_EVENTS: tuple[Callable[[Node], Term], ...] = (_apart, tails.probability, _summarised, _one_by_one)
_FOR_QUANTITIES = (
    _apart,
    _polynomial,
    _exponential,
    means.power,
    _summarised,
    _radial,
    _linear,
    _alike,
    _extreme,
    _one_by_one,
)


@functools.lru_cache(maxsize=256)
def enumerated(x: Node) -> tuple[Node, Node] | None:
    """The number of coins in a tree and its average as a sum over their outcomes, if that leaves no other."""
    coins = [s for s in randoms(x) if s.domain.op == "bernoulli" and not s.domain.is_random and len(s.shape) <= 2]
    if not coins:
        return None
    number = functools.reduce(operator.add, map(entries, coins))
    outcome = bound(m.range(2**number).node, x)
    values, rest = {}, outcome
    for coin in coins:
        values[coin] = m.mod(m.floor(rest / 2 ** _positions(coin)), 2)
        rest = m.floor(rest / 2 ** entries(coin))
    inner = reduced(replace(x, {coin: bits.node for coin, bits in values.items()}))
    if _left(inner, x) or _is_costly(inner, outcome):
        return None
    mass = m.prod(_mass(Term(coin.domain.args[0]), m.sum(bits), entries(coin)) for coin, bits in values.items())
    return number.node, plain(over("sum", outcome, _weighted(mass, inner)))


def _mass(p: Term, heads: Term, tosses: Term) -> Term:
    return p**heads * (1 - p) ** (tosses - heads)


def _positions(array: Node) -> Term:
    """0, 1, 2, ... in the shape of an array."""
    ones = [m.ones(length) for length in Term(array).shape]
    steps = [m.cumsum(x) - 1 for x in ones]
    if len(ones) < 2:
        return steps[0] if ones else term(0)
    return m.outer(steps[0], ones[1]) * Term(array.shape[1]) + m.outer(ones[0], steps[1])
