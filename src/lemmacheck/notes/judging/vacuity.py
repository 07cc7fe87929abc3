"""Readings in which a link holds only because it has no way to fail."""

from collections.abc import Callable

from lemmacheck.notes.context import notation
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import ZERO
from lemmacheck.notes.judging.edits import doubled, edits
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.lowering.claims import Lowered

MAX_PROBES = 12

Test = Callable[[Lowered], bool | None]


def is_vacuous(question: Question, attempt: Attempt, holds: Test) -> bool:
    return _is_circular(question, attempt) or _is_degenerate(question, attempt, holds)


def _is_circular(question: Question, attempt: Attempt) -> bool:
    """A hypothesis holds of the symbols that were declared to meet it, and that checks nothing."""
    lowered = attempt.lowered
    is_condition = notation.is_bound(question.link) or notation.structure(question.link) is not None
    return (is_condition and not lowered.defined and not lowered.declared) or (
        question.role == "assumed" and bool(lowered.proposition.hypotheses)
    )


def _is_degenerate(question: Question, attempt: Attempt, holds: Test) -> bool:
    """Whether what the reading takes from the context leaves the link no way to fail."""
    link, lowered = question.link, attempt.lowered
    has_equations = any(
        tree.op == "==" for tree in lowered.proposition.nodes if tree is not lowered.proposition.goal
    )
    if (
        link.text != "="
        or lowered.is_declared
        or not (has_equations or lowered.defined or lowered.text.count("~") > 1)
    ):
        return False
    if ZERO not in link.args:
        twice = attempt.applied_to(doubled(link)[-1], question)
        return twice is not None and bool(holds(twice))
    if not has_equations or attempt.premise is None:
        return False
    # An equation that is met only at 0 would bear out anything of this form.
    changed = (attempt.applied_to(edit.link, question) for edit in edits(link)[:MAX_PROBES])
    return all(holds(other) is not False for other in changed if other)
