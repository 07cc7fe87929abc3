"""Bounded expansion of an author's macros. Nothing is executed: tokens are only replaced by tokens."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from lemmacheck.notes.sources.tokens import Stream, Token, TooLarge, WaryStream, spell, tokenize

MAX_TOKENS_A_CALL = 50_000
MAX_TOKENS_A_DOCUMENT = 2_000_000

# A definition that draws a symbol from boxes says less than the symbol's name, so it is ignored.
_TYPESETTING = {"\\mathaccent", "\\kern", "\\hbox", "\\vbox", "\\setbox", "\\mathpalette", "\\ooalign", "\\csname"}
_STRUCTURE = {"\\begin", "\\end", "\\chapter", "\\section", "\\subsection", "\\left", "\\right", "\\[", "\\]"}
_INCLUDES = {"\\input": ".tex", "\\include": ".tex", "\\subfile": ".tex", "\\import": ".tex", "\\subimport": ".tex"}
_PACKAGES = {"\\usepackage": ".sty", "\\RequirePackage": ".sty", "\\documentclass": ".cls"}


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    # What ends each parameter: "" for an ordinary argument.
    parameters: Sequence[str] = ()
    default: Sequence[Token] | None = None
    opener: str = ""
    starred: bool = False
    # An alias of a built-in command keeps that meaning when the command is redefined.
    final: bool = False

    def call(self, site: Token, stream: Stream) -> list[Token]:
        if self.starred:
            stream.accept("*")
        if self.opener:
            stream.accept(self.opener)
        arguments: list[Sequence[Token]] = []
        if self.default is not None:
            given = stream.optional()
            arguments.append([site.saying(token.text) for token in self.default] if given is None else given)
        arguments += [stream.until(end) if end else stream.argument() for end in self.parameters[len(arguments) :]]
        result: list[Token] = []
        for text, _, _ in self.body:
            if text[0] != "#" or len(text) == 1:
                result.append(site.saying(text))
            elif text[1] == "#":
                result.append(site.saying(text[1:]))
            elif 0 < int(text[1]) <= len(arguments) and len(result) <= MAX_TOKENS_A_CALL:
                result += arguments[int(text[1]) - 1]
        return result


Macros = ChainMap[str, Macro]  # a document's own, and then those that it may fall back on


@dataclass
class Expander:
    """Expands one document. `include(name, suffix, site)` gives the expanded tokens of another file."""

    include: Callable[[str, str, Token], list[Token]]
    warn: Callable[[Token, str], None]
    macros: Macros = field(default_factory=ChainMap)
    produced: int = 0

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        stream, output = WaryStream(tokens), []
        floor, fuel = len(stream), 0  # Tokens above the floor came from the macro being expanded.
        while stream:
            typed = len(stream) <= floor
            token = stream.pop()
            if token.text[0] != "\\":
                output.append(token)
            elif macro := self._macro(token, stream):
                replacement = macro.call(token, stream)
                if typed:
                    fuel = MAX_TOKENS_A_CALL
                floor = len(stream) if typed else min(floor, len(stream))
                fuel -= self._charge(token, replacement)
                if fuel < 0:
                    self.warn(token, f"{token.text} expands without end, so it is left as it stands")
                    self.macros[token.text] = Macro([token], final=True)
                    del stream.pending[floor:]
                    output.append(token)
                elif macro.final:
                    output += replacement
                else:
                    stream.push(replacement)
            else:
                output += self._command(token, stream)
            floor = min(floor, len(stream))
        return output

    def _charge(self, site: Token, replacement: list[Token]) -> int:
        self.produced += len(replacement) + 1
        if self.produced > MAX_TOKENS_A_DOCUMENT:
            raise TooLarge(f"{site.file}:{site.line}: macros expand to over {MAX_TOKENS_A_DOCUMENT:,} tokens")
        return len(replacement) + 1

    def _macro(self, token: Token, stream: Stream) -> Macro | None:
        if token.text not in ("\\begin", "\\end"):
            return self.macros.get(token.text)
        name = stream.argument()
        macro = self.macros.get(token.text + " " + spell(name))
        if macro is None:
            stream.push([token.saying("{"), *name, token.saying("}")])
        return macro

    def _command(self, token: Token, stream: Stream) -> list[Token]:
        """Carry out a definition or an include. Any other command stands for itself."""
        if definer := _DEFINERS.get(token.text):
            stream.accept("*")
            for name, macro in definer(stream, self.macros).items():
                drawn = any(text in _TYPESETTING or "@" in text[1:] for text, _, _ in macro.body)
                if not drawn and name not in _STRUCTURE:
                    self.macros[name] = macro
            return []
        if token.text in _INCLUDES:
            name = stream.name() if stream.peek() == "{" else _bare_name(stream)
            if token.text.endswith("import"):
                name += "/" + stream.name()
            return self.include(name, ".tex", token)
        if token.text in _PACKAGES:
            stream.optional()
            for name in stream.name().split(","):
                self.include(name.strip(), _PACKAGES[token.text], token)
            return []
        if token.text == "\\iffalse":
            _skip_branch(stream)
            return []
        return [token]


def _skip_branch(stream: Stream) -> None:
    """Drop a conditional's first branch, with the conditionals inside it."""
    depth = 1
    while stream and depth:
        text = stream.pop().text
        depth += text.startswith("\\if") and text not in ("\\iff", "\\ifthenelse", "\\iftoggle")
        depth -= text == "\\fi" or (text == "\\else" and depth == 1)


def _bare_name(stream: Stream) -> str:
    stream.accept_spaces()
    name = ""
    while stream and not (text := stream.pop().text).isspace():
        name += text
    return name


def _signature(stream: Stream) -> tuple[list[str], list[Token] | None]:
    count = spell(stream.optional() or []).strip()
    return [""] * (int(count) if count in list("123456789") else 0), stream.optional()


def _newcommand(stream: Stream, _: Macros) -> dict[str, Macro]:
    name, signature = stream.name(), _signature(stream)
    return {name: Macro(stream.argument(), *signature)}


def _providecommand(stream: Stream, known: Macros) -> dict[str, Macro]:
    return {name: new for name, new in _newcommand(stream, known).items() if name not in known.maps[0]}


def _document_command(stream: Stream, _: Macros) -> dict[str, Macro]:
    name, letters, body = stream.name(), stream.name().replace(" ", ""), stream.argument()
    return {name: Macro(body, [""] * len(letters))} if set(letters) <= {"m"} else {}


def _newenvironment(stream: Stream, _: Macros) -> dict[str, Macro]:
    name, signature = stream.name(), _signature(stream)
    opening, closing = stream.argument(), stream.argument()
    if not any(token.text in ("\\begin", "\\[", "$") for token in opening):
        return {}  # Its name, such as "definition", says more than its fonts.
    return {f"\\begin {name}": Macro(opening, *signature), f"\\end {name}": Macro(closing)}


def _def(stream: Stream, _: Macros) -> dict[str, Macro]:
    name, ends = stream.name(), [""]
    for text, _file, _line in stream.until("{"):
        if text[0] == "#":
            ends.append("")
        elif text != " ":
            ends[-1] = text
    return {name: Macro(stream.until("}"), ends[1:], opener=ends[0])}


def _let(stream: Stream, known: Macros) -> dict[str, Macro]:
    name = stream.name()
    stream.accept("=")
    meaning = stream.argument()
    if spell(meaning) in ("\\relax", "\\undefined"):
        return {}
    return {name: known.get(spell(meaning), Macro(meaning, final=True))}


def _operator(stream: Stream, _: Macros) -> dict[str, Macro]:
    return {stream.name(): Macro([Token("\\operatorname"), Token("{"), *stream.argument(), Token("}")])}


def _delimiters(stream: Stream, _: Macros) -> dict[str, Macro]:
    name, left, right = stream.name(), stream.argument(), stream.argument()
    body = [Token("\\left"), *left, Token("#2"), Token("\\right"), *right]
    return {name: Macro(body, ["", ""], default=[], starred=True)}


_DEFINERS: dict[str, Callable[[Stream, Macros], dict[str, Macro]]] = {
    **dict.fromkeys(["\\newcommand", "\\renewcommand", "\\DeclareRobustCommand"], _newcommand),
    **dict.fromkeys(["\\newenvironment", "\\renewenvironment"], _newenvironment),
    **dict.fromkeys(["\\NewDocumentCommand", "\\RenewDocumentCommand"], _document_command),
    **dict.fromkeys(["\\def", "\\gdef", "\\edef", "\\xdef"], _def),
    "\\providecommand": _providecommand,
    "\\let": _let,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiters,
}


def defined_in(text: str) -> dict[str, Macro]:
    """The macros that some TeX defines by itself, without what it includes."""
    expander = Expander(lambda *_: [], lambda *_: None)
    expander.expand(tokenize(text))
    return dict(expander.macros)


@cache
def usual_macros() -> dict[str, Macro]:
    return defined_in(files(__package__).joinpath("usual.tex").read_text(encoding="utf-8"))
