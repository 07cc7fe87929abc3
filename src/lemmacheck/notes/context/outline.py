"""A document as a list of statements, each with the sentence and the part of the document that it stands in."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lemmacheck.notes.context.letters import applied_letters
from lemmacheck.notes.formulas.chains import Chain, chains
from lemmacheck.notes.formulas.cursor import Unparsed, letter
from lemmacheck.notes.formulas.grammar import parse
from lemmacheck.notes.formulas.spelling import BOLD
from lemmacheck.notes.formulas.tree import Node
from lemmacheck.notes.sources.passages import Directive, Environment, Formula, Heading, Passage, Words
from lemmacheck.notes.sources.tokens import PARAGRAPH, Token

_THEOREM = r"theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|fact|example|exm"
_BLOCKS = re.compile(
    rf"(?P<theorem>{_THEOREM})|(?P<proof>proof|solution)|(?P<definition>def\w*|assumption)"
    r"|(?P<exercise>exercise|exr|problem|question|quiz|algorithm\w*)",
    re.IGNORECASE,
)
_LABEL = re.compile(rf"(?:^|\n\n)\W*({_BLOCKS.pattern})\b *(?:[\d.]+|[:.(])", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\b(?:Eq|eq|cf|vs))[.?!]\s+(?![a-z])|(?<!§)\n\n(?![a-z§])")
_NEW_SENTENCE = re.compile(r"\s*(?!Where\b)[A-Z][a-z]+\b")
_CHANCE = re.compile(r"expect|\bmean|variance|random", re.IGNORECASE)
_LONG = 20  # tokens; a shorter expression in the prose is more likely a term of the calculation


class Part(NamedTuple):
    """A section, and in it a theorem with its proof; block 0 is the running text."""

    section: int
    block: int


@dataclass
class Statement:
    """A chain of relations, or a symbol that the prose mentions."""

    number: int
    chain: Chain
    part: Part
    kind: str  # a group of _BLOCKS, or ""
    formula: int  # shared by the chains of one formula
    display: bool
    skipped: bool
    declarations: tuple[Token, ...]
    sides: list[Node] = field(default_factory=list)  # one that cannot be read is an `unread` node
    sentence: int = 0
    before: str = ""  # its sentence up to here, with a § for each formula
    after: str = ""

    def links(self) -> Iterator[tuple[int, Node]]:
        for step, sign in enumerate(self.chain.signs):
            yield step, Node("rel", (self.sides[step], self.sides[step + 1]), sign.text)


@dataclass
class Outline:
    statements: list[Statement] = field(default_factory=list)
    # For each sentence, its words with §12 in the place of statement 12.
    sentences: list[str] = field(default_factory=list)
    directives: list[Token] = field(default_factory=list)


def outline(passages: Iterable[Passage]) -> Outline:
    reader = _Reader()
    for passage in passages:
        reader.read(passage)
    reader.end_section()
    return reader.outline


class _Reader:
    def __init__(self) -> None:
        self.outline, self.text = Outline(), list[str]()
        self.part, self.kind, self.blocks = Part(0, 0), "", 0
        self.level, self.first, self.formulas, self.skip = -1, 0, 0, False
        self.is_after_display = False
        self.declarations: list[tuple[int, Token]] = []

    def read(self, passage: Passage) -> None:
        match passage:
            case Words(text):
                if self.is_after_display and _NEW_SENTENCE.match(text):
                    self.text.append(". ")  # Authors often leave the full stop out of a display.
                self.is_after_display &= text.isspace()
                self.text.append(" " * text[:1].isdigit() + text.replace("§", " "))  # or it would join a mark
                for label in _LABEL.finditer(text):
                    self.begin(label[1])
            case Environment("begin", name):
                self.text.append(PARAGRAPH if self.begin(name.rstrip("*")) else " ")
            case Environment("end", name) if name == "div" or _BLOCKS.fullmatch(name.rstrip("*")):
                self.text.append(". " + PARAGRAPH)
                self.part, self.kind = Part(self.part.section, 0), ""
            case Heading(level):
                self.end_section()
                self.level = level
                self.declarations = [entry for entry in self.declarations if entry[0] < level]
            case Directive(token) if token.text.strip() == "skip":
                self.skip = True
            case Directive(token):
                self.outline.directives.append(token)
                self.declarations.append((self.level, token))
            case Formula():
                self.formula(passage)

    def begin(self, name: str) -> bool:
        if not (block := _BLOCKS.fullmatch(name)):
            return False
        self.kind = block.lastgroup or ""
        self.blocks += self.kind != "proof"
        self.part = Part(self.part.section, 0 if self.kind == "definition" else self.blocks)
        return True

    def formula(self, formula: Formula) -> None:
        statements, skipped = self.outline.statements, self.skip and formula.display
        self.skip &= not formula.display
        is_next = formula.display and self.is_after_display and len(statements) > self.first
        self.formulas, self.is_after_display = self.formulas + 1, formula.display
        if formula.display:
            self.text[-1:] = [last.rstrip() + " " for last in self.text[-1:]]
        declarations = tuple(token for _, token in self.declarations)
        for part in chains(formula.tokens):
            if isinstance(part, str):
                self.text.append(part)
            elif is_next and statements[-1].formula < self.formulas and statements[-1].chain.takes_in(part):
                is_next = False
            else:
                if formula.display and part.signs and not part.sides[0] and not part.is_cut:
                    part.sides[0] = self.last_side()
                self.text.append(f"§{len(statements)}§")
                place = (self.part, self.kind, self.formulas, formula.display)
                statements.append(Statement(len(statements), part, *place, skipped, declarations))
        self.text[-1:] = [last.rstrip(" ") for last in self.text[-1:]]

    def last_side(self) -> list[Token]:
        """What a display that begins with a relation goes on from: a displayed chain, or a long expression."""
        statements = self.outline.statements
        for other in reversed(statements[max(self.first, len(statements) - 8) :]):
            chain = other.chain
            if other.part == self.part and (other.display if chain.signs else len(chain.sides[0]) > _LONG):
                return chain.sides[-1]
        return []

    def end_section(self) -> None:
        statements = self.outline.statements
        found = (statement.chain for statement in statements[self.first :])
        functions = applied_letters(found, of_chance=bool(_CHANCE.search("".join(self.text))))
        for statement in statements[self.first :]:
            statement.sides = [_parsed(tuple(t.text for t in side), functions) for side in statement.chain.sides]
        text = re.sub(r"§\s*\n\n\s*(?=[a-z])", "§ ", "".join(self.text))
        for sentence in _sentences(text):
            for mark in re.finditer(r"§(\d+)§", sentence):
                statement = statements[int(mark[1])]
                statement.sentence = len(self.outline.sentences)
                statement.before = _anonymous(sentence[max(mark.start() - 400, 0) : mark.start()])
                statement.after = _anonymous(sentence[mark.end() : mark.end() + 200])
            self.outline.sentences.append(re.sub(r"§(\d+)§", r"§\1", sentence))
        self.text, self.first = [], len(statements)
        self.part, self.kind = Part(self.part.section + 1, 0), ""


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for end in re.finditer(rf"{_SENTENCE_END.pattern}|(?<=§)\s*\n\n(?=\W*[A-Z])", text):
        yield _tidy(text[start : end.end()])
        start = end.end()
    yield _tidy(text[start:])


def _tidy(sentence: str) -> str:
    """A break that does not end the sentence, as between the items of a list, still ends a phrase."""
    return " ".join(re.sub(r"\s*\n\n\s*", "; ", sentence.strip()).split())


def _anonymous(text: str) -> str:
    return re.sub(r"§\d+§", "§", text).strip().lower()


@lru_cache(maxsize=4096)
def _parsed(texts: tuple[str, ...], functions: frozenset[str]) -> Node:
    try:
        return parse(texts, functions)
    except Unparsed as error:
        return Node("unread", (), str(error))


def bold_symbols(statement: Statement) -> Iterator[tuple[str, bool]]:
    """The name of each bold letter, and whether it has a subscript."""
    for side in statement.chain.sides:
        for token, following in zip(side, [*side[1:], Token("")], strict=False):
            if token.text.startswith(BOLD) and (name := letter(token.text)):
                yield name, following.text == "_"
