"""A link with all that is needed to judge it on its own."""

from dataclasses import dataclass

from lemmacheck.notes.context.declarations import declared
from lemmacheck.notes.context.facts import Scope
from lemmacheck.notes.context.prose import Role
from lemmacheck.notes.formulas.tree import Node, identifier


@dataclass(frozen=True)
class Question:
    """It has no place, so that its answer can be kept when the notes around it move."""

    link: Node
    scope: Scope
    # What the prose makes of it.
    role: Role
    is_unclaimed: bool  # whether it is posited, or may well be false on purpose
    is_hedged: bool  # whether it may be so, or true only roughly
    is_contrasted: bool  # whether its sentence turns to another case
    is_concluded: bool  # whether it is said to follow, or stands in a theorem
    introduced: tuple[str, ...]  # the symbols of which nothing more is assumed than the reader knows
    # Its chain.
    sides: tuple[Node, ...]
    step: int
    is_displayed: bool
    is_in_column: bool  # whether another relation comes before it in its formula
    is_equation_chain: bool
    remark: str  # the words set beside this step
    # Other relations.
    premises: tuple[Node, ...]  # those that it may follow from, nearest first
    equations: tuple[Node, ...]  # those from further back that may still bind its symbols
    sequel: Node | None  # one that may follow from it
    rivals: tuple[Node, ...]  # those about one of its sides, in its own sentence or the one before or after
    echoes: tuple[Node, ...]  # its terms that stand in another formula nearby
    repeats: bool  # whether the very same relation stands earlier in the section

    @property
    def is_newly_named(self) -> bool:
        """Whether it is `name = ...`, for a name that has no meaning yet."""
        head = self.link.args[0]
        is_known = (
            self.scope.about("definition", head) or identifier(head) in declared(self.scope.declarations).shapes
        )
        return self.link.text == "=" and head.is_atom and not is_known
