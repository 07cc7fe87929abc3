"""Files that are written whole or not at all."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """Make the folder if need be. A link is replaced and not followed, since it may come from anyone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".lemmacheck-{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(_encoded(text))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_report(path: Path, text: str) -> None:
    """Write where the user has asked, which may be a link, a pipe or a device. Raises OSError."""
    if path.exists() and not path.is_file():
        path.write_bytes(_encoded(text))
    else:
        write_whole(Path(os.path.realpath(path)), text)


def hide_from_git(store: Path) -> None:
    with suppress(FileExistsError), open(store / ".gitignore", "x") as file:
        file.write("*\n")


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a file name that is not UTF-8 holds lone surrogates
