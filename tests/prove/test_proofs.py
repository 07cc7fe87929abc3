"""What is proved, and above all what is not."""

import pickle
import random
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from math_core import LatexToMathML
from prove.mutations import mutant

from lemmacheck.checking import Claim, Verdict
from lemmacheck.language import parse
from lemmacheck.prove import prove, prove_at_sizes
from lemmacheck.prove.kernel.checker import check
from lemmacheck.prove.kernel.sequents import Sequent
from lemmacheck.prove.search import Search

MATHML = LatexToMathML()
HERE = Path(__file__).parent


def lines(name):
    return [line for line in (HERE / name).read_text().splitlines() if line and not line.startswith("#")]


def corpus(name):
    (entries,) = tomllib.loads((HERE.parents[1] / "benchmarks" / "corpus" / f"{name}.toml").read_text()).values()
    return entries


def is_proved_cheaply(proposition):
    """On a small budget, so that many claims can be tried. The benchmark gives them the whole of it."""
    sequent = Sequent.of(proposition)
    certificate = Search(40_000).certificate(sequent)
    return certificate is not None and check(sequent, certificate) is not None


IDENTITIES = [claim["text"] for claim in corpus("deterministic") if claim.get("identity")]
TRUE = lines("true.txt") + IDENTITIES + [claim["text"] for claim in corpus("handbook")]
FALSE = [
    claim["text"] for name in ("deterministic", "probabilistic") for claim in corpus(name) if not claim["truth"]
]
FALSE += [f"{erratum['given']}\n{erratum['wrong']}" for erratum in corpus("errata")]


@pytest.mark.parametrize("text", TRUE)
def test_a_true_claim_is_proved_in_steps_that_typeset(text):
    proof = prove(parse(text))
    assert proof is not None
    assert 1 <= len(proof.steps) <= 40
    assert all(
        step.reason and step.text and MATHML.convert_with_local_state(step.latex, displaystyle=True)
        for step in proof.steps
    )
    assert pickle.loads(pickle.dumps(proof)).steps == proof.steps


@pytest.mark.parametrize("text", lines("false.txt"))
def test_a_trap_is_not_proved(text):
    assert prove(parse(text)) is None


@pytest.mark.parametrize("text", FALSE)
def test_a_false_claim_of_the_corpus_is_not_proved(text):
    assert not is_proved_cheaply(parse(text))


def test_no_mutant_is_both_proved_and_refuted():
    rng, claims = random.Random(0), [parse(text) for text in TRUE]
    mutants = filter(None, (mutant(rng.choice(claims), rng) for _ in range(500)))
    proved = {str(p): is_proved_cheaply(p) for p in mutants}
    assert min(sum(proved.values()), len(proved) - sum(proved.values())) >= 20
    verdicts = {
        text: Claim.from_text(text).check(prove=False, cases=100).verdict for text in proved if proved[text]
    }
    assert [text for text in verdicts if verdicts[text] is Verdict.REFUTED] == []


def test_the_steps_of_the_pythagorean_identity():
    proof = prove(
        parse("X: design(n, m); y: vector(n); P = proj(X); norm(y)**2 == norm(P @ y)**2 + norm(y - P @ y)**2")
    )
    assert [step.text for step in proof.steps[:2]] == ["2 * (y @ P @ P @ y) - 2 * (y @ P @ y) == 0", "P @ P == P"]
    assert "idempotent" in proof.steps[1].reason


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("x: vector(n); cumsum(x)[-1] == sum(x)", [{"n": 1}, {"n": 2}, {"n": 3}]),
        ("x: vector(n); assume(n != 2); prod(-x) == (-1)**n * prod(x)", [{"n": 1}, {"n": 3}]),
        ("A, B: matrix(n, n); A @ B == B @ A", [{"n": 1}]),
        ("x: vector(n); sum(x) == n * x[0] + 1", []),
        ("x: real(); exp(x) >= 1 + x", []),
    ],
)
def test_sizes_at_which_there_is_an_entrywise_proof(text, sizes):
    assert list(prove_at_sizes(parse(text))) == sizes


@pytest.mark.parametrize(
    "text",
    [
        "x, y: real(); (x + y)**100000 >= -1",
        "A: matrix(900, 900); det(A @ A + A) == 1",
        "A, B: matrix(n, n); trace(matrix_power(A + B, 30)) == 0",
        "z ~ normal(n); expect(sum(z)**40) == 1",
        "x: real(); exp(10**300 * x) == 2",
        "x: real(); sum(x**k for k in range(10**9)) == 1",
        "x: real(); x < inf",
        "x: real(); sup(x * t - abs(t)**3 for t in real()) == 1",
    ],
)
def test_what_is_too_large_or_unknown_is_given_up(text):
    assert prove(parse(text)) is None
    assert prove_at_sizes(parse(text)) == ()


def test_a_matrix_identity_imports_neither_sympy_nor_scipy():
    program = (
        "import sys; from lemmacheck.language import parse; from lemmacheck.prove import prove;"
        "assert prove(parse('A, B: pd(n); inv(A) - inv(B) == inv(A) @ (B - A) @ inv(B)'));"
        "assert not {'sympy', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
