"""What is said of a link that there are grounds against: an accusation with its witness, or a mere suspicion."""

from dataclasses import replace

from lemmacheck import checking
from lemmacheck.checking import Claim, Result, Settings, Verdict
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.judging.grounds import Grounds
from lemmacheck.notes.judging.readings import Attempt, alternatives
from lemmacheck.notes.judging.screen import DEFENCE_WORK, Screen, claim_of
from lemmacheck.notes.judging.vacuity import is_vacuous
from lemmacheck.notes.lowering.claims import Lowered


def accusation(
    question: Question, found: Grounds, failed: list[Attempt], undecided: list[Attempt], settings: Settings
) -> Result | None:
    lowered = None if found.misfit else found.attempt.lowered
    reason = (
        f"As written {found.misfit}; {found.reason}" if found.misfit else f"It fails as read, and {found.reason}"
    )
    if found.excuse:
        return result_of(
            Verdict.INCONCLUSIVE, f"{reason}; but this may be meant: `lemmacheck: {found.excuse}`", lowered
        )
    if found.doubt:
        return result_of(Verdict.INCONCLUSIVE, _suspicion(question, found), lowered, found.repair)
    if found.misfit:
        return result_of(Verdict.ILL_FORMED, f"{reason}.", repair=found.repair)
    if _may_hold(question, found.attempt, failed, undecided, Screen(settings.seed, DEFENCE_WORK)):
        return None
    rests_on_a_result = found.attempt.rests_on_a_result(question)
    caveat = " The slip may lie in an earlier line that it rests on." if rests_on_a_result else ""
    result = witnessed(result_of(Verdict.REFUTED, f"{reason}.{caveat}", lowered, found.repair), settings)
    return result if result.verdict == Verdict.REFUTED else None


def _may_hold(
    question: Question, accused: Attempt, failed: list[Attempt], undecided: list[Attempt], screen: Screen
) -> bool:
    """The screen goes by floats alone, which may mislead it; and only an accusation is worth every reading."""
    others = [attempt for attempt in failed if attempt is not accused and not attempt.lowered.is_free]
    others += (other for other in (*alternatives(question, accused), *undecided) if screen.holds(other.lowered))
    return any(
        screen.confirms(other.lowered) and not is_vacuous(question, other, screen.confirms) for other in others
    )


def _suspicion(question: Question, found: Grounds) -> str:
    lines = undeclared(question, found.attempt.lowered)
    advice = f" To have it judged strictly, add `lemmacheck: {lines}`" if lines else ""
    return f"It may be a slip: {found.reason}; but {found.doubt}.{advice}"


def witnessed(charge: Result, settings: Settings) -> Result:
    """An accusation with its counterexample, or else whatever the full check finds."""
    result = checking.check(Claim.from_text(charge.claim.text), replace(settings, cases=None, prove=False))
    return replace(result, reason=charge.reason, repairs=charge.repairs) if result.verdict.is_error else result


def undeclared(question: Question, lowered: Lowered) -> str:
    return "; ".join(line for line in lowered.text.split("\n")[:-1] if line not in question.scope.declarations)


def result_of(
    verdict: Verdict, reason: str, lowered: Lowered | None = None, repair: Lowered | None = None
) -> Result:
    claim = claim_of(lowered) if lowered else Claim(text="")
    return Result(claim=claim, verdict=verdict, reason=reason, repairs=(repair.text,) if repair else ())
