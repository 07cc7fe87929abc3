"""Each link of a document, with the question that it poses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lemmacheck.language import IllFormed
from lemmacheck.notes.context import declarations, notation, prose
from lemmacheck.notes.context.facts import INDICES, Scope, atoms
from lemmacheck.notes.context.ledger import Ledger
from lemmacheck.notes.context.neighbours import Neighbours
from lemmacheck.notes.context.outline import Outline, Statement
from lemmacheck.notes.context.premises import Premises
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import DOTS, Node, identifier
from lemmacheck.notes.formulas.vocabulary import LINKS, ROUGH_RELATIONS
from lemmacheck.notes.sources.tokens import Token, spell

MAX_SENTENCES = 40  # of a theorem and its proof, in which a word on independence is looked for


class Link(NamedTuple):
    file: str
    line: int
    original: str
    question: Question | None  # None where the author asked to skip it


def links(outline: Outline, warn: Callable[[Token, str], None]) -> Iterator[Link]:
    context = _Context(outline, warn)
    for statement in outline.statements:
        chain = statement.chain
        own = {
            step: link for step, link in statement.links() if link.text in LINKS and _is_complete(statement, step)
        }
        for step, link in own.items() if not notation.is_range(statement) else ():
            sign = chain.signs[step]
            original = spell([*chain.sides[step], sign.saying(" "), sign, sign.saying(" "), *chain.sides[step + 1]])
            question = None if statement.skipped else context.question(statement, step, link)
            yield Link(sign.file, sign.line, original, question)
        context.premises.add(statement, list(own.values()))


def _is_complete(statement: Statement, step: int) -> bool:
    """A sign that the prose speaks of, or one beside an ellipsis, relates nothing."""
    return any(statement.chain.sides[step : step + 2]) and DOTS not in statement.sides[step : step + 2]


def _is_plain(statement: Statement) -> bool:
    """Whether it only names a symbol or a size, or gives a domain."""
    if not statement.chain.signs:
        return statement.sides[0].is_atom or statement.sides[0].op in ("dot", "dots", "num")
    return all(link.text == "\\in" or notation.is_bound(link) for _, link in statement.links())


class _Context:
    def __init__(self, outline: Outline, warn: Callable[[Token, str], None]) -> None:
        self.outline, self.warn = outline, warn
        self.ledger, self.premises = Ledger(outline), Premises(outline.statements)
        self.neighbours = Neighbours(outline.statements)
        self.starts = {statement.part: statement.sentence for statement in reversed(outline.statements)}
        self.lines: dict[tuple[Token, ...], tuple[str, ...]] = {(): ()}
        self.topics: dict[int, set[str]] = defaultdict(set)  # by section
        section = 0
        for number, sentence in enumerate(outline.sentences):
            section = next((statement.part.section for statement in self._mentioned(number)), section)
            self.topics[section] |= prose.topics(sentence)
        for statement in filter(notation.has_finite_field, outline.statements):
            self.topics[statement.part.section].add("other algebra")

    def question(self, statement: Statement, step: int, link: Node) -> Question:
        lines = self._declared(statement.declarations)
        known = declarations.declared(lines)
        names = {*known.shapes, *known.functions, *INDICES}
        is_declared = bool(lines) and all({atom.stem, identifier(atom)} & names for atom in atoms(link))
        premises = self.premises.of(statement, link, is_declared=is_declared)
        nearby = statement.sides[max(step - 3, 0) : step + 5]
        facts = self.ledger.bearing_on(statement, [link, *premises, *nearby], link)
        return Question(
            link=link,
            scope=Scope(facts, lines, self._topics(statement)),
            role=self._role(statement, link),
            is_unclaimed=self._is_unclaimed(statement, step, link),
            is_hedged=prose.is_hedged(statement) or self._follows_an_approximation(statement),
            is_contrasted=prose.is_contrasted(statement),
            is_concluded=prose.is_concluded(statement) or statement.kind == "theorem",
            introduced=self._introduced(statement),
            sides=tuple(statement.sides),
            step=step,
            is_displayed=statement.display,
            is_in_column=self.premises.follows_in_formula(statement),
            is_equation_chain=all(sign.text == link.text in ("=", "\\sim") for sign in statement.chain.signs),
            remark=statement.chain.remarks.get(step, "").strip(" ,."),
            premises=premises,
            equations=self.premises.equations(statement, link, facts),
            sequel=self.premises.sequel(statement, link),
            rivals=self.neighbours.rivals(statement, link),
            echoes=self.neighbours.echoes(statement, link),
            repeats=self.premises.has_stated(statement, link),
        )

    def _topics(self, statement: Statement) -> tuple[str, ...]:
        first = self.starts[statement.part] if statement.part.block else statement.sentence - 2
        nearby = self.outline.sentences[max(first, statement.sentence - MAX_SENTENCES, 0) : statement.sentence + 1]
        spoken = {"independence" for text in nearby if prose.INDEPENDENCE.search(text)}
        return tuple(sorted(self.topics[statement.part.section] | spoken))

    def _role(self, statement: Statement, link: Node) -> prose.Role:
        """A step of a displayed calculation is asserted, even in a sentence that defines or assumes."""
        role = prose.role(statement)
        is_step = statement.display and len(statement.sides) > 2 and not any(map(notation.is_number, link.args))
        is_step &= link.text in ("=", "\\sim") and not any(map(notation.is_head, link.args))
        return "asserted" if is_step and role != "doubted" else role

    def _is_unclaimed(self, statement: Statement, step: int, link: Node) -> bool:
        signs = [sign.text for sign in statement.chain.signs]
        may_be_absurd = not link.symbols() or link.text != "="
        following = "".join(self.outline.sentences[statement.sentence + 1 : statement.sentence + 2])
        return (
            prose.is_denied(statement)
            or (step == 0 and (statement.chain.is_cut or prose.is_posited(statement)))
            or step in statement.chain.labelled
            or (step, signs) == (1, ["=", "\\equiv", "="])  # two equations that say the same
            or (not link.symbols() and "\\propto" in signs[:step])  # A step may then normalise.
            or (step == len(signs) - 1 and prose.is_scaled(statement))
            or (may_be_absurd and prose.ends_in_denial(statement, following))
        )

    def _follows_an_approximation(self, statement: Statement) -> bool:
        earlier = (other for other in self._mentioned(statement.sentence) if other.formula < statement.formula)
        return any(sign.text in ROUGH_RELATIONS for other in earlier for sign in other.chain.signs)

    def _mentioned(self, sentence: int) -> list[Statement]:
        marks = re.findall(r"§(\d+)", self.outline.sentences[sentence])
        return [self.outline.statements[int(mark)] for mark in marks]

    def _introduced(self, statement: Statement) -> tuple[str, ...]:
        """The symbols that the plain sentences leading up to a statement say all about."""
        names: set[str] = set()
        for number in range(statement.sentence, max(statement.sentence - 3, -1), -1):
            sentence = self.outline.sentences[number]
            others = self._mentioned(number)
            facts = [fact for other in others if other is not statement for fact in self.ledger.said[other.number]]
            is_understood = all(other is statement or _is_plain(other) for other in others)
            is_special = any(fact.value.text == "special" for fact in facts)
            if is_special or not is_understood or not prose.is_plain(sentence):
                break
            names |= {fact.subject.stem for fact in facts}
        return tuple(sorted(names))

    def _declared(self, directives: tuple[Token, ...]) -> tuple[str, ...]:
        known = max(count for count in range(len(directives) + 1) if directives[:count] in self.lines)
        lines = self.lines[directives[:known]]
        for count, directive in enumerate(directives[known:], known + 1):
            for line in declarations.statements(directive.text):
                try:
                    lines = declarations.with_line(lines, line)
                except IllFormed as error:
                    self.warn(directive, f"the declaration `{line}` is left out: {error.message}")
            self.lines[directives[:count]] = lines
        return lines
