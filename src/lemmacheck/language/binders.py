"""Reductions, of an array or of a generator over a symbolic range.

Looping over a `range` yields one bound symbol and notes it as open. The reduction that is running the generator
then closes every symbol that was opened meanwhile, so Python and claim text share one mechanism.
"""

from __future__ import annotations

import builtins
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from lemmacheck.language import arithmetic, sizes
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.logic import implies, where
from lemmacheck.language.registry import abbreviation, build, builds, count, public, relate
from lemmacheck.language.terms import BUILDERS, Operand, Size, Statement, Term, statement, term
from lemmacheck.language.tree import INF, ONE, Node, node, unnamed

# The open symbols, each followed by the filters on it.
_open: ContextVar[list[Term | Statement] | None] = ContextVar("open", default=None)


def bind(name: str, domain: Node) -> Term:
    """Open a bound symbol over a range or a domain, renamed if it would capture one that is open."""
    opened = _open.get()
    if opened is None:
        raise IllFormed("a loop over a symbolic range belongs inside a reduction: `sum(... for j in range(n))`")
    taken = {item.node.data for item in opened}
    candidates = itertools.chain([name] if name else "jikl", (f"{name or 'j'}{k}" for k in itertools.count(2)))
    symbol = Term(node("bound", (domain,), domain.shape, next(c for c in candidates if c not in taken)))
    opened.append(symbol)
    return symbol


def only_if(condition: Statement) -> None:
    """Filter the loop that was opened last."""
    opened = _open.get()
    assert opened, "the parser binds before it filters"
    opened.append(statement(condition))


def run(generator: Iterable[Any]) -> tuple[list[Any], list[Term | Statement]]:
    """What a generator yields, and the symbols and filters that it opened."""
    opened = list(_open.get() or [])
    outer = len(opened)
    token = _open.set(opened)
    try:
        items = list(generator)
    finally:
        _open.reset(token)
    if len(opened) > outer and len(items) != 1:
        raise IllFormed("one generator mixes a symbolic range with a plain loop; nest two reductions instead")
    return items, opened[outer:]


@dataclass(frozen=True)
class Range:
    node: Node
    described = "a range"

    def __iter__(self) -> Iterator[Term]:
        yield bind("", self.node)


@public
@builds("range")
def range(*ends: Size) -> Range:
    """As Python's range, with ends that may be symbolic."""
    if not 1 <= len(ends) <= 3:
        raise IllFormed("`range` takes a stop, or a start, a stop and perhaps a step")
    start, stop, step = (0, *ends, 1) if len(ends) == 1 else (*ends, 1)[:3]
    first, stride = (count(end, "the end of a range").node for end in (start, step))
    if unnamed(term(stop).node) is not INF:
        return Range(node("range", (first, count(stop, "the end of a range").node, stride)))
    if (sizes.constant(stride) or 0) < 1:
        raise IllFormed("an endless range needs a constant step of at least 1")
    return Range(node("range", (first, INF, stride)))


def _over(op: str, symbol: Term, body: Operand) -> Term:
    body = term(body)
    if builtins.any(symbol.node in axis.free for axis in body.node.shape):
        raise IllFormed(f"the shape of `{body}` changes with `{symbol}`")
    length: tuple[Node, ...] = ()
    if op == "stack_over":
        start, stop, step = symbol.node.domain.args
        if step is not ONE:
            raise IllFormed("a list over a range takes no step")
        length = (sizes.combine("-", stop, start),)
    return build(op, (*length, *body.node.shape), symbol, body)


for _op in ("sum_over", "series_over", "prod_over", "max_over", "stack_over"):
    builds(_op)(functools.partial(_over, _op))
for _op in ("all_over", "any_over"):
    builds(_op)(functools.partial(lambda op, symbol, body: relate(op, symbol, statement(body)), _op))
abbreviation("min_over", lambda symbol, body: -_over("max_over", symbol, -body))


def close(op: str, opened: list[Term | Statement], body: Any, skip: Callable[[Statement, Any], Any]) -> Any:
    """Wrap a body in one binder for each open symbol. `skip` says what a filter does to the body."""
    for item in reversed(opened):
        body = (
            skip(item, body) if isinstance(item, Statement) else BUILDERS[_binder(op, item.node.domain)](item, body)
        )
    return body


def _is_finite(domain: Node) -> bool:
    return domain.op == "range" and domain.args[1] is not INF


def _binder(op: str, domain: Node) -> str:
    """The operation that a reduction stands for, over this range or domain."""
    if _is_finite(domain):
        return op
    if domain.op == "range" and op == "sum_over":
        return "series_over"
    if domain.op != "range" and op in ("max_over", "min_over"):
        return "sup_over" if op == "max_over" else "inf_over"
    raise IllFormed(f"`{op.removesuffix('_over')}` runs over a {'finite ' * (domain.op == 'range')}`range`")


def _guarded(opened: list[Term | Statement]) -> list[Term | Statement]:
    """Filters that skip an inner loop where it is empty, since its maximum alone would be undefined."""
    guarded = opened[:1]
    for start, item in enumerate(opened[1:], 1):
        loops = [later.node.domain for later in opened[start:] if isinstance(later, Term)]
        if isinstance(item, Term) and builtins.all(map(_is_finite, loops)):
            guarded.append(close("any_over", opened[start:], term(0) == 0, operator.and_))
        guarded.append(item)
    return guarded


def _reduce(name: str, x: Any, pairwise: Callable[[Any, Any], Any], neutral: Operand) -> Term:
    if not isinstance(x, Iterator):
        result: Term = BUILDERS[name](x)
        return result
    items, opened = run(x)
    if not opened:
        return term(functools.reduce(pairwise, map(term, items)) if items else neutral)
    if name in ("max", "min"):
        opened = _guarded(opened)
    return term(close(f"{name}_over", opened, items[0], lambda keep, body: where(keep, body, neutral)))


@public
def sum(x: Operand | Iterator[Operand]) -> Term:
    """The sum of the entries of an array, or of the items of a generator."""
    return _reduce("sum", x, operator.add, 0)


@public
def prod(x: Operand | Iterator[Operand]) -> Term:
    """The product of the entries of an array, or the entrywise product of the items of a generator."""
    return _reduce("prod", x, operator.mul, 1)


@public
def max(x: Operand | Iterator[Operand], *others: Operand) -> Term:
    """The largest entry of an array, item of a generator, or argument."""
    return _reduce("max", iter((x, *others)) if others else x, arithmetic.maximum, -arithmetic.inf)


@public
def min(x: Operand | Iterator[Operand], *others: Operand) -> Term:
    """The smallest entry of an array, item of a generator, or argument."""
    return _reduce("min", iter((x, *others)) if others else x, arithmetic.minimum, arithmetic.inf)


@public
def mean(x: Operand | Iterator[Operand]) -> Term:
    """The mean of the entries of an array, or of the items of a generator."""
    if not isinstance(x, Iterator):
        return term(arithmetic.mean_entry(x))
    items, opened = run(x)
    if not opened:
        return sum(iter(items)) / len(items)
    total, number = (close("sum_over", opened, body, lambda c, b: where(c, b, 0)) for body in (items[0], 1))
    return term(total / number)


def listed(generator: Iterator[Operand]) -> Term:
    """The array that a list comprehension builds."""
    items, opened = run(generator)
    if len(opened) > 1:
        raise IllFormed("a list comprehension takes one `for` and no `if`; nest lists to build a matrix")
    return term(close("stack_over", opened, items[0], implies) if opened else items)


def _quantify(op: str, parts: Any, pairwise: Callable[..., Any], skip: Callable[..., Any]) -> Statement:
    if not isinstance(parts, Iterator | list | tuple):
        raise IllFormed(f"`{op}` takes a generator; a relation between arrays already means every entry")
    items, opened = run(parts)
    if not items:
        raise IllFormed(f"`{op}` needs at least one statement")
    return statement(close(f"{op}_over", opened, functools.reduce(pairwise, map(statement, items)), skip))


_every_entry = abbreviation("all", statement)


@public
def all(statements: Iterable[Statement] | Statement) -> Statement:
    """Every statement of a generator holds."""
    if isinstance(statements, Statement) and statements.node.op != "!=":
        return statement(_every_entry(statements))
    return _quantify("all", statements, operator.and_, implies)


@public
def any(statements: Iterable[Statement]) -> Statement:
    """Some statement of a generator holds."""
    return _quantify("any", statements, operator.or_, operator.and_)
