"""Whether a link that fails under every reading is the author's error, or context that the reader missed."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from lemmacheck.notes.context.facts import Fact, atoms, trait
from lemmacheck.notes.context.links import Question
from lemmacheck.notes.context.notation import EQUALS, is_head
from lemmacheck.notes.formulas.tree import ONE, TWO, ZERO, Node, identifier, make, relation, sym
from lemmacheck.notes.judging.edits import Edit, edits
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.claims import Lowered, lower
from lemmacheck.notes.lowering.reading import Variable

MAX_DETOUR = 5  # steps of a chain
MAX_REPAIRED = 3  # readings
MAX_EDITS = 240  # over those readings
MAX_GUESSES = 24

# What a matrix of this name may be without the notes saying so.
_CUSTOMARY = {"projector": "PHM", "orthogonal": "QUVOR", "diagonal": "DLS"}


class Grounds(NamedTuple):
    attempt: Attempt
    reason: str
    repair: Lowered | None = None
    slip: str = ""  # what the repair changes


def grounds(question: Question, failed: list[Attempt], screen: Screen) -> Grounds | None:
    """A reason to trust one of the `failed` readings."""
    failed = [attempt for attempt in failed if _is_trusted(question, attempt.lowered)]
    likeliest = [attempt for attempt in failed if attempt.likeliest]
    fullest = [attempt for attempt in likeliest if attempt.premise is None][-1:]
    if not fullest or question.role == "assumed":
        return None
    left, right = (_indices(side) for side in question.link.args)
    if left != right and left | right and not fullest[0].lowered.is_declared:
        return None  # A repeated index may be summed over, or a lone one may run over all values.
    if _has_differentials(question.link) and not fullest[0].lowered.is_declared:
        return None
    accounted = _accounted_for(question, fullest[0].lowered)
    if not accounted and (question.role == "doubted" or "other algebra" in question.scope.topics):
        return None
    others = [attempt for attempt in failed if not attempt.likeliest]
    suspects = [attempt for attempt in likeliest + others if _may_be_a_slip(question, attempt)]
    budget = MAX_EDITS
    for attempt in suspects[:MAX_REPAIRED]:
        candidates = _plausible_edits(question, attempt)[
            : budget // 2 if attempt is not suspects[:MAX_REPAIRED][-1] else budget
        ]
        budget -= len(candidates)
        if found := _repaired(question, attempt, candidates, screen):
            return found if accounted or not excuse(question, attempt, screen, slip=found.slip) else None
    if accounted:
        return Grounds(fullest[0], accounted)
    if _is_detour(question, fullest[0], screen):
        return Grounds(fullest[0], "the chain is true without this step")
    return None


def _has_differentials(link: Node) -> bool:
    """Whether a delta or a d stands before several things, so that it may be an operator and no factor."""
    pairs = {pair for node in link.walk() if node.op == "mul" for pair in pairwise(node.args)}
    return any(sum(first == sym(name) for first, _ in pairs) > 1 for name in ("delta", "Delta", "d", "D"))


def _indices(side: Node) -> set[str]:
    """The free indices of a side that has several."""
    found = {index.text for atom in atoms(side) for index in atom.args[1:]} & side.symbols() & set("ijkl")
    return found if len(found) > 1 else set()


def _is_trusted(question: Question, lowered: Lowered) -> bool:
    """Whether a reading assumes nothing of its laws that the notes may have said otherwise.

    Claim text takes separate laws to be independent, and lets an arbitrary law have its atoms anywhere.
    """
    laws = [line for line in lowered.text.split("\n") if " ~ " in line and line not in question.scope.declarations]
    names_atoms = any(tree.op == "==" and tree.is_random for tree in lowered.proposition.nodes)
    if names_atoms and any("anylaw" in line for line in laws):
        return False
    return not lowered.choices.is_forced and (len(laws) < 2 or "independence" in question.scope.topics)


def _is_meant_as_identity(link: Node, lowered: Lowered) -> bool:
    """An equation between different symbols, such as Ax = b, is a condition on them."""
    fewer, more = sorted((lowered.left, lowered.right), key=len)
    if link.text in (*EQUALS, "\\sim"):
        return fewer <= more and bool(fewer)
    return bool(fewer & more) or bool(lowered.proposition.hypotheses and lowered.declared)


def _accounted_for(question: Question, lowered: Lowered) -> str | None:
    if lowered.opaque or lowered.peeled or question.role in ("defined", "doubted") or question.link.text == "\\ne":
        return None
    if _is_arithmetic(question, lowered):
        return "it is plain arithmetic"
    own = [variable for variable in lowered.variables if "count" not in variable.traits]
    if lowered.is_declared:
        has_law = bool(lowered.proposition.randoms)
        return "every symbol is declared" if has_law or _is_meant_as_identity(question.link, lowered) else None
    is_stated = all(variable.atom.stem in question.introduced for variable in own) and question.link.size() > 5
    if own and is_stated and not lowered.defined and _is_meant_as_identity(question.link, lowered):
        return "its sentence says what every symbol is"
    return None


def _is_arithmetic(question: Question, lowered: Lowered) -> bool:
    """Whether it speaks of whole numbers only, so that nothing is rounded or left unsaid."""
    if lowered.variables or lowered.declared or re.search(r"\d\.\d", lowered.text) or question.link.size() < 5:
        return False
    is_recent = all(fact.near for head in lowered.defined for fact in question.scope.about("definition", head))
    is_unique = all(len(question.scope.about("definition", head)) == 1 for head in lowered.defined)
    return (
        is_recent
        and is_unique
        and not any(map(is_head, question.link.args))
        and "other algebra" not in question.scope.topics
    )


def _may_be_a_slip(question: Question, attempt: Attempt) -> bool:
    """Whether a repair would be evidence, and not a coincidence."""
    link, lowered = question.link, attempt.lowered
    if link.size() < 6 or link.text == "\\ne" or (question.role == "defined" and is_head(link.args[0])):
        return False
    if attempt.premise is not None:
        if link.text not in EQUALS or attempt.premise.text not in EQUALS:
            return False  # A bound may rest on several lines, and many changes would make it follow from one.
        own, above = link.symbols(), attempt.premise.symbols()
        return attempt.premise == question.above and len(own & above) >= max(2, 0.7 * len(own | above))
    if link.text not in (*EQUALS, "\\sim"):
        return _is_whole_bound(question, lowered) and lowered.left == lowered.right != frozenset()
    for head in filter(lambda side: side in lowered.defined and is_head(side), link.args):
        # A name is often given again to something similar.
        is_firm = any(fact.firm for fact in question.scope.about("definition", head)[:1])
        if link.size() < (12 if is_firm else 20):
            return False
    return _may_cancel(lowered)


def _is_whole_bound(question: Question, lowered: Lowered) -> bool:
    """Whether nothing suggests that an inequality rests on more than its reading says."""
    if question.remark or lowered.opaque or any("special" in variable.traits for variable in lowered.variables):
        return False
    own = {variable.atom.stem for variable in lowered.variables}
    if {"b", "c"} & {name.lower() for name in own} == {"c"}:
        return False  # A c that follows no b is a constant, which may grow from one side to the other.
    tied = ({atom.stem for atom in atoms(fact.value)} for fact in question.scope.facts if fact.kind == "hypothesis")
    return not any(names & own and names - own for names in tied)


def _plausible_edits(question: Question, attempt: Attempt) -> list[Edit]:
    lowered, skipped = attempt.lowered, set[str]()
    if not (lowered.left and lowered.right):  # It may be a condition, such as x^2 - x = 0.
        skipped |= {"a power", "a number"}
    if not lowered.has_arrays:
        skipped |= {"a transpose", "the order of two factors"}
    return [(what, link) for what, link in edits(question.link) if what not in skipped and link != attempt.premise]


def _repaired(question: Question, attempt: Attempt, candidates: list[Edit], screen: Screen) -> Grounds | None:
    for what, link in candidates:
        repair = _borne_out(link, question, attempt, screen)
        if repair and _symbols(repair) == _symbols(attempt.lowered) and screen.confirms(repair):
            return Grounds(attempt, f"changing {what} makes it true", repair, what)
    return None


def _may_cancel(lowered: Lowered) -> bool:
    """Whether what stands on one side only could drop out. A symbol that occurs just once cannot."""
    fewer, more = sorted((lowered.left, lowered.right), key=len)
    if not fewer <= more or any(variable.value.text in more - fewer for variable in lowered.opaque):
        return False
    uses = Counter(re.findall(r"\w+", " ".join(line for line in lowered.text.split("\n") if ": " not in line)))
    return sum(uses[name] < 2 for name in more - fewer) <= bool(lowered.proposition.randoms)


def _borne_out(link: Node, question: Question, attempt: Attempt, screen: Screen) -> Lowered | None:
    """The reading of another link, if it holds, and would not with one side doubled.

    So an equation that nothing can contradict is no evidence, and nor is a bound that is far from sharp.
    """
    lowered = attempt.applied_to(link, question)
    if lowered is None or not screen.holds(lowered):
        return None
    if link.text != question.link.text or ZERO in link.args:
        return lowered
    left, right = link.args
    if link.text == "\\sim":
        doubled = [
            link._replace(args=(left, right._replace(args=(*right.args[:-1], make("mul", TWO, right.args[-1])))))
        ]
    else:
        doubled = [
            link._replace(args=pair) for pair in ((make("mul", TWO, left), right), (left, make("mul", TWO, right)))
        ]
    readings = filter(None, (attempt.applied_to(other, question) for other in doubled))
    return lowered if any(screen(reading) is False for reading in readings) else None


def _symbols(lowered: Lowered) -> set[tuple[str, int | None]]:
    """The variables of a reading with their ranks, and the symbols that it takes as defined."""
    variables = {(v.value.text, v.value.rank) for v in lowered.variables if "count" not in v.traits}
    return {*variables, *((identifier(head), None) for head in lowered.defined if head.is_atom)}


def _is_detour(question: Question, attempt: Attempt, screen: Screen) -> bool:
    """Whether the chain leaves a value at or before this step, and comes back to it."""
    sides, step, lowered = question.sides, question.step, attempt.lowered
    if not question.is_equation_chain or lowered.opaque or lowered.left != lowered.right:
        return False
    if any(side.is_atom for side in question.link.args) or question.remark:
        return False
    spans = [(step, end) for end in range(step + 2, min(step + MAX_DETOUR, len(sides)))]
    spans += [(start, step + 1) for start in range(max(step + 2 - MAX_DETOUR, 0), step)]
    links = (relation(question.link.text, sides[start], sides[end]) for start, end in spans)
    return any(_borne_out(link, question, attempt, screen) for link in links) and not excuse(
        question, attempt, screen, slip="a detour"
    )


def excuse(question: Question, attempt: Attempt, screen: Screen, slip: str | None = None) -> str | None:
    """A declaration under which the link holds.

    Where a `slip` is suspected, only what authors leave unsaid and what could pass for that slip is tried.
    """
    before = set(attempt.lowered.text.split("\n"))
    guesses = filter(None, _guesses(question, attempt.lowered.variables, slip))
    for facts in islice(guesses, MAX_GUESSES):
        with suppress(Misfit):
            scope, answers = question.scope.adding(*facts), attempt.lowered.choices.answers
            lowered = lower(question.link, scope, answers, bare=attempt.bare, premise=attempt.premise, attempts=1)
            if lowered.text != attempt.lowered.text and screen.holds(lowered):
                return "; ".join(line for line in lowered.text.split("\n")[:-1] if line not in before)
    return None


def _guesses(question: Question, variables: list[Variable], slip: str | None) -> Iterator[list[Fact]]:
    known = [variable for variable in variables if not variable.opaque]
    numbers = [variable.atom for variable in known if variable.value.rank == 0 or "members" in variable.traits]
    positive = [Fact("bound", atom, relation(">", atom, ZERO)) for atom in numbers]
    yield positive
    yield positive + [Fact("bound", atom, relation("<", atom, ONE)) for atom in numbers if atom.stem not in "nN"]
    matrices = [v for v in known if v.value.rank == 2 and not {"scale", "pd", "rooted"}.intersection(v.traits)]
    # Authors do not transpose a matrix that they know to be symmetric, except where they use that fact.
    is_open = slip is None or "symmetry" in question.scope.topics
    plain = [v.atom for v in matrices if v.atom.stem != "X" and (is_open or "transposed" not in v.traits)]
    yield from ([trait(atom, "symmetric")] for atom in plain)
    yield from ([trait(atom, word) for atom in plain] for word in ("symmetric", "pd"))
    for word, names in _CUSTOMARY.items() if slip not in ("a sign", "a factor", "a fraction") else ():
        is_open = slip is None or (slip in ("a power", "a number") and word != "diagonal")
        yield from ([trait(v.atom, word)] for v in matrices if is_open or v.atom.stem[0] in names)
        yield [trait(v.atom, word) for v in matrices if v.atom.stem[0] in names]
    if slip is None:
        yield [trait(variable.atom, "unit") for variable in known if variable.value.rank == 1]
        yield [trait(variable.atom, "centred") for variable in known if "drawn" in variable.traits]
