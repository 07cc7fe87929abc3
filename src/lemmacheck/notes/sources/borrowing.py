"""The macros that a course defines around a document. Site builders load them in ways that we do not follow."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lemmacheck.discovery import TEX
from lemmacheck.notes.sources.macros import Macro, defined_in
from lemmacheck.notes.sources.tokens import TooLarge

_LENDERS = (*TEX, ".sty", ".cls", ".md", ".qmd", ".rmd", ".yml", ".yaml", ".html", ".js")
_ANNEX = re.compile(r"_(?:includes|layouts|static)|includes?|macros|styles?|common|preamble|(?:la)?tex")
_DEFINITION = re.compile(r"\\(?:newcommand|providecommand|def|Declare[A-Z]\w+|NewDocumentCommand)\b")
_REDEFINED = re.compile(r"\\(?:renewcommand|let)\*?\s*\{?(\\[a-zA-Z]+)")
# MathJax, KaTeX and MyST list macros as `name: "body"` or `name: ["body", 2]`, one a line, below one of these keys.
_LIST = re.compile(r"""\b(?:[mM]acros|math)["']?\s*:\s*\{?[ \t]*((?:\n.*\\.*)+)""")
_ENTRY = re.compile(r"""(?m)^\s*["']?\\*([a-zA-Z]+)["']?\s*:\s*\[?\s*(["'])(.*?)\2""")


def lenders(folder: Path) -> Iterator[Path]:
    """The files of a folder that may define macros, and those of subfolders with names such as `macros`."""
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            path = folder / name
            if path.suffix.lower() in _LENDERS:
                yield path
            elif _ANNEX.fullmatch(name):
                yield from (file for file in sorted(path.glob("*")) if file.suffix.lower() in _LENDERS)


def agreed(texts: Iterable[str]) -> dict[str, Macro]:
    """The macros that mean the same in every text that defines them."""
    meanings: dict[str, dict[object, Macro]] = {}
    for text in texts:
        for name, macro in _new_macros(text).items():
            body = tuple(token.text for token in macro.body if not token.text.isspace())
            meanings.setdefault(name, {})[body, *macro.parameters] = macro
    return {name: macro for name, found in meanings.items() if len(found) == 1 for macro in found.values()}


def _new_macros(text: str) -> dict[str, Macro]:
    """A command that one file redefines keeps its usual meaning in the others."""
    entries = (entry for listed in _LIST.findall(text) for entry in _ENTRY.findall(listed))
    sources = [*(_as_tex(name, body) for name, _, body in entries), *filter(_DEFINITION.search, text.split("\n\n"))]
    try:
        macros = defined_in("\n\n".join(sources))
    except TooLarge:
        return {}
    redefined = set(_REDEFINED.findall(text))
    return {name: macro for name, macro in macros.items() if name not in redefined}


def _as_tex(name: str, body: str) -> str:
    count, body = max(re.findall(r"#(\d)", body), default="0"), body.replace("\\\\", "\\")
    return f"\\newcommand\\{name}[{count}]{{{body}}}"
