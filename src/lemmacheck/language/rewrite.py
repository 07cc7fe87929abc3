"""Building one tree from another. Shapes are checked again on the way."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence

from lemmacheck.language.logic import REVERSED
from lemmacheck.language.registry import definition
from lemmacheck.language.terms import apply, named
from lemmacheck.language.tree import SYMBOLS, Node, node, unused

# These mean whatever their arguments' form allows, so they are unfolded before anything can be substituted.
_READ_FROM_FORM = frozenset({"grad", "jacobian", "hessian", "sup_over", "inf_over"})


def rebuild(tree: Node, args: Sequence[Node]) -> Node:
    """The same operation on other arguments."""
    if tuple(args) == tree.args:
        return tree
    if tree.op in SYMBOLS:
        return node(tree.op, tuple(args), args[0].shape, tree.data)
    if tree.op == "named":
        return named(tree.data, *args)
    return apply(tree.op, *args)


def transform(tree: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply a rule to every node, arguments first."""
    done: dict[Node, Node] = {}

    def visit(old: Node) -> Node:
        if old not in done:
            done[old] = rule(rebuild(old, [visit(arg) for arg in old.args]))
        return done[old]

    return visit(tree)


def substitute(tree: Node, replacements: Mapping[Node, Node]) -> Node:
    """Replace subtrees, all at once. A binder that would capture a replacement is renamed."""
    done = dict(replacements)
    incoming = {symbol.data for new in replacements.values() for symbol in new.free if symbol.op == "bound"}

    def visit(old: Node) -> Node:
        if old not in done:
            done[old] = enter(old) if old.is_binder else rebuild(old, [visit(arg) for arg in old.args])
        return done[old]

    def enter(binder: Node) -> Node:
        symbol, *body = binder.args
        outside = {key: new for key, new in replacements.items() if symbol not in key.free}
        name = unused(symbol.data, incoming | {other.data for other in binder.free})
        inner = node("bound", (domain := visit(symbol.domain),), domain.shape, name)
        return rebuild(binder, [inner, *(substitute(part, {**outside, symbol: inner}) for part in body)])

    return visit(tree)


@functools.lru_cache(maxsize=4096)
def plain(tree: Node) -> Node:
    """A tree without what is only notation: names, reversed relations and transposed vectors."""
    if tree.op in ("named", "all") or (tree.op == "T" and len(tree.shape) < 2):
        return plain(tree.args[0])
    if tree.op in _READ_FROM_FORM:
        return plain(definition(tree))
    args = [plain(arg) for arg in tree.args]
    return apply(REVERSED[tree.op], *args[::-1]) if tree.op in REVERSED else rebuild(tree, args)


def conjuncts(tree: Node) -> list[Node]:
    """The statements that `and` joins."""
    return [part for arg in tree.args for part in conjuncts(arg)] if tree.op == "and" else [tree]
