"""How a repair differs from the claim that it mends."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from lemmacheck.checking import Claim

Marked = list[tuple[str, bool]]  # the pieces of a statement, and whether each one changed


@dataclass(frozen=True)
class Difference:
    removed: list[Marked]
    added: list[Marked]


def difference(claim: Claim, repair: str) -> Difference:
    """The statements that change, compared as typed or as printed back, whichever changes less."""
    mended = Claim.from_text(repair)
    pairs = [(claim.text, repair)]
    if claim.proposition and mended.proposition:
        pairs.append((str(claim.proposition), str(mended.proposition)))
    removed, added = min((_changed(*pair) for pair in pairs), key=lambda lines: len(lines[0] + lines[1]))
    return Difference([_marked(line, added) for line in removed], [_marked(line, removed) for line in added])


def _changed(before: str, after: str) -> tuple[list[str], list[str]]:
    old, new = _statements(before), _statements(after)
    return [line for line in old if line not in new], [line for line in new if line not in old]


def _statements(text: str) -> list[str]:
    lines = (line.strip() for line in re.split(r"#.*|[;\n]", text))
    return [line for line in lines if line and not line.startswith("expected(")]


def _marked(line: str, others: list[str]) -> Marked:
    """A statement against the most similar of the others."""
    tokens = _tokens(line)
    matchers = [SequenceMatcher(None, tokens, _tokens(other), autojunk=False) for other in others or [""]]
    edits = max(matchers, key=SequenceMatcher.ratio).get_opcodes()
    return [("".join(tokens[start:end]), kind != "equal") for kind, start, end, _, _ in edits if start < end]


def _tokens(line: str) -> list[str]:
    return re.findall(r"\w+|\*\*|[<>=!]+|.", line)
