"""Where many entries matter only through one statistic with a known law, that statistic takes their place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from lemmacheck import math as m
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes import polynomials
from lemmacheck.chance.routes.contraction import NoRoute
from lemmacheck.chance.routes.forms import is_indicator
from lemmacheck.chance.trees import ENTRYWISE, entries, fresh, leaves, randoms, replace
from lemmacheck.language import Node, Statement, Term, apply, rebuild, sizes, walk
from lemmacheck.language.calculus.forms import provided
from lemmacheck.language.domains import Domain
from lemmacheck.language.laws import parameters
from lemmacheck.language.terms import Operand, term
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import ONE, ZERO


def are_normal(tree: Node) -> bool:
    return all(symbol.domain.op == "normal" for symbol in randoms(tree))


def one_entry(tree: Node) -> Node | None:
    """An entry of an array whose entries are independent and alike."""

    def is_uniform(part: Node) -> bool:
        if not part.shape:
            return not part.is_random
        return (part.op == "random" and not part.domain.is_random) or (
            part.op in ENTRYWISE and all(map(is_uniform, part.args))
        )

    if not tree.shape or not is_uniform(tree):
        return None
    return replace(tree, {symbol: _entry_of(symbol, symbol).node for symbol in randoms(tree)})


def _entry_of(symbol: Node, origin: Node, *shape: Node) -> Term:
    return fresh(Domain(apply(symbol.domain.op, *parameters(symbol.domain), *shape), "random"), origin)


def alike(reduction: Node) -> tuple[Term, Node] | None:
    """For a reduction over items that are independent and alike: their number, and one of them."""
    if not reduction.is_binder:
        entry = one_entry(reduction.args[0])
        return (entries(reduction.args[0]), entry) if entry else None
    index, body = reduction.args
    start, stop, step = index.domain.args
    rows = {}
    for part in walk(body):
        if part.op == "index" and part.args[0].op == "random" and not part.args[0].domain.is_random:
            symbol, key, *others = part.args
            if others or key.op == "slice" or step is not ONE:
                return None
            place = sizes.combine("-", key.args[0] if key.op == "natural" else key, index)
            if [sizes.combine("+", end, place) for end in (start, stop)] == [ZERO, symbol.shape[0]]:
                rows[part] = _entry_of(symbol, symbol, *part.shape).node
    item = replace(body, rows)
    own = index not in item.free and set(randoms(item)) == set(rows.values()) and not item.shape
    return (Term(sizes.combine("-", stop, start)), item) if own else None


def _statistic(part: Node) -> Term | None:
    """Something simpler with the same law."""
    symbols, first = randoms(part), part.args[0]
    if part.op == "@" and symbols == [first] and are_normal(part) and len(first.shape) > len(part.shape) == 1:
        image = m.norm(Term(part.args[1])) * fresh(m.normal(Term(part.shape[0])), part)
        return None if part.args[1].is_random else image
    if part.shape or part.truth:
        return None
    if are_normal(part) and (len(symbols) > 1 or symbols[0].shape) and (linear := _linear(part)) is not None:
        return linear
    if part.op == "index" and first.op == "random":
        return provided(_entry_of(first, part), Term(rebuild(part, [apply("zeros", *first.shape), *part.args[1:]])))
    if part.op == "sum_over" and (items := alike(part)) and is_indicator(items[1]):
        return fresh(m.binomial(items[0], m.prob(Statement(items[1].args[0]))), part)
    if part.op == "sum" and first.op == "random" and (total := law(first).total):
        return fresh(total(entries(first)), part)
    if part.op == "sum" and first.op == "*" and first.args == (symbols[0],) * 2 and are_normal(part):
        return 2 * fresh(m.gamma_law(entries(first) * Fraction(1, 2), 1), part)
    return None


def _linear(part: Node) -> Term | None:
    symbols = frozenset(randoms(part))
    if polynomials.degree(part, symbols) > 1:
        return None
    try:
        slopes = [polynomials.coefficient(part, symbols, symbol) for symbol in randoms(part)]
    except NoRoute:
        return None
    spread = m.sqrt(m.sum(_squared_length(slope) for slope in slopes))
    return polynomials.coefficient(part, symbols) + spread * fresh(m.normal(), part)


def _squared_length(x: Term) -> Term:
    """Equal entries are not written out, so that their number need not be a size."""
    if x.node.op == "ones":
        return entries(x.node)
    if x.node.op == "*" and not (factor := x.node.args[0]).shape:
        return Term(factor) ** 2 * _squared_length(Term(x.node.args[1]))
    return m.sum(x * x)


def _outermost_first(tree: Node) -> Iterator[Node]:
    loops = {part.args[0] for part in walk(tree) if part.is_binder}
    for part in reversed(list(walk(tree))):
        if part.is_random and part.op != "random" and part.args and loops.isdisjoint(part.free):
            yield part


def summarised(tree: Node) -> Node | None:
    """A tree with the same law and fewer random entries."""
    for part in _outermost_first(tree):
        if (statistic := _statistic(part)) is None:
            continue
        shorter = replace(tree, {part: statistic.node})
        if shorter is not tree and shorter.free.isdisjoint(leaves(part)):
            return shorter
    return None


def taken_apart(tree: Node) -> tuple[Node, Term] | None:
    """A tree with a symbol for each entry of an array that it uses only at constant places, and those places."""
    for symbol in filter(lambda s: s.shape and s.domain.op != "normal", leaves(tree)):
        picks = [part for part in walk(tree) if part.op == "index" and part.args[0] is symbol and not part.shape]
        picks = [part for part in picks if all(key.op == "number" for key in part.args[1:])]
        apart = replace(tree, {part: _entry_of(symbol, part).node for part in picks})
        if symbol not in apart.free:
            zeros = apply("zeros", *symbol.shape)
            return apart, m.sum(Term(rebuild(part, [zeros, *part.args[1:]])) for part in picks)
    return None


def ranked(part: Node) -> tuple[Term, Term, Node] | None:
    """For the k-th largest of n entries that are independent and alike: k, n and one entry."""
    if part.op in ("max", "max_over") and (items := alike(part)):
        return term(1), *items
    if part.op == "index" and part.args[0].op == "sort" and not part.shape:
        n, k = entries(part.args[0]), Term(part.args[1])
        entry = one_entry(part.args[0].args[0])
        return (m.where(k < 0, n + k, k) + 1, n, entry) if entry else None
    return None


def order_statistic(part: Node) -> tuple[Domain, Callable[[Term], Term]] | None:
    """Its support and its density."""
    if not (found := ranked(part)) or not (line := _line(found[2])):
        return None
    (k, n, _), (lo, hi, density, above) = found, line

    def of_rank(x: Term) -> Term:
        if k.node is ONE:
            return n * density(x) * (1 - above(x)) ** (n - 1)
        return density(x) * above(x) ** (k - 1) * (1 - above(x)) ** (n - k) / m.beta(k, n - k + 1)

    return m.real(lo, hi), of_rank


def _line(entry: Node) -> tuple[Term, Term, Callable[[Term], Operand], Callable[[Term], Term]] | None:
    """The ends, density and upper tail of a continuous symbol, its negative or its size."""
    if entry.op == "random" and not (known := law(entry)).integer:
        return term(known.support[0]), term(known.support[1]), known.density, known.above
    if entry.op not in ("neg", "abs") or not (inner := _line(entry.args[0])):
        return None
    lo, hi, density, above = inner
    if lo.node in UNBOUNDED and hi.node in UNBOUNDED:  # such a standard law is symmetric
        return inner if entry.op == "neg" else (term(0), hi, lambda x: 2 * term(density(x)), lambda x: 2 * above(x))
    if entry.op == "neg" and lo.node not in UNBOUNDED:
        return -hi, -lo, lambda x: density(-x), lambda x: 1 - above(-x)
    return None
