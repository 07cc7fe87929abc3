"""Where a small change that makes a link true would be a coincidence, and no evidence of a slip."""

import re
from collections import Counter

from lemmacheck.language import sizes
from lemmacheck.notes.context.conventions import law_name
from lemmacheck.notes.context.facts import SIZES, atoms
from lemmacheck.notes.context.notation import EQUALS, is_head, is_number
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import ZERO, Node, identifier, relation
from lemmacheck.notes.judging.edits import ORDER, TRANSPOSE, Edit, edits
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.lowering.claims import Lowered
from lemmacheck.notes.lowering.goals import peeled

# In nodes. The shorter a line, the more easily does some change make it true by chance.
SHORT, MIDDLING, LONG = 6, 11, 18


def is_suspect(question: Question, attempt: Attempt) -> bool:
    """Whether a failing reading is worth a search for a slip."""
    link, lowered = question.link, attempt.lowered
    if link.text == "\\ne" or lowered.is_free or not _is_long_enough(question, lowered):
        return False
    if not attempt.likeliest and any(kind == "size" for kind, _ in lowered.choices.answers):
        return False  # Much is true by accident where two sizes are the same.
    if any(tree.op == "**" and sizes.constant(tree.args[1]) == 0 for tree in lowered.proposition.nodes):
        return False  # So it is where a label is read as a power 0.
    if not lowered.variables and lowered.defined:
        return False  # Names for numbers change from one example to the next.
    thresholds = (
        part.args[1] for event in link.walk() if event.is_call("prob") for part in event.walk() if part.op == "rel"
    )
    if "anylaw" in lowered.text and any(is_number(end) and end != ZERO for end in thresholds):
        return False  # It speaks of a particular law, which the reading does not know.
    if any(is_head(side) and not other.symbols() for side, other in (link.args, link.args[::-1])):
        return False  # a special case
    is_equation = link.text in (*EQUALS, "\\sim")
    if is_equation and lowered.proposition.goal.op == "<=":
        return False  # It is read as rounded, and much is true to a few digits.
    if attempt.premise is not None:
        # A bound may rest on several lines, and many changes would make it follow from one.
        return is_equation and attempt.premise.text in EQUALS and _is_rearrangement(question, attempt.premise)
    return _may_cancel(lowered) if is_equation else _is_whole_bound(question, lowered)


def is_plausible(edit: Edit, question: Question, attempt: Attempt) -> bool:
    """Whether an edit may undo a slip of the author's."""
    lowered, topics, size = attempt.lowered, question.scope.topics, question.link.size()
    left, right = edit.link.args
    if (left == right and size <= LONG) or (attempt.premise and {left, right} == set(attempt.premise.args)):
        return False  # A' = A is a condition, and a line that nearly repeats another is another case.
    if edit.what in (TRANSPOSE, ORDER):
        is_real_algebra = "complex" not in topics and (edit.what, "commuting" in topics) != (ORDER, True)
        return is_real_algebra and lowered.has_arrays and not lowered.choices.is_forced
    may_be_a_condition = bool(lowered.left) != bool(lowered.right) and size < LONG  # as x^2 - x = 0 is
    return not (may_be_a_condition and edit.what in ("a power", "a number"))


def is_telling(repair: Lowered, question: Question, failing: Lowered) -> bool:
    """Whether a repair that holds speaks of the same things as the link, and says something of them."""
    powers = {reading.text.count("matrix_power") for reading in (failing, repair)}
    if "projections" in question.scope.topics and len(powers) > 1:
        return False  # The matrix may be its own square.
    is_minimised = any(side.op in ("argmin", "argmax") for side in question.link.args)
    if failing.peeled and (is_minimised or len(set(repair.proposition.plain.goal.args)) == 1):
        return False  # Different things may have the same integral, or the same minimiser.
    return _symbols(repair) == _symbols(failing)


def _is_rearrangement(question: Question, premise: Node) -> bool:
    link = question.link
    if any(is_head(side) and side in premise.args for side in link.args):
        return False  # That is a definition, which another reading uses as such.
    own, earlier = link.symbols(), premise.symbols()
    is_alike = len(own & earlier) >= 2 and (own <= earlier or len(own & earlier) >= 0.6 * len(own | earlier))
    return is_alike and (question.follows or link.size() >= LONG)


def _is_long_enough(question: Question, lowered: Lowered) -> bool:
    """The more of its context a reading rests on, the less may be left to chance."""
    link, scope = question.link, question.scope
    if link.size() < LONG and any(side in other.walk() for side, other in (link.args, link.args[::-1])):
        return False  # As x = -x or x = x - g, it is a condition or an assignment.
    if (inner := peeled(link)) and inner.size() < LONG:
        return False  # Different things may have the same integral.
    named = {
        side: scope.about("definition", side) for side in link.args if side in lowered.defined and is_head(side)
    }
    # A name is often given again to something similar.
    if named and not (question.follows or question.is_concluded):
        return False
    if any(_is_variant(relation("=", head, fact.value), link) for head, facts in named.items() for fact in facts):
        return question.follows and max(side.size() for side in link.args) >= LONG
    is_inner_step = question.follows and question.step > 0
    used = scope.nearest_definitions(lowered.defined)
    if not is_inner_step and not all(fact.near for fact in used):
        return False  # Another section may use the name for something else.
    if not is_inner_step and any(not fact.firm or fact.value.op == "sym" for fact in used):
        return link.size() >= LONG  # What an earlier line found may belong to another case.
    is_unsure = question.role == "assumed" or (named and not (question.follows and question.role == "asserted"))
    return link.size() >= (MIDDLING if is_unsure else SHORT)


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
    may_drop_one = bool(lowered.proposition.randoms or {"grad", "zeros"} & uses.keys())  # as var(x + b) does
    return fewer <= more and sum(uses[name] < 2 for name in more - fewer) <= may_drop_one


def _symbols(lowered: Lowered) -> set[tuple[str, int | None]]:
    """The variables of a reading with their ranks, and the symbols that it takes as defined."""
    variables = {
        (v.value.text, v.value.rank)
        for v in lowered.variables
        if "count" not in v.traits and v.value.text not in SIZES
    }
    return {
        *variables,
        *((identifier(head), None) for head in lowered.defined if not (head.args and law_name(head.args[0]))),
    }
