"""Which files hold claims, and which notes. pytest asks that of every file, so this imports nothing of ours."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

CLAIMS = (".claim", ".py")
TEX = (".tex", ".ltx")
NOTES = (*TEX, ".md", ".markdown", ".qmd", ".rmd", ".ipynb", ".txt")
REPORT_MARK = "<!-- A report by lemmacheck -->"  # tells our Markdown from an author's

_GENERATED = ("node_modules", "_site", "_build", "_book", "_freeze")


def files_under(folder: Path) -> Iterator[Path]:
    """In order of name. Hidden files, virtual environments and the output of site builders are passed over."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in sorted(folders, key=_naturally)
            if name[0] != "." and name not in _GENERATED and not os.path.exists(Path(parent, name, "pyvenv.cfg"))
        ]
        yield from (Path(parent, name) for name in sorted(names, key=_naturally) if name[0] != ".")


def _naturally(name: str) -> str:
    """So that week 2 comes before week 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def holds_claims(path: Path) -> bool:
    """Of a Python file only the text is looked at, so that an unrelated one is never run."""
    if path.name.startswith(".") or path.suffix.lower() not in CLAIMS:
        return False
    if path.suffix != ".py":
        return True
    try:
        source = path.read_bytes()
    except OSError:
        return False
    return b"lemmacheck" in source and bool(
        re.search(rb"^@(\w+\.)*claim\(|^\w.*= (\w+\.)*Claim\.from_text\(", source, re.MULTILINE)
    )
