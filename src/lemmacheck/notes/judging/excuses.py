"""What authors leave unsaid: hypotheses under which a failing link holds after all."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from lemmacheck.notes.context.facts import Fact, trait
from lemmacheck.notes.context.links import Question
from lemmacheck.notes.context.notation import FLIPPED
from lemmacheck.notes.formulas.tree import ONE, ZERO, Node, relation
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.claims import lower
from lemmacheck.notes.lowering.reading import Variable

MAX_GUESSES = 24

# What a matrix of this name may be without the notes saying so.
_CUSTOMARY = {"projector": "PHM", "orthogonal": "QUVOR", "diagonal": "DLS"}


def excuse(question: Question, attempt: Attempt, screen: Screen, slip: str | None = None) -> str | None:
    """A declaration under which the link holds. Where a `slip` is suspected, only what could pass for it is tried."""
    before = set(attempt.lowered.text.split("\n"))
    known = [variable for variable in attempt.lowered.variables if not variable.opaque]
    guesses = (
        *_of_numbers(question, known),
        *_of_matrices(question, known, slip),
        *([] if slip else _of_rest(known)),
    )
    for facts in islice(filter(None, guesses), MAX_GUESSES):
        with suppress(Misfit):
            scope, answers = question.scope.adding(*facts), attempt.lowered.choices.answers
            lowered = lower(question.link, scope, answers, bare=attempt.bare, premise=attempt.premise, attempts=1)
            if lowered.text != attempt.lowered.text and screen.holds(lowered):
                return "; ".join(line for line in lowered.text.split("\n")[:-1] if line not in before)
    return None


def _of_numbers(question: Question, variables: list[Variable]) -> Iterator[list[Fact]]:
    numbers = [variable.atom for variable in variables if variable.value.rank == 0 or "members" in variable.traits]

    def bounded(sign: str, end: Node) -> list[Fact]:
        return [Fact("bound", atom, relation(sign, atom, end)) for atom in numbers if atom.stem not in "nN"]

    yield (positive := bounded(">", ZERO))
    yield positive + bounded("<", ONE)
    if question.link.text in FLIPPED:
        yield positive + [trait(variable.atom, "pd") for variable in variables if variable.value.rank == 2]
        yield bounded(">", ONE)


def _of_matrices(question: Question, variables: list[Variable], slip: str | None) -> Iterator[list[Fact]]:
    matrices = [v for v in variables if v.value.rank == 2 and not {"scale", "pd", "rooted"}.intersection(v.traits)]
    # Authors do not transpose a matrix that they know to be symmetric, except where they use that fact.
    is_open = slip is None or "symmetry" in question.scope.topics
    plain = [v.atom for v in matrices if v.atom.stem != "X" and (is_open or "transposed" not in v.traits)]
    yield from ([trait(atom, "symmetric")] for atom in plain)
    yield from ([trait(atom, word) for atom in plain] for word in ("symmetric", "pd"))
    for word, names in _CUSTOMARY.items() if slip not in ("a sign", "a number", "a factor", "a fraction") else ():
        is_open = slip is None or (slip == "a power" and word != "diagonal")
        yield from ([trait(v.atom, word)] for v in matrices if is_open or v.atom.stem[0] in names)
        yield [trait(v.atom, word) for v in matrices if v.atom.stem[0] in names]


def _of_rest(variables: list[Variable]) -> Iterator[list[Fact]]:
    yield [trait(variable.atom, "unit") for variable in variables if variable.value.rank == 1]
    yield [trait(variable.atom, "centred") for variable in variables if "drawn" in variable.traits]
