"""Proofs at every size."""

from __future__ import annotations

from dataclasses import dataclass

from lemmacheck.language import Proposition


@dataclass(frozen=True)
class Step:
    reason: str
    latex: str
    text: str


@dataclass(frozen=True)
class Proof:
    steps: tuple[Step, ...]


def prove(proposition: Proposition) -> Proof | None:
    """A proof that holds at every size, if one is found."""
    return None


def prove_at_sizes(proposition: Proposition) -> tuple[dict[str, int], ...]:
    """The small sizes at which an exact entrywise proof succeeds."""
    return ()
