"""The search for one small change that makes a failing link true, where that would be no coincidence."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from lemmacheck.language import sizes
from lemmacheck.notes.context.facts import SIZES, atoms
from lemmacheck.notes.context.notation import EQUALS, is_head
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import TWO, ZERO, Node, identifier, make, relation
from lemmacheck.notes.judging.edits import ORDER, TRANSPOSE, Edit, edits
from lemmacheck.notes.judging.readings import Attempt, attempts
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.lowering.claims import Lowered

MAX_READINGS = 4
MAX_TRANSPOSED = 5  # readings of each line that a transpose gives
MAX_EDITS = 480  # over those readings

# In nodes. The shorter a line, the more easily does some change make it true by chance.
_SHORT, _MIDDLING, _LONG = 6, 11, 18


class Slip(NamedTuple):
    attempt: Attempt
    what: str
    repair: Lowered


def find(question: Question, failed: list[Attempt], screen: Screen) -> Slip | None:
    suspects = [attempt for attempt in failed if _may_be_a_slip(question, attempt)][:MAX_READINGS]
    for attempt in suspects:
        for what, link in islice(_plausible(question, attempt, screen), MAX_EDITS // max(len(suspects), 2)):
            repair = borne_out(link, question, attempt, screen)
            if repair and _is_sound(question, Slip(attempt, what, repair), screen):
                return Slip(attempt, what, repair)
    return None


def _is_sound(question: Question, slip: Slip, screen: Screen) -> bool:
    failing, repair = slip.attempt.lowered, slip.repair
    if (
        "projections" in question.scope.topics
        and len({r.text.count("matrix_power") for r in (failing, repair)}) > 1
    ):
        return False  # The matrix may be its own square.
    is_minimised = any(side.op in ("argmin", "argmax") for side in question.link.args)
    if failing.peeled and (is_minimised or len(set(repair.proposition.plain.goal.args)) == 1):
        return False  # Different things may have the same integral, or the same minimiser.
    return _symbols(repair) == _symbols(failing) and not screen.evades(repair, failing) and screen.confirms(repair)


def transposed(question: Question, screen: Screen) -> Iterator[Lowered]:
    """The first readings of a link with one more transpose."""
    for what, link in edits(question.link):
        if what == TRANSPOSE and link.size() > question.link.size() and screen.has_time:
            yield from (
                attempt.lowered
                for attempt in islice(attempts(replace(question, link=link), [], tries=4), MAX_TRANSPOSED)
            )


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
    if link.text == "\\ne" or lowered.is_free or not _is_long_enough(question, lowered):
        return False
    if not attempt.likeliest and any(kind == "size" for kind, _ in lowered.choices.answers):
        return False  # Much is true by accident where two sizes are the same.
    if any(tree.op == "**" and sizes.constant(tree.args[1]) == 0 for tree in lowered.proposition.nodes):
        return False  # So it is where a label is read as a power 0.
    if not lowered.variables and lowered.defined:
        return False  # Names for numbers change from one example to the next.
    if any(is_head(side) and not other.symbols() for side, other in (link.args, link.args[::-1])):
        return False  # a special case
    is_equation = link.text in (*EQUALS, "\\sim")
    if is_equation and lowered.proposition.goal.op == "<=":
        return False  # It is read as rounded, and much is true to a few digits.
    if attempt.premise is not None:
        if not is_equation or attempt.premise.text not in EQUALS:
            return False  # A bound may rest on several lines, and many changes would make it follow from one.
        if any(is_head(side) and side in attempt.premise.args for side in link.args):
            return False  # That is a definition, which another reading uses as such.
        own, earlier = link.symbols(), attempt.premise.symbols()
        return (question.follows or link.size() >= _LONG) and len(own & earlier) >= max(
            2, 0.6 * len(own | earlier) * bool(own - earlier)
        )
    return _may_cancel(lowered) if is_equation else _is_whole_bound(question, lowered)


def _is_long_enough(question: Question, lowered: Lowered) -> bool:
    """The more of its context a reading rests on, the less may be left to chance."""
    link, about = question.link, partial(question.scope.about, "definition")
    named = {side: about(side) for side in link.args if side in lowered.defined and is_head(side)}
    if any(_is_variant(relation("=", head, fact.value), link) for head, facts in named.items() for fact in facts):
        return max(side.size() for side in link.args) >= _LONG  # A name is often given again to something similar.
    is_inner_step = question.follows and question.step > 0
    used = [fact for name in lowered.defined for fact in about(name)[:1]]
    if not is_inner_step and not all(fact.near for fact in used):
        return False  # Another section may use the name for something else.
    if not is_inner_step and any(not fact.firm or fact.value.op == "sym" for fact in used):
        return link.size() >= _LONG  # What an earlier line found may belong to another case.
    is_unsure = question.role == "assumed" or (named and not (question.follows and question.role == "asserted"))
    return link.size() >= (_MIDDLING if is_unsure else _SHORT)


def _is_variant(one: Node, other: Node) -> bool:
    pairs = ((one, other), (other, one)) if abs(one.size() - other.size()) < 5 else ()
    return any(set(edit.link.args) == set(target.args) for source, target in pairs for edit in edits(source))


def _is_whole_bound(question: Question, lowered: Lowered) -> bool:
    """Whether nothing suggests that an inequality rests on more than its reading says."""
    if question.role != "asserted" or question.remark or not lowered.left == lowered.right != set():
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
    is_dropped = bool(lowered.proposition.randoms) or bool(
        {"grad", "zeros"} & uses.keys()
    )  # as b is from var(x + b)
    return fewer <= more and sum(uses[name] < 2 for name in more - fewer) <= is_dropped


def _plausible(question: Question, attempt: Attempt, screen: Screen) -> Iterator[Edit]:
    link, lowered, skipped = question.link, attempt.lowered, set[str]()
    if bool(lowered.left) != bool(lowered.right) and link.size() < _LONG:
        skipped |= {"a power", "a number"}  # It may be a condition, such as x^2 - x = 0.
    if not lowered.has_arrays or lowered.choices.is_forced or "complex" in question.scope.topics:
        skipped |= {TRANSPOSE, ORDER}
    if "commuting" in question.scope.topics:
        skipped.add(ORDER)
    # The side before the left one may vouch for it, or else for the right one.
    is_left_sound, is_right_sound = (_follows_on(question, attempt, side, screen) for side in link.args)
    for edit in edits(link, left_first=is_right_sound):
        left, right = edit.link.args
        is_copy = left == right and link.size() <= _LONG  # A' = A is a condition, and no slip.
        is_copy |= attempt.premise is not None and {left, right} == set(attempt.premise.args)
        if edit.what not in skipped and not is_copy and (left == link.args[0] or not is_left_sound):
            yield edit


def _follows_on(question: Question, attempt: Attempt, side: Node, screen: Screen) -> bool:
    """Whether `side` equals the one that stands before the link in its chain."""
    if question.step == 0:
        return False
    step = relation("=", question.sides[question.step - 1], side)
    return any(screen.holds(attempt._replace(bare=bare).applied_to(step, question)) for bare in (True, False))


def _symbols(lowered: Lowered) -> set[tuple[str, int | None]]:
    """The variables of a reading with their ranks, and the symbols that it takes as defined."""
    variables = {
        (v.value.text, v.value.rank)
        for v in lowered.variables
        if "count" not in v.traits and v.value.text not in SIZES
    }
    return {*variables, *((identifier(head), None) for head in lowered.defined if head.is_atom)}
