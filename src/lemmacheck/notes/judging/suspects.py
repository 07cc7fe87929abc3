"""A link that is suspected of a slip, and what can be asked of it."""

from typing import NamedTuple

from lemmacheck.notes.context.facts import Fact
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import Node, relation
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.lowering.claims import Lowered


class Suspect(NamedTuple):
    """A link with a reading, and perhaps with one change that makes it true."""

    question: Question
    attempt: Attempt
    screen: Screen
    what: str = ""
    mended: Node | None = None
    is_misfit: bool = False  # whether the link has no fair reading, so that this is one of the mended link

    @property
    def link(self) -> Node:
        return self.question.link

    @property
    def lowered(self) -> Lowered:
        return self.attempt.lowered

    @property
    def uses_context(self) -> bool:
        return bool(self.lowered.defined) or self.attempt.premise is not None

    @property
    def definitions(self) -> list[Fact]:
        return self.question.scope.nearest_definitions(self.lowered.defined)

    def meets(self, side: Node, step: int) -> bool:
        """Whether `side` equals the one before the link in its chain (at step -1), or the one after (at 2)."""
        at, sides = self.question.step + step, self.question.sides
        if not 0 <= at < len(sides):
            return False
        link = relation("=", sides[at], side)
        readings = (self.attempt._replace(bare=bare).applied_to(link, self.question) for bare in (True, False))
        return any(map(self.screen.holds, readings))

    def implies(self, premise: Node, link: Node) -> bool:
        """Whether `link` holds once `premise` is assumed, and not before."""
        alone, after = (
            self.attempt._replace(bare=True, premise=given).applied_to(link, self.question)
            for given in (None, premise)
        )
        return self.screen.holds(after) and not self.screen.holds(alone)
