"""Each link of a document, together with all that is needed to judge it on its own."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lemmacheck.language import IllFormed
from lemmacheck.notes.context import declarations, notation, prose
from lemmacheck.notes.context.facts import INDICES, Fact, Scope, atoms, key
from lemmacheck.notes.context.outline import Outline, Statement
from lemmacheck.notes.formulas.tree import DOTS, ZERO, Node, identifier, relation
from lemmacheck.notes.formulas.vocabulary import LINKS, RELATIONS, ROUGH_RELATIONS
from lemmacheck.notes.sources.tokens import Token, spell

MAX_FACTS_OF_A_KIND = 4  # for one symbol
MAX_GAP = 80  # statements, over which a fact carries into later sections
MAX_SYMBOLS = 60
MAX_PREMISES = 2
MAX_FOLLOWING = 8  # statements, among which the reason for a link is looked for
WINDOW = 40  # how many facts about a symbol are looked at, on either side of a link


@dataclass(frozen=True)
class Question:
    """A link without its place, so that its answer can be kept when the notes around it move."""

    link: Node
    scope: Scope
    role: prose.Role
    is_unclaimed: bool  # whether it may be posited, false on purpose, or true only roughly
    # The sides of the whole chain, and which of its steps this is.
    sides: tuple[Node, ...]
    step: int
    is_equation_chain: bool
    remark: str  # the words set beside this step
    premises: tuple[Node, ...]  # earlier relations that it may follow from, nearest first
    follows: bool  # whether it stands in a column of displayed relations, or the prose says that it follows
    introduced: tuple[str, ...]  # the symbols of which nothing more is assumed than the reader knows
    repeats: bool  # whether the very same relation stands earlier in the section


class Link(NamedTuple):
    file: str
    line: int
    original: str
    question: Question | None  # None where the author asked to skip it


def links(outline: Outline, warn: Callable[[Token, str], None]) -> Iterator[Link]:
    context = _Context(outline, warn)
    earlier: list[tuple[Statement, Node]] = []
    for statement in outline.statements:
        if earlier and earlier[-1][0].part.section != statement.part.section:
            earlier = []
        chain = statement.chain
        own = [
            (step, link) for step, link in statement.links() if link.text in LINKS and _is_complete(statement, step)
        ]
        for step, link in own if not _is_range(statement) else ():
            sign = chain.signs[step]
            original = spell([*chain.sides[step], sign.saying(" "), sign, sign.saying(" "), *chain.sides[step + 1]])
            question = None if statement.skipped else context.question(statement, step, link, earlier[-WINDOW:])
            yield Link(sign.file, sign.line, original, question)
        if len(own) > 1 and len({link.text for _, link in own} - {"="}) < 2:
            sign_text = max((link.text for _, link in own), key=lambda text: text != "=")
            earlier.append((statement, Node("rel", (statement.sides[0], statement.sides[-1]), sign_text)))
        earlier += [(statement, link) for _, link in own[-1:] if len(own) == 1 or notation.is_number(link.args[0])]


def _premises(statement: Statement, link: Node, earlier: list[tuple[Statement, Node]]) -> tuple[Node, ...]:
    """The last few relations that are mostly about the link's symbols."""
    names = link.symbols()
    found = [
        relation
        for other, relation in reversed(earlier[-6:])
        if relation.text in RELATIONS
        and other.part.block in (0, statement.part.block)
        and not _is_being_proved(other, statement)
        and not notation.is_bound(relation)
        and set(relation.args) != set(link.args)
        and (2 * len(names & relation.symbols()) > len(relation.symbols()) or names <= relation.symbols())
        and not any(_is_lone(side) and side not in link.walk() for side in relation.args)
    ]
    return tuple(found[:MAX_PREMISES])


def _is_above(other: Statement, statement: Statement) -> bool:
    is_beside = other.chain.signs[-1].line == statement.chain.signs[0].line and not statement.before.endswith("§")
    return other.display and statement.display and not is_beside


def _is_lone(side: Node) -> bool:
    """An equation with such a side says nothing about the other one."""
    return side.op in ("apply", "derivative", "gradient") or (notation.is_head(side) and side.stem != "I")


def _is_being_proved(source: Statement, at: Statement) -> bool:
    return source.kind == "theorem" and at.kind == "proof" and prose.role(source) in ("asserted", "doubted")


def _is_complete(statement: Statement, step: int) -> bool:
    """A sign that the prose speaks of, or one beside an ellipsis, relates nothing."""
    return any(statement.chain.sides[step : step + 2]) and DOTS not in statement.sides[step : step + 2]


def _is_range(statement: Statement) -> bool:
    """i = 1, ..., n is no equation."""
    first, last = statement.sides[0], statement.sides[-1]
    return (
        first.op == "sym"
        and last.op == "num"
        and bool(re.match(r", ?§(?:, ?§| ?§|$)", statement.after))
        and (first.text in INDICES or statement.after.startswith(", §, §"))
    )


class _Context:
    def __init__(self, outline: Outline, warn: Callable[[Token, str], None]) -> None:
        self.outline, self.warn = outline, warn
        self.said: dict[int, list[Fact]] = defaultdict(list)  # outright, by the number of the statement
        self.roles = [prose.role(statement) for statement in outline.statements]
        self.introductions: dict[str, list[int]] = defaultdict(list)  # the sentences that name a symbol afresh
        self.starts = {statement.part: statement.sentence for statement in reversed(outline.statements)}
        self.topics: dict[int, set[str]] = defaultdict(set)
        self.lines: dict[tuple[Token, ...], tuple[str, ...]] = {(): ()}
        self.filed: dict[tuple[str, str], list[tuple[Statement, Fact]]] = defaultdict(list)
        for statement, fact in sorted(self._facts(outline), key=lambda entry: entry[0].number):
            self.filed[key(fact.subject), fact.kind].append((statement, fact))
        self.kinds = sorted({kind for _, kind in self.filed})

    def _facts(self, outline: Outline) -> Iterator[tuple[Statement, Fact]]:
        listed: list[Node] = []
        section = 0
        for statement, role in zip(outline.statements, self.roles, strict=True):
            self.said[statement.number] += () if _is_range(statement) else notation.stated(statement, role, listed)
            facts = [*self.said[statement.number], *notation.suggested(statement)]
            yield from ((statement, fact) for fact in dict.fromkeys(facts))
            first = statement.sides[0]
            if first.op == "sym" and prose.is_introduction(statement):
                self.introductions[first.text].append(statement.sentence)
            following = outline.statements[statement.number + 1 : statement.number + 2]
            in_list = any(other.formula == statement.formula for other in following) and statement.after[:1] == ","
            listed = (
                [*listed, first]
                if in_list and not statement.chain.signs and (first.is_atom or first == DOTS)
                else []
            )
        for sentence in outline.sentences:
            if mark := re.search(r"§(\d+)", sentence):
                section = outline.statements[int(mark[1])].part.section
            self.topics[section] |= prose.topics(sentence)
            for statement, fact in prose.described(sentence, outline.statements):
                self.said[statement.number].append(fact)
                yield statement, fact

    def question(
        self, statement: Statement, step: int, link: Node, earlier: list[tuple[Statement, Node]]
    ) -> Question:
        lines = self._declared(statement.declarations)
        known = declarations.declared(lines)
        if lines and all(
            {atom.stem, identifier(atom)} & {*known.shapes, *known.functions, *INDICES} for atom in atoms(link)
        ):
            # With every symbol declared, an earlier assertion is checked in its own right, and is no premise.
            usable = [
                e for e in earlier if self.roles[e[0].number] != "asserted" or e[0].formula == statement.formula
            ]
        else:
            usable = earlier
        premises = (*self._reasons(statement, link), *_premises(statement, link, usable))
        facts = self._bearing_on(statement, [link, *premises, *statement.sides[max(step - 3, 0) : step + 5]], link)
        first = self.starts[statement.part] if statement.part.block else statement.sentence - 2
        nearby = self.outline.sentences[max(first, statement.sentence - WINDOW, 0) : statement.sentence + 1]
        topics = self.topics[statement.part.section] | {
            "independence" for text in nearby if prose.INDEPENDENCE.search(text)
        }
        return Question(
            link=link,
            scope=Scope(facts, lines, tuple(sorted(topics))),
            role=self._role(statement, link),
            is_unclaimed=self._is_unclaimed(statement, step),
            sides=tuple(statement.sides),
            step=step,
            is_equation_chain=all(sign.text == link.text in ("=", "\\sim") for sign in statement.chain.signs),
            remark=statement.chain.remarks.get(step, "").strip(" ,."),
            premises=premises,
            follows=prose.is_concluded(statement) or any(_is_above(other, statement) for other, _ in earlier[-1:]),
            repeats=any(relation.args == link.args for _, relation in earlier),
            introduced=self._introduced(statement),
        )

    def _reasons(self, statement: Statement, link: Node) -> Iterator[Node]:
        """The equations that are given beside or just after a link as its reason, and a 0 that ends its chain."""
        if (
            ZERO in statement.sides
            and ZERO not in link.args
            and {sign.text for sign in statement.chain.signs} == {"="}
        ):
            yield relation("=", link.args[1], ZERO)
        following = self.outline.statements[statement.number + 1 : statement.number + 1 + MAX_FOLLOWING]
        reasons = (
            relation("=", other.sides[0], other.sides[-1])
            for other in following
            if other.sentence <= statement.sentence + 1 and prose.is_reason(other)
            if {sign.text for sign in other.chain.signs} == {"="}
        )
        names = link.symbols()
        yield from islice(
            (r for r in reasons if r.symbols() - {"I"} <= names and r.args != link.args), MAX_PREMISES
        )

    def _role(self, statement: Statement, link: Node) -> prose.Role:
        """A step of a displayed calculation is asserted, even in a sentence that defines or assumes."""
        role = self.roles[statement.number]
        is_step = statement.display and len(statement.sides) > 2 and not any(map(notation.is_number, link.args))
        is_step &= link.text in ("=", "\\sim") and not any(map(notation.is_head, link.args))
        return "asserted" if is_step and role != "doubted" else role

    def _is_unclaimed(self, statement: Statement, step: int) -> bool:
        if (
            prose.is_denied(statement)
            or (step == 0 and prose.is_posited(statement))
            or step in statement.chain.labelled
        ):
            return True
        return any(  # It follows an approximation in its sentence.
            sign.text in ROUGH_RELATIONS
            for other in self._mentioned(statement.sentence)
            if other.formula < statement.formula
            for sign in other.chain.signs
        )

    def _mentioned(self, sentence: int) -> list[Statement]:
        marks = re.findall(r"§(\d+)", self.outline.sentences[sentence])
        return [self.outline.statements[int(mark)] for mark in marks]

    def _introduced(self, statement: Statement) -> tuple[str, ...]:
        """The symbols that the plain sentences leading up to a statement say all about."""
        names: set[str] = set()
        for number in range(statement.sentence, max(statement.sentence - 3, -1), -1):
            sentence = self.outline.sentences[number]
            others = self._mentioned(number)
            facts = [fact for other in others if other is not statement for fact in self.said[other.number]]
            is_understood = all(
                other is statement or link.text == "\\in" or notation.is_bound(link)
                for other in others
                for _, link in other.links()
            )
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

    def _bearing_on(self, statement: Statement, roots: list[Node], link: Node) -> tuple[Fact, ...]:
        """The facts about the symbols in `roots`, and about the symbols in those facts."""
        pending = [name for root in roots for name in _keys(root)]
        seen, facts = set[str](), []
        for name in pending:
            if name in seen or len(seen) >= MAX_SYMBOLS:
                continue
            seen.add(name)
            for kind in self.kinds:
                for fact in self._nearest(statement, name, kind, link):
                    facts.append(fact)
                    if fact.kind in ("definition", "law", "hypothesis"):
                        pending += _keys(fact.value)
        return tuple(facts)

    def _nearest(self, at: Statement, name: str, kind: str, link: Node) -> list[Fact]:
        entries = self.filed.get((name, kind))
        if not entries:
            return []
        middle = bisect_left(entries, at.number, key=lambda entry: entry[0].number)
        ranked = []
        fresh = self.introductions.get(name, [])
        since = max(fresh[: bisect_right(fresh, at.sentence)][-1:], default=-1) if kind != "rank" else -1
        for source, fact in entries[max(middle - WINDOW, 0) : middle + WINDOW]:
            if source.sentence < since and (kind != "shape" or source.part != at.part):
                continue  # The name has been given to something new.
            if (distance := _distance(source, fact, at, link)) is not None:
                near = source.part.section == at.part.section and source.part.block in (0, at.part.block)
                ranked.append((distance, fact if near else fact._replace(near=False)))
        ranked.sort(key=lambda entry: entry[0])
        facts = list(dict.fromkeys(fact for _, fact in ranked))
        if kind != "definition":
            return facts[: 2 * MAX_FACTS_OF_A_KIND]
        heads: dict[Node, list[Fact]] = defaultdict(list)
        for fact in facts:
            heads[fact.subject].append(fact)
        return [fact for same in heads.values() for fact in same[:MAX_FACTS_OF_A_KIND]]


def _keys(node: Node) -> Iterator[str]:
    for atom in atoms(node):
        yield from (atom.stem, atom.stem + "_")
        if atom.stem.endswith("_bar"):
            yield from (atom.stem[:-4], atom.stem[:-3])


def _distance(source: Statement, fact: Fact, at: Statement, link: Node) -> float | None:
    """How far a fact is from a link, or None if it does not reach it."""
    gap = at.number - source.number
    same_section = source.part.section == at.part.section
    same_block = same_section and source.part.block in (0, at.part.block)
    if fact.kind in ("shape", "rank"):
        if gap < 0 and not same_section:
            return None
    elif _is_own(source, fact, at, link):
        return None
    elif fact.kind in ("hypothesis", "bound") or (fact.kind == "definition" and _is_special_case(fact)):
        reach = 0 if fact.kind == "definition" else 3 if fact.kind == "hypothesis" and not at.part.block else 1000
        if not same_block or not 0 <= at.sentence - source.sentence <= reach + 1:
            return None
    elif (not 0 <= gap < MAX_GAP or source.part.block or key(fact.subject) in ("f", "g", "h")) and not same_block:
        return None
    is_later = gap < 0 and (source.sentence != at.sentence or source.display)
    if fact.kind in ("definition", "law") and not fact.firm and (is_later or _is_being_proved(source, at)):
        return None  # A result is no evidence for the steps that lead to it.
    if is_later and fact.kind == "definition" and prose.is_choice(source):
        return None
    if source.sentence == at.sentence:
        return abs(gap) / 100
    return gap if gap > 0 else 10 - 2 * gap


def _is_own(source: Statement, fact: Fact, at: Statement, link: Node) -> bool:
    """A link is no evidence for itself, and nor is the rest of its chain."""
    if fact.kind == "definition":
        return (
            source is at
            or {fact.subject, fact.value} == set(link.args)
            or (fact.value.is_call("sqrt") and fact.value.args[0] in link.args)
        )
    if fact.kind == "trait":
        return source is at and fact.value.text not in ("transposed", "averaged", "family")
    return source is at or fact.value == link


def _is_special_case(fact: Fact) -> bool:
    """As in "for p = 1": true only in its own sentence and the next."""
    is_alias = fact.value.op == "sym" and not fact.firm
    return (
        fact.subject.is_atom and fact.value.op != "matrix" and (is_alias or fact.value.symbols() <= {"I", "n", "e"})
    )
