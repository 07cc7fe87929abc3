"""For each kind of case that floats can point to: how much exact arithmetic it is worth, and what it teaches."""

from __future__ import annotations

import math
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.evaluate import Array, Outcome
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt.rounding import coarsenings
from lemmacheck.hunt.space import Space
from lemmacheck.hunt.suspects import TAME, Suspect, steady
from lemmacheck.language import Node

if TYPE_CHECKING:
    from lemmacheck.hunt.referee import Case, Referee

_BLATANT = 1e-3
_DEAREST = 5e9  # of one judgement
_HIGH_PRECISION = 5  # times as dear
_DEAREST_TIE = 2e6  # few ties hide a failure, so many cheap ones beat one dear one


class Policy:
    """What most kinds have in common. An `allowance` is the work that the search itself has done."""

    share: float  # of the allowance
    far_out = 0.0  # how often to look for a wild case: tame ones make the best witnesses, but floats see those well
    hearings = 1  # for each batch
    retried: tuple[Outcome, ...] = (Outcome.UNMET,)  # outcomes that may come only of rounding the parameters

    def __init__(self, referee: Referee) -> None:
        self.referee, self.spent = referee, 0.0

    def shows(self, margin: Array) -> Array:
        """Which margins are of this kind. Where a hypothesis is missed, the margin is -inf."""
        raise NotImplementedError

    def is_open(self, space: Space, allowance: float) -> bool:
        return self.spent <= self.share * allowance

    def candidates(self, space: Space, parameters: Array, margin: Array) -> Array:
        """The columns of a batch to choose from."""
        return np.flatnonzero(self.shows(margin))

    def is_near_enough(self, wildness: float, aim: float) -> bool:
        return math.isfinite(wildness)

    def is_within_reach(self, suspect: Suspect) -> bool:
        return suspect.cost <= _DEAREST / 10

    def is_urgent(self, suspect: Suspect) -> bool:
        """Whether to judge a case even though the share is spent."""
        return False

    def roundings(self, suspect: Suspect) -> list[Array]:
        """The shortest parameters that are still of this kind, and then those that were found."""
        scores = suspect.space.score(rounded := coarsenings(suspect.parameters))
        first = np.flatnonzero((self.shows(scores.margin) & scores.met)[:-1])[:1]
        return [*rounded.T[first], suspect.parameters]

    def precisions(self, suspect: Suspect) -> tuple[int, ...]:
        return PRECISIONS if suspect.wildness > 10 * TAME else PRECISIONS[:2]

    def unheard(self, suspect: Suspect) -> None:
        """Note a case that is beyond the judge's reach."""

    def heard(self, suspect: Suspect, case: Case | None) -> None:
        """Note what a judgement means beyond its outcome."""


class Violation(Policy):
    """The goal seems plainly false. Each one that the judge dismisses makes the next less worth overspending on."""

    share, hearings, retried = 0.2, 3, (Outcome.UNMET, Outcome.HOLDS)

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self.dismissed: Counter[tuple[int, ...]] = Counter()  # by their sizes
        self.too_large = False  # whether there was one at sizes that cannot be judged

    def shows(self, margin: Array) -> Array:
        return margin > 3 * TIE

    def _is_fresh(self, space: Space) -> bool:
        """Whether suspects at these sizes have yet to cry wolf. Noise elsewhere must not cost them a hearing."""
        return self.dismissed[space.size_key] < 2

    def is_open(self, space: Space, allowance: float) -> bool:
        return super().is_open(space, allowance) or self._is_fresh(space)

    def candidates(self, space: Space, parameters: Array, margin: Array) -> Array:
        columns, work = steady(self.referee.rng, space, parameters, super().candidates(space, parameters, margin))
        self.referee.screening += work
        return columns

    def is_within_reach(self, suspect: Suspect) -> bool:
        return suspect.cost <= _DEAREST if suspect.is_tame else super().is_within_reach(suspect)

    def is_urgent(self, suspect: Suspect) -> bool:
        worth: float = _DEAREST / 10 ** min(self.dismissed.total(), 2.5)
        return suspect.is_tame and self._is_fresh(suspect.space) and suspect.cost < worth

    def unheard(self, suspect: Suspect) -> None:
        self.too_large |= suspect.space.exact_work > _DEAREST

    def heard(self, suspect: Suspect, case: Case | None) -> None:
        space = suspect.space
        self.dismissed[space.size_key] += 1
        if case is None or case.parameters is None or not suspect.is_tame:
            return
        unsettled = (Outcome.UNDECIDED, Outcome.UNMET) if space.equations else (Outcome.UNDECIDED,)
        if (
            case.judgement.outcome not in unsettled
            or not space.score(case.parameters[:, None]).margin[0] > _BLATANT
        ):
            return
        if not (self.referee.unconfirmed or space.meaning.is_random):  # a doubt decides the verdict, so try harder
            self.spent += suspect.cost * _HIGH_PRECISION
            case = self.referee.judge(space, case.parameters, PRECISIONS[2:]) or case
        if case.judgement.outcome in unsettled:
            self.referee.doubt(case)


class FailingTie(Policy):
    """The sides seem equal, and the goal is strict."""

    share, far_out, hearings = 0.1, 0.5, 3

    def shows(self, margin: Array) -> Array:
        return margin > TIE / 2  # a rounding that fails by more than a tie will do as well

    def is_open(self, space: Space, allowance: float) -> bool:
        return _can_fail_by_a_tie(space.meaning.proposition.goal) and super().is_open(space, allowance)

    def candidates(self, space: Space, parameters: Array, margin: Array) -> Array:
        return np.flatnonzero(self.shows(margin) & (margin < 1.5 * TIE))

    def precisions(self, suspect: Suspect) -> tuple[int, ...]:
        return PRECISIONS

    def heard(self, suspect: Suspect, case: Case | None) -> None:
        if (
            case
            and case.judgement.outcome is Outcome.TIED
            and suspect.is_tame
            and not suspect.space.meaning.is_random
        ):
            self.referee.doubt(case)


class NearTie(Policy):
    """Floats cannot tell: the sides agree to rounding, or the margin may be only noise."""

    share, far_out = 0.15, 0.9

    def shows(self, margin: Array) -> Array:
        return np.abs(margin) <= 3 * TIE if self.referee.rng.random() < 0.7 else margin > 3 * TIE

    def is_open(self, space: Space, allowance: float) -> bool:
        return space.exact_work <= _DEAREST_TIE + allowance / 500 and super().is_open(space, allowance)

    def is_near_enough(self, wildness: float, aim: float) -> bool:
        return aim / 2 <= wildness < math.inf

    def roundings(self, suspect: Suspect) -> list[Array]:
        return [suspect.parameters]


class NoValue(Policy):
    """The goal seems undefined. The judge can say why."""

    share, far_out = 0.02, 0.5

    def shows(self, margin: Array) -> Array:
        result: Array = np.isnan(margin)
        return result

    def is_urgent(self, suspect: Suspect) -> bool:
        return not self.referee.admitted

    def precisions(self, suspect: Suspect) -> tuple[int, ...]:
        return PRECISIONS[:2]


class Instance(Policy):
    """Any case at all, until one is known to meet the hypotheses: a claim with none must not pass."""

    share = 0.05

    def shows(self, margin: Array) -> Array:
        result: Array = np.isfinite(margin)
        return result

    def is_open(self, space: Space, allowance: float) -> bool:
        return not self.referee.admitted and super().is_open(space, allowance)

    def is_urgent(self, suspect: Suspect) -> bool:
        return True

    def unheard(self, suspect: Suspect) -> None:
        self.referee.admitted |= suspect.is_tame or not suspect.space.hypotheses  # the word of floats has to do

    def heard(self, suspect: Suspect, case: Case | None) -> None:
        if case and (case.judgement.outcome is Outcome.UNDECIDED or self._solves_equations(suspect)):
            self.referee.admitted = True

    def _solves_equations(self, suspect: Suspect) -> bool:
        """Whether floats meet the equations as only a true solution would, which need not be rational."""
        if not (suspect.is_tame and suspect.space.equations):
            return False
        moves = 1 + 1e-9 * self.referee.rng.standard_normal((len(suspect.parameters), 4))
        return bool(suspect.space.score(suspect.parameters[:, None] * moves).met.mean() < 0.5)


@lru_cache(maxsize=256)
def _can_fail_by_a_tie(statement: Node) -> bool:
    if statement.op in ("and", "or", "all_over", "any_over"):
        return any(_can_fail_by_a_tie(part) for part in statement.args if part.truth)
    return statement.op not in ("==", "<=", "<<")
