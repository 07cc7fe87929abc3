"""Which files hold claims. This stands apart, with no import of ours, because pytest asks it of every file."""

from __future__ import annotations

import re
from pathlib import Path


def holds_claims(path: Path) -> bool:
    """Of a Python file only the text is looked at, so that an unrelated one is never run."""
    if path.name.startswith(".") or path.suffix.lower() not in (".claim", ".py"):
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
