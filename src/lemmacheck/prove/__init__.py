"""Proofs at every size. A search finds a certificate, and the kernel replays it before it counts."""

from __future__ import annotations

from dataclasses import dataclass

from lemmacheck.language import Proposition
from lemmacheck.prove.kernel.checker import FAILURES, Certificate, check
from lemmacheck.prove.kernel.sequents import Sequent
from lemmacheck.prove.search import Search
from lemmacheck.prove.small import small_instances
from lemmacheck.prove.steps import Step, steps

__all__ = ["Proof", "Step", "prove", "prove_at_sizes"]

# In units of about a microsecond. An equation that survived a hunt is far more often provable than an inequality.
_EQUATION_WORK = 400_000
_INEQUALITY_WORK = 200_000
_SMALL_WORK = 60_000


@dataclass(frozen=True)
class Proof:
    steps: tuple[Step, ...]
    certificate: Certificate | None = None  # None in a proof that was read back from a file


def prove(proposition: Proposition) -> Proof | None:
    """A proof that holds at every size, if one is found."""
    try:
        sequent = Sequent.of(proposition)
        certificate = Search(_EQUATION_WORK if sequent.goal.op == "==" else _INEQUALITY_WORK).certificate(sequent)
    except FAILURES:
        return None
    if certificate is None or (replayed := check(sequent, certificate)) is None:
        return None
    return Proof(steps(proposition, replayed), certificate)


def prove_at_sizes(proposition: Proposition) -> tuple[dict[str, int], ...]:
    """The small sizes at which an entrywise proof succeeds. They are tried in order, until one fails."""
    search, proved = Search(_SMALL_WORK, entrywise=True), []
    for sizes, instance in small_instances(proposition.plain):
        try:
            certificate = search.certificate(sequent := Sequent.of(instance))
        except FAILURES:
            break
        if certificate is None or check(sequent, certificate) is None:
            break
        proved.append(sizes)
    return tuple(proved)
