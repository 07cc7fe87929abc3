"""The search for one small change that makes a failing link true, where that would be no coincidence."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lemmacheck.notes.context.facts import atoms
from lemmacheck.notes.context.notation import EQUALS, is_head
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import TWO, ZERO, Node, identifier, make, relation
from lemmacheck.notes.judging.edits import ORDER, TRANSPOSE, Edit, edits
from lemmacheck.notes.judging.readings import Attempt, likeliest
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.lowering.claims import Lowered

MAX_READINGS = 3
MAX_EDITS = 300  # over those readings

# In nodes. The shorter a line, the more easily does some change make it true by chance.
_SHORTEST = 6
_SHORTEST_NAMED = 12  # where one side is a name
_SHORTEST_COPIED = 20  # where the change only makes the two sides the same


class Slip(NamedTuple):
    attempt: Attempt
    what: str
    repair: Lowered


def find(question: Question, failed: list[Attempt], screen: Screen) -> Slip | None:
    suspects = [attempt for attempt in failed if _may_be_a_slip(question, attempt)][:MAX_READINGS]
    budget = MAX_EDITS
    for attempt in suspects:
        candidates = list(_plausible(question, attempt, screen))[
            : budget if attempt is suspects[-1] else budget // 2
        ]
        budget -= len(candidates)
        for what, link in candidates:
            repair = borne_out(link, question, attempt, screen)
            if (
                repair
                and _is_telling(question, attempt.lowered, repair)
                and screen.confirms(repair, attempt.lowered)
            ):
                return Slip(attempt, what, repair)
    return None


def transposed(question: Question, screen: Screen) -> Iterator[Lowered]:
    """The likeliest readings of a link with one transpose more or less."""
    for what, link in edits(question.link):
        if what == TRANSPOSE and link.args[0] != link.args[1] and screen.has_time:
            yield from (attempt.lowered for attempt in likeliest(replace(question, link=link), [], tries=3))


def borne_out(link: Node, question: Question, attempt: Attempt, screen: Screen) -> Lowered | None:
    """The reading of another link, if it holds, and would not with one side doubled.

    So an equation that nothing can contradict is no evidence, and nor is a bound that is far from sharp.
    """
    lowered = attempt.applied_to(link, question) if screen.has_time else None
    if lowered is None or not screen.holds(lowered):
        return None
    if link.text != question.link.text or ZERO in link.args:
        return lowered
    readings = filter(None, (attempt.applied_to(other, question) for other in _doubled(link)))
    return lowered if any(screen(reading) is False for reading in readings) else None


def _doubled(link: Node) -> Iterator[Node]:
    left, right = link.args
    if link.text == "\\sim":
        yield relation(link.text, left, right._replace(args=(*right.args[:-1], make("mul", TWO, right.args[-1]))))
    else:
        yield relation(link.text, make("mul", TWO, left), right)
        yield relation(link.text, left, make("mul", TWO, right))


def _may_be_a_slip(question: Question, attempt: Attempt) -> bool:
    link, lowered = question.link, attempt.lowered
    if link.size() < _SHORTEST or link.text == "\\ne" or lowered.is_free:
        return False
    if not lowered.variables and lowered.defined:
        return False  # Names for numbers change from one example to the next.
    if any(is_head(side) and not other.symbols() for side, other in (link.args, link.args[::-1])):
        return False  # a special case
    is_equation = link.text in (*EQUALS, "\\sim")
    if attempt.premise is not None:
        if not is_equation or attempt.premise.text not in EQUALS:
            return False  # A bound may rest on several lines, and many changes would make it follow from one.
        if any(is_head(side) and side in attempt.premise.args for side in link.args):
            return False  # That is a definition, which another reading uses as such.
        own, earlier = link.symbols(), attempt.premise.symbols()
        return question.follows and len(own & earlier) >= max(2, 0.6 * len(own | earlier))
    return _may_cancel(lowered) if is_equation else _is_whole_bound(question, lowered)


def _is_whole_bound(question: Question, lowered: Lowered) -> bool:
    """Whether nothing suggests that an inequality rests on more than its reading says."""
    if (
        question.role != "asserted"
        or question.remark
        or lowered.opaque
        or not lowered.left == lowered.right != set()
    ):
        return False
    own = {variable.atom.stem for variable in lowered.variables}
    if {"b", "c"} & {name.lower() for name in own} == {"c"}:
        return False  # A c that follows no b is a constant, which may grow from one side to the other.
    tied = ({atom.stem for atom in atoms(fact.value)} for fact in question.scope.facts if fact.kind == "hypothesis")
    is_special = any("special" in variable.traits for variable in lowered.variables)
    return not is_special and not any(names & own and names - own for names in tied)


def _may_cancel(lowered: Lowered) -> bool:
    """Whether what stands on one side only could drop out. A symbol that occurs just once cannot."""
    uses = Counter[str]()
    for line in reversed(lowered.text.split("\n")):
        name, is_definition, body = line.partition(" = ")
        for word in re.findall(r"\w+", body if is_definition else line) if ": " not in line else ():
            uses[word] += uses[name] if is_definition else 1
    fewer, more = sorted((lowered.left, lowered.right), key=len)
    is_dropped = bool(lowered.proposition.randoms) or "grad" in uses  # as a constant is from a variance
    return fewer <= more and sum(uses[name] < 2 for name in more - fewer) <= is_dropped


def _plausible(question: Question, attempt: Attempt, screen: Screen) -> Iterator[Edit]:
    link, lowered, skipped = question.link, attempt.lowered, set[str]()
    if bool(lowered.left) != bool(lowered.right) and link.size() < _SHORTEST_COPIED:
        skipped |= {"a power", "a number"}  # It may be a condition, such as x^2 - x = 0.
    if not lowered.has_arrays or lowered.choices.is_forced:
        skipped |= {TRANSPOSE, ORDER}
    if "commuting" in question.scope.topics:
        skipped.add(ORDER)
    is_vouched_for = _is_vouched_for(question, attempt, screen)
    for edit in edits(link, left_first=question.step > 0 and not is_vouched_for):
        left, right = edit.link.args
        is_copy = left == right and link.size() <= _SHORTEST_COPIED  # A' = A is a condition, and no slip.
        if edit.what in skipped or is_copy or (attempt.premise and {left, right} == set(attempt.premise.args)):
            continue
        if left == link.args[0] or not is_vouched_for:
            yield edit


def _is_vouched_for(question: Question, attempt: Attempt, screen: Screen) -> bool:
    """Whether the step that leads to the left side holds, so that the slip is not there."""
    if question.step == 0:
        return False
    before = relation("=", *question.sides[question.step - 1 : question.step + 1])
    return any(screen.holds(attempt._replace(bare=bare).applied_to(before, question)) for bare in (True, False))


def _is_telling(question: Question, failing: Lowered, repair: Lowered) -> bool:
    """Whether a repair speaks of the same things, and says more than that a name was given to something similar."""
    if _symbols(repair) != _symbols(failing):
        return False
    heads = [side for side in question.link.args if side in failing.defined and is_head(side)]
    is_restated = len(set(repair.proposition.plain.goal.args)) == 1
    is_reused = question.role != "asserted" or any(len(question.scope.about("definition", h)) > 1 for h in heads)
    if not heads or (question.follows and not is_reused and not is_restated):
        return True
    return question.link.size() >= (_SHORTEST_COPIED if is_restated and is_reused else _SHORTEST_NAMED)


def _symbols(lowered: Lowered) -> set[tuple[str, int | None]]:
    """The variables of a reading with their ranks, and the symbols that it takes as defined."""
    variables = {(v.value.text, v.value.rank) for v in lowered.variables if "count" not in v.traits}
    return {*variables, *((identifier(head), None) for head in lowered.defined if head.is_atom)}
