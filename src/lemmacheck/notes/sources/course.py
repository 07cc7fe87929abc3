"""The files of a course: which to read, what they include, and what must not be opened."""

import json
import os
import re
from collections import ChainMap, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lemmacheck.discovery import CLAIMS, NOTES, REPORT_MARK, TEX, files_under
from lemmacheck.notes.sources import borrowing
from lemmacheck.notes.sources.macros import Expander, Macro, usual_macros
from lemmacheck.notes.sources.markdown import markdown_tokens, notebook_tokens
from lemmacheck.notes.sources.passages import Passage, passages
from lemmacheck.notes.sources.tokens import DIRECTIVE, Token, TooLarge, limit_length, tokenize

DECLARATIONS = ".lemmacheck"
MAX_BYTES = 20_000_000
MAX_INCLUDES = 1000
MAX_NESTING = 30

_VERBATIM = re.compile(
    r"(?P<kept>\\[\\%]|%.*)"
    r"|\\begin\{(?P<name>[vV]erbatim|lstlisting|minted|comment|tikzpicture)\*?\}(?s:.*?)(?:\\end\{(?P=name)\*?\}|\Z)"
    r"|\\(?:url|href)\{[^{}\n]*\}"
    r"|\\verb\*?(?P<mark>[^a-zA-Z\s]).{0,500}?(?P=mark)|(?<=^\\end\{document\})(?s:.+)",
    re.MULTILINE,
)
_PDF = "a PDF has lost its formulas; give its LaTeX or Markdown source"
_MAIN_FILE = re.compile(r"^[^%\n]*\\documentclass(?!.*\{subfiles\})", re.MULTILINE)


class UnreadableNotes(Exception):
    """A path given to the audit cannot be read. The message says what to give instead."""


@dataclass
class Course:
    """Reads documents from inside `root`, and collects a warning for each thing that it leaves out."""

    root: Path
    declarations: Path | None = None
    warnings: list[str] = field(default_factory=list)
    seen: set[Path] = field(default_factory=set)

    def __post_init__(self) -> None:  # each chapter asks these of the same folders
        self._mains, self._macros = cache(self._mains_in), cache(self._macros_in)

    def documents(self, path: Path) -> Iterator[list[Passage]]:
        """The documents at `path`. A chapter that a main file includes is read once, as part of it."""
        if not os.path.isdir(path):
            yield from self._document(path)
            return
        files = list(files_under(path))
        found = [file for file in files if file.suffix.lower() in NOTES]
        if not found:
            has_pdf = any(file.suffix.lower() == ".pdf" for file in files)
            raise UnreadableNotes(
                f"{path}: " + (_PDF if has_pdf else f"no notes here; looked for {', '.join(NOTES)}")
            )
        for file in sorted(found, key=lambda file: not self._is_main(file)):
            try:
                yield from self._document(file)
            except UnreadableNotes as error:
                self.warnings.append(str(error))

    def _document(self, path: Path) -> Iterator[list[Passage]]:
        """That of one file, unless it has been read already."""
        suffix = path.suffix.lower()
        if suffix == ".pdf":
            raise UnreadableNotes(f"{path}: {_PDF}")
        if suffix in CLAIMS:
            raise UnreadableNotes(f"{path}: claims are for `lemmacheck check`")
        if os.path.exists(path) and suffix not in NOTES:
            raise UnreadableNotes(f"{path}: not a kind of notes that can be read ({', '.join(NOTES)})")
        if _real(path) in self.seen:
            return
        folders = [] if self._is_main(path) else list(filter(self.holds, _real(path).parents))
        document = _Document(self, [path.parent], [self._macros(folder) for folder in folders])
        try:
            if suffix in TEX and (mains := [main for folder in folders for main in self._mains(folder)]):
                # The nearest, preferring one that names the chapter.
                document.borrow_preamble(min(mains, key=lambda main: path.stem not in self.text(main)))
            yield list(passages(document.read(path, self.declarations)))
        except TooLarge as error:
            raise UnreadableNotes(str(error)) from None

    def warn(self, site: Token, message: str) -> None:
        self.warnings.append(f"{site.file}:{site.line}: {message}")

    def holds(self, path: Path) -> bool:
        return _real(path).is_relative_to(_real(self.root))

    def text(self, path: Path) -> str:
        if not self.holds(path):
            raise UnreadableNotes(f"{path} lies outside {self.root}; allow it with --root")
        return _read(path)

    def _is_main(self, path: Path) -> bool:
        try:
            return path.suffix.lower() in TEX and bool(_MAIN_FILE.search(self.text(path)))
        except UnreadableNotes:
            return False

    def _mains_in(self, folder: Path) -> list[Path]:
        return list(filter(self._is_main, sorted(folder.glob("*.tex"))))

    def _macros_in(self, folder: Path) -> dict[str, Macro]:
        texts = []
        for file in borrowing.lenders(folder):
            with suppress(UnreadableNotes):
                texts.append(self.text(file))
        return borrowing.agreed(texts)

    def tokens(self, path: Path, declarations: Path | None) -> list[Token]:
        """The tokens of one file, with those of its declarations file put in their places."""
        tokens = _tokens(self.text(path), path)
        self.seen.add(_real(path))
        if declarations:  # named by the user, so it may lie anywhere
            return _with_declarations(tokens, _read(declarations), str(declarations))
        beside = path.with_name(path.name + DECLARATIONS)
        return _with_declarations(tokens, self.text(beside), str(beside)) if os.path.exists(beside) else tokens


class _Document:
    """One main file and what it includes, which share their macros."""

    def __init__(self, course: Course, folders: list[Path], borrowed: list[dict[str, Macro]]) -> None:
        self.course, self.folders, self.warn = course, folders, course.warn
        self.expander = Expander(self.include, self.warn, ChainMap({}, *borrowed, usual_macros()))
        self.open: list[Path] = []
        self.includes = self.length = 0

    def read(self, path: Path, declarations: Path | None = None) -> list[Token]:
        tokens = self.course.tokens(path, declarations)
        self.length += len(tokens)
        limit_length(self.length, str(path))
        self.open.append(path)
        tokens = self.expander.expand(tokens)
        self.open.pop()
        return tokens

    def borrow_preamble(self, main: Path) -> None:
        self.folders.insert(0, main.parent)
        self.expander.expand(_tokens(self.course.text(main).partition("\\begin{document}")[0], main))

    def include(self, name: str, suffix: str, site: Token) -> list[Token]:
        folders = [*self.folders, *(path.parent for path in reversed(self.open))]
        folders += filter(self.course.holds, _real(self.folders[0]).parents)
        candidates = [folder / (name + ending) for folder in folders for ending in (suffix, "")]
        path = next((candidate for candidate in candidates if os.path.isfile(candidate)), None)
        self.includes += path is not None
        if path is None:
            if suffix == ".tex":  # A package that is not in the course is one of TeX's own.
                self.warn(site, f"cannot find {name}, which is included here")
        elif any(path.samefile(other) for other in self.open):
            self.warn(site, f"{name} includes itself")
        elif len(self.open) >= MAX_NESTING or self.includes > MAX_INCLUDES:
            self.warn(site, f"{name} is left out: over {MAX_INCLUDES} includes, or {MAX_NESTING} deep")
        else:
            try:
                return self.read(path)
            except UnreadableNotes as error:
                self.warn(site, str(error))
        return []


def course_root(path: Path) -> Path:
    """The git repository that holds `path`, or else its folder."""
    folder = _real(path if os.path.isdir(path) else path.parent)
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), folder)


def _real(path: Path) -> Path:
    """With its links followed. `Path.resolve` would raise at a loop of them."""
    return Path(os.path.realpath(path))


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise UnreadableNotes(f"{path}: not a text file of at most {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise UnreadableNotes(f"{path}: {error.strerror}") from None
    if "\0" in text:
        raise UnreadableNotes(f"{path}: not UTF-8 text; save it as UTF-8")
    return text


def _tokens(text: str, path: Path) -> list[Token]:
    name, suffix = os.path.normpath(path), path.suffix.lower()
    if suffix == ".ipynb":
        try:
            return notebook_tokens(text, name)
        except json.JSONDecodeError as error:
            raise UnreadableNotes(f"{path}:{error.lineno}: not a Jupyter notebook, nor JSON: {error.msg}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StopIteration):
            raise UnreadableNotes(f"{path}: not a Jupyter notebook of format 4") from None
    if suffix in NOTES and suffix not in TEX:
        return [] if text.rstrip().endswith(REPORT_MARK) else markdown_tokens(text, name)
    return tokenize(_VERBATIM.sub(lambda match: match["kept"] or " " + "\n" * match[0].count("\n"), text), name)


def _with_declarations(tokens: Sequence[Token], text: str, file: str) -> list[Token]:
    """Lines under `[line N]` act as comments typed above line N; those before any such mark hold throughout."""
    placed, line = [], 0
    for number, statement in enumerate(text.split("\n"), 1):
        statement = re.sub(r"^(?:%|<!--)?\s*lemmacheck\s*:|-->$", "", statement.strip()).strip()
        if mark := re.fullmatch(r"\[\s*line (\d{1,9})\s*\]\s*(?:#.*)?", statement):
            line = int(mark[1])
        elif statement and not statement.startswith("#"):
            placed.append((line, Token(DIRECTIVE + statement, file, number)))
    waiting, merged = deque(sorted(placed, key=lambda entry: entry[0])), []
    for token in tokens:
        while waiting and waiting[0][0] <= token.line:
            merged.append(waiting.popleft()[1])
        merged.append(token)
    return merged
