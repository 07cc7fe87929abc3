"""Statements for certain: True, False, or `Undecided`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.evaluate.exact import scalars, spectra
from lemmacheck.evaluate.exact.scalars import Tied, Undecided
from lemmacheck.evaluate.exact.values import is_symmetric
from lemmacheck.evaluate.interpreter import Rule
from lemmacheck.language import Node, Undefined, apply, facts, sizes

if TYPE_CHECKING:
    from lemmacheck.evaluate.exact import Exact


def _every_entry(accepts: Callable[[int], bool]) -> Rule:
    def rule(ev: Exact, relation: Node) -> bool:
        undecided = False
        for left, right in np.broadcast(*map(ev, relation.args)):
            try:
                if not accepts(scalars.compare(left, right)):
                    return False
            except Undecided:
                undecided = True  # another entry may still fail for certain
        if undecided:
            raise Tied
        return True

    return rule


_equal, _at_most = _every_entry(lambda order: order == 0), _every_entry(lambda order: order <= 0)


def _loewner(ev: Exact, relation: Node) -> bool:
    low, high = relation.args
    if not low.shape and not high.shape:
        return bool(_at_most(ev, relation))
    gap = (ev(high) - ev(low))[..., 0]
    if sizes.constant(low) == 0 and facts.is_psd(high):
        return True
    try:
        symmetric = is_symmetric(ev, gap, low, high)
    except Undecided:
        if spectra.is_semidefinite(gap + gap.T):
            raise
        return False  # whether or not it is symmetric
    try:
        return symmetric and spectra.is_semidefinite(gap)
    except Undecided:
        raise Tied from None


def _parts(ev: Exact, tree: Node) -> Iterable[tuple[Exact, Node]]:
    if not tree.is_binder:
        return ((ev, part) for part in tree.args)
    return ((ev.at(tree.args[0], k), tree.args[1]) for k in ev.rounds(tree.args[0]))


def _some(wanted: bool, parts: Iterable[tuple[Exact, Node]]) -> bool:
    """Whether a part has this truth, left to right. A tied part is defined, so a later one can still settle it."""
    tied = False
    for ev, part in parts:
        try:
            if ev(part) == wanted:
                return True
        except Tied:
            tied = True
        except Undefined:
            if tied:
                raise Undecided from None  # the reading may have stopped before this part
            raise
    if tied:
        raise Tied
    return False


RULES: dict[str, Rule] = {
    "==": _equal,
    "!=": lambda ev, t: not _equal(ev, t),
    "<=": _at_most,
    "<": _every_entry(lambda order: order < 0),
    "<<": _loewner,
    "not": lambda ev, t: not ev(t.args[0]),
    "and": lambda ev, t: not _some(False, _parts(ev, t)),
    "or": lambda ev, t: _some(True, _parts(ev, t)),
    "implies": lambda ev, t: _some(True, [(ev, apply("not", t.args[0])), (ev, t.args[1])]),
    "all_over": lambda ev, t: not _some(False, _parts(ev, t)),
    "any_over": lambda ev, t: _some(True, _parts(ev, t)),
}
