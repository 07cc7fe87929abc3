"""Certificates, and their replay."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from lemmacheck.language import IllFormed, Node, Undefined
from lemmacheck.prove.kernel.meaning.entries import Entries
from lemmacheck.prove.kernel.meaning.general import General
from lemmacheck.prove.kernel.meaning.relations import Goal, Meaning
from lemmacheck.prove.kernel.moves import Move, require
from lemmacheck.prove.kernel.network import Exhausted, Unsupported
from lemmacheck.prove.kernel.sequents import Sequent
from lemmacheck.prove.kernel.theory import Theory, Use

WORK = 5_000_000
# Each way in which reading or proving a claim can give up.
FAILURES = (Exhausted, Unsupported, Undefined, IllFormed, OverflowError, RecursionError)


@dataclass(frozen=True)
class Derivation:
    entrywise: bool
    answers: tuple[tuple[Use, ...], ...]  # how each argument of a function was simplified, in the order of reading
    moves: tuple[tuple[Move, ...], ...]  # for each goal


@dataclass(frozen=True)
class Both:
    """Of the halves of a conjunction or, given a condition, of its two cases."""

    first: Certificate
    second: Certificate
    condition: Node | None = None


@dataclass(frozen=True)
class Either:
    half: int
    certificate: Certificate


Certificate = Derivation | Both | Either


@dataclass(frozen=True)
class Replay:
    """A derivation as it was checked: each goal, and what each move made of it."""

    sequent: Sequent
    meaning: Meaning
    derivation: Derivation
    goals: list[list[Goal]]


def meaning(theory: Theory, entrywise: bool) -> Meaning:
    return Entries(theory) if entrywise else General(theory)


def is_closed(theory: Theory, goal: Goal) -> bool:
    return not goal.poly if goal.relation == "==" else theory.evident(goal.poly, strictly=goal.relation == ">")


def check(sequent: Sequent, certificate: Certificate) -> list[Replay] | None:
    """The derivations of a certificate, if it proves the sequent."""
    try:
        return list(_replays(sequent, certificate))
    except (*FAILURES, LookupError, ValueError):
        return None


def _replays(sequent: Sequent, certificate: Certificate) -> Iterator[Replay]:
    match certificate:
        case Both(first, second, condition):
            require(condition is not None or sequent.goal.op == "and")
            parts = sequent.halves() if condition is None else sequent.cases(condition)
            yield from itertools.chain(*map(_replays, parts, (first, second)))
        case Either(half, inner):
            require(sequent.goal.op == "or")
            yield from _replays(sequent.halves()[half], inner)
        case _:
            answers = iter(certificate.answers)
            theory = Theory(WORK, lambda *_: next(answers, ()))
            reader = meaning(theory, certificate.entrywise)
            scripts = zip(reader.read(sequent), certificate.moves, strict=True)
            trails = [
                list(itertools.accumulate(ms, lambda g, move: move(theory, g), initial=g)) for g, ms in scripts
            ]
            require(all(is_closed(theory, trail[-1]) for trail in trails))
            yield Replay(sequent, reader, certificate, trails)
