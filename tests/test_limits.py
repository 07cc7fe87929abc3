"""Past a limit comes a clear refusal, under caps on memory and on processor time."""

import json
import resource
import subprocess
import sys

import pytest


def repeated(first, step, times, last):
    return "; ".join([first, *(step.format(new=k + 1, old=k) for k in range(times)), last.format(times)])


REFUSED = {
    "tower": ("9**9**9**9 > 0", "4,000 digits"),
    "exponent": ("1e999999999 > 0", "4,000 digits"),
    "digits": ("9" * 5000 + " > 0", "4,000 digits"),
    "squaring": (repeated("a0 = 10**3999", "a{new} = a{old} * a{old}", 14, "a{}**1 > 0"), "4,000 digits"),
    "matrix": ("A: matrix(100000, 100000); A == A", "1,000,000 entries"),
    "product": ("A: matrix(900, 900); kron(A, A) == 0", "1,000,000 entries"),
    "axes": (f"sum(ones({', '.join('1' * 200)})) == 1", "8 axes"),
    "variables": (", ".join(f"x{k}" for k in range(12_000)) + ": real(); x0 == x0", "500 variables"),
    "brackets": ("(" * 5000 + "1" + ")" * 5000 + " == 1", "50 deep"),
    "signs": ("-" * 50_000 + "1 == 1", "150 deep"),
    "chain": ("A: psd(n); " + " << ".join("A" * 2000), "150 deep"),
    "loops": ("sum(1 " + " ".join(f"for i{k} in range(2)" for k in range(2000)) + ") > 0", "150 deep"),
    "recursion": ("f(x) = f(x); f(1) == 1", "no function `f`"),
    "doubling": (
        repeated("f0(x) = x * x", "f{new}(x) = f{old}(f{old}(x))", 40, "f{}(pi) > 0"),
        "200,000 operations",
    ),
}
# True, and within the limits as written, but too large to work out.
TOO_LARGE = {
    "factorial": "factorial(10**9) > 0",
    "range": "sum(k for k in range(10**12)) > 0",
    "power": "x: real(); x**(10**100) >= 0",
    "matrix-power": "A: psd(n); matrix_power(A, 10**100) >> 0",
    "exponentials": "exp(exp(exp(exp(100)))) > 1",
    "size": "k: integer(10**3000, 10**3001); x: vector(k); norm(x) >= 0",
}


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def check(folder, claims):
    for name, text in claims.items():
        (folder / f"{name}.claim").write_text(text)
    command = [sys.executable, "-m", "lemmacheck", "check", ".", "--json", "--jobs", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=_cap, timeout=300)
    assert done.stderr == ""
    return {entry["id"]: entry for entry in json.loads(done.stdout)["claims"]}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
class TestUnderCaps:
    def test_past_a_limit_a_claim_is_refused(self, tmp_path):
        found = check(tmp_path, {name: text for name, (text, _) in REFUSED.items()})
        for name, (_, cause) in REFUSED.items():
            assert (name, found[name]["verdict"], found[name].get("remarks")) == (name, "ill-formed", None)
            assert cause in found[name]["reason"]

    def test_what_is_too_large_to_work_out_is_neither_refuted_nor_fatal(self, tmp_path):
        found = check(tmp_path, TOO_LARGE)
        for name in TOO_LARGE:
            assert found[name]["verdict"] != "refuted", name
            assert "did not finish" not in found[name]["reason"], name
