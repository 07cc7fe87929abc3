"""Between the search and the judge: which suspects are worth exact arithmetic, and what became of them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from lemmacheck.evaluate import Array, Judgement, Outcome, Point
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt.rounding import coarsenings, exactly, mended, wildness_of
from lemmacheck.hunt.space import Scores, Space
from lemmacheck.language import Node, Undefined

Kind = Literal["clear", "strict", "tie", "undefined", "holds"]

# The share of the search's work that each kind of case may take in exact arithmetic.
SHARES: dict[Kind, float] = {"clear": 0.2, "strict": 0.1, "tie": 0.15, "undefined": 0.02, "holds": 0.05}
_FAR_OUT: dict[Kind, float] = {"clear": 0.0, "strict": 0.5, "tie": 0.9, "undefined": 0.5, "holds": 0.0}
_SCREENED = 24
_ROUNDING = 1e-14
_BLATANT = 1e-3
_TAME = 2  # orders of magnitude
_DEAREST = 5e9  # of one judgement
_DEAREST_TIE = 2e6  # few ties hide a failure, so many cheap ones beat one dear one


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
        self._unheard = False  # whether there was one at sizes too large to judge
        self.admitted = False  # whether the judge has seen a case meet the hypotheses with the goal defined
        self.judged = 0  # how many such cases
        self.undefined: dict[object, Undefined] = {}  # by the part of the claim that had no value
        self.spent = dict.fromkeys(SHARES, 0.0)
        self._dismissed: Counter[tuple[int, ...]] = Counter()  # clear suspects, by their sizes
        self._seen: set[bytes] = set()

    @property
    def out_of_reach(self) -> bool:
        """Whether a suspect was too large to judge, and floats have raised no false alarm that would explain it."""
        return self._unheard and not self._dismissed.total()

    def review(self, space: Space, parameters: Array, scores: Scores, allowance: float) -> Array:
        """Send the best suspects of a batch to the judge. Returns the cases whose margin proved to be noise."""
        margin = np.where(scores.met, scores.margin, -np.inf)
        clear = np.flatnonzero(margin > 3 * TIE)
        significant = self._screen(space, parameters, clear)
        kinds: dict[Kind, Array] = {
            "clear": significant,
            "strict": (np.abs(margin - TIE) < TIE / 2) & _can_fail_by_a_tie(space.meaning.proposition.goal),
            "tie": (margin > -3 * TIE) & (margin <= 3 * TIE) if self.rng.random() < 0.7 else margin > 3 * TIE,
            "undefined": np.isnan(margin),
            "holds": np.isfinite(margin) & (not self.admitted),
        }
        for kind, chosen in kinds.items():
            affordable = self.spent[kind] <= SHARES[kind] * allowance or (kind == "clear" and self._is_fresh(space))
            if affordable and len(columns := np.arange(len(margin))[chosen]):
                self._refer(space, parameters[:, self.rng.permutation(columns)[:64]], kind, allowance)
        return clear

    def _is_fresh(self, space: Space) -> bool:
        """Whether suspects at these sizes have yet to cry wolf. Noise elsewhere must not cost them a hearing."""
        return self._dismissed[tuple(space.sizes.values())] < 2

    def _screen(self, space: Space, parameters: Array, columns: Array) -> Array:
        """The suspects whose margin stays put when every operation is rounded anew."""
        if len(columns) > _SCREENED:
            ranked = columns[np.argsort(wildness_of(parameters[:, columns]))]
            half = _SCREENED // 2
            columns = np.concatenate([ranked[:half], self.rng.permutation(ranked[half:])[:half]])
        if not len(columns):
            return columns
        self.spent["holds"] += 2 * space.work.of(4 * len(columns)) * self.admitted
        # Relative to the sides alone, noise against an exact 0 would look like a steady margin of 1.
        again = (
            replace(space, by_terms=True).score(np.tile(parameters[:, columns], 4), self.rng).margin.reshape(4, -1)
        )
        gap = np.abs(np.abs(again) - TIE).min(0)
        kept: Array = columns[(np.ptp(again, axis=0) <= gap / 2) & (gap > _ROUNDING)]
        return kept

    def _refer(self, space: Space, candidates: Array, kind: Kind, allowance: float) -> None:
        wildness = wildness_of(candidates)
        # Tame points make the best witnesses, but what floats cannot see is often far out.
        aim = 3 * 15 ** self.rng.random() if self.rng.random() < _FAR_OUT[kind] else 0
        if kind == "tie" and (wildness.max() < aim / 2 or space.exact_work > _DEAREST_TIE + allowance / 500):
            return
        nearest = np.argsort(np.abs(wildness - aim))
        # The candidates come shuffled, so the first is a typical one.
        for column in (nearest[0], 0, *nearest[1:2]) if kind in ("clear", "strict") else nearest[:1]:
            key = repr((space.sizes, space.choice)).encode() + candidates[:, column].tobytes()
            if self.counterexample or key in self._seen or not np.isfinite(wildness[column]):
                continue
            tame = wildness[column] <= _TAME
            cost = space.judging_cost(wildness[column])
            if cost > (_DEAREST if kind == "clear" and tame else _DEAREST / 10):
                # Where the judge is out of reach, the word of floats has to do.
                self.admitted |= kind == "holds" and (tame or not space.hypotheses)
                self._unheard |= kind == "clear" and space.exact_work > _DEAREST
                return
            # Each suspect that the judge dismisses makes the next one less worth overspending on.
            worth = _DEAREST / 10 ** min(self._dismissed.total(), 2.5)
            credible = kind == "clear" and tame and self._is_fresh(space) and cost < worth
            urgent = credible or kind == "holds" or (kind == "undefined" and not self.admitted)
            if not urgent and self.spent[kind] + cost > SHARES[kind] * allowance:
                return
            self._seen.add(key)
            self.spent[kind] += cost
            case = self._examine(space, candidates[:, column], kind)
            self._dismissed[tuple(space.sizes.values())] += kind == "clear"
            if case and kind == "holds":
                solved = tame and self._solves_equations(space, candidates[:, column])
                self.admitted |= solved or case.judgement.outcome is Outcome.UNDECIDED
            if case and tame and self._is_unsettled(space, case, kind):
                self.unconfirmed = self.unconfirmed or case

    def _examine(self, space: Space, parameters: Array, kind: Kind) -> Case | None:
        rounded = coarsenings(parameters)
        if kind == "tie":
            columns = [-1]
        else:
            scores = space.score(rounded)
            alike = {"undefined": np.isnan(scores.margin), "holds": np.isfinite(scores.margin)}
            kept = alike.get(kind, scores.margin > (0 if kind == "strict" else 2 * TIE))
            columns = list(dict.fromkeys([*np.flatnonzero(kept & scores.met)[:1], rounded.shape[1] - 1]))
        far_out = kind != "undefined" and wildness_of(parameters[:, None])[0] > 10 * _TAME
        precisions = PRECISIONS if kind == "strict" or far_out else PRECISIONS[:2]
        case = None
        for column in columns:
            case = self.judge(space, rounded[:, column], precisions)
            if case and case.judgement.outcome not in (Outcome.UNMET, *[Outcome.HOLDS] * (kind == "clear")):
                break
        return case

    def _is_unsettled(self, space: Space, case: Case, kind: Kind) -> bool:
        outcome = case.judgement.outcome
        if kind == "strict":
            return outcome is Outcome.TIED and not space.meaning.is_random
        if kind != "clear" or case.parameters is None:
            return False
        unsolved = outcome is Outcome.UNMET and bool(space.equations)
        blatant = space.score(case.parameters[:, None]).margin[0] > _BLATANT
        return bool(blatant and (outcome is Outcome.UNDECIDED or unsolved))

    def _solves_equations(self, space: Space, parameters: Array) -> bool:
        """Whether floats meet the equations as only a true solution would, which need not be rational."""
        if not space.equations:
            return False
        moved = parameters[:, None] * (1 + 1e-9 * self.rng.standard_normal((len(parameters), 4)))
        return bool(space.score(moved).met.mean() < 0.5)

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


@lru_cache(maxsize=256)
def _can_fail_by_a_tie(statement: Node) -> bool:
    if statement.op in ("and", "or", "all_over", "any_over"):
        return any(_can_fail_by_a_tie(part) for part in statement.args if part.truth)
    return statement.op not in ("==", "<=", "<<")
