"""Writing a report."""

from __future__ import annotations

import os
from pathlib import Path


def write_report(path: Path, text: str) -> None:
    """Write a file whole or not at all, making its folder if need be. Raises OSError."""
    data = text.encode(errors="backslashreplace")  # a file name that is not UTF-8 holds lone surrogates
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(data)
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
