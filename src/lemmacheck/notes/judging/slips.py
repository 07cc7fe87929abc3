"""The search for one small change that makes a failing link true."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import ZERO, Node, relation
from lemmacheck.notes.judging.coincidences import is_plausible, is_suspect, is_telling
from lemmacheck.notes.judging.edits import TRANSPOSE, Edit, doubled, edits
from lemmacheck.notes.judging.readings import Attempt, attempts
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.lowering.claims import Lowered

MAX_READINGS = 4
MAX_EDITS = 480  # over those readings
MAX_TRANSPOSED = 5  # readings of each line that a transpose gives


class Slip(NamedTuple):
    attempt: Attempt
    what: str
    repair: Lowered


def find(question: Question, failed: list[Attempt], screen: Screen) -> Slip | None:
    suspects = [attempt for attempt in failed if is_suspect(question, attempt)][:MAX_READINGS]
    for attempt in suspects:
        for what, link in islice(_candidates(question, attempt, screen), MAX_EDITS // max(len(suspects), 2)):
            repair = borne_out(link, question, attempt, screen)
            if not repair or not is_telling(repair, question, attempt.lowered):
                continue
            if not screen.evades(repair, attempt.lowered) and screen.confirms(repair):
                return Slip(attempt, what, repair)
    return None


def _candidates(question: Question, attempt: Attempt, screen: Screen) -> Iterator[Edit]:
    """The side before the left one may vouch for it, or else for the right one."""
    link = question.link
    is_left_sound, is_right_sound = (_follows_on(question, attempt, side, screen) for side in link.args)
    for edit in edits(link, left_first=is_right_sound):
        if (edit.link.args[0] == link.args[0] or not is_left_sound) and is_plausible(edit, question, attempt):
            yield edit


def _follows_on(question: Question, attempt: Attempt, side: Node, screen: Screen) -> bool:
    """Whether `side` equals the one that stands before the link in its chain."""
    if question.step == 0:
        return False
    step = relation("=", question.sides[question.step - 1], side)
    return any(screen.holds(attempt._replace(bare=bare).applied_to(step, question)) for bare in (True, False))


def borne_out(link: Node, question: Question, attempt: Attempt, screen: Screen) -> Lowered | None:
    """The reading of another link, if it holds, and would not with one side doubled.

    So an equation that nothing can contradict is no evidence, and nor is a bound that is far from sharp.
    """
    lowered = attempt.applied_to(link, question) if screen.has_time else None
    if lowered is None or not screen.holds(lowered):
        return None
    if link.text != question.link.text or ZERO in link.args:
        return lowered
    readings = filter(None, (attempt.applied_to(other, question) for other in doubled(link)))
    return lowered if any(screen(reading) is False for reading in readings) else None


def transposed(question: Question, screen: Screen) -> Iterator[Lowered]:
    """The first readings of a link with one more transpose."""
    for what, link in edits(question.link):
        if what == TRANSPOSE and link.size() > question.link.size() and screen.has_time:
            readings = attempts(replace(question, link=link), [], tries=4)
            yield from (attempt.lowered for attempt in islice(readings, MAX_TRANSPOSED))
