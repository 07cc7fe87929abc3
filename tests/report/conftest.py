from dataclasses import replace

import pytest

from lemmacheck.checking import Claim, Need, Result, Verdict, Witness
from lemmacheck.checking.witness import point_from
from lemmacheck.evaluate import Meaning
from lemmacheck.prove import Step, prove


def witness(claim, **values):
    proposition = claim.proposition
    return Witness.at(proposition, Meaning(proposition.plain), point_from(proposition, values))


@pytest.fixture(scope="session")
def refuted():
    claim = Claim.from_text("A, B: psd(n); assume(A << B); A @ A << B @ B", name="square", file="a.claim", line=3)
    return Result(
        claim=claim,
        verdict=Verdict.REFUTED,
        reason="an exact counterexample",
        witness=witness(claim, n=2, A=[["1", "1"], ["1", "1"]], B=[["21/2", "1"], ["1", "1"]]),
        repairs=("A, B: psd(n)\nassume(A << B)\nsqrtm(A) << sqrtm(B)",),
        repeat="--seed 7",
    )


@pytest.fixture(scope="session")
def survived():
    claim = Claim.from_text("x: real(); y: positive(); assume(x >= 0); x / y <= (x**2 + 1) / (2 * y)", name="ratio")
    return Result(
        claim=claim,
        verdict=Verdict.SURVIVED,
        cases=4096,
        sizes={"n": (1, 8)},
        proved_sizes=({"n": 1}, {"n": 2}),
        tightest=witness(claim, x="1", y="1"),
        slack=0.0,
        side_conditions=("`x / y` needs `y != 0`",),
        needs=(Need("x >= 0", None), Need("y: positive()", witness(claim, x="0", y="-1"))),
    )


@pytest.fixture(scope="session")
def proved():
    steps = (Step("Cycle the trace", r"\operatorname{tr}(BA)", "trace(B @ A)"),)
    claim = Claim.from_text("A, B: matrix(n, n); trace(A @ B) == trace(B @ A)", name="cyclic")
    return Result(claim=claim, verdict=Verdict.PROVED, proof=replace(prove(claim.proposition), steps=steps))


@pytest.fixture(scope="session")
def course(refuted, proved):
    """The results of notes with so many relations, of which only the last is false."""

    def results(count):
        kinds = [
            proved,
            Result(claim=Claim(text=""), verdict=Verdict.DEFINITION),
            Result(claim=Claim(text=""), verdict=Verdict.UNREAD, reason="`\\foo` is not known"),
            Result(claim=Claim(text=""), verdict=Verdict.UNREAD, reason="`\\bar` is not known"),
            replace(proved, verdict=Verdict.INCONCLUSIVE, proof=None),
        ]
        chosen = [*(kinds[i % len(kinds)] for i in range(count - 1)), refuted]
        return [
            replace(r, claim=replace(r.claim, file=f"week{i // 100}.tex", line=i + 1, original=r"A^2 \preceq B^2"))
            for i, r in enumerate(chosen)
        ]

    return results
