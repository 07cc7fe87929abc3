"""Statements in floating point, as margins: below 0 where one seems true, and the higher the more plainly false.

A margin is relative to the size of the sides. Sides within `TIE` of each other count as equal, so a tie has margin
-TIE under `<=` and `==`, and +TIE under `<` and `!=`. A margin only ever marks a suspect.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.evaluate.floats import kernels
from lemmacheck.evaluate.floats.matrices import ASYMMETRY, asymmetry
from lemmacheck.evaluate.floats.values import each_round, or_nan
from lemmacheck.evaluate.interpreter import Array, Rule, flat
from lemmacheck.language import DEFINITIONS, Node, definition, facts, sizes, walk
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import ZERO

if TYPE_CHECKING:
    from lemmacheck.evaluate.floats import Floats

TIE = 1e-12
_TINY = 1e-305
# Operations that err by more than rounding, and how near two sides with one of them count as equal.
_APPROXIMATE = {"integral_over": 1e-10, "series_over": 1e-10, "search_over": 1e-4}
# Operations whose result may be small only because larger terms cancel.
_CANCELLING = frozenset(
    {"neg", "abs", "norm", "T", "sum", "max", "index", "diag", "eigvals", "svdvals", "opnorm", "sort", "cumsum"}
)


def _size(ev: Floats, tree: Node) -> Array:
    x = np.abs(ev(tree))
    result: Array = flat(ev, x).max(0, initial=0.0) if tree.shape else x
    return result


def term_size(ev: Floats, tree: Node) -> Array:
    """The size of the terms that a value is computed from."""
    if tree.op in ("+", "-", "maximum"):
        return term_size(ev, tree.args[0]) + term_size(ev, tree.args[1])
    if tree.op in ("*", "@"):
        return term_size(ev, tree.args[0]) * term_size(ev, tree.args[1])
    if tree.op == "/" and not tree.args[1].shape:
        return term_size(ev, tree.args[0]) / _size(ev, tree.args[1])
    if tree.op == "**" and sizes.constant(tree.args[1]) in (2, 3, 4):
        return term_size(ev, tree.args[0]) ** float(sizes.whole(tree.args[1], {}))
    if tree.op in _CANCELLING:
        return term_size(ev, tree.args[0])
    if tree.op == "det":
        result: Array = np.abs(ev(tree.args[0])).max(0, initial=0.0).prod(0)
        return result
    return (
        term_size(ev, definition(tree)) if tree.op in DEFINITIONS and tree.op not in ev.rules else _size(ev, tree)
    )


def _scale(ev: Floats, relation: Node) -> Array:
    # Relative to 0, everything is huge; then only the terms of the other side can give a scale.
    deep = ev.by_terms or any(sizes.constant(side) == 0 for side in relation.args)
    left, right = ((term_size if deep else _size)(ev, side) for side in relation.args)
    return np.where((total := left + right) < _TINY, np.inf, total)  # sides that underflow count as a tie


@lru_cache(maxsize=1024)
def _accuracy(relation: Node) -> float:
    return max(_APPROXIMATE.get(part.op, 0.0) for part in walk(relation))


def residuals(ev: Floats, relation: Node) -> Array:
    """Left minus right, relative to their size, with one row for each entry."""
    left, right = map(ev, relation.args)
    if relation.op != "==" and any(side in UNBOUNDED for side in relation.args):
        return flat(ev, np.sign(left - right))
    gaps = flat(ev, (left - right) / _scale(ev, relation))
    if relation.op != "==" and ZERO in relation.args and all(map(_is_unrounded, relation.args)):
        return np.where(np.abs(gaps) < 4 * TIE, 4 * TIE * np.sign(gaps), gaps)  # however tiny, this is no tie
    return np.where(np.abs(gaps) < accuracy, 0.0, gaps) if (accuracy := _accuracy(relation)) else gaps


def _is_unrounded(tree: Node) -> bool:
    """Whether a tree only picks out entries of the variables."""
    picks = tree.op in ("index", "min", "max", "abs", "neg", "diag", "unchecked") and _is_unrounded(tree.args[0])
    return picks or tree.op in ("variable", "number")


def _excess(ev: Floats, relation: Node) -> Array:
    result: Array = residuals(ev, relation).max(0, initial=-1.0)
    return result


def _distance(ev: Floats, relation: Node) -> Array:
    result: Array = np.abs(residuals(ev, relation)).max(0, initial=0.0)
    return result


def _loewner(ev: Floats, relation: Node) -> Array:
    if not any(side.shape for side in relation.args):
        return _excess(ev, relation) - TIE
    excess, scale = ev(relation.args[0]) - ev(relation.args[1]), _scale(ev, relation)
    margin: Array = kernels.eigvals(excess).max(0, initial=-np.inf) / scale - TIE
    if all(map(facts.is_symmetric, relation.args)):
        return margin
    skew = asymmetry(excess) / scale
    return np.where(skew > ASYMMETRY, np.maximum(margin, skew), margin + 0 * skew)


def _both(first: Array, second: Array) -> Array:
    """Left to right: the second matters only where the first holds."""
    return np.where(first > 0, np.fmax(first, second), np.maximum(first, second))


def _every(margins: Array) -> Array:
    reached = ~np.logical_or.accumulate(np.isnan(margins), 0)
    worst = np.where(reached, margins, -1.0).max(0, initial=-1.0)
    return np.where((worst > 0) | reached.all(0), worst, np.nan)


def _connective(combine: Callable[..., Array]) -> Rule:
    return lambda ev, tree: combine(*(or_nan(ev, arg) for arg in tree.args))


RULES: dict[str, Rule] = {
    "<=": lambda ev, t: _excess(ev, t) - TIE,
    "<": lambda ev, t: _excess(ev, t) + TIE,
    "==": lambda ev, t: _distance(ev, t) - TIE,
    "!=": lambda ev, t: TIE - _distance(ev, t),
    "<<": _loewner,
    "not": _connective(np.negative),
    "and": _connective(_both),
    "or": _connective(lambda p, q: -_both(-p, -q)),
    "implies": _connective(lambda p, q: -_both(p, -q)),
    "all_over": lambda ev, t: _every(each_round(ev, t)),
    "any_over": lambda ev, t: -_every(-each_round(ev, t)),
}
