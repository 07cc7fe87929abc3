"""Claim text as pieces that know their place, so that an edit leaves the rest as the author typed it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lemmacheck.language import IllFormed, Node, Term, parser
from lemmacheck.language.expressions import Reader, Scope
from lemmacheck.language.logic import RELATIONS
from lemmacheck.language.source import Source
from lemmacheck.language.text import INFIX, Binding
from lemmacheck.language.tokens import Token, statements

_BINDINGS = {**INFIX, "//": Binding.PRODUCT, "%": Binding.PRODUCT, "neg": Binding.SIGN, "**": Binding.POWER}
_BINDINGS |= {"relation": Binding.RELATION, "other": Binding.OR}
_KINDS: dict[type, str] = {
    ast.Attribute: "T",
    ast.Subscript: "index",
    ast.Slice: "slice",
    ast.GeneratorExp: "loop",
    ast.ListComp: "loop",
    ast.List: "list",
    ast.Tuple: "list",
    ast.Compare: "relation",
}


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text after splices that do not overlap."""
    for start, end, new in sorted(splices, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def first_statement(text: str, statement: str) -> Splice:
    """The splice that puts a statement before all others, on a line of its own if they have theirs."""
    return Splice(0, 0, statement + ("\n" if "\n" in text.strip() else "; "))


@dataclass(eq=False)
class Phrase:
    text: str
    binding: int = Binding.ATOM

    def within(self, at_least: int) -> str:
        return self.text if self.binding >= at_least else f"({self.text})"


def infix(left: Phrase, sign: str, right: Phrase) -> Phrase:
    if sign == "**":
        return Phrase(f"{left.within(Binding.ATOM)}**{right.within(Binding.SIGN)}", Binding.POWER)
    binding = INFIX[sign]
    return Phrase(f"{left.within(binding)} {sign} {right.within(binding + (sign not in '+*'))}", binding)


def call(name: str, *arguments: Phrase) -> Phrase:
    return Phrase(f"{name}({', '.join(argument.text for argument in arguments)})")


@dataclass(eq=False, kw_only=True)
class Piece(Phrase):
    """One expression. Its place takes in the brackets around it, and its text does not."""

    kind: str  # "name", "number", "call", "neg", the sign of an operator, or a value of _KINDS
    start: int
    end: int
    signs: list[Token]  # its operator, the signs of a relation, or the name that it calls
    parts: list[Piece]
    tree: Node | None  # of a quantity that could be read
    parent: Piece | None = field(default=None, repr=False)

    def __iter__(self) -> Iterator[Piece]:
        yield self
        for part in self.parts:
            yield from part

    @property
    def name(self) -> str:
        """Of the function that it calls."""
        return self.signs[0].text if self.kind == "call" else ""

    def may_have_axes(self, *counts: int) -> bool:
        if self.tree is None:
            return self.kind not in ("relation", "other", "slice", "loop", "list")
        return len(self.tree.shape) in counts

    def becomes(self, phrase: Phrase) -> Splice:
        """The splice that puts a phrase in its place, in brackets only if they are needed there."""
        outer, needed = self.parent, int(Binding.OR)
        if outer and outer.kind in ("T", "index", "**") and self is outer.parts[0]:
            needed = Binding.ATOM
        elif outer and outer.kind in ("**", "neg"):
            needed = Binding.SIGN
        elif outer and outer.binding < Binding.SIGN:
            regroups = outer.kind in ("+", "*", "@") and self.end - self.start == len(self.text)
            needed = outer.binding + (self is not outer.parts[0] and not regroups)
        return Splice(self.start, self.end, phrase.within(needed))


@dataclass(frozen=True)
class Line:
    kind: str  # "declare", "draw", "define", "function", "assume" or "claim"
    start: int
    names: list[str]
    piece: Piece
    known: dict[str, Node]  # the quantities that it may mention


class _Notetaker(Reader):
    def __init__(self) -> None:
        super().__init__()
        self.trees: dict[ast.expr, Node] = {}
        self.known: dict[Source, dict[str, Node]] = {}

    def read(self, source: Source, tree: ast.expr, scope: Scope) -> Any:
        if tree is source.tree:
            self.known[source] = {name: x.node for name, x in scope.items() if isinstance(x, Term)}
        if isinstance(value := super().read(source, tree, scope), Term):
            self.trees[tree] = value.node
        return value


def lines_of(text: str) -> list[Line]:
    """The statements of a claim, read as far as their first mistake. Raises IllFormed at one of syntax."""
    lines, reader = parser.split(text), _Notetaker()
    with suppress(IllFormed):
        parser.read(text, lines, reader)
    starts = (tokens[0].start for tokens in statements(text))
    return [
        Line(
            line.kind,
            start,
            [name.text for name in line.names],
            _piece(line.source, line.source.tree, reader),
            reader.known.get(line.source, {}),
        )
        for start, line in zip(starts, lines, strict=True)
    ]


def without_expectation(text: str) -> str:
    """A claim that has been changed is no longer a known erratum."""
    splices = []
    with suppress(IllFormed):
        for tokens in statements(text):
            if tokens[0].text == "expected" and any(token.kind == "string" for token in tokens):
                rest = text[tokens[-1].end :]
                splices.append(Splice(tokens[0].start, len(text) - len(rest.lstrip("; \t\r\n")), ""))
    return spliced(text, splices)


def _piece(source: Source, tree: ast.expr, reader: _Notetaker) -> Piece:
    tokens = source.tokens
    first, last = map(tokens.index, source.ends(tree))
    text = source.text[tokens[first].start : tokens[last].end]
    parts = [_piece(source, part, reader) for part in _parts(tree)]
    own = [t for t in tokens[first : last + 1] if not any(part.start <= t.start < part.end for part in parts)]
    kind = _kind(tree, own or [tokens[last]])
    while _is_bracketed(tokens, first, last):
        first, last = first - 1, last + 1
    piece = Piece(
        text,
        _BINDINGS.get(kind, Binding.ATOM),
        kind=kind,
        start=tokens[first].start,
        end=tokens[last].end,
        signs=own,
        parts=parts,
        tree=reader.trees.get(tree),
    )
    for part in parts:
        part.parent = piece
    return piece


def _parts(tree: ast.expr) -> list[ast.expr]:
    if isinstance(tree, ast.Call):
        return tree.args
    if isinstance(tree, ast.GeneratorExp | ast.ListComp):
        return [tree.elt, *(part for loop in tree.generators for part in (loop.iter, *loop.ifs))]
    return [part for part in ast.iter_child_nodes(tree) if isinstance(part, ast.expr)]


def _kind(tree: ast.expr, own: list[Token]) -> str:
    match tree:
        case ast.Name():
            return own[0].kind
        case ast.Call(ast.Name()):
            return "call"
        case ast.UnaryOp(ast.USub()):
            return "neg"
        case ast.BinOp():
            return "relation" if own[0].text in RELATIONS else own[0].text
    return _KINDS.get(type(tree), "other")


def _is_bracketed(tokens: list[Token], first: int, last: int) -> bool:
    """Whether round brackets enclose these tokens, other than those of a call."""
    if first == 0 or last + 1 == len(tokens) or (tokens[first - 1].text, tokens[last + 1].text) != ("(", ")"):
        return False
    return (
        first == 1 or tokens[first - 2].kind != "name" or tokens[first - 2].text in ("and", "or", "not", "in", "if")
    )
