"""The verdict on one link."""

from collections.abc import Iterator
from dataclasses import replace

from lemmacheck.checking import Result, Settings, Verdict
from lemmacheck.notes.context import notation
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import MOMENTS
from lemmacheck.notes.judging.accusations import accusation, result_of, undeclared
from lemmacheck.notes.judging.excuses import excuse
from lemmacheck.notes.judging.grounds import grounds
from lemmacheck.notes.judging.readings import Attempt, attempts
from lemmacheck.notes.judging.screen import Screen, checked
from lemmacheck.notes.judging.vacuity import is_vacuous
from lemmacheck.notes.lowering.choices import Misfit


def judge(question: Question, settings: Settings) -> Result:
    link = question.link
    if unread := next((side for side in link.args if side.op == "unread"), None):
        return result_of(Verdict.UNREAD, f"Its notation is not understood: `{unread.text}`")
    is_marked = link.text in (":=", "=:") and any(map(notation.is_head, link.args))
    if is_marked or (question.role == "defined" and question.is_newly_named):
        return result_of(Verdict.DEFINITION, "It introduces a symbol.")
    screen, misfits = Screen(settings.seed), list[Misfit]()
    failed, undecided = list[Attempt](), list[Attempt]()
    for attempt in attempts(question, misfits):
        outcome = screen(attempt.lowered)
        if outcome and not is_vacuous(question, attempt, screen):
            result = checked(attempt.lowered, settings)
            if result.verdict.holds:
                return replace(result, remarks=(*result.remarks, *_caveats(attempt)))
            outcome = False if result.verdict == Verdict.REFUTED else None
        if outcome is not True:
            (undecided if outcome is None else failed).append(attempt)
    is_settled = not any(attempt.likeliest and attempt.premise is None for attempt in undecided)
    found = grounds(question, failed, misfits, settings.seed, is_settled=is_settled)
    if found and (charge := accusation(question, found, failed, undecided, settings)):
        return charge
    if reason := _introduces(question):
        return result_of(Verdict.DEFINITION, reason)
    if not failed and not undecided:
        return result_of(
            Verdict.UNREAD, f"It has no reading as a claim: `{next(iter(misfits), 'it has no sides')}`"
        )
    return _unsettled(question, failed, undecided, screen)


def _caveats(attempt: Attempt) -> Iterator[str]:
    if attempt.premise is not None:
        yield "It was checked as following from an earlier line, which is taken on trust here."
    if attempt.lowered.peeled:
        yield "Both sides apply the same function, sum, integral or limit, so what stands under it was compared."


def _introduces(question: Question) -> str | None:
    link = question.link
    left, right = link.args
    if notation.is_bound(link) or notation.structure(link) or (link.text == "\\sim" and question.step == 0):
        return "It states a hypothesis."
    if left.is_atom and right.is_atom and link.text not in notation.EQUALS:
        return "It states a hypothesis."
    is_first, is_last = question.step == 0, question.step == len(question.sides) - 2
    is_named = (is_first and notation.is_head(left)) or (is_last and right.is_atom and right not in left.walk())
    if link.text in notation.EQUALS and (
        is_named or (is_first and left.is_call(*MOMENTS) and question.role == "defined")
    ):
        return "It introduces a symbol."
    if question.role == "assumed" or (question.role == "defined" and len(question.sides) == 2):
        return "It states a hypothesis."
    return "It repeats an earlier line." if question.repeats else None


def _unsettled(question: Question, failed: list[Attempt], undecided: list[Attempt], screen: Screen) -> Result:
    own = [attempt for attempt in failed + undecided if attempt.premise is None and attempt.likeliest]
    attempt = min(own or failed + undecided, key=lambda attempt: (len(attempt.lowered.opaque), attempt.bare))
    lowered = attempt.lowered
    if lowered.opaque:
        names = ", ".join(variable.value.text for variable in lowered.opaque[:3])
        return result_of(Verdict.UNREAD, f"It rests on a term that the notes leave abstract: `{names}`", lowered)
    if attempt in undecided:
        return result_of(Verdict.INCONCLUSIVE, "As read, no case could be evaluated.", lowered)
    if lowered.left & lowered.right and (missing := excuse(question, attempt, screen)):
        return result_of(Verdict.INCONCLUSIVE, f"It holds if this is meant: `lemmacheck: {missing}`", lowered)
    loose = sorted((lowered.left ^ lowered.right) - lowered.declared, key=lambda name: ("_" not in name, name))
    declarations = undeclared(question, lowered)
    advice = (
        f"say what {loose[0]} is: `lemmacheck: {loose[0]} = ...`"
        if loose
        else f"if this is all that is meant, add `lemmacheck: {declarations}`"
    )
    advice = advice if loose or declarations else "it may be a condition, or its numbers rounded."
    return result_of(Verdict.INCONCLUSIVE, f"It fails as read, but context may be missing; {advice}", lowered)
