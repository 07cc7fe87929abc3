"""Statements for certain: True, False, or `Undecided`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.evaluate.exact import scalars, spectra
from lemmacheck.evaluate.exact.scalars import Tied, Undecided
from lemmacheck.evaluate.exact.values import each_round, is_symmetric
from lemmacheck.evaluate.interpreter import Rule
from lemmacheck.language import Node, facts, sizes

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


RULES: dict[str, Rule] = {
    "==": _equal,
    "!=": lambda ev, t: not _equal(ev, t),
    "<=": _at_most,
    "<": _every_entry(lambda order: order < 0),
    "<<": _loewner,
    "not": lambda ev, t: not ev(t.args[0]),
    "and": lambda ev, t: ev(t.args[0]) and ev(t.args[1]),
    "or": lambda ev, t: ev(t.args[0]) or ev(t.args[1]),
    "implies": lambda ev, t: not ev(t.args[0]) or ev(t.args[1]),
    "all_over": lambda ev, t: all(each_round(ev, t)),
    "any_over": lambda ev, t: any(each_round(ev, t)),
}
