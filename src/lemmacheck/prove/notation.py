"""A polynomial as a tree again, in matrix notation where it has one and with indices where it has not."""

from __future__ import annotations

import functools
import itertools
import operator
from collections import Counter

from lemmacheck.evaluate.exact.scalars import fraction
from lemmacheck.language import Node, Term, apply, number, walk
from lemmacheck.language.arithmetic import pi, sum_entries
from lemmacheck.language.arrays import diag, eye, kron, ones, outer
from lemmacheck.language.facts import is_symmetric
from lemmacheck.language.matrices import trace
from lemmacheck.language.tree import ONE, ZERO
from lemmacheck.prove.kernel.algebra import Poly, is_scalar
from lemmacheck.prove.kernel.meaning.distributions import Draw
from lemmacheck.prove.kernel.meaning.general import Opaque
from lemmacheck.prove.kernel.meaning.loops import over
from lemmacheck.prove.kernel.network import Alphabet, Factor, Monomial, Scope, flatten
from lemmacheck.prove.kernel.theory import Applied

Item = tuple[Term, tuple[int, ...]]  # an array, and the label of each of its axes


def to_tree(poly: Poly, scope: Scope | None = None) -> Node:
    """The array whose axes are the labels of the scope, in order. A constant stays a scalar."""
    total = None
    for monomial, c in sorted(poly.key, key=lambda term: (term[1] < 0, not term[0])):
        size = Term(number(abs(fraction(c))))
        term = _monomial(poly.alphabet, monomial, poly.scope if scope is None else scope, size)
        total = (term if c > 0 else -term) if total is None else total + term if c > 0 else total - term
    return ZERO if total is None else total.node


def _monomial(alphabet: Alphabet, monomial: Monomial, scope: Scope, size: Term) -> Term:
    above, below = [size] * (size.node is not ONE), list[Term]()
    arrays = flatten(itertools.filterfalse(is_scalar, monomial))
    for component, times in Counter(filter(is_scalar, monomial)).items():
        value = _contracted([_item(alphabet, factor) for factor in component], {})
        inverted = value.node.op == "/" and value.node.args[0] is ONE
        value = Term(value.node.args[1]) if inverted else value
        (below if inverted else above).append(value**times if times > 1 else value)
    above += [_contracted([_item(alphabet, factor) for factor in arrays], scope)] if arrays else []
    top = functools.reduce(operator.mul, above or [size])
    return top / functools.reduce(operator.mul, below) if below else top


def _item(alphabet: Alphabet, factor: Factor) -> Item:
    letter, labels = alphabet.letters[factor[0]], factor[1]
    if letter.kind in ("high", "low"):
        m, n = map(Term, letter.data)
        return kron(eye(m), ones(1, n)) if letter.kind == "high" else kron(ones(1, m), eye(n)), labels
    if letter.kind != "atom":
        identity = eye(Term(letter.axes[0]))
        if letter.kind == "delta":
            return identity, labels
        start, width = map(Term, letter.data)
        return identity[:, start : start + width] if labels[1:] else identity[:, start], labels
    match letter.data:
        case Applied("pi"):
            return pi, ()
        case Applied(op, args, given):
            trees = [to_tree(arg, {-1 - k: axis for k, axis in enumerate(letter.axes)}) for arg in args]
            return Term(_applied(op, *trees, *sorted(given, key=repr))), labels
        case Opaque(tree, loops):
            own = sum(axis is not ONE for axis in tree.shape)
            for index in reversed(loops):
                tree = apply("stack_over", index, tree)
            labels = labels[own:] + labels[:own]
        case Draw(tree) | tree:
            pass
    if ONE in tree.shape:
        return Term(tree)[tuple(0 if axis is ONE else slice(None) for axis in tree.shape)], labels
    return Term(tree), labels


def _applied(op: str, *args: Node) -> Node:
    match op, args:
        case "reciprocal", (x,):
            return apply("/", ONE, x)
        case "positive", (x,):
            return apply("maximum", apply("sign", x), ZERO) if x.shape else apply("indicator", apply("<", ZERO, x))
        case "sqrt", (x,) if x.op == "@" and not x.shape and x.args[0] is x.args[1]:
            return apply("norm", x.args[0])
        case "expect", (_, _, *_):
            return apply("expect_given", *args)
    return apply(op, *args)


def _times(a: Term, b: Term) -> Term:
    """A matrix product, with no brackets that a reader would leave out."""
    if b.node.op == "@" and len(b.node.args[0].shape) == 2 and a.node is not b.node:
        return _times(_times(a, Term(b.node.args[0])), Term(b.node.args[1]))
    return a @ b


def _transposed(tree: Node) -> Term:
    if is_symmetric(tree) or tree.op == "T":
        return Term(tree.args[0] if tree.op == "T" else tree)
    return _times(*map(_transposed, tree.args[::-1])) if tree.op == "@" else Term(tree).T


def _along(item: Item, label: int, key: Term | slice, new: tuple[int, ...] = ()) -> Item:
    """An item with a subscript at a label."""
    x, labels = item
    if label not in labels:
        return item
    keys = [key if i == label else slice(None) for i in labels]
    return x[tuple(keys)], tuple(j for i in labels for j in (new if i == label else (i,)))


def _facing(item: Item, label: int) -> Term:
    """A vector or a matrix whose first axis has this label."""
    x, labels = item
    return x if labels[0] == label else _transposed(x.node)


def _other(item: Item, label: int) -> tuple[int, ...]:
    return tuple(i for i in item[1] if i != label)


def _is_window(item: Item, label: int) -> bool:
    """Whether an item is some columns of the identity, with this label along them."""
    tree = item[0].node
    return (
        tree.op == "index"
        and tree.args[0].op == "eye"
        and item[1][0] == label
        and tree.args[1].args == (ZERO, tree.args[0].shape[0])
    )


def _summed(label: int, items: list[Item]) -> Item | None:
    """The sum of a product along a label, if matrix notation has it."""
    if any(len(labels) > 2 for _, labels in items):
        return None
    if len(items) == 1 and len(items[0][1]) == 2 and not _other(items[0], label):
        return trace(items[0][0]), ()
    items = [(diag(x), (label,)) if labels == (label, label) else (x, labels) for x, labels in items]
    for window, item in itertools.permutations(items) if len(items) == 2 else ():
        if _is_window(window, label):
            return _along(item, label, Term(window[0].node.args[2]), window[1][1:])
    vectors = [x for x, labels in items if len(labels) == 1]
    matrices = sorted((item for item in items if len(item[1]) == 2), key=lambda item: item[1][0] == label)
    weights = functools.reduce(operator.mul, vectors) if vectors else None
    if len(matrices) > 2:
        return None
    if not matrices:
        return _times(*sorted(vectors, key=lambda x: x.node.weight)) if len(vectors) == 2 else sum_entries(
            weights
        ), ()
    left = _facing(matrices[0], *_other(matrices[0], label))
    ends = tuple(i for item in matrices for i in _other(item, label))
    if len(matrices) == 1:
        return _times(left, ones(left.shape[1]) if weights is None else weights), ends
    return _times(left if weights is None else left @ diag(weights), _facing(matrices[1], label)), ends


def _contracted(items: list[Item], scope: Scope) -> Term:
    lengths = {i: axis for x, labels in items for i, axis in zip(labels, x.node.shape, strict=True)}
    summed = [i for i in lengths if i >= 0]

    def awkwardness(label: int) -> tuple[bool, int, int]:
        touching = [item for item in items if label in item[1]]
        window = any(_is_window(item, label) for item in touching)
        return not window, len(touching), -label

    for label in sorted(summed, key=awkwardness):
        if item := _summed(label, [item for item in items if label in item[1]]):
            return _contracted([*(other for other in items if label not in other[1]), item], scope)
    if summed or len(scope) > 2 or any(len(labels) > 2 for _, labels in items):
        return _indexed(items, scope, summed[0] if summed else next(iter(scope)), lengths | scope)
    return _entrywise(items, scope)


def _indexed(items: list[Item], scope: Scope, label: int, lengths: Scope) -> Term:
    taken = {tree.data for tree in walk(*(x.node for x, _ in items)) if isinstance(tree.data, str)}
    name = next(name for k in itertools.count() for name in (f"{c}{k or ''}" for c in "ijkl") if name not in taken)
    index = over(name, ZERO, lengths[label])
    rest = {i: size for i, size in scope.items() if i != label}
    body = _contracted([_along(item, label, Term(index)) for item in items], rest)
    return Term(apply("sum_over" if label >= 0 else "stack_over", index, body.node))


def _entrywise(items: list[Item], scope: Scope) -> Term:
    """The product of items that have only free labels, at most two in all."""
    items = [(diag(x), labels[:1]) if len(labels) > len(set(labels)) else (x, labels) for x, labels in items]
    product = functools.partial(functools.reduce, operator.mul)
    parts = [x for x, labels in items if not labels]
    sides = [[x for x, labels in items if labels == (i,)] for i in scope]
    filled = [product(side) if side else ones(Term(size)) for side, size in zip(sides, scope.values(), strict=True)]
    if matrices := [_facing(item, next(iter(scope))) for item in items if len(item[1]) == 2]:
        matrix = product(matrices)
        matrix = diag(filled[0]) @ matrix if sides[0] else matrix
        matrix = matrix @ diag(filled[1]) if sides[1] else matrix
        bare = matrix.node.op == "@" and matrix.node.args[1].op == "eye"
        parts.append(Term(matrix.node.args[0]) if bare else matrix)
    elif scope:
        parts.append(outer(*filled) if len(scope) == 2 else filled[0])
    result: Term = product(parts)
    return result
