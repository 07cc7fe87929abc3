import subprocess
import sys
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.checking import Claim, Result, Verdict
from lemmacheck.report import summary, to_plain_text, to_terminal
from lemmacheck.report.difference import difference
from lemmacheck.report.values import aligned


def test_a_refutation_shows_its_witness_sides_and_repair(refuted):
    text = to_plain_text(refuted)
    assert text.startswith("refuted  square  a.claim:3\n  An exact counterexample.")
    assert "    B = [21/2  1]\n        [   1  1]" in text
    assert "    A @ A = [2  2]\n            [2  2]" in text
    assert "    - A @ A << B @ B\n    + sqrtm(A) << sqrtm(B)\n" in text
    assert text.endswith("Repeat with --seed 7")


def test_a_survivor_says_how_far_the_search_went(survived):
    text = to_plain_text(survived)
    for phrase in (
        "4,096 cases met the hypotheses, with n from 1 to 8",
        "fixed sizes: n = 1; n = 2",
        "The bound is attained",
        "Tightest case\n    x = 1",
        "needs `y != 0`",
        "x >= 0 appears not to be needed",
        "y: positive() is needed. Without it the claim fails at\n      x = 0\n      y = -1",
    ):
        assert phrase in text


def test_a_proof_shows_its_steps(proved):
    assert "1. Cycle the trace\n         trace(B @ A)" in to_plain_text(proved)


def test_carets_stand_under_a_mistake():
    result = Result(claim=Claim.from_text("A: psd(n)\n1 + trase(A) >= 0"), verdict=Verdict.ILL_FORMED)
    *_, line, carets = to_plain_text(result).splitlines()
    assert line[carets.index("^") : len(carets)] == "trase(A)"
    assert "did you mean `trace`" in to_plain_text(result)


def test_an_expectation_is_shown_either_way(refuted, proved):
    known, mended = (replace(r, claim=replace(r.claim, expected="refuted")) for r in (refuted, proved))
    assert to_plain_text(known, brief=True) == "refuted       square  (as expected)"
    assert to_plain_text(mended, brief=True) == "proved        cyclic  (but expected to be refuted)"
    assert summary([known, refuted, proved]) == "1 proved, 2 refuted (1 as expected)"


@given(st.text())
@settings(max_examples=50, derandomize=True)
def test_users_text_never_steers_a_terminal(text):
    text = f"\x1b[2J[bold]{text}"
    result = Result(
        claim=Claim(text=text, name=text, file=text, original=text), verdict=Verdict.UNREAD, reason=text
    )
    assert to_plain_text(result).replace("\n", "").isprintable()
    assert to_plain_text(result, brief=True).isprintable()
    assert to_terminal(result).plain == to_plain_text(result)


def test_a_large_matrix_keeps_its_corners():
    lines = aligned("A", [[f"{i}.{j}" for j in range(40)] for i in range(40)])
    assert len(lines) == 12
    assert lines[0].split()[3] == "0.0"
    assert lines[-1].endswith("...  39.38  39.39]")


def test_a_stack_of_matrices_is_shown_one_by_one():
    assert aligned("X", [[["1"]], [["≈2.5"]]]) == ["X[0] = [1]", "X[1] = [≈2.5]"]


def test_a_difference_marks_only_what_changed():
    change = difference(Claim.from_text("x:real()  # any\nsqrt(x^2)==x"), "x: real()\nsqrt(x**2) == abs(x)")
    assert change.removed == [[("sqrt(x**2) == ", False), ("x", False)]]
    assert [text for text, new in change.added[0] if new] == ["abs(", ")"]


def test_plain_text_imports_nothing_heavy():
    code = "import sys, lemmacheck.report; print({'jinja2', 'rich', 'math_core', 'sympy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
