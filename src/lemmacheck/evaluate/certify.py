"""The judge. Given exact values, it checks domains, hypotheses and goal with no tolerance anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Literal

import numpy as np
from flint import ctx

from lemmacheck.evaluate.exact import Exact
from lemmacheck.evaluate.exact.scalars import Undecided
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


class Outcome(Enum):
    FAILS = "fails"
    HOLDS = "holds"
    UNMET = "unmet"  # outside a domain, or a hypothesis is false or undefined
    UNDEFINED = "undefined"
    TIED = "tied"  # the hypotheses hold, but no precision tried can tell the goal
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
    outcome = Outcome.UNDECIDED
    for bits in precisions:
        with ctx.workprec(bits), np.errstate(all="ignore"):
            ev = meaning(point.sizes, point.values, point.choice)
            try:
                if not _admits(ev, proposition):
                    return Judgement(Outcome.UNMET)
                outcome = Outcome.TIED
                return Judgement(Outcome.HOLDS if ev(proposition.goal) else Outcome.FAILS)
            except Undefined as cause:
                return Judgement(Outcome.UNDEFINED, cause)
            except Undecided:
                continue
            except OverflowError:
                return Judgement(Outcome.UNDECIDED)
    return Judgement(outcome)


def _admits(ev: Exact, proposition: Proposition) -> bool:
    try:
        for symbol in proposition.symbols:
            shape = ev.shape(symbol)
            if 0 in shape or (symbol.op == "variable" and ev(symbol).shape != (*shape, 1)):
                return False
            if not all(map(ev, conditions(symbol))):
                return False
        return all(map(ev, proposition.hypotheses))
    except Undefined:
        return False
