"""Finding the formulas, words and headings in a document whose macros are expanded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from lemmacheck.notes.sources.tokens import DIRECTIVE, PARAGRAPH, Stream, Token, WaryStream, spell

MAX_FORMULA = 20_000  # tokens

_DISPLAYS = {
    "equation", "align", "alignat", "flalign", "eqnarray", "gather", "multline", "displaymath", "math",
    "dmath", "IEEEeqnarray", "aligned", "split",
}  # fmt: skip
_HEADINGS = {"\\part": 0, "\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
_NOT_WORDS = {"\\label", "\\cite", "\\citep", "\\citet", "\\url", "\\href", "\\includegraphics", "\\index"}


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class Formula:
    tokens: Sequence[Token]
    display: bool


@dataclass(frozen=True)
class Heading:
    level: int


@dataclass(frozen=True)
class Environment:
    edge: Literal["begin", "end"]
    name: str


@dataclass(frozen=True)
class Directive:
    """What follows `lemmacheck:` in a comment."""

    token: Token


Passage = Words | Formula | Heading | Environment | Directive


def passages(tokens: Sequence[Token]) -> Iterator[Passage]:
    stream = WaryStream(tokens)
    words: list[str] = []
    previous = Token("")
    while stream:
        token = stream.pop()
        found = _passage(token, stream, starts_line=(previous.file, previous.line) != (token.file, token.line))
        if found is None:
            words.append(_as_words(token, stream))
        else:
            yield Words("".join(words))
            words.clear()
            if isinstance(found, Formula):
                yield from (_directive(inner) for inner in found.tokens if inner.text.startswith(DIRECTIVE))
            yield found
        if not token.text.isspace():
            previous = token
    yield Words("".join(words))


def _as_words(token: Token, stream: Stream) -> str:
    if token.text in _NOT_WORDS:
        stream.optional()
        stream.argument()
    if token.text in ("\\item", "\\par"):
        return PARAGRAPH
    if token.text in ("\\ref", "\\eqref", "\\cref", "\\Cref"):
        stream.argument()
        return "(ref)"
    return " " if token.text[0] in "\\~" else "" if token.text in "{}*" else token.text


def _directive(token: Token) -> Directive:
    return Directive(token.saying(token.text.removeprefix(DIRECTIVE)))


def _passage(token: Token, stream: WaryStream, starts_line: bool) -> Passage | None:
    match token.text:
        case "$" if stream and stream.pending[-1].text == "$":
            stream.pop()
            return _formula(stream, ["$", "$"], display=starts_line)
        case "$" | "\\(":
            return _formula(stream, ["$" if token.text == "$" else "\\)"], display=False)
        case "\\[":
            return _formula(stream, ["\\]"], display=True)
        case "\\ensuremath":
            return Formula(stream.argument(), display=False)
        case "\\begin":
            name = stream.argument()
            if spell(name).rstrip("*") not in _DISPLAYS:
                return Environment("begin", spell(name))
            if spell(name).startswith(("alignat", "IEEE")):
                stream.argument()
            return _formula(stream, ["\\end", "{", *(part.text for part in name), "}"], display=True)
        case "\\end":
            return Environment("end", stream.name())
        case text if text in _HEADINGS:
            stream.accept("*")
            stream.optional()
            stream.argument()
            return Heading(_HEADINGS[text])
    return _directive(token) if token.text.startswith(DIRECTIVE) else None


def _formula(stream: WaryStream, closer: list[str], display: bool) -> Formula | None:
    """Take a formula up to `closer`. One that is never closed costs only its opening sign."""
    tokens = stream.enclosed(tuple(closer), _HEADINGS if display else {*_HEADINGS, PARAGRAPH}, MAX_FORMULA)
    return None if tokens is None else Formula(tokens, display)
