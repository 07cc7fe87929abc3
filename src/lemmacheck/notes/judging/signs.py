"""The signs for and against a suspected slip, each with the points that it is worth.

Some small change makes many an innocent line true, if the line is short or its reading borrows from another case.
A sign's points are the log odds that it adds to a real slip. docs/notes.md says how they were fitted.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from lemmacheck.notes.context.facts import atoms
from lemmacheck.notes.context.neighbours import TERM
from lemmacheck.notes.context.notation import equates, is_head
from lemmacheck.notes.judging.coincidences import factor_pairs, is_rounded
from lemmacheck.notes.judging.edits import ORDER, SYMBOL, TRANSPOSE, Edit, changed_parts
from lemmacheck.notes.judging.suspects import Suspect
from lemmacheck.notes.lowering.goals import peeled

ACCUSED = 0.0  # points
MENTIONED = -2.5
_USUAL, _LONGEST = 12, 48  # nodes in a line


Measure = Callable[[Suspect], float]


class Sign(NamedTuple):
    points: float
    remark: str  # what it says against a slip
    measure: Measure


SIGNS: list[Sign] = []


def total(suspect: Suspect) -> float:
    return sum(sign.points * sign.measure(suspect) for sign in SIGNS)


def doubt(suspect: Suspect) -> str:
    """What speaks most against a slip."""
    return min((sign.points * sign.measure(suspect), sign.remark) for sign in SIGNS if sign.remark)[1]


def _sign(points: float, remark: str = "") -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        SIGNS.append(Sign(points, remark, measure))
        return measure

    return register


# The line.


@_sign(0.1)
def _fails(suspect: Suspect) -> bool:
    return True


@_sign(1.4, "some change makes most short lines true")
def _doublings_of_length(suspect: Suspect) -> float:
    return math.log2(min((peeled(suspect.link) or suspect.link).size(), _LONGEST) / _USUAL)


@_sign(-1.5, "it may be a condition or an assignment")
def _has_one_side_in_the_other(suspect: Suspect) -> bool:
    return any(side in other.walk() for side, other in (suspect.link.args, suspect.link.args[::-1]))


@_sign(-1.4, "it may be a condition")
def _has_one_constant_side(suspect: Suspect) -> bool:
    return len({bool(side.symbols()) for side in suspect.link.args}) > 1 or bool(suspect.lowered.left) != bool(
        suspect.lowered.right
    )


@_sign(-2.3, "a letter in it may be a function")
def _may_be_applied(suspect: Suspect) -> bool:
    """As h is in h(x + y) = h(x - y), where it never stands without a bracket."""
    before_brackets = Counter(a for a, b in factor_pairs(suspect.link) if b.op in ("add", "neg", "div", "mul"))
    return any(before_brackets[atom] == count > 1 for atom, count in Counter(atoms(suspect.link)).items())


@_sign(0.4)
def _is_a_later_step(suspect: Suspect) -> bool:
    return suspect.question.step > 0


@_sign(0.5)
def _is_displayed(suspect: Suspect) -> bool:
    return suspect.question.is_displayed


@_sign(0.8)
def _has_only_numbers(suspect: Suspect) -> bool:
    return not suspect.link.symbols()


@_sign(-0.6, "the words around it may make it a hypothesis")
def _is_not_asserted(suspect: Suspect) -> bool:
    return suspect.question.role != "asserted"


@_sign(-2.4, "it may be an exercise, an approximation or a counterexample")
def _is_hedged(suspect: Suspect) -> bool:
    return suspect.question.is_hedged


@_sign(-1.3, "the notes say the same again")
def _is_repeated(suspect: Suspect) -> bool:
    return suspect.question.repeats


@_sign(-1.9, "a prime in it may make a new name")
def _has_a_lone_prime(suspect: Suspect) -> bool:
    """One that is a transpose stands next to another factor, and a derivative before a bracket."""
    factors = {factor for pair in factor_pairs(suspect.link) for factor in pair}
    factors |= {part.args[0] for part in suspect.link.walk() if part.op == "apply"}
    return any(part.op == "prime" and part.args[0].is_atom and part not in factors for part in suspect.link.walk())


@_sign(-2.3, "a bound may rest on more than its reading says")
def _is_bound(suspect: Suspect) -> bool:
    return not equates(suspect.link) and not is_rounded(suspect.link, suspect.lowered)


# The reading.


@_sign(1.0)
def _is_an_identity(suspect: Suspect) -> bool:
    return equates(suspect.link) and not suspect.uses_context and suspect.lowered.left == suspect.lowered.right


@_sign(-2.5, "a bound may rest on more than its reading says")
def _is_bound_with_conditions(suspect: Suspect) -> bool:
    question, lowered = suspect.question, suspect.lowered
    own = {variable.atom.stem for variable in lowered.variables}
    tied = ({atom.stem for atom in atoms(fact.value)} for fact in question.scope.facts if fact.kind == "hypothesis")
    return bool(_is_bound(suspect)) and (
        question.role != "asserted"
        or bool(question.remark or lowered.opaque)
        or any("special" in variable.traits for variable in lowered.variables)
        or any(names & own and names - own for names in tied)
    )


@_sign(-2.5, "it may be a variant of an earlier formula")
def _is_a_variant(suspect: Suspect) -> bool:
    """All that the reading uses is one earlier formula for a side, and that is much like the other side."""
    premise, sides = suspect.attempt.premise, suspect.link.args
    earlier = [(fact.subject, fact.value) for fact in suspect.definitions] + ([premise.args] if premise else [])
    return len(set(map(frozenset, earlier))) == 1 and any(
        (is_head(name) or old.op == new.op)
        and name == known
        and old.symbols() == new.symbols()
        and abs(old.size() - new.size()) < 5
        for name, new in (sides, sides[::-1])
        for known, old in (earlier[0], earlier[0][::-1])
    )


@_sign(-1.2, "it may give a new meaning to a name in an earlier line")
def _stands_alone_on_a_result(suspect: Suspect) -> bool:
    question = suspect.question
    return len(question.sides) == 2 and not question.is_in_column and suspect.attempt.rests_on_a_result(question)


@_sign(-0.9, "a value that it uses may belong to another example")
def _uses_a_particular_value(suspect: Suspect) -> bool:
    return any(not fact.value.symbols() for fact in suspect.definitions)


@_sign(-1.0, "nothing says that it follows from the earlier line")
def _may_stand_alone(suspect: Suspect) -> bool:
    question = suspect.question
    return suspect.attempt.premise is not None and not (
        question.is_concluded or question.is_in_column or question.step
    )


@_sign(-0.9, "its context fixes every value, and small numbers often fit by chance")
def _is_pinned(suspect: Suspect) -> bool:
    proposition = suspect.lowered.proposition
    equations = sum(tree.op == "==" for tree in proposition.hypotheses)
    return suspect.uses_context and not proposition.randoms and equations >= len(proposition.variables)


@_sign(1.0)
def _goes_on_with_a_derivation(suspect: Suspect) -> bool:
    premises = suspect.question.premises
    return suspect.attempt.premise is not None and len(premises) > 1 and suspect.implies(premises[1], premises[0])


@_sign(-1.6, "its notation may be meant otherwise")
def _is_unlikely(suspect: Suspect) -> bool:
    return not suspect.attempt.likeliest and not is_rounded(suspect.link, suspect.lowered)


@_sign(-1.3, "a function, sum or integral may give different things the same value")
def _has_one_operator_on_both_sides(suspect: Suspect) -> int:
    """It counts twice if little is left, or only the arguments of a function, which may have symmetries."""
    is_binder = peeled(suspect.link) is not None
    is_slight = _doublings_of_length(suspect) < (0.5 if is_binder else 1)
    return (is_binder or suspect.lowered.peeled) * (1 + is_slight)


@_sign(-0.7, "it has a term that the notes leave abstract")
def _has_an_abstract_term(suspect: Suspect) -> bool:
    return bool(suspect.lowered.opaque)


@_sign(-2.3, "its random variables may depend on each other")
def _takes_laws_to_be_independent(suspect: Suspect) -> bool:
    return suspect.lowered.text.count(" ~ ") > 1 and "independence" not in suspect.question.scope.topics


@_sign(0.6)
def _is_concluded_from_what_is_given(suspect: Suspect) -> bool:
    return suspect.question.is_concluded and not suspect.attempt.rests_on_a_result(suspect.question)


@_sign(-1.6, "another section may use a name for something else")
def _rests_on_another_section(suspect: Suspect) -> bool:
    return not all(fact.near for fact in suspect.definitions)


@_sign(-1.3, "it may be one of several cases")
def _is_one_of_several(suspect: Suspect) -> bool:
    return not _is_an_identity(suspect) and (bool(suspect.question.rivals) or suspect.question.is_contrasted)


# The change.


@_sign(1.4)
def _mends_two_links(suspect: Suspect) -> bool:
    sides = zip(suspect.link.args, (suspect.mended or suspect.link).args, (-1, 2), strict=True)
    return any(old != new and suspect.meets(new, step) for old, new, step in sides)


@_sign(1.7)
def _mends_the_next_line(suspect: Suspect) -> bool:
    sequel, mended = suspect.question.sequel, suspect.mended
    return (
        sequel is not None
        and mended is not None
        and suspect.implies(mended, sequel)
        and not suspect.implies(suspect.link, sequel)
    )


@_sign(-1.9, "the next step goes on from it as it stands")
def _is_carried_on(suspect: Suspect) -> bool:
    right = suspect.link.args[1]
    return (suspect.mended or suspect.link).args[1] != right and suspect.meets(right, 2)


@_sign(-0.6, "the change is to the side that it starts from")
def _changes_the_first_side(suspect: Suspect) -> bool:
    return suspect.question.step == 0 and (suspect.mended or suspect.link).args[0] != suspect.link.args[0]


@_sign(1.0)
def _takes_something_out(suspect: Suspect) -> bool:
    """There are few ways to do that, or to change a number."""
    return suspect.what == "a number" or (suspect.mended or suspect.link).size() < suspect.link.size()


@_sign(-0.3, "there are many ways to add something to a line")
def _adds_something(suspect: Suspect) -> bool:
    return suspect.what != TRANSPOSE and Edit(suspect.what, suspect.mended or suspect.link).adds_to(suspect.link)


@_sign(-1.9, "a misread operator or a name used twice is often off by a symbol")
def _changes_a_symbolic_factor(suspect: Suspect) -> bool:
    return suspect.what == SYMBOL


@_sign(-1.6, "the notes write that term again")
def _changes_a_recurring_term(suspect: Suspect) -> bool:
    question, changed = suspect.question, changed_parts(suspect.link, suspect.mended or suspect.link)[1:]
    terms = [part for part in changed if part.size() >= TERM][-1:]
    others = (*question.sides[: question.step], *question.sides[question.step + 2 :])
    recurs = any(term in question.echoes or any(term in side.walk() for side in others) for term in terms)
    return recurs and suspect.what != TRANSPOSE


@_sign(-2.2, "its symbols may be numbers, or its products dot products")
def _takes_symbols_for_arrays(suspect: Suspect) -> bool:
    """The change matters only to arrays, and nothing in the line shows that it has any."""
    shows_arrays = any(
        part.op in ("T", "prime", "norm", "inner", "matrix")
        or part.is_call("det", "trace")
        or (part.op == "pow" and part.args[1].op == "neg")
        for part in suspect.link.walk()
    )
    if suspect.is_misfit:  # Then they are arrays, but an author who never transposes may mean a dot product.
        return not shows_arrays and all(fact.value.text != "transposed" for fact in suspect.question.scope.facts)
    return suspect.what in (TRANSPOSE, ORDER) and not shows_arrays


@_sign(-1.2, "it may be set against the line beside it")
def _restates_a_rival(suspect: Suspect) -> bool:
    others = (*suspect.question.rivals, *filter(None, [suspect.attempt.premise]))
    return suspect.mended is not None and any(set(other.args) == set(suspect.mended.args) for other in others)


@_sign(-2.2, "it may be a condition")
def _leaves_nothing_said(suspect: Suspect) -> int:
    """The sides come out the same, up to signs. It counts twice outside a chain, where no step was being taken."""
    mended = suspect.mended or suspect.link
    left, right = ([(part.op, part.text) for part in side.walk() if part.op != "neg"] for side in mended.args)
    is_lone = len(suspect.question.sides) == 2
    is_empty = left == right if is_lone else len(set(mended.args)) == 1
    return (suspect.mended is not None and is_empty) * (1 + is_lone)
