"""How a mistake in a claim is reported."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lemmacheck.language.tree import Node
_EXCERPT_WIDTH = 100


@dataclass(frozen=True)
class Spot:
    """A stretch of one line of source. Lines count from 1 and columns from 0."""

    line: int
    start: int
    end: int
    source: str

    @classmethod
    def within(cls, text: str, start: int, end: int) -> Spot:
        """The spot that covers `text[start:end]`, as far as the end of its first line."""
        offset = text.rfind("\n", 0, start) + 1
        source = text[offset:].partition("\n")[0]
        return cls(text.count("\n", 0, start) + 1, start - offset, min(end - offset, len(source)), source)

    def __str__(self) -> str:
        left = max(0, self.start - _EXCERPT_WIDTH // 2) if self.end > _EXCERPT_WIDTH else 0
        carets = " " * (self.start - left) + "^" * max(1, self.end - self.start)
        excerpt = "".join(c if c.isprintable() else " " for c in self.source[left : left + _EXCERPT_WIDTH])
        return f"{excerpt}\n{carets[:_EXCERPT_WIDTH]}"


class IllFormed(ValueError):
    """A claim that has no meaning: shapes do not fit, a name is unknown, or a limit is passed."""

    def __init__(self, message: str, spot: Spot | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.spot = spot

    def __str__(self) -> str:
        return f"{self.message}\n{self.spot}" if self.spot else self.message


class PastLimit(IllFormed):
    """A claim that is too large, which no small change mends."""


class Undefined(ArithmeticError):
    """An expression has no value at a point, which is then no counterexample."""

    tree: Node | None = None  # the innermost part that has none


def nearest(name: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing if no known name is close."""
    by_case = {candidate.lower(): candidate for candidate in sorted(known)}
    close = difflib.get_close_matches(name.lower(), by_case, n=1, cutoff=0.6)
    return f"; did you mean `{by_case[close[0]]}`?" if close else ""
