"""The steps from a claim to its verdict."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lemmacheck.checking import conditions
from lemmacheck.checking.claim import Claim
from lemmacheck.checking.result import Result, Verdict
from lemmacheck.checking.settings import Settings
from lemmacheck.checking.store import Store
from lemmacheck.checking.witness import Witness
from lemmacheck.evaluate import Meaning, Outcome
from lemmacheck.hunt import METHODS, Budget, Case, Search, lessons, shrink
from lemmacheck.language import IllFormed, Proposition, Spot, to_text

DEFAULT_WORK = 400e6  # modelled nanoseconds
_FIRST_LOOK = 40e6  # before a proof is tried
_FEW_CASES = 5_000  # a smaller budget asks for a quick answer, and gets no more than it asks for


def check(claim: Claim, settings: Settings = Settings(), clock: Callable[[], float] = time.monotonic) -> Result:  # noqa: B008
    """Replay saved witnesses, hunt for a counterexample, and try for a proof. `clock` times `settings.seconds`."""
    start = time.perf_counter()
    if claim.proposition is None:
        result = Result(claim=claim, verdict=Verdict.ILL_FORMED, reason=claim.error.message if claim.error else "")
    else:
        try:
            result = _Check(claim, claim.proposition, settings, clock).run()
        except IllFormed as error:  # a limit that only the unfolded claim passes
            result = Result(claim=replace(claim, error=error), verdict=Verdict.ILL_FORMED, reason=error.message)
        except RecursionError:
            result = Result(claim=claim, verdict=Verdict.INCONCLUSIVE, reason="The claim is nested too deeply.")
    return replace(result, repeat=settings.options, seconds=time.perf_counter() - start)


def meaning_of(proposition: Proposition, seed: int = 0) -> Meaning:
    if not proposition.is_random:
        return Meaning(proposition.plain)
    from lemmacheck import chance

    return chance.meaning(proposition.plain, seed)


class _Check:
    def __init__(
        self, claim: Claim, proposition: Proposition, settings: Settings, clock: Callable[[], float]
    ) -> None:
        self.claim, self.proposition, self.settings = claim, proposition, settings
        self.budget = Budget(
            DEFAULT_WORK if settings.cases is settings.seconds is None else settings.most_work,
            settings.cases or math.inf,
            clock() + (settings.seconds or math.inf),
            clock,
        )
        self.meaning = meaning_of(proposition, settings.seed)
        self.search = Search(self.meaning, settings.seed, METHODS)
        self.referee = self.search.referee
        self.store = settings.store and Store(settings.store, self.meaning.proposition)

    def run(self) -> Result:
        if replayed := self._replay():
            return self._refuted(replayed)
        self.search.run(replace(self.budget, work=_FIRST_LOOK))
        if not self.referee.admitted:
            self.search.run(self.budget)
        if not self.referee.counterexample:
            if doubt := self._vacuous():
                return doubt
            if self.settings.prove and (proved := self._proved()):
                return proved
            self.search.run(self.budget)
        if not self.referee.counterexample and self.budget.cases >= _FEW_CASES and not self.meaning.is_random:
            from lemmacheck.hunt.small import try_small_cases

            try_small_cases(self.search)
        if case := self.referee.counterexample:
            return self._refuted(shrink(self.search, case) if self.settings.shrink else case)
        if self.referee.out_of_reach:
            return self._result(Verdict.INCONCLUSIVE, "A suspected violation is too large for exact arithmetic.")
        return self._unconfirmed(self.referee.unconfirmed) if self.referee.unconfirmed else self._survived()

    def _replay(self) -> Case | None:
        for point in self.store.points() if self.store else ():
            if self.search.ladder.work(point.sizes):
                case = Case(point, self.meaning.certify(point))
                if case.judgement.outcome is Outcome.FAILS:
                    return case
        return None

    def _result(self, verdict: Verdict, reason: str, **details: Any) -> Result:
        tally = self.search.tally
        causes = self.referee.undefined.values()
        known: dict[str, Any] = {
            "claim": self.claim,
            "cases": len(tally.cases) or self.referee.judged,
            "sizes": {symbol.data: extent for symbol, extent in tally.sizes.items()},
            "side_conditions": tuple(
                dict.fromkeys(conditions.describe(self.proposition, cause) for cause in causes)
            ),
            "remarks": self.meaning.remarks(),
        }
        return Result(verdict=verdict, reason=reason, **known | details)

    def _refuted(self, case: Case) -> Result:
        witness, judgement = Witness.at(self.proposition, self.meaning, case.point), case.judgement
        if self.store:
            self.store.save(witness)
        reason = judgement.remark or "A counterexample, confirmed in exact or interval arithmetic."
        result = self._result(Verdict.REFUTED, reason, evidence=judgement.evidence, witness=witness, remarks=())
        return replace(result, cases=max(1, result.cases), side_conditions=())

    def _vacuous(self) -> Result | None:
        """The result for a claim that says nothing, or next to nothing, wherever it was tried."""
        if self.referee.admitted and not lessons.is_defined_only_on_a_thin_set(self.search):
            return None
        causes = list(self.referee.undefined.values())
        if self.referee.admitted:
            reason = (
                f"The claim is undefined at nearly every point: {conditions.describe(self.proposition, causes[0])}."
            )
        elif causes:
            part = conditions.as_written(self.proposition, causes[0])
            text = to_text(part or self.proposition.goal)
            error = IllFormed(f"`{text}` is undefined at every point tried: {causes[0]}", self._spot(text))
            return self._result(
                Verdict.ILL_FORMED,
                error.message,
                claim=replace(self.claim, error=error),
                cases=0,
                side_conditions=(),
            )
        elif self.search.ladder.too_large and not self.search.tried:
            reason = f"No size is within the limits: {self.search.ladder.too_large}."
        elif self.search.tally.met and not len(self.search.tally.cases):
            reason = "No case could be evaluated: a side overflows, or an integral or a series may diverge."
        else:
            near = self.search.tally.met > 0
            reason = "No case met the hypotheses" + (" exactly, though some did up to rounding." if near else ".")
        return self._result(Verdict.INCONCLUSIVE, reason, **({} if self.referee.admitted else {"cases": 0}))

    def _spot(self, part: str) -> Spot:
        """Where a part stands in the claim's text, if it is spelled as we print it; else the last line."""
        text = self.claim.text.rstrip()
        start = text.rfind(part)
        return (
            Spot.within(text, start, start + len(part))
            if start >= 0
            else Spot.within(text, text.rfind("\n") + 1, len(text))
        )

    def _proved(self) -> Result | None:
        from lemmacheck.prove import prove

        if (proof := prove(self.proposition)) is None:
            return None
        return self._result(Verdict.PROVED, "Holds at every size.", proof=proof, remarks=())

    def _unconfirmed(self, case: Case) -> Result:
        reason = case.judgement.remark or "A suspected violation could not be confirmed in exact arithmetic."
        return self._result(
            Verdict.INCONCLUSIVE, reason, tightest=Witness.at(self.proposition, self.meaning, case.point)
        )

    def _survived(self) -> Result:
        details: dict[str, Any] = {}
        if found := lessons.tightest(self.search):
            details = {
                "tightest": found[0] and Witness.at(self.proposition, self.meaning, found[0]),
                "slack": found[1],
            }
        if self.settings.prove:
            from lemmacheck.prove import prove_at_sizes

            details["proved_sizes"] = prove_at_sizes(self.proposition)
        return self._result(Verdict.SURVIVED, "No counterexample within the budget.", **details)
