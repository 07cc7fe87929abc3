"""What is offered for a claim that fails, and what never is."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lemmacheck
from lemmacheck.checking import Claim, Settings, check
from lemmacheck.checking.loading import bundled
from lemmacheck.explain import explain, mending, repairs
from lemmacheck.explain.mending import substance, trust
from lemmacheck.explain.mending.drafts import Desk
from lemmacheck.explain.mending.edits import Edit
from lemmacheck.explain.mending.sample import Batch
from lemmacheck.explain.mending.slips import edits
from lemmacheck.explain.syntax import Splice, lines_of, spliced
from lemmacheck.language import parse

QUICK = Settings(cases=2000, prove=False)
SQUARE = "A, B: matrix(n, n); "


def offered(text, limit=1):
    result = check(Claim.from_text(text), QUICK)
    assert result.verdict.is_error
    return tuple(repair.claim.text for repair in repairs(result, QUICK, limit))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("x, y: real(); (x - y)**2 == x**2 + 2*x*y + y**2", "+ 2", "- 2"),
        (SQUARE + "inv(A @ B) == inv(A) @ inv(B)", "inv(A) @ inv(B)", "inv(B) @ inv(A)"),
        (SQUARE + "trace(A @ B) == sum(A * B)", "A * B", "A.T * B"),
        ("W: matrix(m, k); opnorm(W)**2 == trace(W.T @ W)", "opnorm", "norm"),
        ("A: matrix(n, n); c: real(); det(c * A) == c * det(A)", "c * det", "c**n * det"),
        ("K: pd(d); sqrt(det(2 * K) / sqrt(2**d)) == sqrt(det(K))", "sqrt(2**d)", "2**d"),
        ("x: real(); log(1 + x) >= x", ">=", "<="),
        ("z ~ normal(); expect(z**4) == 1", "== 1", "== 3"),
        ("x, y: real(); (x + y)**2 == x**2 + y**2", "y**2", "y**2 + 2 * x * y"),
        (
            "x, y: real(); (x + y) * (x - y) * (x + y) == x**3 - x**2 * y + x * y**2 - y**3",
            "- x**2 * y +",
            "+ x**2 * y -",
        ),
        ("X: matrix(n, m); pinv(X) @ X == eye(m)", "pinv", "assume(rank(X) == m); pinv"),
        (SQUARE + "(A + B) @ (A - B) == A @ A - B @ B", "(A + B)", "assume(A @ B == B @ A); (A + B)"),
        ("x, y: vector(n); trace(x @ y.T) == x @ y", "x @ y.T", "outer(x, y)"),
        ("A: matrix(m, n); tr(A.T @ A) == norm(A)**2", "tr(", "trace("),
        ("x: real(); 2 x == x + x", "2 x", "2 * x"),
        ("x: real(); x * x = x**2", " = ", " == "),
        ("x**2 >= 0", "x**2", "x: real(); x**2"),
        ("x, y: real(); (x + y)**2 <= 1.999 * (x**2 + y**2)", "1.999", "2"),
    ],
)
def test_a_slip_is_undone_and_nothing_else_changes(text, old, new):
    assert text.replace(old, new) in offered(text, limit=3)


@pytest.mark.parametrize(
    ("name", "goal"),
    [
        ("perturbation_has_norm_eps", "opnorm(A - eye(2)) == abs(eps) and opnorm(B - eye(2)) == abs(eps)"),
        ("maximum_without_transpose", "expect(norm(V_star.T @ X)**2) == sum(lam[j] for j in range(r))"),
    ],
)
def test_the_errata_of_the_lecture_are_mended(name, goal):
    assert offered(bundled(name)[0].text)[0].splitlines()[-1] == goal


def test_comments_stay_and_the_expectation_goes():
    text = '# Roots\nx: real()  # any sign\nexpected("refuted")\nsqrt(x²) == x  # (3.1)\n'
    assert offered(text) == ("# Roots\nx: real()  # any sign\nsqrt(x²) == abs(x)  # (3.1)\n",)


def test_an_equation_is_weakened_only_if_nothing_mends_it():
    assert all("==" in repair for repair in offered("x: real(); (x + 1)**2 == x**2 + 2*x + 2", limit=3))
    assert offered("x: real(); floor(x) + sin(x) - 3 == x") == ("x: real(); floor(x) + sin(x) - 3 <= x",)


@pytest.mark.parametrize(
    ("given", "wrong", "trivial"),
    [
        (SQUARE, "A @ B == B @ A", "A @ B == A @ B"),
        (SQUARE, "A @ B == B @ A", "assume(A @ B == B @ A); A @ B == B @ A"),
        ("A, B: psd(n); assume(A << B); ", "A @ A << B @ B", "-A @ A << B @ B"),
        ("x, y: real(); ", "x * y >= 0", "abs(x * y) >= 0"),
        ("x, y: real(); ", "x <= y + y**2", "x <= x + y**2"),
        ("x, y: vector(n); ", "norm(x) <= 3 * norm(y)", "norm(x) <= 3 * norm(x)"),
        ("A, B: psd(n); assume(A << B); ", "A @ A << B @ B", "assume(A << -B); A @ A << B @ B"),
        ("x: vector(n); t: real(); ", "norm(x) <= t", "x <= t"),
        ("A: matrix(n, n); ", "trace(A @ A) >= 1", "trace(inv(A) @ A) >= 1"),
        ("x, y: real(); ", "x * y == 2 * y", "0 * x * y == 0 * y"),
        ("x: vector(n); ", "all(x[i] > 0 for i in range(n))", "all(x[i] > 0 for i in range(1 - n))"),
    ],
)
def test_a_variant_that_says_nothing_is_no_repair(given, wrong, trivial):
    draft = Desk(0).draft(given + wrong)
    variant = draft.edited(Edit(1.0, (Splice(len(given), len(draft.text), trivial),)))
    assert substance.doubt(draft, variant) is None


def variant_of(text, old, new):
    draft, start = Desk(0).draft(text), text.rindex(old)
    return draft, draft.edited(Edit(1.0, (Splice(start, start + len(old), new),)))


@pytest.mark.parametrize(("misses", "by", "is_discarded"), [(1, 1e-4, False), (12, 1e-4, True), (1, 0.5, True)])
def test_a_near_miss_at_one_case_may_be_rounding(misses, by, is_discarded):
    draft, variant = variant_of("x: real(); x == 2", "2", "1")
    [x] = draft.meaning.proposition.variables
    draft.batches = [Batch({}, {x: 1 + by * (np.arange(24) < misses)}, 24)]
    assert draft.refutes(variant) is is_discarded


def test_a_domain_that_states_the_goal_is_no_repair():
    assert substance.doubt(*variant_of("A: matrix(n, n); A == A.T", "matrix(n, n)", "symmetric(n)")) is None


@pytest.mark.parametrize(("factor", "is_suspect"), [("1000", True), ("sqrt(n)", False)])
def test_a_bound_that_is_only_moved_far_away_needs_a_proof(factor, is_suspect):
    pair = variant_of("x: vector(n); norm(x, 1) <= norm(x)", "norm(x)", f"{factor} * norm(x)")
    assert trust.needs_proof(*pair) is is_suspect


def test_a_repair_must_use_hypotheses_that_ordinary_cases_miss():
    text = "A, B: symmetric(n + 1); assume(A @ A @ B == B @ A @ A); A @ B == B @ A"
    assert trust.is_empty(*variant_of(text, "B @ A", "(B @ A).T"))


def test_a_repair_says_whether_it_is_proved():
    proved, survived = (
        lemmacheck.check(f"x: real(); {goal}", repairs=True) for goal in ("x**2 <= 0", "tanh(x)**2 >= x**2")
    )
    assert proved.proved_repairs[0] == proved.repairs[0]
    assert "(proved)" in repr(proved)
    assert survived.repairs[0] not in survived.proved_repairs
    assert "but not proved" in repr(survived)


def test_a_variant_that_only_the_full_check_refutes_is_not_offered(monkeypatch):
    monkeypatch.setattr(
        mending, "check", lambda claim, settings: check(Claim.from_text("x: real(); x == 2"), QUICK)
    )
    assert offered("x: real(); sqrt(x**2) == x") == ()


def test_a_claim_that_holds_is_left_alone():
    result = check(Claim.from_text("x: real(); x**2 >= 0"), QUICK)
    assert explain(result, QUICK) is result


def _joined(parts):
    forms = ["{} + {}", "({}) - ({})", "{} * {}", "({} / ({}))", "max({}, {})", "-{} + ({})**2", "abs({})*{}"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


FORMULAS = st.recursive(st.sampled_from(["x", "y", "2", "v[0]", "(v @ v)", "norm( v )"]), _joined, max_leaves=6)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(FORMULAS)
def test_every_piece_knows_its_place_and_every_edit_is_a_set_of_separate_splices(formula):
    text = f"x, y: real(); v: vector(n); {formula} <= 1"
    lines, goal = lines_of(text), parse(text).goal
    for piece in lines[-1].piece:
        assert parse(spliced(text, [piece.becomes(piece)])).goal is goal
    for edit in edits(lines):
        places = sorted(edit.splices)
        assert all(a.end <= b.start for a, b in pairwise(places))
