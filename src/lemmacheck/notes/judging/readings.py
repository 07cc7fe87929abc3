"""The plausible readings of a link, from the one that assumes least."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import Node
from lemmacheck.notes.lowering.choices import MAX_ATTEMPTS, Key, Misfit
from lemmacheck.notes.lowering.claims import Lowered, lower

MAX_ALTERNATIVES = 14

# The choices that shapes cannot settle, the likeliest to matter first.
_OPEN = (
    "notation",
    "peel",
    "independent",
    "size",
    "hypothesis",
    "definition",
    "column",
    "indexed",
    "law",
    "constant",
)


class Attempt(NamedTuple):
    lowered: Lowered
    bare: bool
    premise: Node | None
    varied: Key | None = None  # the question to which it gives a less likely answer

    @property
    def likeliest(self) -> bool:
        """Among those with its premise and its use of definitions."""
        return self.varied is None

    def rests_on_a_result(self, question: Question) -> bool:
        """Whether it takes on trust what an earlier line found."""
        used = question.scope.nearest_definitions(self.lowered.defined)
        return self.premise is not None or not all(fact.firm for fact in used)

    def applied_to(self, link: Node, question: Question) -> Lowered | None:
        """Another link, read in the same way."""
        answers = {key: n for key, n in self.lowered.choices.answers.items() if key[0] not in ("rank", "shape")}
        with suppress(Misfit):
            return lower(link, question.scope, answers, bare=self.bare, premise=self.premise, attempts=6)
        return None


def attempts(question: Question, misfits: list[Misfit], tries: int = MAX_ATTEMPTS) -> Iterator[Attempt]:
    """Each distinct reading. Where there is none, `misfits` says why."""
    seen: set[str] = set()
    firsts: list[Attempt] = []

    def others() -> Iterator[Attempt]:
        for first in reversed(firsts):
            yield from alternatives(question, first, MAX_ALTERNATIVES)

    for attempt in chain(_likeliest(question, misfits, tries), others()):
        if attempt.lowered.text not in seen:
            seen.add(attempt.lowered.text)
            firsts += [attempt] * (attempt.likeliest and attempt.premise is None)
            yield attempt


def _likeliest(question: Question, misfits: list[Misfit], tries: int) -> Iterator[Attempt]:
    """The likeliest reading without the context and with it, on its own and then after each premise."""
    is_read = False
    for premise in (None, *(question.premises if question.role != "assumed" else ())):
        for bare in (True, False) if premise is None or is_read else ():
            try:
                lowered = lower(question.link, question.scope, {}, bare=bare, premise=premise, attempts=tries)
            except Misfit as misfit:
                misfits += [misfit] * (premise is None)
            else:
                is_read = True
                if premise is None or not _assumes_a_definition(lowered):
                    yield Attempt(lowered, bare, premise)


def _assumes_a_definition(lowered: Lowered) -> bool:
    """Then it says no more than the reading without its premise."""
    return any(tree.op == "==" and tree.args[0] is tree.args[1] for tree in lowered.proposition.plain.hypotheses)


def alternatives(question: Question, first: Attempt, most: int | None = None) -> Iterator[Attempt]:
    """The readings that answer one open question differently."""
    choices = first.lowered.choices
    keys = sorted((key for key in choices.asked if key[0] in _OPEN), key=lambda key: _OPEN.index(key[0]))
    others = [(key, answers) for key in keys for answers in choices.others(key)]
    for key, answers in others[:most]:
        with suppress(Misfit):
            lowered = lower(question.link, question.scope, answers, bare=first.bare, premise=first.premise)
            yield first._replace(lowered=lowered, varied=key)
