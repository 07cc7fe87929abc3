"""Reverse-mode differentiation, from one tree to another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lemmacheck.language import facts
from lemmacheck.language.arithmetic import sum_entries
from lemmacheck.language.arrays import zeros
from lemmacheck.language.calculus.adjoints import ADJOINTS, SLOPES, entrywise, smoothed
from lemmacheck.language.calculus.forms import around, degrees, filled, fresh, loop, replaced, times, total
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.logic import where
from lemmacheck.language.registry import DEFINITIONS, definition
from lemmacheck.language.terms import BUILDERS, Statement, Term, term
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import SYMBOLS, Node, walk

_JUMPS = frozenset({"sign", "floor", "ceil", "mod", "sort", "max", "min", "max_over", "min_over", "pinv", "proj"})


def pullback(f: Term, x: Term, weights: Term) -> Term:
    """The gradient of `sum(weights * f)` in the symbol x, for a plain f and with the weights held fixed."""
    gradient = _Pullback(x)(weights, f)
    return gradient if gradient is not None else zeros(*x.shape) if x.shape else term(0)


@dataclass(frozen=True)
class _Pullback:
    x: Term

    def __call__(self, g: Term, y: Term) -> Term | None:
        """The part of the gradient that flows through y, where None is 0."""
        tree = y.node
        if tree is self.x.node:
            return filled(g, y)
        if self.x.node not in tree.free or tree.op in ("variable", "bound"):
            return None
        if (equal := smoothed(y)) is not None:
            return self(g, equal)
        args = [Term(arg) for arg in tree.args]
        if tree.op in SLOPES or tree.op in ADJOINTS:
            shares = entrywise(g, y, *args) if tree.op in SLOPES else ADJOINTS[tree.op](filled(g, y), y, *args)
            return total(map(self, shares, args))
        if tree.op in _SCOPED:
            return _SCOPED[tree.op](self, filled(g, y), y)
        if tree.op in DEFINITIONS:
            return self(g, Term(definition(tree)))
        if tree.op == "random":
            raise self._refusal(tree, "there is no rule for its law, except for a shift or a scale under a mean")
        raise self._refusal(tree, "there is no rule for it")

    def _refusal(self, tree: Node, reason: str) -> IllFormed:
        return IllFormed(f"`{Term(tree)}` cannot be differentiated in `{self.x}`: {reason}")

    def _inside(self, op: str, g: Term, y: Term, share: Callable[[Term, Term], Term]) -> Term | None:
        """A binder around the gradient of the body. `share` gives its weights, from the symbol and the body."""
        symbol, body = map(Term, y.node.args)
        if symbol.node in g.node.free:
            renamed = fresh(symbol.node.domain, g, y, name=symbol.node.data)
            symbol, body = renamed, replaced(body, symbol, renamed)
        inner = self(share(symbol, body), body)
        if inner is not None and op != "sum_over":
            inner = self._dominated(inner, body, lambda part: symbol.node in part.free)
        return None if inner is None else term(BUILDERS[op](symbol, inner))

    def sum_over(self, g: Term, y: Term) -> Term | None:
        return self._inside(y.node.op, g, y, lambda symbol, body: g)

    def prod_over(self, g: Term, y: Term) -> Term | None:
        return self._inside("sum_over", g, y, lambda symbol, body: times(g, y) / body)

    def stack_over(self, g: Term, y: Term) -> Term | None:
        return self._inside("sum_over", g, y, lambda symbol, body: g[symbol - Term(symbol.node.domain.args[0])])

    def integral_over(self, g: Term, y: Term) -> Term | None:
        """The rule of Leibniz."""
        symbol, body = map(Term, y.node.args)

        def moving(end: Node, side: int) -> Term | None:
            if end in UNBOUNDED or self.x.node not in end.free:
                return None
            if any(
                part.op in (*_JUMPS, "where", "indicator") and symbol.node in part.free for part in walk(body.node)
            ):
                raise self._refusal(y.node, "an end moves, and the integrand may jump there")
            height = times(g, replaced(body, symbol, Term(end)))
            return self(times(term(side), sum_entries(height) if height.shape else height), Term(end))

        lo, hi = symbol.node.domain.args
        return total([moving(hi, 1), moving(lo, -1), self.sum_over(g, y)])

    def expect(self, g: Term, y: Term) -> Term | None:
        body, average = Term(y.node.args[0]), BUILDERS["expect"]
        if g.node.is_random and y.shape:  # random weights must stay outside the mean
            return loop("sum_over", y.shape[0], lambda i: pullback(average(body[i]), self.x, g[i]), g, y)
        if (inner := self(g if y.shape else term(1), body)) is None:
            return None
        for part in self._moving(body, lambda part: part.is_random):
            if any(self.x.node in p.free and p.is_random and not facts.is_positive(p) for p in _poles(part)):
                raise self._refusal(part, "under a mean, its pole may move")
        mean: Term = average(self._dominated(inner, body, lambda part: part.is_random))
        return mean if y.shape else times(g, mean)

    def _moving(self, body: Term, varies: Callable[[Node], bool]) -> Iterator[Node]:
        """The parts of a body that depend both on x and on what is averaged out."""
        for part in walk(body.node):
            if part.op not in SYMBOLS and self.x.node in part.free and varies(part):
                if part.op in DEFINITIONS:
                    yield from self._moving(Term(definition(part)), varies)
                yield part

    def _dominated(self, inner: Term, body: Term, varies: Callable[[Node], bool]) -> Term:
        """The gradient of a body, as it may stand under an integral, a series or a mean."""
        if degrees(body.node, self.x.node) is not None:
            return inner
        for part in self._moving(body, varies):
            if part.op in _JUMPS or part.truth:
                raise self._refusal(part, "under an integral, a series or a mean, its jump may move")
        return replaced(inner, self.x, around(self.x))

    def where(self, g: Term, y: Term) -> Term | None:
        condition, *branches = y.node.args
        then, otherwise = (
            pullback(Term(branch), self.x, sum_entries(g) if g.shape and not branch.shape else g)
            for branch in branches
        )
        # Nothing flows through a comparison, but it has to be strict, and its sides differentiable.
        guards = (self(sum_entries(g) * (0 / gap), gap) for gap in self._gaps(condition))
        return total([where(Statement(condition), then, otherwise), *guards])

    def _gaps(self, condition: Node) -> Iterator[Term]:
        if self.x.node not in condition.free:
            return
        if condition.op in ("==", "!=", "<", "<="):
            yield Term(condition.args[0]) - Term(condition.args[1])
        elif condition.op in ("and", "or", "not", "implies"):
            for part in condition.args:
                yield from self._gaps(part)
        else:
            raise self._refusal(condition, "there is no rule for this condition")


_SCOPED: dict[str, Callable[[_Pullback, Term, Term], Term | None]] = {
    "sum_over": _Pullback.sum_over,
    "series_over": _Pullback.sum_over,
    "prod_over": _Pullback.prod_over,
    "stack_over": _Pullback.stack_over,
    "integral_over": _Pullback.integral_over,
    "expect": _Pullback.expect,
    "where": _Pullback.where,
}


def _poles(tree: Node) -> tuple[Node, ...]:
    """The arguments at whose zeros an operation may be unbounded."""
    if tree.op == "**":
        return () if facts.is_nonnegative(tree.args[1]) else tree.args[:1]
    return tree.args[-1:] if tree.op in ("/", "inv") else ()
