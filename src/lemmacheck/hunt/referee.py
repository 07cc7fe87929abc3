"""Between the search and the judge: it has each policy's suspects judged, and keeps what became of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from lemmacheck.evaluate import Array, Judgement, Outcome, Point
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.hunt.policies import FailingTie, Instance, NearTie, NoValue, Policy, Violation
from lemmacheck.hunt.rounding import exactly, mended, wildness_of
from lemmacheck.hunt.space import Scores, Space
from lemmacheck.hunt.suspects import Suspect, some
from lemmacheck.language import Undefined

_CANDIDATES = 64


@dataclass(frozen=True)
class Case:
    """A point that has been judged, and the parameters that it came from."""

    point: Point
    judgement: Judgement
    space: Space | None = None
    parameters: Array | None = None


class Referee:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.counterexample: Case | None = None
        self.unconfirmed: Case | None = None  # a plain violation in floats that the judge could not settle
        self.admitted = False  # whether the judge has seen a case meet the hypotheses with the goal defined
        self.judged = 0  # how many such cases
        self.undefined: dict[object, Undefined] = {}  # by the part of the claim that had no value
        self.screening = 0.0  # the work of telling violations from noise, in floats
        self._violations = Violation(self)
        self._policies = [self._violations, FailingTie(self), NearTie(self), NoValue(self), Instance(self)]
        self._seen: set[object] = set()

    @property
    def spent(self) -> float:
        return self.screening + sum(policy.spent for policy in self._policies)

    @property
    def out_of_reach(self) -> bool:
        """Whether a suspect was too large to judge, and floats have raised no false alarm that would explain it."""
        return self._violations.too_large and not self._violations.dismissed.total()

    def review(self, space: Space, parameters: Array, scores: Scores, allowance: float) -> Array:
        """Send the best suspects of a batch to the judge. Returns which cases seemed plainly to fail."""
        margin = np.where(scores.met, scores.margin, -np.inf)
        for policy in self._policies:
            if self.counterexample or not policy.is_open(space, allowance):
                continue
            if len(columns := policy.candidates(space, parameters, margin)):
                candidates = parameters[:, some(self.rng, columns, _CANDIDATES)]
                self._refer(policy, self._chosen(policy, space, candidates), allowance)
        return self._violations.shows(margin)

    def _chosen(self, policy: Policy, space: Space, candidates: Array) -> list[Suspect]:
        """The nearest to a wildness that is aimed at, then a typical one, then the next nearest."""
        wildness = wildness_of(candidates)
        aim = 3 * 15 ** self.rng.random() if self.rng.random() < policy.far_out else 0
        nearest = np.argsort(np.abs(wildness - aim))
        columns = [k for k in (nearest[0], 0, *nearest[1:2]) if policy.is_near_enough(wildness[k], aim)]
        return [Suspect(space, candidates[:, k], float(wildness[k])) for k in columns[: policy.hearings]]

    def _refer(self, policy: Policy, suspects: list[Suspect], allowance: float) -> None:
        for suspect in suspects:
            if self.counterexample or suspect.key in self._seen:
                continue
            if not policy.is_within_reach(suspect):
                policy.unheard(suspect)
                return
            if policy.spent + suspect.cost > policy.share * allowance and not policy.is_urgent(suspect):
                return
            self._seen.add(suspect.key)
            policy.spent += suspect.cost
            policy.heard(suspect, self._hear(policy, suspect))

    def _hear(self, policy: Policy, suspect: Suspect) -> Case | None:
        for parameters in policy.roundings(suspect):
            case = self.judge(suspect.space, parameters, policy.precisions(suspect))
            if case and case.judgement.outcome not in policy.retried:
                break
        return case

    def doubt(self, case: Case) -> None:
        self.unconfirmed = self.unconfirmed or case

    def judge(self, space: Space, parameters: Array, precisions: tuple[int, ...] = PRECISIONS) -> Case | None:
        """Judge the exact point that a column of floats stands for."""
        if (case := judged(space, parameters, precisions)) is not None:
            self.record(case)
        return case

    def record(self, case: Case) -> None:
        outcome, cause = case.judgement.outcome, case.judgement.cause
        self.judged += outcome in (Outcome.FAILS, Outcome.HOLDS, Outcome.TIED)
        self.admitted |= self.judged > 0
        if outcome is Outcome.FAILS:
            self.counterexample = self.counterexample or case
        elif cause is not None:
            self.undefined.setdefault(cause.tree, cause)


def judged(space: Space, parameters: Array, precisions: tuple[int, ...] = PRECISIONS) -> Case | None:
    if not np.isfinite(parameters).all() or (point := space.point(exactly(parameters))) is None:
        return None
    judgement = space.meaning.certify(point, precisions)
    if judgement.outcome is Outcome.UNMET and space.equations:
        for other in mended(space.meaning, point, space.equations):
            if (second := space.meaning.certify(other, precisions)).outcome is not Outcome.UNMET:
                return Case(other, second, space, parameters)
    return Case(point, judgement, space, parameters)
