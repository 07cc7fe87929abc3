"""One spelling for random expressions, so that a route depends on what is said and not on how."""

from __future__ import annotations

import functools

from lemmacheck import math as m
from lemmacheck.chance.trees import ENTRYWISE, entries
from lemmacheck.evaluate import Floats
from lemmacheck.language import DEFINITIONS, Node, Statement, Term, apply, definition, facts, plain, rebuild, sizes
from lemmacheck.language.calculus.forms import LINEAR
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ONE, ZERO

_PAIRS = {"<": "<=", "and": "or", "all_over": "any_over"}
_OPPOSITES = _PAIRS | {b: a for a, b in _PAIRS.items()}
_OF_ARRAYS = {"sum_over": "sum", "prod_over": "prod", "max_over": "max", "stack_over": ""}


@functools.lru_cache(maxsize=4096)
def regrouped(tree: Node) -> Node:
    """Definitions unfolded, loops over entries as operations on arrays, and fixed scalars moved outwards."""
    if not tree.is_random or tree.op == "random":
        return tree
    if tree.op in DEFINITIONS and tree.op not in Floats.rules:
        return regrouped(plain(definition(tree)))
    tree = rebuild(tree, [regrouped(arg) for arg in tree.args])
    if tree.truth:
        return regrouped(opposite) if tree.op == "not" and (opposite := _negated(tree.args[0])) else tree
    step = _unlooped(tree) or _simplified(tree) or _scalar_out(tree) or _shift_out(tree)
    return regrouped(step) if step else tree


def scaled(tree: Node) -> tuple[Term, Term] | None:
    """The parts of a fixed scalar times something random."""
    if tree.op == "*" and _is_fixed_scalar(tree.args[0]) and tree.is_random:
        return Term(tree.args[0]), Term(tree.args[1])
    return None


def _is_fixed_scalar(tree: Node) -> bool:
    return not tree.shape and not tree.is_random


def is_indicator(tree: Node) -> bool:
    return tree.op == "where" and tree.args[1:] == (ONE, ZERO)


def _is_positive_multiple(tree: Node) -> bool:
    return scaled(tree) is not None and all(map(facts.is_nonnegative, tree.args))


def _negated(event: Node) -> Node | None:
    if event.op in ("<", "<="):
        scalar = not any(side.shape for side in event.args)
        return apply(_OPPOSITES[event.op], *event.args[::-1]) if scalar else None
    if event.op in _OPPOSITES:
        return apply(_OPPOSITES[event.op], *(apply("not", arg) if arg.truth else arg for arg in event.args))
    return event.args[0] if event.op == "not" else None


def _unlooped(tree: Node) -> Node | None:
    if tree.op not in _OF_ARRAYS or tree.args[1].shape:
        return None
    index, body = tree.args
    start, stop, step = index.domain.args

    def whole(part: Node) -> Node | None:
        if index not in part.free:
            return part
        if part.op == "index" and index not in (vector := part.args[0]).free and len(vector.shape) == 1:
            key = part.args[1].args[0] if part.args[1].op == "natural" else part.args[1]
            offset = sizes.combine("-", key, index)
            covered = sizes.combine("+", start, offset), sizes.combine("+", stop, offset)
            return vector if covered == (ZERO, vector.shape[0]) else None
        args = [whole(arg) for arg in part.args] if part.op in ENTRYWISE else [None]
        return apply(part.op, *filter(None, args)) if all(args) else None

    if step is not ONE or (array := whole(body)) is None or not array.shape:
        return None
    return array if tree.op == "stack_over" else apply(_OF_ARRAYS[tree.op], array)


def _of_products(tree: Node) -> Term | None:
    a, b = map(Term, tree.args)
    same = a.node is b.node
    if "neg" in (a.node.op, b.node.op) and a.node.is_random and b.node.is_random and not same:
        k = int(a.node.op != "neg")
        return -Term(rebuild(tree, [arg.args[0] if i == k else arg for i, arg in enumerate(tree.args)]))
    if tree.op == "@":
        ones = "ones" in (a.node.op, b.node.op)
        return (
            None if tree.shape or not (same or ones) else m.sum(a * b if same else b if a.node.op == "ones" else a)
        )
    if _is_fixed_scalar(b.node):
        return b * a
    if same and a.node.op == "abs":
        return Term(apply("*", *a.node.args * 2))
    if same and a.node.op == "sqrt" and facts.is_nonnegative(a.node.args[0]):
        return Term(a.node.args[0])
    if a.node.op == b.node.op == "exp":
        return m.exp(Term(a.node.args[0]) + Term(b.node.args[0]))
    for flag, other in ((a, b), (b, a)):
        if is_indicator(flag.node):
            return m.where(Statement(flag.node.args[0]), other, 0)
    return None


def _of_quotients(tree: Node) -> Term | None:
    a, b = map(Term, tree.args)
    if _is_fixed_scalar(b.node):
        return (1 / b) * a
    if parts := scaled(b.node):
        return a / parts[1] / parts[0]
    if parts := scaled(a.node):
        return parts[0] * (parts[1] / b)
    return a * (1 / b) if _is_fixed_scalar(a.node) and a.node is not ONE else None


def _of_powers(tree: Node) -> Term | None:
    a, p = Term(tree.args[0]), Term(tree.args[1]) if tree.op == "**" else term(0.5)
    if _is_positive_multiple(a.node) and not p.node.is_random:
        c, x = (Term(apply(tree.op, part, *tree.args[1:])) for part in a.node.args)
        return c * x
    if a.node.op == "sqrt" and facts.is_nonnegative(a.node.args[0]):
        return Term(a.node.args[0]) ** (p / 2)
    if (k := sizes.constant(p.node)) in (1, 2):
        return a if k == 1 else a * a
    return m.exp(m.log(a) * p) if not a.node.is_random and facts.is_positive(a.node) else None


def _of_nestings(tree: Node) -> Term | None:
    inner = tree.args[tree.op == "where"]
    match tree.op, inner.op:
        case "neg", "neg":
            return Term(inner.args[0])
        case "max", "*" if inner.args[0] is inner.args[1] and inner.shape:
            return m.max(abs(Term(inner.args[0]))) ** 2
        case "where", "where" if inner.args[2] is tree.args[2] is ZERO:
            return Term(apply("where", apply("and", tree.args[0], inner.args[0]), *inner.args[1:]))
    return None


_SIMPLIFIERS = {
    **dict.fromkeys("*@", _of_products),
    "/": _of_quotients,
    **dict.fromkeys(("**", "sqrt"), _of_powers),
    **dict.fromkeys(("neg", "max", "where"), _of_nestings),
}


def _simplified(tree: Node) -> Node | None:
    simpler = _SIMPLIFIERS[tree.op](tree) if tree.op in _SIMPLIFIERS else None
    return None if simpler is None else simpler.node


def _scalar_out(tree: Node) -> Node | None:
    if (outer := scaled(tree)) and (inner := scaled(tree.args[1])):
        return ((outer[0] * inner[0]) * inner[1]).node
    if outer:
        return None
    parts = [scaled(arg) for arg in tree.args]
    factors = [part[0] for part in parts if part]
    if not factors:
        return None
    factor = functools.reduce(Term.__mul__, factors)
    keeps_order = tree.op in ("max", "sort") and facts.is_nonnegative(factor.node)
    if tree.op == "abs":
        factor = abs(factor)
    elif tree.op not in (*LINEAR, "*", "@") and not keeps_order:
        return None
    rest = rebuild(tree, [part[1].node if part else arg for part, arg in zip(parts, tree.args, strict=True)])
    return (factor * Term(rest)).node


def _shift_out(tree: Node) -> Node | None:
    if tree.op not in ("sum", "max", "neg", "index") or (inner := tree.args[0]).op not in ("+", "-"):
        return None
    if not any(map(_is_fixed_scalar, inner.args)):
        return None

    def moved(part: Node, negated: bool) -> Term:
        x = -Term(part) if negated else Term(part)
        if tree.op != "neg" and _is_fixed_scalar(part):
            return entries(inner) * x if tree.op == "sum" else x
        return Term(rebuild(tree, [x.node, *tree.args[1:]]))

    if tree.op == "max":
        return (moved(inner.args[0], False) + moved(inner.args[1], inner.op == "-")).node
    return apply(inner.op, *(moved(part, False).node for part in inner.args))
