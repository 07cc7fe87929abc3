"""Each feature through the shell, pytest and Python, on a small and a large input, beside its baseline.

Run `python benchmarks/interfaces.py [SECTION ...]`, with names from `SECTIONS`. A figure is the least of several
runs, in CPU seconds with those of worker processes. Only `jobs` is in wall time, and needs an idle machine.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lemmacheck
from lemmacheck import notes, report
from lemmacheck.checking import Claim
from lemmacheck.notes.sources.course import Course

LEMMACHECK = [sys.executable, "-m", "lemmacheck"]
CHECK = [*LEMMACHECK, "check", "--no-store"]
PYTEST = [sys.executable, "-m", "pytest", "-q"]
BLOCKS = """A: pd(n); D: pd(m); B: matrix(n, m); x: vector(n); y: vector(m)
M = block([[A, B], [B.T, D + B.T @ inv(A) @ B]]); u = x + inv(A) @ B @ y
"""
CLAIMS = {
    "proved, small": "x, y: vector(n); 2 * x @ y <= x @ x + y @ y",
    "survived, small": "A, B: pd(n); logdet((A + B) / 2) >= (logdet(A) + logdet(B)) / 2",
    "survived, large": BLOCKS + "eigvals(M)[-1] * (x @ x + y @ y) <= u @ A @ u + y @ D @ y",
    "refuted, small": "A, B: psd(n); det(A + B) <= det(A) + det(B)",
    "refuted, large": BLOCKS + "eigvals(M)[0] * (x @ x + y @ y) <= u @ A @ u + y @ D @ y",
}
CONSTANTS = {
    "small": "x: real(0, 1); exp(x) <= 1 + x + C * x**2",
    "large": "A, B: psd(n); norm(A - B) * norm(A + B) >= C * norm(A @ A - B @ B)",
}
SECTION = r"""
\section{Step %d} Let $x, y \in \mathbb{R}^n$, and let $A$ be symmetric. Expanding the square gives
\begin{align} (x + K y)^\top A (x + K y) &= x^\top A x + K y^\top A x + K x^\top A y + K^2 y^\top A y \\
  &= x^\top A x + 2 \cdot K x^\top A y + K^2 y^\top A y \approx x^\top A x. \end{align}
"""
LIDSKII = "A, B: symmetric(n); cumsum(eigvals(A + B) - eigvals(A)) <= cumsum(eigvals(B))"
BUSY = [sys.executable, "-c", "for _ in range(50_000_000): pass"]

Work = list[str] | Callable[[], object]


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(*works: Work, runs: int = 2, clock: Callable[[], float] = cpu) -> list[float]:
    """Commands and calls take turns, so that a slow spell of the machine hits them alike."""
    least = [float("inf")] * len(works)
    for _ in range(runs):
        for k, work in enumerate(works):
            began = clock()
            if callable(work):
                work()
            elif (done := subprocess.run(work, capture_output=True, text=True)).returncode > 1 or done.stderr:
                sys.exit(f"{work} failed:\n{done.stdout}{done.stderr}")
            least[k] = min(least[k], clock() - began)
    return least


def row(name: str, runs: int = 2, **works: Work) -> None:
    times = zip(works, seconds(*works.values(), runs=runs), strict=True)
    print(f"{name:36}", *(f"{interface} {taken:<9.3g}" for interface, taken in times))


def start_up() -> None:
    row("baseline: import numpy, flint", shell=[sys.executable, "-c", "import numpy, flint"])
    for command in ("--help", "list"):
        row(command, shell=[*LEMMACHECK, command])
    Path("test_unrelated.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    for k in range(200):
        Path(f"module_{k}.py").write_text("x = 1\n" * 1000)
    row("pytest over 200 unrelated modules", runs=7, without=[*PYTEST, "-p", "no:lemmacheck"], plugin=PYTEST)


def claims() -> None:
    """A claim that is refuted gets its repairs."""
    for name, text in CLAIMS.items():
        Path("a.claim").write_text(text)
        in_pytest = [*PYTEST, "a.claim", "-p", "no:cacheprovider"]
        row(name, shell=[*CHECK, text], pytest=in_pytest, python=partial(lemmacheck.check, text, repairs=True))


def explanations() -> None:
    for size, free in CONSTANTS.items():
        true, false = CLAIMS[f"survived, {size}"], CLAIMS[f"refuted, {size}"]
        row(f"no repairs, {size}", shell=[*CHECK, false, "--no-repairs"], python=partial(lemmacheck.check, false))
        row(
            f"needs, {size}", 1, shell=[*CHECK, true, "--needs"], python=partial(lemmacheck.check, true, needs=True)
        )
        command = [*LEMMACHECK, "sharpen", free, "C"]
        row(f"sharpen, {size}", 1, shell=command, python=partial(lemmacheck.sharpen, free, "C"))


def course(sections: int) -> Path:
    """Three links in each section. The formulas repeat after ten sections, so this times all but the judging."""
    path = Path(f"course-{sections}.tex")
    path.write_text("".join((SECTION % k).replace("K", str(2 + k % 10)) for k in range(sections)))
    return path


def audits() -> None:
    for sections in (10, 100, 1000):
        path = course(sections)
        results = notes.audit([path])
        row(
            f"{len(results):,} links, {path.stat().st_size // 1000} kB",
            sources=lambda path=path: list(Course(Path()).documents(path)),
            read=partial(notes.read, [path]),
            html=partial(report.to_html, results),
            markdown=partial(report.to_markdown, results),
            shell_again=[*LEMMACHECK, "audit", str(path)],
        )


def testing() -> None:
    """Against the same assertion in NumPy, and 100 plain arrays from Hypothesis."""
    claim = Claim.from_text("X: matrix(n, d); y: vector(n); b = pinv(X) @ y; X.T @ X @ b == X.T @ y")
    for n, d in ((8, 4), (3000, 600)):
        X, y = np.random.default_rng(0).normal(size=(n, d)), np.ones(n)
        b = np.linalg.lstsq(X, y)[0]
        row(
            f"assert_holds, {n} by {d}",
            runs=5,
            numpy=lambda X=X, y=y, b=b: np.testing.assert_allclose(X.T @ X @ b, X.T @ y),
            ours=partial(claim.assert_holds, X=X, y=y, b=b),
        )
    for size in (6, 40):
        plain = st.tuples(*(arrays(float, shape, elements=st.floats(-9, 9)) for shape in ((size, size), size)))
        drawn = {"arrays": plain, "ours": claim.examples(max_size=size)}
        quiet = settings(database=None, deadline=None, derandomize=True)
        row(f"100 examples, size {size}", **{name: quiet(given(s)(lambda _: None)) for name, s in drawn.items()})


def jobs() -> None:
    wall = partial(seconds, clock=time.perf_counter)
    alone, both = wall(BUSY, lambda: [process.wait() for process in [subprocess.Popen(BUSY) for _ in range(2)]])
    print(f"{'baseline: two busy loops at once':36} {2 * alone / both:.2f} times one")
    work = {"one hard claim": [LIDSKII, "--cases", "16000000"], "the lecture's claims": ["lecture_21"]}
    for name, arguments in work.items():
        one, two = wall(*([*CHECK, *arguments, "--jobs", count] for count in "12"))
        print(f"{name:36} {one:.2f} s on one job, {two:.2f} s on two: {one / two:.2f} times")


SECTIONS = (start_up, claims, explanations, audits, testing, jobs)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # As after an installation, Python reads compiled modules, which the first run of each command writes.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path(folder, ".compiled")))
        for section in SECTIONS:
            if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
                section()
