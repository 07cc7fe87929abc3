"""The meaning under which claims are compared with one another, and size by size."""

from __future__ import annotations

from dataclasses import replace

from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.evaluate import Meaning
from lemmacheck.language import Proposition, Term, arrays, sizes


def sized_meaning(proposition: Proposition, seed: int) -> Meaning:
    """A closed form for an average may leave a size no shape to fix. An idle hypothesis keeps it a size."""
    kept = [n for n in proposition.sizes if n.domain is sizes.SIZE_DOMAIN] if proposition.randoms else []
    if kept:
        shapes = tuple((arrays.ones(Term(n)) >= 0).node for n in kept)
        proposition = replace(proposition, hypotheses=proposition.hypotheses + shapes)
    return meaning_of(proposition, seed)
