"""Claim text, statement by statement. Nothing in it is ever executed."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lemmacheck.language.arithmetic import inf, pi
from lemmacheck.language.captures import refuse_captured_variable
from lemmacheck.language.domains import Domain, size
from lemmacheck.language.errors import IllFormed, Spot
from lemmacheck.language.expressions import Reader, as_tree
from lemmacheck.language.proposition import Proposition
from lemmacheck.language.source import KEYWORDS, Source
from lemmacheck.language.terms import named, statement, wrap
from lemmacheck.language.tokens import Token, statements
from lemmacheck.language.tree import Node

EXPECTATIONS = ("refuted", "ill-formed", "inconclusive", "proved", "survived")
_CONSTANTS = {"pi": pi, "π": pi, "inf": inf}
# Over the outline of a statement, in which each name is an `n` and each string an `s`.
_HEADS = {
    "declare": re.compile(r"n(,n)*:"),
    "draw": re.compile(r"n(,n)*~"),
    "define": re.compile(r"n="),
    "function": re.compile(r"n\(n(,n)*\)="),
}


@dataclass(frozen=True)
class Line:
    kind: str  # a key of _HEADS, "assume" or "claim"
    names: list[Token]
    source: Source


def parse(text: str) -> Proposition:
    """The proposition that claim text states."""
    return read(text, split(text), Reader())


def read(text: str, lines: list[Line], reader: Reader) -> Proposition:
    return _Parser(text, lines, reader).proposition()


def split(text: str) -> list[Line]:
    """The statements of a claim, checked for their syntax alone."""
    lines = [_line(text, tokens) for tokens in statements(text) if _expectation(text, tokens) is None]
    if not lines:
        raise IllFormed("there is no claim here")
    for line in lines:
        if (line.kind == "claim") != (line is lines[-1]):
            hint = "; an equation is written with `==`" if line.kind in ("define", "function") else ""
            message = (
                f"the last statement is the claim, and has to be a relation{hint}"
                if line is lines[-1]
                else "only the last statement is the claim; put a hypothesis in `assume(...)`, or join with `and`"
            )
            raise IllFormed(message, line.source.spot(line.source.tree))
    return lines


def expected_verdict(text: str) -> str | None:
    """What `expected(...)` names, even in a claim that is ill-formed."""
    with suppress(IllFormed):
        return next(filter(None, (_expectation(text, tokens) for tokens in statements(text))), None)
    return None


def _outline(tokens: list[Token]) -> str:
    marks = {"name": "n", "string": "s", "number": "0"}
    return "".join(
        "?" if t.text in KEYWORDS or (t.kind == "sign" and len(t.text) > 1) else marks.get(t.kind, t.text)
        for t in tokens
    )


def _expectation(text: str, tokens: list[Token]) -> str | None:
    if tokens[0].text != "expected" or _outline(tokens) != "n(s)":
        return None
    if (verdict := tokens[2].text[1:-1]) not in EXPECTATIONS:
        spot = Spot.within(text, tokens[2].start, tokens[2].end)
        raise IllFormed(f"the expected verdict is one of {', '.join(EXPECTATIONS)}", spot)
    return verdict


def _line(text: str, tokens: list[Token]) -> Line:
    outline = _outline(tokens)
    for kind, pattern in _HEADS.items():
        if head := pattern.match(outline):
            if head.end() == len(tokens):
                raise IllFormed(
                    "something is missing after this", Spot.within(text, tokens[-1].start, tokens[-1].end)
                )
            names = [token for token in tokens[: head.end()] if token.kind == "name"]
            return Line(kind, names, Source(text, tokens[head.end() :]))
    if tokens[0].text == "assume" and outline.startswith("n(") and outline.endswith(")"):
        return Line("assume", [], Source(text, tokens[1:]))
    return Line("claim", [], Source(text, tokens))


class _Parser:
    def __init__(self, text: str, lines: list[Line], reader: Reader) -> None:
        self.text, self.lines, self.reader = text, lines, reader
        self.symbols: list[Node] = []
        self.hypotheses: list[Node] = []
        self.scope: dict[str, Any] = dict(_CONSTANTS)
        declared = {token.text for line in lines for token in line.names[: 1 if line.kind == "function" else None]}
        for line in lines:
            local = line.source.loop_names() | {token.text for token in line.names}
            for name in line.source.names_used_as_sizes():
                if name not in declared | local and name not in self.scope:
                    self.scope[name] = size(name)

    def proposition(self) -> Proposition:
        for line in self.lines:
            try:
                if line.kind == "claim":
                    goal = statement(self._value(line)).node
                    self.reader.captured.refuse_if_random([*self.hypotheses, goal])
                    return Proposition.of(goal, self.hypotheses, self.symbols)
                self._take(line)
            except IllFormed as error:
                error.spot = error.spot or line.source.spot(line.source.tree)
                raise
            except RecursionError:
                raise line.source.too_deep() from None
        raise AssertionError("the last line is the claim")

    def _value(self, line: Line) -> Any:
        return self.reader.read(line.source, line.source.tree, self.scope)

    def _take(self, line: Line) -> None:
        if line.kind == "assume":
            value = self._value(line)
            self.hypotheses += [statement(part).node for part in (value if isinstance(value, list) else [value])]
        elif line.kind == "define":
            self._introduce(line.names[0], wrap(named(line.names[0].text, as_tree(self._value(line)))))
        elif line.kind == "function":
            self._introduce(line.names[0], self._function(line))
        else:
            self._declare(line)

    def _declare(self, line: Line) -> None:
        domain = self._value(line)
        if not isinstance(domain, Domain):
            raise IllFormed("a domain such as `real()` or `psd(n)`, or a law such as `normal(n)`, is needed here")
        if (domain.symbol == "random") != (line.kind == "draw"):
            raise IllFormed("a law follows `~`, and a domain follows `:`")
        for token in line.names:
            self._introduce(token, symbol := domain.member(token.text))
            self.symbols.append(symbol.node)

    def _introduce(self, token: Token, value: Any) -> None:
        if self.scope.get(token.text) is not _CONSTANTS.get(token.text):
            raise IllFormed(f"`{token.text}` is declared twice", Spot.within(self.text, token.start, token.end))
        self.scope[token.text] = value

    def _function(self, line: Line) -> Callable[..., Any]:
        name, *parameters = (token.text for token in line.names)
        scope = dict(self.scope)  # a function sees only what came before it, so it cannot call itself

        if len(set(parameters)) < len(parameters):
            raise IllFormed(f"`{name}` has two parameters with one name")
        read = self.reader.body(line.source, line.source.tree, scope, parameters)

        def call(*values: Any) -> Any:
            if len(values) != len(parameters):
                raise IllFormed(f"the arguments do not fit `{name}({', '.join(parameters)})`")
            args = [as_tree(value) for value in values]
            body = self.reader.captured.read(dict(zip(parameters, args, strict=True)), read)
            refuse_captured_variable(body, args, read)
            return wrap(named(name, body, *args))

        return call
