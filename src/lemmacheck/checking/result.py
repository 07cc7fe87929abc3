"""What checking a claim found."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmacheck.checking.claim import Claim
    from lemmacheck.checking.witness import Witness
    from lemmacheck.prove import Proof

JSON_FORMAT = 1


class Verdict(StrEnum):
    PROVED = "proved"
    SURVIVED = "survived"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    INCONCLUSIVE = "inconclusive"
    DEFINITION = "definition"
    UNREAD = "unread"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.SURVIVED)

    @property
    def is_error(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)

    @property
    def is_decided(self) -> bool:
        return self.holds or self.is_error


@dataclass(frozen=True)
class Need:
    """Whether a claim that holds needs one of its hypotheses or domains."""

    hypothesis: str  # in claim text
    witness: Witness | None  # a counterexample without it; None if it appears not to be needed
    instead: str = ""  # if it is part of a domain, the declaration that is left without it
    is_implied: bool = False  # whether no case that meets the other hypotheses was found to break it


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    claim: Claim
    verdict: Verdict
    reason: str = ""  # one sentence on why this is the verdict
    evidence: str | None = None  # of a refutation: "exact" or "statistical"
    witness: Witness | None = None
    proof: Proof | None = None
    proved_sizes: tuple[Mapping[str, int], ...] = ()  # of a claim that only survived
    cases: int = 0  # distinct points that met the hypotheses and were evaluated
    sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # the least and greatest among them
    tightest: Witness | None = None  # of an inequality that survived: the case that came closest to failing
    slack: float | None = None  # there, the gap relative to the sides; exactly 0 if the bound is attained
    side_conditions: tuple[str, ...] = ()  # where a side was found to be undefined
    remarks: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()  # whole claim texts, the smallest change first
    proved_repairs: tuple[str, ...] = ()  # those of them that are proved; the others only survived
    needs: tuple[Need, ...] = ()
    constant: float | None = None  # the best one that `sharpen` found
    repeat: str = ""  # the options that repeat this run
    seconds: float = 0.0

    @property
    def as_expected(self) -> bool:
        """Whether the verdict counts as passing."""
        if self.claim.expected in (None, Verdict.SURVIVED):
            return self.verdict.holds
        return self.verdict == self.claim.expected

    def to_json(self) -> dict[str, Any]:
        claim = self.claim
        always = {"id": claim.name, "file": claim.file, "line": claim.line, "text": claim.text}
        always |= {"verdict": self.verdict.value, "evidence": self.evidence, "reason": self.reason}
        sometimes = {
            "expected": claim.expected,
            "cite": claim.cite,
            "corrects": claim.corrects,
            "original": claim.original,
            "sides": self.witness and {side.text: side.value for side in self.witness.sides},
            "proof": self.proof and [{"reason": step.reason, "text": step.text} for step in self.proof.steps],
            "proved_sizes": self.proved_sizes,
            "sizes": self.sizes,
            "tightest": self.tightest and {"at": self.tightest.values, "slack": self.slack},
            "side_conditions": self.side_conditions,
            "remarks": self.remarks,
            "proved_repairs": self.proved_repairs,
            "needs": [vars(need) | {"witness": need.witness and need.witness.values} for need in self.needs],
            "repeat": self.repeat,
        }
        return {
            **always,
            "witness": self.witness and self.witness.values,
            "repairs": list(self.repairs),
            "cases": self.cases,
            "seconds": round(self.seconds, 4),
            **({} if self.constant is None else {"constant": self.constant}),
            **{key: value for key, value in sometimes.items() if value},
        }

    def __repr__(self) -> str:
        from lemmacheck.report import to_plain_text

        return to_plain_text(self)

    def _repr_html_(self) -> str:
        from lemmacheck.report import to_html_fragment

        return to_html_fragment(self)


def to_json(results: Iterable[Result]) -> dict[str, Any]:
    return {"format": JSON_FORMAT, "claims": [result.to_json() for result in results]}
