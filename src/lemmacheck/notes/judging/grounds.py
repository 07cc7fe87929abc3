"""Whether a link that fails under every reading is the author's error, or context that the reader missed."""

import re
from typing import NamedTuple

from lemmacheck.notes.context.notation import equates, is_head
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import Node, relation
from lemmacheck.notes.judging import signs, slips
from lemmacheck.notes.judging.coincidences import may_mean_more
from lemmacheck.notes.judging.excuses import earlier_equation, excuse
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.judging.screen import DEFENCE_WORK, Screen
from lemmacheck.notes.judging.slips import Slip
from lemmacheck.notes.lowering.choices import Misfit, ShapeMisfit
from lemmacheck.notes.lowering.claims import Lowered

MAX_DETOUR = 5  # steps of a chain


class Grounds(NamedTuple):
    attempt: Attempt
    reason: str
    repair: Lowered | None = None
    excuse: str | None = None  # a declaration that would explain the line just as well
    doubt: str | None = None  # the chief reason why the signs do not add up to an accusation
    misfit: str | None = None  # why the line has no fair reading, in which case `attempt` is one of its repair


def grounds(
    question: Question, failed: list[Attempt], misfits: list[Misfit], seed: int, *, is_settled: bool
) -> Grounds | None:
    """A reason to blame the author. `is_settled` says that each likely reading could be evaluated."""
    if question.is_unclaimed:
        return None
    misshapen = _misshapen(question, failed, misfits, seed)
    if misshapen and not misshapen.doubt and not misshapen.excuse:
        return misshapen
    return _untrue(question, failed, seed, is_settled=is_settled) or misshapen


def _misshapen(question: Question, failed: list[Attempt], misfits: list[Misfit], seed: int) -> Grounds | None:
    """Shapes that do not fit are the author's error if one transpose gives a true line."""
    is_forced = any(attempt.likeliest and attempt.lowered.choices.is_forced for attempt in failed)
    stated = [str(misfit) for misfit in misfits[:1] if isinstance(misfit, ShapeMisfit)]
    if not (stated or is_forced) or may_mean_more(question.link):
        return None
    misfit, screen = stated[0] if stated else "the shapes do not fit", Screen(seed)
    for suspect in slips.transposed(question, screen):
        if suspect.lowered.is_declared and question.role == "asserted":
            return Grounds(suspect.attempt, "with the declared shapes, a transpose seems at fault", misfit=misfit)
        if slip := slips.reshaped(suspect):
            found = Grounds(suspect.attempt, "changing a transpose makes it true", slip.repair, misfit=misfit)
            return _contested(found, slip, seed)
    return None


def _untrue(question: Question, failed: list[Attempt], seed: int, *, is_settled: bool) -> Grounds | None:
    """A reason to trust one of the `failed` readings."""
    fullest = next((a for a in reversed(failed) if a.likeliest and a.premise is None), None)
    if fullest is None:
        return None
    # What the notes speak of may change the rules of algebra, unless every symbol is declared.
    topics = set() if fullest.lowered.is_declared else set(question.scope.topics)
    if "other algebra" in topics or (may_mean_more(question.link) and not fullest.lowered.is_declared):
        return None
    is_usual = not fullest.lowered.choices.is_forced and not topics & {"commuting", "complex"}
    is_plain = is_settled and is_usual and not question.is_hedged and _is_trusted(question, fullest.lowered)
    accounted = is_plain and _accounted_for(question, fullest.lowered)
    if slip := slips.find(question, failed, Screen(seed)):
        found = Grounds(slip.suspect.attempt, f"changing {slip.suspect.what} makes it true", slip.repair)
        return found if accounted else _contested(found, slip, seed)
    if accounted:
        return Grounds(fullest, accounted)
    if is_plain and (shortcut := _shortcut(question, fullest, Screen(seed))):
        reason = "the chain is true without this step"
        return Grounds(fullest, reason, shortcut, doubt="so it would be if the step were misread")
    return None


def _contested(found: Grounds, slip: Slip, seed: int) -> Grounds | None:
    """The grounds with what can be said against them, unless that is too much to mention them at all."""
    if slip.points < signs.MENTIONED:
        return None
    question, attempt, screen = slip.suspect.question, slip.suspect.attempt, Screen(seed, DEFENCE_WORK)
    defence = excuse(question, attempt, screen, slip) or earlier_equation(question, attempt, screen)
    return found._replace(excuse=defence, doubt=signs.doubt(slip.suspect) if slip.points < signs.ACCUSED else None)


def _is_trusted(question: Question, lowered: Lowered) -> bool:
    """Whether a reading assumes nothing of its laws that the notes may have said otherwise.

    Claim text takes separate laws to be independent, and lets an arbitrary law have its atoms anywhere.
    """
    laws = [line for line in lowered.text.split("\n") if " ~ " in line and line not in question.scope.declarations]
    names_atoms = any(tree.op == "==" and tree.is_random for tree in lowered.proposition.nodes)
    if names_atoms and any("anylaw" in line for line in laws):
        return False
    return len(laws) < 2 or "independence" in question.scope.topics


def _accounted_for(question: Question, lowered: Lowered) -> str | None:
    link = question.link
    if lowered.opaque or lowered.peeled or link.text == "\\ne":
        return None
    if _is_arithmetic(question, lowered):
        return "it is plain arithmetic"
    if question.role != "asserted":
        return None
    if lowered.is_declared:
        has_law = bool(lowered.proposition.randoms)
        return "every symbol is declared" if has_law or _is_meant_as_identity(link, lowered) else None
    own = [variable for variable in lowered.variables if "count" not in variable.traits]
    is_stated = all(variable.atom.stem in question.introduced for variable in own) and link.size() > 5
    if own and is_stated and not lowered.defined and _is_meant_as_identity(link, lowered):
        return "its sentence says what every symbol is"
    return None


def _is_meant_as_identity(link: Node, lowered: Lowered) -> bool:
    """An equation between different symbols, such as Ax = b, is a condition on them."""
    fewer, more = sorted((lowered.left, lowered.right), key=len)
    if equates(link):
        return fewer <= more and bool(fewer)
    return bool(fewer & more) or bool(lowered.proposition.hypotheses and lowered.declared)


def _is_arithmetic(question: Question, lowered: Lowered) -> bool:
    """Whether it speaks only of fractions and of matrices just defined: nothing is rounded or left unsaid."""
    link = question.link
    if lowered.variables or lowered.declared or link.size() < 5 or question.remark or question.role != "asserted":
        return False
    if re.search(r"\d\.\d|sqrt|exp|log|sin|cos|pi|idx", lowered.text) or any(map(is_head, link.args)):
        return False  # Dots leave terms to be guessed, and a name may be given a new value.
    if any(term.op == "sum" for part in link.walk() if part.op == "add" for term in part.args[:-1]):
        return False  # A sum may reach over the terms after it.
    definitions = (question.scope.about("definition", name) for name in lowered.defined)
    return all(
        [(fact.near, fact.firm, fact.value.op) for fact in facts] == [(True, True, "matrix")]
        for facts in definitions
    )


def _shortcut(question: Question, attempt: Attempt, screen: Screen) -> Lowered | None:
    """A link that holds, if the chain leaves a value at or before this step and comes back to it."""
    sides, step, lowered = question.sides, question.step, attempt.lowered
    is_plain_step = question.is_equation_chain and question.role == "asserted" and not question.remark
    is_read_whole = not (lowered.opaque or lowered.peeled) and lowered.left == lowered.right != set()
    if not is_plain_step or not is_read_whole or any(side.is_atom for side in question.link.args):
        return None
    spans = [(step, end) for end in range(step + 2, min(step + MAX_DETOUR, len(sides)))]
    spans += [(start, step + 1) for start in range(max(step + 2 - MAX_DETOUR, 0), step)]
    links = (relation(question.link.text, sides[start], sides[end]) for start, end in spans)
    readings = (slips.borne_out(link, question, attempt, screen) for link in links)
    return next((reading for reading in readings if reading and screen.confirms(reading)), None)
