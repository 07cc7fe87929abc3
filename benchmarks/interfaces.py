"""Start-up time, the pytest plugin's overhead and the speed-up of `--jobs`, each beside its baseline.

Run `python benchmarks/interfaces.py` on an idle machine. Every figure is the least wall time of several runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEMMACHECK = [sys.executable, "-m", "lemmacheck"]
CHECK = [*LEMMACHECK, "check", "--no-store"]
PYTEST = [sys.executable, "-m", "pytest", "-q"]
ONE_LINERS = {
    "a true claim": "A, B: psd(n); trace(A @ B) <= trace(A) * trace(B)",
    "a false claim, with repairs": "A, B: psd(n); assume(A << B); A @ A << B @ B",
    "an ill-formed claim": "x: vector(n); x @ y >= 0",
}
LIDSKII = "A, B: symmetric(n); cumsum(eigvals(A + B) - eigvals(A)) <= cumsum(eigvals(B))"
BUSY = [sys.executable, "-c", "for _ in range(50_000_000): pass"]


def seconds(*commands: list[str], runs: int = 7) -> list[float]:
    """The commands take turns, so that a slow spell of the machine hits them alike."""
    least = [float("inf")] * len(commands)
    for _ in range(runs):
        for k, command in enumerate(commands):
            began = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True)
            least[k] = min(least[k], time.perf_counter() - began)
            if done.returncode > 1 or done.stderr:
                sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return least


def start_up() -> None:
    commands = {
        "baseline: python -c pass": [sys.executable, "-c", "pass"],
        "baseline: import numpy, flint": [sys.executable, "-c", "import numpy, flint"],
        "--help": [*LEMMACHECK, "--help"],
        "list": [*LEMMACHECK, "list"],
        **{name: [*CHECK, text] for name, text in ONE_LINERS.items()},
    }
    for name, taken in zip(commands, seconds(*commands.values(), runs=5), strict=True):
        print(f"{name:40}{taken:6.2f} s")


def plugin() -> None:
    Path("test_unrelated.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    for k in range(200):
        Path(f"module_{k}.py").write_text("x = 1\n" * 1000)
    without, loaded = seconds([*PYTEST, "-p", "no:lemmacheck"], PYTEST, runs=15)
    print(f"{'pytest over 200 unrelated modules':40}{without:6.2f} s, and the plugin adds {loaded - without:.3f} s")


def speed_up() -> None:
    [alone] = seconds(BUSY, runs=2)
    began = time.perf_counter()
    for process in [subprocess.Popen(BUSY) for _ in range(2)]:
        process.wait()
    print(f"{'baseline: two busy loops at once':40}{2 * alone / (time.perf_counter() - began):6.2f} times one")
    work = {"one hard claim": [LIDSKII, "--cases", "4000000"], "the lecture's claims": ["lecture_21"]}
    for name, arguments in work.items():
        one, two = seconds(*([*CHECK, *arguments, "--jobs", jobs] for jobs in "12"), runs=2)
        print(f"{name:40}{one:6.2f} s on one job, {two:.2f} s on two: {one / two:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # As after an installation, Python reads compiled modules, which the first run of each command writes.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, ".compiled"))
        start_up()
        plugin()
        speed_up()
