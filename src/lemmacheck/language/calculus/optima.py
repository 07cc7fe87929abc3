"""Suprema and infima over a domain: a closed form where the tree shows one, else a search."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from lemmacheck.language import binders, sizes
from lemmacheck.language.arithmetic import exp, inf, max_entry, maximum, minimum, norm, sqrt, sum_entries
from lemmacheck.language.arrays import zeros
from lemmacheck.language.calculus.derivatives import derivative
from lemmacheck.language.calculus.forms import degrees, fresh, provided, replaced
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.logic import where
from lemmacheck.language.matrices import det, eigvals, nucnorm, pinv
from lemmacheck.language.registry import FUNCTIONS, abbreviation, axes, build, builds
from lemmacheck.language.rewrite import plain
from lemmacheck.language.terms import BUILDERS, Operand, Statement, Term, term
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import INF, ZERO, Node

_NOTHING = UNBOUNDED[0]  # what a filter leaves of the points that it drops


def _negated(f: Term) -> Term:
    if f.node.op == "where":
        condition, then, otherwise = f.node.args
        return where(Statement(condition), _negated(Term(then)), _negated(Term(otherwise)))
    return Term(f.node.args[0]) if f.node.op == "neg" else -f


@builds("search_over")
def _search(x: Term, f: Term) -> Term:
    """A supremum of which only lower bounds can be known."""
    return build("search_over", (), x, f)


def _supremum(x: Term, f: Term) -> Term:
    axes(f, 0, "an optimum over a domain needs a scalar")
    if x.node.domain.op == "integer" and not any(end in UNBOUNDED for end in x.node.domain.args):
        lo, hi = map(Term, x.node.domain.args)
        k = fresh(binders.range(lo, hi + 1).node, f, name="k")
        return term(BUILDERS["max_over"](k, replaced(f, x, k)))
    f = Term(plain(f.node))
    filtered = f.node.op == "where" and f.node.args[2] is _NOTHING
    region = _region(x, f.node.args[0] if filtered else None)
    closed = None if region is None else _closed_form(region, Term(f.node.args[1]) if filtered else f)
    return _search(x, f) if closed is None else closed


abbreviation("sup_over", _supremum)
abbreviation("inf_over", lambda x, f: _negated(_supremum(x, _negated(f))))


def supremum(f: Iterator[Operand]) -> Term:
    """The least upper bound of a generator over a domain. Claim text calls it `sup`."""
    return binders.max(_generator(f))


def infimum(f: Iterator[Operand]) -> Term:
    """The greatest lower bound of a generator over a domain. Claim text calls it `inf`."""
    return binders.min(_generator(f))


FUNCTIONS.update(sup=supremum, inf=infimum)


def _generator(f: Iterator[Operand]) -> Iterator[Operand]:
    if not isinstance(f, Iterator):
        raise IllFormed("`sup` and `inf` take a generator over a domain, as in `sup(a @ x for x in unit(n))`")
    return f


@dataclass(frozen=True)
class _Region:
    """Where x ranges: the name of a domain, "space", "punctured" (all but 0), or a "ball" or "sphere" of a norm."""

    x: Term
    kind: str
    gauge: Node | None = None  # the norm of x that is bounded
    radius: Operand = 1

    @property
    def is_round(self) -> bool:
        return self.gauge is not None and self.gauge is norm(self.x).node


def _region(x: Term, condition: Node | None) -> _Region | None:
    domain = x.node.domain
    whole = domain.op == "design" or (domain.op != "integer" and domain.args[-2:] == UNBOUNDED)
    if condition is None:
        return (
            _Region(x, "sphere", norm(x).node)
            if domain.op == "unit"
            else _Region(x, "space" if whole else domain.op)
        )
    if not whole or condition.op not in ("<=", "==", "!="):
        return None
    left, right = condition.args
    gauge, power = _gauge(left, x)
    if condition.op == "!=":
        return _Region(x, "punctured") if right is ZERO and (gauge or left is x.node) else None
    if gauge is None or x.node in right.free:
        return None
    radius = sqrt(Term(right)) if power == 2 else provided(Term(right), sqrt(Term(right)))
    return _Region(
        x, "ball" if condition.op == "<=" else "sphere", gauge, 1 if sizes.constant(right) == 1 else radius
    )


def _gauge(tree: Node, x: Term) -> tuple[Node | None, int]:
    """The norm of x that a tree is a power of, and that power."""
    if tree.op == "**" and sizes.constant(tree.args[1]) == 2 and (root := _gauge(tree.args[0], x))[1] == 1:
        return root[0], 2
    if (tree.op == "@" and tree.args == (x.node, x.node) and not tree.shape) or tree is sum_entries(x**2).node:
        return norm(x).node, 2
    if tree.op in ("norm", "opnorm", "nucnorm") and tree.args[0] is x.node:
        orders = [sizes.constant(p) or p for p in tree.args[1:]]
        if all(p is INF or (not isinstance(p, Node) and p >= 1) for p in orders):
            return norm(x).node if orders == [2] else tree, 1
    return None, 0


def _closed_form(region: _Region, f: Term) -> Term | None:
    found = degrees(f.node, region.x.node)
    if found is not None and max(found) <= 2:
        return _polynomial(region, f, found)
    sign, tree = (-1, f.node.args[0]) if f.node.op == "neg" else (1, f.node)
    args = [Term(arg) for arg in tree.args]

    def best(g: Term, where: _Region = region) -> Term | None:
        """The supremum of g, or its infimum if f is negated."""
        value = _closed_form(where, g if sign > 0 else _negated(g))
        return value if sign > 0 or value is None else _negated(value)

    value: Term | None = None
    if tree.op == "exp" and (top := best(args[0])) is not None:
        value = exp(top)
    elif tree.op in ("norm", "abs") and len(args) == 1 and (top := best(norm(args[0]) ** 2)) is not None:
        value = sqrt(maximum(top, 0))
    elif (
        tree.op == "abs" and sign > 0 and (top := best(args[0])) is not None and (low := best(-args[0])) is not None
    ):
        value = maximum(top, low)
    elif tree.op == "/" and region.kind in ("space", "punctured"):
        gauge, power = _gauge(tree.args[1], region.x)
        if gauge is not None and _homogeneity(tree.args[0], region.x.node) == power:
            value = best(args[0], _Region(region.x, "sphere", gauge))
    return value if sign > 0 or value is None else _negated(value)


def _homogeneity(tree: Node, x: Node) -> int | None:
    found = degrees(tree.args[0] if tree.op in ("abs", "norm") and len(tree.args) == 1 else tree, x)
    return max(found) if found is not None and len(found) == 1 else None


def _polynomial(region: _Region, f: Term, found: frozenset[int]) -> Term | None:
    """The supremum of c + b @ x + x @ H @ x / 2."""
    x = region.x
    origin = zeros(*x.shape) if x.shape else term(0)
    slope = derivative(f, x)
    b, c = replaced(slope, x, origin), replaced(f, x, origin)
    if not x.shape and region.kind in ("space", "real", "positive"):
        return _on_interval(region, f, b, replaced(derivative(slope, x), x, origin))
    if 2 not in found:
        gain = _linear(region, b)
    elif len(x.shape) == 1:
        gain = _quadratic(region, b if 1 in found else None, replaced(derivative(slope, x), x, origin))
    else:
        return None
    return gain if gain is None or 0 not in found else c + gain


def _scaled(factor: Operand, value: Term) -> Term:
    return factor * value if isinstance(factor, Term) else value


def _linear(region: _Region, b: Term) -> Term | None:
    if region.gauge is not None:
        return _scaled(region.radius, _dual(region.gauge, b))
    if region.kind == "space":
        return where(b == 0, 0, inf)
    if region.kind == "simplex":
        return max_entry(b)
    if region.kind in ("orthogonal", "stiefel"):
        return provided(nucnorm(b), sqrt(b.shape[0] - b.shape[1]))
    ends = region.x.node.domain.args[-2:]
    if region.kind in ("vector", "matrix") and not any(end in UNBOUNDED for end in ends):
        lo, hi = map(Term, ends)
        return provided(sum_entries(maximum(lo * b, hi * b)), sqrt(hi - lo))
    return None


def _dual(gauge: Node, b: Term) -> Term:
    if gauge.op != "norm":
        return term(BUILDERS["nucnorm" if gauge.op == "opnorm" else "opnorm"](b))
    if len(gauge.args) == 1:
        return norm(b)
    p = sizes.constant(gauge.args[1])
    return norm(b, 1 if p is None else inf if p == 1 else p / (p - 1))


def _quadratic(region: _Region, b: Term | None, H: Term) -> Term | None:
    if region.kind == "space":
        if b is None:
            return where(H << 0, 0, inf)
        return where((H << 0) & ((det(H) != 0) | (H @ (pinv(H) @ b) == b)), -(b @ pinv(H) @ b) / 2, inf)
    if b is not None or not region.is_round:
        return None
    top = eigvals(H)[0] / 2
    return _scaled(region.radius, _scaled(region.radius, top if region.kind == "sphere" else maximum(top, 0)))


def _on_interval(region: _Region, f: Term, b: Term, h: Term) -> Term:
    """The largest of the values at the ends and, for a concave parabola, at the point nearest its vertex."""
    lo, hi = region.x.node.domain.args or (ZERO, INF)

    def at(point: Term) -> Term:
        point = point if lo in UNBOUNDED else maximum(point, Term(lo))
        return replaced(f, region.x, point if hi in UNBOUNDED else minimum(point, Term(hi)))

    points = [Term(end) for end in (lo, hi) if end not in UNBOUNDED]
    value = where(h < 0, at(-b / h), functools.reduce(maximum, map(at, points or [term(0)])))
    for end, rises in ((lo, b < 0), (hi, b > 0)):
        value = where((h > 0) | ((h == 0) & rises), inf, value) if end in UNBOUNDED else value
    return provided(value, sqrt(Term(hi) - Term(lo))) if len(points) == 2 else value
