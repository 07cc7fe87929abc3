"""Whether a variant that seems to hold is still the author's claim, and still says something."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.explain.mending.drafts import Draft
from lemmacheck.explain.mending.edits import SPELLING
from lemmacheck.language import Node, Proposition, apply, conjuncts, plain, rebuild, sizes, walk
from lemmacheck.language.logic import RELATIONS
from lemmacheck.language.membership import conditions
from lemmacheck.language.tree import ONE, SYMBOLS, ZERO

_SIGNED = ("abs", "**", "sqrt", "sqrtm", "absm", "exp", "norm", "opnorm")
_NOTHING = 1e-11
_LOST_VARIABLE = 0.8
_LOOSENESS = 0.25


def relations(statement: Node) -> Iterator[Node]:
    """The relations that a statement asserts outright."""
    return (part for part in conjuncts(statement) if part.op in RELATIONS)


def is_equation(draft: Draft) -> bool:
    return {tree.op for tree in relations(draft.proposition.plain.goal)} == {"=="}


def doubt(draft: Draft, variant: Draft) -> float | None:
    """What to add to the cost of a variant that drops a variable or leaves much room; None if it is trivial."""
    if all(edit.cost == SPELLING for edit in variant.edits):
        return 0.0
    before, after = draft.claim.proposition, variant.proposition
    if _repetitions(after) > (_repetitions(before) if before else 0):
        return None
    if before and _lopsided(after) > _lopsided(before):
        return None
    old, new = _variables(before or after), _variables(after)
    # A variable may go only as one stray symbol of the goal: from an equation, or for the one that was meant.
    first, *others = variant.edits[-1].splices
    if old - new and (others or first.start < draft.lines[-1].start or not (new - old or is_equation(variant))):
        return None
    is_thin = draft.batches and not variant.batches and not assumes_an_equation(draft, variant)
    if is_thin or _is_hollow(variant):
        return None
    return _LOST_VARIABLE * len(old - new) + _LOOSENESS * _looseness(variant)


def adds_nothing(variant: Draft, repair: Draft) -> bool:
    """Whether a variant only restates a repair that was found before it, or weakens it."""
    if variant.edits[-1].family and variant.edits[-1].family == repair.edits[-1].family:
        return True
    if not (repair.batches and repair.shares_variables(variant)):
        return False
    pairs = list(zip(_relations(repair), _relations(variant), strict=False))
    if not pairs or repair.meaning.proposition.hypotheses != variant.meaning.proposition.hypotheses:
        return False
    for batch, (old, new) in ((batch, pair) for batch in repair.batches for pair in pairs):
        (a, b), (c, d) = batch.sides(repair.meaning, old), batch.sides(variant.meaning, new)
        if a.shape != c.shape:
            return False
        if not (_agree(a, c) and _agree(b, d)) and not (new.op in ("<", "<=") and _says_no_more(a, b, c, d)):
            return False
    return True


def _agree(x: Array, y: Array) -> bool:
    return np.allclose(x, y, atol=_NOTHING)


def _says_no_more(a: Array, b: Array, c: Array, d: Array) -> bool:
    """Whether `c <= d` is `a <= b` rearranged, or with its sides moved apart."""
    return _agree(b - a, d - c) or _agree(a * d, b * c) or bool(((c <= a + _NOTHING) & (b <= d + _NOTHING)).all())


def assumes_an_equation(draft: Draft, variant: Draft) -> bool:
    def count(one: Draft) -> int:
        return sum(tree.op == "==" for tree in one.proposition.plain.hypotheses)

    return draft.claim.proposition is not None and count(variant) > count(draft)


def _relations(draft: Draft) -> list[Node]:
    return list(relations(draft.meaning.proposition.goal))


def _variables(proposition: Proposition) -> set[str]:
    return {tree.data for tree in Proposition.of(proposition.plain.goal).symbols if tree not in proposition.sizes}


def _repetitions(proposition: Proposition) -> int:
    """How often a claim cancels a term, assumes what it asserts, or gives a square its sign."""
    given = [*proposition.hypotheses, *(tree for symbol in proposition.variables for tree in conditions(symbol))]
    assumed = {_form(plain(tree)) for hypothesis in given for tree in relations(hypothesis)}
    count = sum(_form(tree) in assumed for tree in relations(proposition.plain.goal))
    for tree in proposition.nodes:
        if tree.op in (*RELATIONS, "-", "/"):
            left, right = (set(map(_form, _portions(side))) for side in tree.args)
            is_part = _form(tree.args[0]) in right or _form(tree.args[1]) in left
            count += _form(tree.args[0]) == _form(tree.args[1]) or (is_part and tree.truth and tree.op != "==")
    count += sum(tree.op == "@" and _cancels(*tree.args) for tree in proposition.nodes)
    return count + sum(map(_is_plainly_signed, relations(proposition.plain.goal)))


def _cancels(a: Node, b: Node) -> bool:
    return any(x.op == "eye" or (x.op == "inv" and x.args[0] is y) for x, y in ((a, b), (b, a)))


def _lopsided(proposition: Proposition) -> int:
    """How many relations set each entry of an array against one quantity."""
    sides = (tree.args for tree in proposition.nodes if tree.op in RELATIONS)
    return sum(len(a.shape) != len(b.shape) and ZERO not in (a, b) for a, b in sides)


def _portions(tree: Node) -> list[Node]:
    """A term, and what it is a sum or a fixed multiple of."""
    is_multiple = tree.op in ("*", "/") and any(not part.free for part in tree.args)
    return [tree, *(x for part in tree.args for x in _portions(part))] if tree.op == "+" or is_multiple else [tree]


def _is_plainly_signed(relation: Node) -> bool:
    return ZERO in relation.args and any(side.op in _SIGNED for side in relation.args)


def _form(tree: Node) -> Hashable:
    """The same for trees that differ only in grouping, or in the order of what commutes. Names stay closed."""
    if tree.op in SYMBOLS or (tree.op == "named" and len(tree.args) == 1) or not tree.args:
        return tree
    if tree.op == "unchecked" or (tree.op == "T" and len(tree.shape) < 2):
        return _form(tree.args[0])
    parts = [_form(part) for part in (_operands(tree, tree.op) if tree.op in ("+", "*", "@") else tree.args)]
    return tree.op, frozenset(Counter(parts).items()) if tree.op in ("+", "*", "==") else tuple(parts)


def _operands(tree: Node, op: str) -> list[Node]:
    return [part for arg in tree.args for part in _operands(arg, op)] if tree.op == op else [tree]


def _is_hollow(draft: Draft) -> bool:
    """Whether some relation is never put to the test, or holds only because 0 stands between its sides."""
    reasons = hollow_reasons(draft, draft.meaning.proposition.goal)
    return bool(draft.batches) and any((draft.margins(reason) < 0).all() for reason in reasons)


def has_probability(draft: Draft) -> bool:
    return any(tree.op == "prob" for tree in draft.proposition.nodes)


def hollow_reasons(draft: Draft, statement: Node) -> Iterator[Node]:
    """Statements that say more than this one, and would make it trivial."""
    if statement.op == "and":
        yield from (reason for part in statement.args for reason in hollow_reasons(draft, part))
    elif statement.op in ("all_over", "implies"):
        head, body = statement.args
        for reason in (apply("<=", ONE, ZERO), *hollow_reasons(draft, body)):
            yield rebuild(statement, [head, reason])
    elif statement.op in ("==", "<", "<=", "<<") and not any(sizes.constant(x) == 0 for x in statement.args):
        (low, high), sign = statement.args, "<=" if statement.op == "<" else statement.op
        for middle in [ZERO, ONE] if sign == "<=" and has_probability(draft) else [ZERO]:
            if middle not in statement.args:
                yield apply("and", apply(sign, low, middle), apply(sign, middle, high))


def _looseness(draft: Draft) -> float:
    """From 0 for an equation to 1 for a bound that is never near. A bound that is an identity is odder still."""
    room = -draft.margins(draft.meaning.proposition.goal)
    if (
        len(room)
        and (room < 100 * _NOTHING).all()
        and not any(tree.op == "==" for tree in walk(draft.proposition.goal))
    ):
        return 2.0
    return float(np.nan_to_num(np.clip((room.min() + np.median(room)) / 2, 0, 1))) if len(room) else 0.0
