"""One spelling for random expressions, so that a route depends on what is said and not on how."""

from __future__ import annotations

import functools

from lemmacheck import math as m
from lemmacheck.chance.trees import ENTRYWISE, entries
from lemmacheck.evaluate import Floats
from lemmacheck.language import DEFINITIONS, Node, Term, apply, definition, facts, plain, rebuild, sizes
from lemmacheck.language.tree import ONE, ZERO

_LINEAR = frozenset({"*", "@", "sum", "index", "T", "neg", "diag"})
_OF_ARRAYS = {"sum_over": "sum", "prod_over": "prod", "max_over": "max", "stack_over": ""}


@functools.lru_cache(maxsize=4096)
def regrouped(tree: Node) -> Node:
    """Definitions unfolded, loops over entries as operations on arrays, and fixed scalars moved outwards."""
    if not tree.is_random or tree.op == "random":
        return tree
    if tree.op in DEFINITIONS and tree.op not in Floats.rules:
        return regrouped(plain(definition(tree)))
    tree = rebuild(tree, [regrouped(arg) for arg in tree.args])
    step = None if tree.truth else _unlooped(tree) or _simplified(tree) or _scalar_out(tree) or _shift_out(tree)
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


def _simplified(tree: Node) -> Node | None:
    args = [Term(arg) for arg in tree.args if not arg.truth]
    match tree.op, args:
        case "*", [a, b] if _is_fixed_scalar(b.node):
            return (b * a).node
        case "/", [a, b] if _is_fixed_scalar(b.node):
            return ((1 / b) * a).node
        case "/", [a, b] if parts := scaled(b.node):
            return (a / parts[1] / parts[0]).node
        case "/", [a, b] if parts := scaled(a.node):
            return (parts[0] * (parts[1] / b)).node
        case "/", [a, b] if _is_fixed_scalar(a.node) and a.node is not ONE:
            return (a * (1 / b)).node
        case (("sqrt" | "**"), [a, *p]) if _is_positive_multiple(a.node) and not any(x.node.is_random for x in p):
            c, x = (Term(apply(tree.op, part, *tree.args[1:])) for part in a.node.args)
            return (c * x).node
        case "max", [a] if a.node.op == "*" and a.node.args[0] is a.node.args[1] and a.shape:
            return (m.max(abs(Term(a.node.args[0]))) ** 2).node
        case "*", [a, b] if indicator := next((x.node for x in (a, b) if is_indicator(x.node)), None):
            return apply("where", indicator.args[0], (b if indicator is a.node else a).node, ZERO)
        case "where", [a, b] if a.node.op == "where" and a.node.args[2] is b.node is ZERO:
            return apply("where", apply("and", tree.args[0], a.node.args[0]), *a.node.args[1:])
        case "neg", [a] if a.node.op == "neg":
            return a.node.args[0]
        case "**", [a, b] if a.node.op == "sqrt" and facts.is_nonnegative(a.node.args[0]):
            return (Term(a.node.args[0]) ** (b / 2)).node
        case "**", [a, b] if sizes.constant(b.node) in (1, 2):
            return (a if sizes.constant(b.node) == 1 else a * a).node
        case "**", [a, b] if not a.node.is_random and facts.is_nonnegative(a.node):
            return m.exp(m.log(a) * b).node
        case "*", [a, b] if a.node is b.node and a.node.op == "abs":
            return apply("*", *a.node.args * 2)
        case "*", [a, b] if a.node is b.node and a.node.op == "sqrt" and facts.is_nonnegative(a.node.args[0]):
            return a.node.args[0]
        case "*", [a, b] if a.node.op == b.node.op == "exp":
            return m.exp(Term(a.node.args[0]) + Term(b.node.args[0])).node
        case "@", [a, b] if not tree.shape and a.node is b.node:
            return m.sum(a * a).node
        case "@", [a, b] if not tree.shape and "ones" in (a.node.op, b.node.op):
            return m.sum(b if a.node.op == "ones" else a).node
    return None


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
    if tree.op == "abs":
        factor = abs(factor)
    elif tree.op not in _LINEAR and not (tree.op in ("max", "sort") and facts.is_nonnegative(factor.node)):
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
