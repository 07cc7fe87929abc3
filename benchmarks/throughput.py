"""Cases a second for Weyl's inequality on one thread, beside its baselines; and each operation in a batch.

Run: python benchmarks/throughput.py [--operations]
"""

import argparse
import resource
import time
from collections.abc import Callable

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from threadpoolctl import threadpool_limits

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.evaluate import Floats
from lemmacheck.language import parse

WEYL = "A, E: symmetric({n}); max(abs(eigvals(A + E) - eigvals(A))) <= opnorm(E)"
SECONDS = 3.0
OPERATIONS = (
    "A + B; A @ B; A @ x; exp(A); abs(A)**1.5; xlogy(abs(x), abs(x)); softmax(x); sort(x); cumsum(x); max(A); "
    "norm(x, 3); comb(floor(abs(x)) + 3, 2); kron(A, B); block([[A, B], [B, A]]); trace(A); det(A); logdet(P); "
    "inv(A); pinv(A); rank(A); proj(A); matrix_power(A, 5); eigvals(P); eigvecs(P); svdvals(A); "
    "spectral_radius(A); expm(A); sqrtm(P); logm(P); sum(A[i, j] * x[j] for i in range(4) for j in range(4))"
)


def rate(run: Callable[[], int]) -> float:
    start = time.process_time()
    return run() / (time.process_time() - start)


def bare_eigvalsh(n: int) -> int:
    """The three stacked calls that the claim needs, on matrices that are drawn beforehand and not timed."""
    cases, done, start = max(200, 100_000 // n**2), 0, time.process_time()
    G = np.random.default_rng(0).standard_normal((cases, n, n))
    A = G + G.swapaxes(1, 2)
    while time.process_time() - start < SECONDS / 2:
        for _ in range(3):
            np.linalg.eigvalsh(A)
        done += cases
    return done


def plain_hypothesis(n: int) -> int:
    matrices, ran = arrays(float, (n, n), elements=st.floats(-100, 100)), []

    @settings(max_examples=300, database=None, deadline=None, derandomize=True, suppress_health_check=HealthCheck)
    @given(matrices, matrices)
    def weyl(G, H):
        A, E = G + G.T, H + H.T
        ran.append(np.abs(np.linalg.eigvalsh(A + E) - np.linalg.eigvalsh(A)).max() <= np.linalg.norm(E, 2) + 1e-9)

    weyl()
    return len(ran)


def lemmacheck(n: int) -> int:
    result = check(Claim.from_text(WEYL.format(n=n)), Settings(seconds=SECONDS), time.process_time)
    assert result.verdict.holds
    return result.cases


def weyl() -> None:
    check(Claim.from_text(WEYL.format(n=1)))  # imports are start-up, which interfaces.py measures
    print("| size | lemmacheck | bare eigvalsh | ratio | plain Hypothesis | ratio |\n" + "| ---: " * 6 + "|")
    for n in (2, 3, 4, 8, 32):
        ours, bare, plain = (
            rate(lambda run=run, n=n: run(n)) for run in (lemmacheck, bare_eigvalsh, plain_hypothesis)
        )
        print(f"| {n} | {ours:,.0f} | {bare:,.0f} | {ours / bare:.2f} | {plain:,.0f} | {ours / plain:,.0f} |")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def operations(cases: int = 4096) -> None:
    rng = np.random.default_rng(0)
    print("| operation at size 4 | ns a case |\n| --- | ---: |")
    for text in OPERATIONS.split("; "):
        proposition = parse(f"A, B: matrix(4, 4); P: pd(4); x: vector(4); {text} == 0").plain
        A, B, _, x = (rng.standard_normal((*[4] * len(v.shape), cases)) for v in proposition.variables)
        values = dict(zip(proposition.variables, (A, B, np.einsum("ikc,jkc->ijc", A, A), x), strict=True))

        def run(values=values, tree=proposition.goal.args[0]) -> int:
            return sum(Floats({}, values)(tree).shape[-1] for _ in range(5))

        with np.errstate(all="ignore"):
            print(f"| `{text}` | {1e9 / max(rate(run), rate(run)):,.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", action="store_true")
    with threadpool_limits(1):
        operations() if parser.parse_args().operations else weyl()
