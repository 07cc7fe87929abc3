"""Whether a variant that seems to hold still says anything."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

import numpy as np

from lemmacheck.evaluate import Meaning
from lemmacheck.explain.mending.sample import Batch
from lemmacheck.language import Node, Proposition, plain, sizes
from lemmacheck.language.logic import RELATIONS
from lemmacheck.language.tree import SYMBOLS

_NOTHING = 1e-11


def relations(statement: Node) -> Iterator[Node]:
    """The relations that a statement asserts outright."""
    if statement.op == "and":
        for part in statement.args:
            yield from relations(part)
    elif statement.op in RELATIONS:
        yield statement


def repeats_itself(proposition: Proposition) -> int:
    """How often a claim compares a term with itself, cancels it against itself, or assumes what it asserts."""
    pairs = (tree.args for tree in proposition.nodes if tree.op in (*RELATIONS, "-", "/"))
    assumed = {_form(plain(tree)) for hypothesis in proposition.hypotheses for tree in relations(hypothesis)}
    begged = sum(_form(tree) in assumed for tree in relations(proposition.plain.goal))
    return begged + sum(_form(left) == _form(right) for left, right in pairs)


def _form(tree: Node) -> Hashable:
    """The same for trees that differ only in grouping, or in the order of what commutes. Names stay closed."""
    if tree.op in SYMBOLS or (tree.op == "named" and len(tree.args) == 1) or not tree.args:
        return tree
    if tree.op == "T" and len(tree.shape) < 2:
        return _form(tree.args[0])
    parts = [_form(part) for part in (_operands(tree, tree.op) if tree.op in ("+", "*", "@") else tree.args)]
    return tree.op, frozenset(Counter(parts).items()) if tree.op in ("+", "*", "==") else tuple(parts)


def _operands(tree: Node, op: str) -> list[Node]:
    return [part for arg in tree.args for part in _operands(arg, op)] if tree.op == op else [tree]


def is_hollow(meaning: Meaning, batches: list[Batch]) -> bool:
    """Whether a relation between two quantities holds for a reason that has nothing to do with them."""
    for relation in relations(meaning.proposition.goal):
        if not batches or any(sizes.constant(side) == 0 for side in relation.args):
            continue
        pairs = [batch.sides(meaning, relation) for batch in batches]
        low, high = (np.concatenate([pair[k].ravel() for pair in pairs]) for k in (0, 1))
        vanishes = (np.abs(low) < _NOTHING).all() and (np.abs(high) < _NOTHING).all()
        by_sign = relation.op in ("<", "<=") and (low <= 0).all() and (high >= 0).all()
        is_certain = relation.op != "==" and relation.args[0].op == "prob" and (high >= 1).all()
        if vanishes or by_sign or is_certain:
            return True
    return False
