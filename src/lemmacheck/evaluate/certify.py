"""The judge. Given exact values, it checks domains, hypotheses and goal with no tolerance anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

import numpy as np
from flint import ctx

from lemmacheck.evaluate.exact import Exact
from lemmacheck.evaluate.exact.scalars import Tied, Undecided
from lemmacheck.evaluate.interpreter import Array
from lemmacheck.language import Node, Proposition, Undefined
from lemmacheck.language.membership import conditions

PRECISIONS = (128, 512, 4096)  # in bits


@dataclass(frozen=True)
class Point:
    """An exact value for every for-all variable."""

    sizes: Mapping[Node, int]
    values: Mapping[Node, Array]  # of fmpq, each with an axis for its one case
    choice: int = 0  # of eigenvectors
    formulas: Mapping[Node, Node] = field(default_factory=dict)  # irrational values, of which `values` are near

    def under(self, meaning: Callable[..., Exact]) -> Exact:
        """An interpreter at this point, and at the current precision."""
        ev = meaning(self.sizes, {s: x for s, x in self.values.items() if s not in self.formulas}, self.choice)
        for symbol, tree in self.formulas.items():
            ev.memo[symbol] = ev(tree)
        return ev


class Outcome(Enum):
    FAILS = "fails"
    HOLDS = "holds"
    UNMET = "unmet"  # outside a domain, or a hypothesis is false or undefined
    UNDEFINED = "undefined"
    TIED = "tied"  # the hypotheses hold, and two sides of the goal agree to every precision tried
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    cause: Undefined | None = None
    evidence: Literal["exact", "statistical"] = "exact"
    remark: str = ""  # for a statistical judgement, the sample and the error level


def certify(
    proposition: Proposition,
    point: Point,
    precisions: tuple[int, ...] = PRECISIONS,
    meaning: Callable[..., Exact] = Exact,
) -> Judgement:
    """What a plain proposition comes to at a point, at the first precision that can tell."""
    outcome, admitted = Outcome.UNDECIDED, False
    for bits in precisions:
        with ctx.workprec(bits), np.errstate(all="ignore"):
            try:
                if (ev := _admitted(proposition, point, meaning)) is None:
                    return Judgement(Outcome.UNMET)
                admitted = True
                return Judgement(Outcome.HOLDS if ev(proposition.goal) else Outcome.FAILS)
            except Undefined as cause:
                return Judgement(Outcome.UNDEFINED, cause)
            except Undecided as doubt:
                outcome = Outcome.TIED if admitted and isinstance(doubt, Tied) else Outcome.UNDECIDED
            except OverflowError:
                return Judgement(Outcome.UNDECIDED)
    return Judgement(outcome)


def _admitted(proposition: Proposition, point: Point, meaning: Callable[..., Exact]) -> Exact | None:
    """An interpreter at the point, if that lies in the domains and meets the hypotheses."""
    try:
        ev = point.under(meaning)
        for symbol in proposition.symbols:
            shape = ev.shape(symbol)
            if 0 in shape or (symbol.op == "variable" and ev(symbol).shape != (*shape, 1)):
                return None
            if not all(map(ev, conditions(symbol))):
                return None
        return ev if all(map(ev, proposition.hypotheses)) else None
    except Undefined:
        return None
