"""Cases a second on one thread: for Weyl's inequality beside its baselines, for other claims, and each operation.

Run: python benchmarks/throughput.py [weyl | claims | operations]
"""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial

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
CLAIMS = {
    "opnorm": "A, B: matrix({n}, {n}); opnorm(A @ B) <= opnorm(A) * opnorm(B)",
    "svdvals": "A, B: matrix({n}, {n}); trace(A.T @ B) <= svdvals(A) @ svdvals(B)",
    "inv, <<": "A, B: pd({n}); inv((A + B) / 2) << (inv(A) + inv(B)) / 2",
    "det": "A, B: psd({n}); det(A + B) >= det(A) + det(B)",
    "sqrtm": "A, B: psd({n}); trace(sqrtm(A + B)) <= trace(sqrtm(A)) + trace(sqrtm(B))",
    "proj": "X: design(6, {n}); y: vector(6); b: vector({n}); norm(y - proj(X) @ y) <= norm(y - X @ b)",
    "rank": "A, B: matrix({n}, {n}); rank(A + B) <= rank(A) + rank(B)",
    "spectral_radius": "A: matrix({n}, {n}); spectral_radius(A) <= norm(A)",
}
OPERATIONS = (
    "A + B; A / B; A @ B; A @ x; abs(A)**1.5; sqrt(abs(A)); exp(A); log(abs(A)); sin(A); arctan(A); tanh(A); "
    "floor(A); maximum(A, B); where(x[0] < 0, A, B); xlogy(abs(x), abs(x)); softmax(x); sort(x); cumsum(x); "
    "max(A); prod(x); norm(A); norm(x, 3); comb(floor(abs(x)) + 3, 2); gamma(x); erf(x); gammainc(abs(x), 1); "
    "diag(x); vec(A); kron(A, B); block([[A, B], [B, A]]); trace(A); det(A); logdet(P); inv(A); pinv(A); rank(A); "
    "proj(A); matrix_power(A, 5); eigvals(P); eigvecs(P); svdvals(A); opnorm(A); spectral_radius(A); expm(A); "
    "sqrtm(P); logm(P); sum(A[i, j] * x[j] for i in range(n) for j in range(n))"
)
LAPACK = {
    "det(A)": np.linalg.det,
    "inv(A)": np.linalg.inv,
    "pinv(A)": np.linalg.pinv,
    "rank(A)": np.linalg.matrix_rank,
    "proj(A)": np.linalg.svd,
    "eigvals(P)": np.linalg.eigvalsh,
    "eigvecs(P)": np.linalg.eigh,
    "svdvals(A)": np.linalg.svdvals,
    "spectral_radius(A)": np.linalg.eigvals,
}
BATCH = 4096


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
    return searched(WEYL.format(n=n), Settings(seconds=SECONDS))


def searched(text: str, settings: Settings) -> int:
    result = check(Claim.from_text(text), settings, time.process_time)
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


def claims() -> None:
    check(Claim.from_text(WEYL.format(n=2)), Settings(prove=False))
    print("| a claim with | size 2 | size 3 | size 4 |\n| --- | ---: | ---: | ---: |")
    for name, text in CLAIMS.items():
        runs = (partial(searched, text.format(n=n), Settings(seconds=SECONDS / 2, prove=False)) for n in (2, 3, 4))
        print(f"| `{name}` |", *(f"{rate(run):,.0f} |" for run in runs), flush=True)


def nanoseconds(function: Callable[[], object]) -> float:
    """For each case of a batch, at the best of three."""
    return 1e9 / max(rate(lambda: (function(), BATCH)[1]) for _ in range(3))


def operation(text: str, n: int) -> str:
    proposition = parse(f"n = {n}; A, B: matrix(n, n); P: pd(n); x: vector(n); {text} == 0").plain
    A, B = np.random.default_rng(0).standard_normal((2, n, n, BATCH))
    arrays = {"A": A, "B": B, "P": np.einsum("ikc,jkc->ijc", A, A), "x": B[0]}
    values = {variable: arrays[variable.data] for variable in proposition.variables}
    ours = f"{nanoseconds(lambda: Floats({}, values)(proposition.goal.args[0])):,.0f}"
    if text not in LAPACK:
        return ours
    return f"{ours} ({nanoseconds(partial(LAPACK[text], arrays[text[-2]].T.copy())):,.0f})"


def operations() -> None:
    print("| ns a case (stacked LAPACK) | size 2 | size 3 | size 4 | size 8 |\n| --- " + "| ---: " * 4 + "|")
    with np.errstate(all="ignore"):
        for text in OPERATIONS.split("; "):
            print(f"| `{text}` |", *(f"{operation(text, n)} |" for n in (2, 3, 4, 8)))


if __name__ == "__main__":
    reports = {"weyl": weyl, "claims": claims, "operations": operations}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", choices=reports, nargs="?", default="weyl")
    with threadpool_limits(1):
        reports[parser.parse_args().report]()
