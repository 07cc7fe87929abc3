"""The plausible readings of a link, from the one that assumes least."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lemmacheck.notes.context.links import Question
from lemmacheck.notes.formulas.tree import Node
from lemmacheck.notes.lowering.choices import Key, Misfit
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
    likeliest: bool  # among those with its premise and its use of definitions

    def applied_to(self, link: Node, question: Question) -> Lowered | None:
        """Another link, read in the same way."""
        answers = {key: n for key, n in self.lowered.choices.answers.items() if key[0] not in ("rank", "shape")}
        with suppress(Misfit):
            return lower(link, question.scope, answers, bare=self.bare, premise=self.premise, attempts=6)
        return None


def attempts(question: Question, misfits: list[Misfit]) -> Iterator[Attempt]:
    """Each distinct reading. Where there is none, `misfits` says why."""
    seen: set[str] = set()
    firsts: list[Attempt] = []

    def read(answers: dict[Key, int], bare: bool, premise: Node | None, likeliest: bool) -> Iterator[Attempt]:
        try:
            lowered = lower(question.link, question.scope, answers, bare=bare, premise=premise)
        except Misfit as misfit:
            misfits.append(misfit)
            return
        if lowered.text not in seen:
            seen.add(lowered.text)
            attempt = Attempt(lowered, bare, premise, likeliest)
            firsts.extend([attempt] * (likeliest and premise is None))
            yield attempt

    for bare in (True, False):
        yield from read({}, bare, None, True)
    for premise in question.premises if firsts and question.role != "assumed" else ():
        for bare in (True, False):
            yield from read({}, bare, premise, True)
    for first in reversed(firsts):
        choices = first.lowered.choices
        keys = sorted((key for key in choices.asked if key[0] in _OPEN), key=lambda key: _OPEN.index(key[0]))
        for answers in [other for key in keys for other in choices.others(key)][:MAX_ALTERNATIVES]:
            yield from read(answers, first.bare, None, False)
