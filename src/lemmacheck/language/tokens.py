"""Claim text as people type it, cut into statements of tokens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.language import limits
from lemmacheck.language.errors import IllFormed, PastLimit, Spot

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TOKEN = re.compile(
    rf"""(?P<space>\\\r?\n|[^\S\n]+|[\ufeff\u200b-\u200d\u2060]|\#[^\n]*)
       | (?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
       | (?P<superscript>[{SUPERSCRIPTS}]+)
       | (?P<name>[^\W\d{SUPERSCRIPTS}ᵀ](?:[^\W{SUPERSCRIPTS}ᵀ]|[\u0300-\u036f])*)
       | (?P<string>["'“‘][a-z -]*["'”’])
       | (?P<sign>\*\*|//|<<|>>|[<>=!]=|[-+*/@%<>=()\[\],:;.~\n])
       | (?P<other>.)""",
    re.VERBOSE,
)
_PASTED = {
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("·×⋅∗", "*"),
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("⪯≼", "<<"),
    **dict.fromkeys("⪰≽", ">>"),
    "^": "**",
    "≠": "!=",
    "÷": "/",
    "∼": "~",
    "∞": "inf",
    "ᵀ": ". T",
}
_HINTS = {
    **dict.fromkeys("'’′", "a transpose is `.T`"),
    "|": "write `abs(x)`, `norm(x)` or `or`",
    "&": "write `and`",
    "!": "write `factorial(n)` or `not`",
    "√": "write `sqrt(x)`",
    **dict.fromkeys("\\${}", "claim text is not LaTeX; `lemmacheck audit` reads notes"),
}
_CLOSERS = {")": "(", "]": "["}


class Token(NamedTuple):
    kind: str  # "name", "number", "string" or "sign"
    text: str
    start: int
    end: int


def statements(text: str) -> list[list[Token]]:
    """The tokens of each statement. A line break inside brackets ends nothing."""
    if len(text) > limits.TEXT_LENGTH:
        raise PastLimit(f"a claim may have at most {limits.TEXT_LENGTH:,} characters")

    def refuse(token: Token, message: str) -> IllFormed:
        return IllFormed(message, Spot.within(text, token.start, token.end))

    found: list[list[Token]] = [[]]
    brackets: list[Token] = []
    for token in _tokens(text):
        if token.text in ("\n", ";") and not brackets:
            found.append([])
            continue
        if token.text in ("(", "["):
            brackets.append(token)
            if len(brackets) > limits.BRACKETS:
                spot = Spot.within(text, token.start, token.end)
                raise PastLimit(f"brackets are nested more than {limits.BRACKETS} deep", spot)
        elif token.text in _CLOSERS and (not brackets or brackets.pop().text != _CLOSERS[token.text]):
            raise refuse(token, f"this `{token.text}` closes no `{_CLOSERS[token.text]}`")
        if token.text != "\n":
            found[-1].append(token)
    if brackets:
        raise refuse(brackets[-1], f"this `{brackets[-1].text}` is never closed")
    return [tokens for tokens in found if tokens]


def _tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", match[0]
        if kind in ("superscript", "other"):
            yield from _respelled(match)
        elif kind != "space":
            yield Token(kind, word if word.isascii() else _normalised(word), *match.span())


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def _respelled(match: re.Match[str]) -> list[Token]:
    """What a superscript or a pasted sign looks like, in ASCII."""
    text = match[0]
    if match.lastgroup == "superscript":
        spelled = "** " + _normalised(text).replace("-", "- ")
    elif text in _PASTED:
        spelled = _PASTED[text]
    else:
        shown = (
            f"`{text}`" if text.isascii() and text.isprintable() else unicodedata.name(text, ascii(text)).lower()
        )
        hint = f"; {_HINTS[text]}" if text in _HINTS else ""
        raise IllFormed(f"{shown} has no meaning in a claim{hint}", Spot.within(match.string, *match.span()))
    return [
        Token("name" if part.isalpha() else "number" if part.isdigit() else "sign", part, *match.span())
        for part in spelled.split()
    ]
