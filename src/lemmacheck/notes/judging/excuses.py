"""What authors leave unsaid: hypotheses under which a failing link holds after all."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from lemmacheck.notes.context.facts import Fact, trait
from lemmacheck.notes.context.notation import EQUALS, FLIPPED, is_constraint
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import ONE, ZERO, Node, call, joined, make, relation
from lemmacheck.notes.judging.edits import POWER
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.judging.slips import Slip, borne_out
from lemmacheck.notes.lowering.claims import Lowered
from lemmacheck.notes.lowering.reading import Variable

MAX_GUESSES = 24

# What a matrix of this name may be without the notes saying so.
_CUSTOMARY = {"projector": "PHM", "orthogonal": "QUVOR", "diagonal": "DLS"}


def excuse(question: Question, attempt: Attempt, screen: Screen, slip: Slip | None = None) -> str | None:
    """A declaration under which the link holds. With a suspected `slip`, only one that could pass for it."""
    known = [variable for variable in attempt.lowered.variables if not variable.opaque]
    guesses = [*_of_numbers(question, known), *_of_matrices(question, known, slip), *_of_estimates(known)]
    guesses += [] if slip else _of_rest(known)
    for facts in islice(filter(None, guesses), MAX_GUESSES):
        told = attempt._replace(bare=attempt.bare and facts[0].kind != "definition")
        lowered = told.applied_to(question.link, replace(question, scope=question.scope.adding(*facts)))
        if lowered and screen.holds(lowered) and (added := _added(attempt, lowered)) and screen.confirms(lowered):
            return added
    return None


def earlier_equation(question: Question, attempt: Attempt, screen: Screen) -> str | None:
    """An equation of the notes under which the link holds, as a declaration."""
    variables = attempt.lowered.proposition.variables
    for equation in dict.fromkeys([*question.premises, *question.equations]):
        premise = joined("and", list(dict.fromkeys([attempt.premise or equation, equation])))
        bound = attempt._replace(premise=premise)
        lowered = bound.applied_to(question.link, question) if equation.text in EQUALS else None
        # With a variable of its own, an equation says nothing of the others.
        if lowered is None or len(lowered.proposition.variables) > len(variables) or screen(lowered) is False:
            continue
        # An equation from far back that only makes both sides vanish is more likely about something else.
        is_apt = equation in question.premises or borne_out(question.link, question, bound, screen)
        is_narrow = is_constraint(equation) or (equation in question.premises and ZERO in equation.args)
        is_untested = is_narrow and screen(lowered) is None
        if is_untested or (is_apt and screen.confirms(lowered) and not _begs_the_question(question, bound, screen)):
            return _added(attempt, lowered)
    return None


def _begs_the_question(question: Question, bound: Attempt, screen: Screen) -> bool:
    """If one side is 0 anyway, to assume that the other is 0 is to assume the link."""
    left, right = question.link.args
    is_assumed_zero = bound.premise is not None and relation("=", right, ZERO) in bound.premise.walk()
    alone = bound._replace(premise=None)
    return is_assumed_zero and screen.holds(alone.applied_to(relation("=", left, ZERO), question))


def _added(attempt: Attempt, lowered: Lowered) -> str:
    before = attempt.lowered.text.split("\n")
    return "; ".join(line for line in lowered.text.split("\n")[:-1] if line not in before)


def _of_numbers(question: Question, variables: list[Variable]) -> Iterator[list[Fact]]:
    numbers = [variable.atom for variable in variables if variable.value.rank == 0 or "members" in variable.traits]

    whole = [v.atom for v in variables if v.atom.stem in "nN" or {"count", "natural", "integer"} & set(v.traits)]

    def bounded(sign: str, end: Node) -> list[Fact]:
        return [
            Fact("bound", atom, relation(sign, atom, end)) for atom in numbers if sign == ">" or atom not in whole
        ]

    yield (positive := bounded(">", ZERO))
    yield positive + bounded("<", ONE)
    if question.link.text in FLIPPED:
        yield positive + [trait(variable.atom, "pd") for variable in variables if variable.value.rank == 2]
        yield bounded(">", ONE)


def _of_matrices(question: Question, variables: list[Variable], slip: Slip | None) -> Iterator[list[Fact]]:
    matrices = [v for v in variables if v.value.rank == 2 and not {"scale", "pd", "rooted"}.intersection(v.traits)]
    sums = [set(part.args) for part in question.link.walk() if part.op == "add"]
    symmetrised = [v.atom for v in matrices if any({v.atom, make("T", v.atom)} <= terms for terms in sums)]
    matrices = [v for v in matrices if not (slip and _is_oblong(v, question, slip.repair))]
    # Authors do not transpose a matrix that they know to be symmetric, except where they use that fact.
    is_open = slip is None or "symmetry" in question.scope.topics
    plain = [v.atom for v in matrices if v.atom.stem != "X" and (is_open or "transposed" not in v.traits)]
    yield from ([trait(atom, "symmetric")] for atom in symmetrised)
    yield from ([trait(atom, "symmetric")] for atom in plain)
    yield from ([trait(atom, word) for atom in plain] for word in ("symmetric", "pd"))
    if slip and slip.suspect.what in ("a sign", "a number", "a factor", "a fraction"):
        return
    for word, names in _CUSTOMARY.items():
        is_open = slip is None or (slip.suspect.what == POWER and word != "diagonal")
        yield from ([trait(v.atom, word)] for v in matrices if is_open or v.atom.stem[0] in names)
        yield [trait(v.atom, word) for v in matrices if v.atom.stem[0] in names]


def _is_oblong(matrix: Variable, question: Question, repair: Lowered) -> bool:
    """Whether the link transposes a matrix that only its slip makes square, or the notes give it two sizes."""
    if any(fact.near and len(set(fact.value.args)) > 1 for fact in question.scope.about("shape", matrix.atom)[:1]):
        return True
    shapes = [tree.shape for tree in repair.proposition.variables if tree.data == matrix.value.text]
    is_transposed = any(part.op in ("T", "prime") and part.args[0] == matrix.atom for part in question.link.walk())
    return is_transposed and any(rows is not cols for rows, cols in shapes)


def _of_estimates(variables: list[Variable]) -> Iterator[list[Fact]]:
    """A vector with a hat may be the least-squares fit of another vector to a matrix."""
    vectors, matrices = ([v.atom for v in variables if v.value.rank == rank] for rank in (1, 2))
    for estimate, design, response in product(vectors, matrices, vectors):
        if estimate.stem.endswith(("_hat", "_star")) and response != estimate:
            yield [Fact("definition", estimate, make("mul", call("pinv", design), response))]


def _of_rest(variables: list[Variable]) -> Iterator[list[Fact]]:
    yield [trait(variable.atom, "unit") for variable in variables if variable.value.rank == 1]
    yield [trait(variable.atom, "centred") for variable in variables if "drawn" in variable.traits]
