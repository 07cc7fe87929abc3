"""The other relations of a document that a link may rest on."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lemmacheck.notes.context import notation, prose
from lemmacheck.notes.context.facts import INDICES, Fact
from lemmacheck.notes.context.outline import Statement
from lemmacheck.notes.formulas.tree import ZERO, Node, relation
from lemmacheck.notes.formulas.vocabulary import RELATIONS

MAX_PREMISES = 2
MAX_EQUATIONS = 8
MAX_KEPT = 400  # relations
_NEAR = 6  # relations before a link, and statements after it


class Stated(NamedTuple):
    statement: Statement
    relation: Node
    letters: frozenset[str]


class Premises:
    """Follows a document, one statement at a time."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self.earlier = deque[Stated](maxlen=MAX_KEPT)  # the latest first

    def add(self, statement: Statement, links: list[Node]) -> None:
        """Of a chain, what counts is the relation between its ends."""
        signs = {link.text for link in links} - {"="}
        relations = (
            links[-1:] if len(links) == 1 or any(notation.is_number(link.args[0]) for link in links[-1:]) else []
        )
        if len(links) > 1 and len(signs) < 2:
            relations.insert(0, relation(max(signs, default="="), statement.sides[0], statement.sides[-1]))
        self.earlier.extendleft(Stated(statement, one, _letters(one)) for one in relations)

    def _in_section(self, statement: Statement, count: int) -> list[Stated]:
        return [s for s in islice(self.earlier, count) if s.statement.part.section == statement.part.section]

    def _after(self, statement: Statement) -> Sequence[Statement]:
        return self.statements[statement.number + 1 : statement.number + 1 + _NEAR]

    def of(self, statement: Statement, link: Node, *, is_declared: bool) -> tuple[Node, ...]:
        """The reasons that are given for a link, and the last few relations that are mostly about its symbols.

        With every symbol declared, an earlier assertion is checked in its own right, and is no premise.
        """
        names, parts = link.symbols(), set(link.walk())
        before = (
            premise
            for source, premise, _ in self._in_section(statement, _NEAR)
            if premise.text in RELATIONS and source.part.block in (0, statement.part.block)
            if not (is_declared and source.formula != statement.formula and prose.role(source) == "asserted")
            if source.display or source.sentence + 1 >= statement.sentence or prose.role(source) != "assumed"
            if not prose.is_being_proved(source, statement) and not notation.is_bound(premise)
            if 2 * len(names & (own := premise.symbols())) > len(own) or names <= own
        )
        useful = (
            islice((premise for premise in found if _says_more(premise, link, parts)), MAX_PREMISES)
            for found in (self._reasons(statement, link), before)
        )
        return tuple(dict.fromkeys(premise for found in useful for premise in found))

    def _reasons(self, statement: Statement, link: Node) -> Iterator[Node]:
        """A 0 that ends the link's chain, and the equations that are cited beside it or just after."""
        if ZERO in statement.sides and ZERO not in link.args and _is_equation(statement):
            yield relation("=", link.args[1], ZERO)
        for other in self._after(statement):
            cited = relation("=", other.sides[0], other.sides[-1])
            is_beside = other.sentence <= statement.sentence + 1 and prose.is_reason(other)
            if is_beside and _is_equation(other) and _letters(cited) <= _letters(link):
                yield cited

    def equations(self, statement: Statement, link: Node, facts: Sequence[Fact]) -> tuple[Node, ...]:
        """Those that speak only of the symbols in a link and in its definitions, however far back they stand."""
        names = _letters(link).union(*(_letters(fact.value) for fact in facts if fact.kind == "definition"))
        parts = set(link.walk())
        found = (
            equation
            for source, equation, letters in self.earlier
            if letters <= names and equation.text in notation.EQUALS
            if len(letters) > 1 or notation.is_constraint(equation)
            if _says_more(equation, link, parts) and not prose.is_being_proved(source, statement)
        )
        return tuple(islice(dict.fromkeys(found), MAX_EQUATIONS))

    def follows_in_formula(self, statement: Statement) -> bool:
        return any(stated.statement.formula == statement.formula for stated in self._in_section(statement, 1))

    def sequel(self, statement: Statement, link: Node) -> Node | None:
        """The next displayed equation that is mostly about a lone link's symbols, and so may be derived from it."""
        for other in self._after(statement) if len(statement.sides) == 2 else ():
            if other.display and _is_equation(other):
                letters = _letters(equation := relation("=", *other.sides[:2]))
                if 2 * len(letters & _letters(link)) > len(letters):
                    return equation
        return None

    def has_stated(self, statement: Statement, link: Node) -> bool:
        return any(stated.relation.args == link.args for stated in self._in_section(statement, 40))


@lru_cache(maxsize=4096)
def _letters(node: Node) -> frozenset[str]:
    return frozenset(part.text for part in node.walk() if part.op == "sym") - {"I", *INDICES}


def _is_equation(statement: Statement) -> bool:
    return {sign.text for sign in statement.chain.signs} == {"="}


def _says_more(premise: Node, link: Node, parts: set[Node]) -> bool:
    """Whether a premise is not the link itself, and does not merely name something that the link leaves out."""
    if premise.args[0].is_atom and notation.is_number(premise.args[1]):
        return False  # a special case, which holds only in its own sentence
    lone = (
        side
        for side in premise.args
        if side.op in ("apply", "derivative", "gradient") or (notation.is_head(side) and side.stem != "I")
    )
    is_new = set(premise.args) != set(link.args)
    return is_new and (notation.is_constraint(premise) or parts.issuperset(lone))
