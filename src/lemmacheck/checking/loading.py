"""Claims from `.claim` files, Python modules, folders and the bundled theorems."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import lemmacheck_theorems
from lemmacheck.checking.claim import Claim
from lemmacheck.discovery import NOTES, files_under, holds_claims
from lemmacheck.language import IllFormed, limits
from lemmacheck.language.errors import nearest
from lemmacheck.language.tokens import statements

_LIBRARY = Path(lemmacheck_theorems.__file__).parent
_ASSIGNMENT = re.compile(rb"([^\s:=]+) *[:=]")


class Unreadable(Exception):
    """A file or a name that gives no claims."""


def load(path: Path) -> list[Claim]:
    """The claims in a file, or anywhere under a folder. There is at least one."""
    claims = [claim for file in (_files(path) if os.path.isdir(path) else [path]) for claim in _load_file(file)]
    if not claims:
        hint = "; notes are for `lemmacheck audit`" * path.is_dir()
        raise Unreadable(f"{path} holds no `.claim` file and no function under `@claim`{hint}")
    return claims


def read_claim(path: Path) -> Claim:
    """The one claim in a `.claim` file."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.TEXT_LENGTH + 1)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}") from None
    if len(text) > limits.TEXT_LENGTH:
        raise Unreadable(f"{path}: a claim may have at most {limits.TEXT_LENGTH:,} characters")
    return from_text(text, name=path.stem, file=str(path))


def from_text(text: str, name: str, file: str | None = None) -> Claim:
    """A claim whose line is that of its last statement, or of its mistake."""
    claim, line = Claim.from_text(text.rstrip(), name=name, file=file), 1
    with suppress(IllFormed):
        stated = [tokens[0] for tokens in statements(text) if tokens[0].text != "expected"]
        line += text.count("\n", 0, stated[-1].start) if stated else 0
    return replace(claim, line=claim.error.spot.line if claim.error and claim.error.spot else line)


def library() -> dict[str, Claim]:
    """Every bundled theorem, by its full name: the subject, a dot and its own name."""
    return {f"{_subject(file)}.{claim.name}": claim for file in _files(_LIBRARY) for claim in _load_file(file)}


def bundled(name: str) -> list[Claim]:
    """The bundled theorems of this name, full name or subject."""
    wanted = name.replace("-", "_")
    last = wanted.rpartition(".")[2]
    likely = (file for file in _files(_LIBRARY) if last in _subject(file) or last.encode() in file.read_bytes())
    claims = [
        claim
        for file in likely
        for claim in _load_file(file)
        if f".{wanted}." in f".{_subject(file)}.{claim.name}."
    ]
    if not claims:
        known = {part for full in library() for part in full.split(".")}
        raise Unreadable(f"`{name}` is not a file, a folder or a bundled theorem{nearest(name, known)}")
    return claims


def _subject(file: Path) -> str:
    return ".".join(file.relative_to(_LIBRARY).with_suffix("").parts).removesuffix(".__init__")


def _files(folder: Path) -> Iterator[Path]:
    return filter(holds_claims, files_under(folder))


def _load_file(path: Path) -> list[Claim]:
    if path.suffix.lower() in (*NOTES, ".pdf") and path.suffix != ".txt":  # which may as well be claim text
        raise Unreadable(f"{path} holds notes, which `lemmacheck audit` reads")
    if path.suffix != ".py":
        return [read_claim(path)]
    try:
        module = _import(path.resolve())
    except (Exception, SystemExit) as error:
        trail = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path.resolve())]
        place = f"{path}:{trail[-1]}" if trail else path
        raise Unreadable(f"{place}: {type(error).__name__}: {error}") from None
    # A claim is the module's own, and not an imported one, if it is written or assigned here.
    source = path.read_bytes().splitlines()
    lines = {found[1]: k for k, line in enumerate(source, 1) if (found := _ASSIGNMENT.match(line))}
    return [
        replace(value, name=name, file=str(path), line=value.line or lines[name.encode()])
        for name, value in vars(module).items()
        if isinstance(value, Claim) and name[0] != "_" and (value.file == module.__file__ or name.encode() in lines)
    ]


def _import(path: Path) -> ModuleType:
    """Import a file so that it can import its neighbours, in a package or not."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    if str(root) not in sys.path:
        sys.path.append(str(root))
    name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    with suppress(ImportError, ValueError):
        if (found := importlib.util.find_spec(name)) and found.origin and Path(found.origin).resolve() == path:
            return importlib.import_module(name)
    # Its name is taken, as by a file of the same name in another folder.
    spec = importlib.util.spec_from_file_location(str(path), path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
