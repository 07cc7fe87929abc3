"""The files of a course: which to read, what they include, and what must not be opened."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lemmacheck.notes.sources.macros import Expander, usual_macros
from lemmacheck.notes.sources.markdown import markdown_tokens, notebook_tokens
from lemmacheck.notes.sources.passages import Passage, passages
from lemmacheck.notes.sources.tokens import DIRECTIVE, Token, TooLarge, tokenize

TEX = (".tex", ".ltx")
SUFFIXES = (*TEX, ".md", ".markdown", ".qmd", ".rmd", ".ipynb", ".txt")
DECLARATIONS = ".lemmacheck"
MAX_BYTES = 20_000_000
MAX_INCLUDES = 1000
MAX_NESTING = 30

_VERBATIM = re.compile(
    r"(?P<kept>\\[\\%]|%.*)"
    r"|\\begin\{(?P<name>[vV]erbatim|lstlisting|minted|comment|tikzpicture)\*?\}(?s:.*?)(?:\\end\{(?P=name)\*?\}|\Z)"
    r"|\\verb\*?(?P<mark>[^a-zA-Z\s]).{0,500}?(?P=mark)|(?<=^\\end\{document\})(?s:.+)",
    re.MULTILINE,
)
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

    def documents(self, path: Path) -> Iterator[list[Passage]]:
        """The documents at `path`. A chapter that a main file includes is read once, as part of it."""
        if not path.is_dir():
            yield self._document(path)
            return
        found = sorted(_notes_under(path), key=lambda file: (not self._is_main(file), file))
        if not found:
            raise UnreadableNotes(f"{path}: no notes here; looked for {', '.join(SUFFIXES)}")
        for file in found:
            try:
                if file.resolve() not in self.seen:
                    yield self._document(file)
            except UnreadableNotes as error:
                self.warnings.append(str(error))

    def _document(self, path: Path) -> list[Passage]:
        if path.suffix.lower() == ".pdf":
            raise UnreadableNotes(f"{path}: a PDF has lost its formulas; give its LaTeX or Markdown source")
        if path.exists() and path.suffix.lower() not in SUFFIXES:
            raise UnreadableNotes(f"{path}: not a kind of notes that can be read ({', '.join(SUFFIXES)})")
        document = _Document(self, [path.parent])
        try:
            if path.suffix.lower() in TEX and not self._is_main(path) and (main := self._main_file(path)):
                document.borrow_preamble(main)
            return list(passages(document.read(path)))
        except TooLarge as error:
            raise UnreadableNotes(str(error)) from None

    def warn(self, site: Token, message: str) -> None:
        self.warnings.append(f"{site.file}:{site.line}: {message}")

    def text(self, path: Path) -> str:
        if not path.resolve().is_relative_to(self.root.resolve()):
            raise UnreadableNotes(f"{path} lies outside {self.root}; allow it with --root")
        return _read(path)

    def _is_main(self, path: Path) -> bool:
        try:
            return path.suffix.lower() in TEX and bool(_MAIN_FILE.search(self.text(path)))
        except UnreadableNotes:
            return False

    def _main_file(self, chapter: Path) -> Path | None:
        """The nearest main file, preferring one that names the chapter."""
        folders = [folder for folder in chapter.resolve().parents if folder.is_relative_to(self.root.resolve())]
        mains = [file for folder in folders for file in sorted(folder.glob("*.tex")) if self._is_main(file)]
        return min(mains, key=lambda main: chapter.stem not in self.text(main), default=None)

    def tokens(self, path: Path) -> list[Token]:
        """The tokens of one file, with those of its declarations file put in their places."""
        text, name = self.text(path), os.path.normpath(path)
        self.seen.add(path.resolve())
        if path.suffix.lower() == ".ipynb":
            try:
                tokens = notebook_tokens(text, name)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StopIteration):
                raise UnreadableNotes(f"{path}: not a Jupyter notebook of format 4") from None
        elif path.suffix.lower() in SUFFIXES[len(TEX) :]:
            tokens = markdown_tokens(text, name)
        else:
            tokens = tokenize(
                _VERBATIM.sub(lambda match: match["kept"] or " " + "\n" * match[0].count("\n"), text), name
            )
        beside = path.with_name(path.name + DECLARATIONS)
        if self.declarations:
            return _with_declarations(tokens, _read(self.declarations), str(self.declarations))
        return _with_declarations(tokens, self.text(beside), str(beside)) if beside.exists() else tokens


class _Document:
    """One main file and what it includes, which share their macros."""

    def __init__(self, course: Course, folders: list[Path]) -> None:
        self.course, self.folders, self.warn = course, folders, course.warn
        self.expander = Expander(self.include, self.warn, dict(usual_macros()))
        self.open: list[Path] = []
        self.includes = 0

    def read(self, path: Path) -> list[Token]:
        tokens = self.course.tokens(path)
        self.open.append(path)
        tokens = self.expander.expand(tokens)
        self.open.pop()
        return tokens

    def borrow_preamble(self, main: Path) -> None:
        self.folders.insert(0, main.parent)
        preamble = self.course.text(main).partition("\\begin{document}")[0]
        self.expander.expand(tokenize(preamble, str(main)))

    def include(self, name: str, suffix: str, site: Token) -> list[Token]:
        folders = [*self.folders, *(path.parent for path in reversed(self.open))]
        root = self.course.root.resolve()
        folders += [above for above in self.folders[0].resolve().parents if above.is_relative_to(root)]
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
    folder = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)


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


def _notes_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name for name in folders if name[0] != "." and name not in ("node_modules", "_site", "_build")
        ]
        yield from (Path(parent, name) for name in names if name.lower().endswith(SUFFIXES))


def _with_declarations(tokens: Sequence[Token], text: str, file: str) -> list[Token]:
    """Lines under `[line N]` act as comments typed above line N; those before any such mark hold throughout."""
    waiting, line = [], 0
    for number, statement in enumerate(text.split("\n"), 1):
        statement = re.sub(r"^(?:%|<!--)?\s*lemmacheck\s*:|-->$", "", statement.strip()).strip()
        if mark := re.fullmatch(r"\[\s*line (\d{1,9})\s*\]\s*(?:#.*)?", statement):
            line = int(mark[1])
        elif statement and not statement.startswith("#"):
            waiting.append((line, Token(DIRECTIVE + statement, file, number)))
    waiting.sort(key=lambda entry: entry[0])
    merged = []
    for token in tokens:
        while waiting and waiting[0][0] <= token.line:
            merged.append(waiting.pop(0)[1])
        merged.append(token)
    return merged
