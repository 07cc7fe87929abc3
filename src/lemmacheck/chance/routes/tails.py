"""The probability that a quantity passes a fixed threshold, by undoing its operations down to a known law."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace

from lemmacheck import math as m
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes.contraction import NoRoute
from lemmacheck.chance.routes.forms import regrouped, scaled
from lemmacheck.chance.routes.normals import quadratic, quadratic_tail
from lemmacheck.chance.routes.summaries import alike, ranked, summarised
from lemmacheck.chance.trees import fresh, independent
from lemmacheck.language import Node, Statement, Term, apply, facts, plain, sizes
from lemmacheck.language.terms import Operand, term
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import INF


@dataclass(frozen=True)
class Ray:
    """The numbers above or below an end."""

    end: Term
    upper: bool
    closed: bool

    def __invert__(self) -> Ray:
        return Ray(self.end, not self.upper, not self.closed)

    def __neg__(self) -> Ray:
        return Ray(-self.end, not self.upper, self.closed)

    def at(self, end: Term) -> Ray:
        return replace(self, end=end)

    def holds(self, x: Operand) -> Statement:
        low, high = (self.end, term(x)) if self.upper else (term(x), self.end)
        return low <= high if self.closed else low < high


def probability(event: Node) -> Term:
    """Raises NoRoute unless the event is a ray, or two rays of one quantity, or made of independent such events."""
    if not event.is_random:
        return m.indicator(Statement(event))
    if event.op in ("<", "<=") or (event.op == "not" and event.args[0].op in ("<", "<=")):
        return chance(*_ray(event))
    if event.op == "==" and not any(side.shape for side in event.args):
        return _at_end(*_ray(apply("<=", *event.args)))
    if event.op in ("not", "!="):
        return 1 - probability(event.args[0] if event.op == "not" else apply("==", *event.args))
    if event.op in ("all_over", "any_over") and (items := alike(event)):
        n, p = items[0], probability(regrouped(items[1]))
        return p**n if event.op == "all_over" else m.betainc(1, n, p)
    if event.op in ("and", "or") and independent(*event.args):
        p, q = map(probability, event.args)
        return p * q if event.op == "and" else p + q - p * q
    if event.op in ("and", "or") and all(map(_is_scalar_order, event.args)):
        (y, first), (other, second) = map(_ray, event.args)
        if y is other and first.upper == second.upper:
            return (m.minimum if event.op == "and" else m.maximum)(chance(y, first), chance(y, second))
        if y is other:
            apart = m.minimum(chance(y, first) + chance(y, second), 1)
            return _between(y, first, second) if event.op == "and" else apart
    raise NoRoute


def _is_scalar_order(event: Node) -> bool:
    return event.op in ("<", "<=") and event.is_random and not any(side.shape for side in event.args)


def _ray(event: Node) -> tuple[Node, Ray]:
    if event.op == "not":
        y, ray = _ray(event.args[0])
        return y, ~ray
    low, high = map(Term, event.args)
    closed = event.op == "<="
    if low.shape or high.shape:
        return regrouped(m.max(low - high).node), Ray(term(0), False, closed)
    if not low.node.is_random:
        return high.node, Ray(low, True, closed)
    if not high.node.is_random:
        return low.node, Ray(high, False, closed)
    return (high - low).node, Ray(term(0), True, closed)


@functools.lru_cache(maxsize=256)
def isolated(event: Node) -> tuple[Node, Ray] | None:
    """An event as an upper ray of some quantity, with fixed shifts and positive factors moved to its end."""
    if not _is_scalar_order(event):
        return None
    y, ray = _ray(event)
    while True:
        if (parts := scaled(y)) and facts.is_positive(parts[0].node):
            y, ray = parts[1].node, ray.at(ray.end / parts[0])
        elif shifted := _unshifted(y, ray):
            y, ray = shifted
        else:
            y, ray = (y, ray) if ray.upper else (apply("neg", y), -ray)
            return y, ray.at(Term(plain(ray.end.node)))


def _unshifted(y: Node, ray: Ray) -> tuple[Node, Ray] | None:
    match y.op, y.args:
        case "neg", (x,):
            return x, -ray
        case (("+" | "-"), (a, b)) if not b.is_random:
            return a, ray.at(ray.end - Term(b) if y.op == "+" else ray.end + Term(b))
        case (("+" | "-"), (a, b)) if not a.is_random:
            moved = ray.at(ray.end - Term(a))
            return b, moved if y.op == "+" else -moved
    return None


def _at_end(y: Node, ray: Ray) -> Term:
    """The probability of the end of a closed ray."""
    if shifted := _unshifted(y, ray):
        return _at_end(*shifted)
    # Under a sum or an integral, only a mass function can be enclosed. Elsewhere tails serve larger counts.
    enclosed = any(symbol.op == "bound" for symbol in y.free | ray.end.node.free)
    if enclosed and y.op == "random" and not y.domain.is_random and law(y).integer:
        k, (lo, hi) = ray.end, law(y).support
        return m.where((k >= lo) & (k <= hi) & (m.floor(k) == k), law(y).density(k), 0)
    return _between(y, ray, ~replace(ray, closed=False))


def _between(y: Node, first: Ray, second: Ray) -> Term:
    """The probability of two rays that point at each other."""
    inside, beyond = chance(y, first), chance(y, ~second)
    return term(0) if inside.node is beyond.node else m.maximum(inside - beyond, 0)


def chance(y: Node, ray: Ray) -> Term:
    """The probability that a random scalar lies in a ray."""
    if y.op == "random" and not y.domain.is_random:
        return _known(y, ray)
    try:
        return _undone(y, ray)
    except NoRoute:
        if shorter := summarised(y):
            return chance(regrouped(shorter), ray)
    form = quadratic(y)
    return quadratic_tail(*(x if ray.upper else -x for x in (form.A, form.b, ray.end - form.c)), int(ray.closed))


def _known(symbol: Node, ray: Ray) -> Term:
    known, end = law(symbol), ray.end
    if known.integer:
        end = m.ceil(end) - 1 if ray.upper == ray.closed else m.floor(end)
    value = known.above(end) if ray.upper else known.below(end)
    lo, hi = map(term, known.support)
    if hi.node is not INF:
        value = m.where(end < hi, value, int(not ray.upper))
    return value if lo.node in UNBOUNDED else m.where(end < lo, int(ray.upper), value)


def _undone(y: Node, ray: Ray) -> Term:
    t, args = ray.end, y.args
    if shifted := _unshifted(y, ray):
        return chance(*shifted)
    if parts := scaled(y):
        c, x = parts
        value = chance(x.node, ray.at(t / c))
        if not facts.is_nonnegative(c.node):
            value = m.where(c > 0, value, chance(x.node, (-ray).at(t / c)))
        return (
            value
            if sizes.constant(c.node) or facts.is_positive(c.node)
            else m.where(c == 0, m.indicator(ray.holds(0)), value)
        )
    match y.op:
        case "abs":
            right, left = chance(args[0], ray), chance(args[0], -ray if ray.upper else ~-ray)
            return _nonnegative(ray, right + left if ray.upper else right - left)
        case "*" if args[0] is args[1]:
            return _nonnegative(ray, chance(apply("abs", args[0]), ray.at(m.sqrt(t))))
        case "sqrt" if facts.is_nonnegative(args[0]):
            return chance(args[0], ray.at(t * abs(t)))
        case "**" if (k := sizes.constant(args[1]) or 0) > 0 and facts.is_nonnegative(y):
            return _nonnegative(ray, chance(apply("abs", args[0]), ray.at(t ** (1 / k))))
        case "exp":
            return m.where(t > 0, chance(args[0], ray.at(m.log(t))), int(ray.upper))
        case "log" if facts.is_positive(args[0]):
            return chance(args[0], ray.at(m.exp(t)))
        case "/" if args[1].op == "sqrt" and (ratio := _studentised(*args)) is not None:
            return chance(regrouped(ratio.node), ray)
        case "/" if facts.is_positive(args[1]):
            return chance(regrouped((Term(args[0]) - t * Term(args[1])).node), ray.at(term(0)))
        case "max" | "max_over" | "index" if found := ranked(y):
            rank, n, entry = found
            p = chance(entry, ray)
            return m.betainc(rank, n - rank + 1, p) if ray.upper else m.betainc(n - rank + 1, rank, p)
        case "maximum" if all(arg.is_random for arg in args) and independent(*args):
            p, q = (chance(arg, ray) for arg in args)
            return p + q - p * q if ray.upper else p * q
    raise NoRoute


def _studentised(top: Node, root: Node) -> Term | None:
    """A normal over the root of an independent gamma, as a multiple of Student's t."""
    (bottom,) = root.args
    if top.op != "random" or bottom.op != "random" or bottom.domain.is_random:
        return None
    if (top.domain.op, bottom.domain.op) != ("normal", "gamma_law"):
        return None
    shape = Term(bottom.domain.args[0])
    return fresh(m.student(2 * shape), root) / m.sqrt(shape)


def _nonnegative(ray: Ray, value: Term) -> Term:
    """For a quantity that is never negative, from a formula that holds once the end of the ray is past 0."""
    past = ray.end > 0 if ray.upper == ray.closed else ray.end >= 0
    return m.where(past, value, int(ray.upper))
