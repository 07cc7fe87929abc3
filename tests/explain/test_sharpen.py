"""Best constants, against values that are known."""

import json
import math
from fractions import Fraction

import pytest

import lemmacheck
from lemmacheck.cli import main
from lemmacheck.explain import NotSharpenable

YOUNG = "x, y: real(); x * y <= x**2 + C * y**2"


def sharpened(text, cases=60_000):
    return lemmacheck.sharpen(text, "C", cases=cases)


def runs_away(result):
    return any(remark.startswith("No constant seems to do") for remark in result.remarks)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        (YOUNG, 0.25),
        ("x, y: real(); x * y <= x**2 + y**2 / C", 4),
        ("x: real(); x**2 - 2 * x >= C", -1),
        ("x: real(); assume(x >= C); x**3 >= 8", 2),
        ("x: real(0, 1); C = 7; x**C >= x**3 - 1e-9 * x", 3),
        ("p, q: simplex(n); sum(xlogy(p, p / q)) >= C * norm(p - q, 1)**2", 0.5),
        ("a: vector(n); s ~ rademacher(n); expect(abs(a @ s)) >= C * norm(a)", 0.5**0.5),
        ("A, B: symmetric(n); A @ B + B @ A << C * (A @ A + B @ B)", 1),
    ],
)
def test_the_value_is_found(text, best):
    result = sharpened(text)
    assert result.constant == pytest.approx(best, rel=2e-3)
    assert not runs_away(result)


def test_the_extremal_case_refutes_the_claim_just_beyond_the_value():
    result = sharpened(YOUNG)
    x, y, C = (Fraction(result.witness.values[name]) for name in "xyC")
    assert x * y > x**2 + C * y**2
    assert 0 < result.constant - C < 1e-5


def test_the_constant_of_the_oracle_inequality_needs_large_sizes_and_a_far_tail():
    text = "delta: real(0, 1); z ~ normal(m); prob(z @ z > C * (m + log(1 / delta))) <= delta"
    result = sharpened(text, cases=None)
    assert 0.99 < result.constant / (2 / (1 - math.exp(-2))) < 1
    assert result.evidence == "exact"
    assert not runs_away(result)
    assert "2.0011 at m = 3;" in result.remarks[-1]


@pytest.mark.parametrize(
    "text",
    ["n: integer(1, 40); x: vector(n); norm(x, 1) <= C * norm(x)", "p: real(0, 1); -xlogy(p, p) <= C * p"],
)
def test_a_constant_without_bound_is_called_so(text):
    assert runs_away(sharpened(text))


def test_a_value_that_stands_still_at_small_sizes_is_followed_further():
    result = sharpened("t: positive(); s ~ rademacher(n); prob(sum(s) >= t) <= exp(-C * t**2 / n)")
    assert 0.5 < result.constant < 0.65 < math.log(2)


def test_the_extremal_case_is_the_smallest_that_reaches_the_value():
    result = sharpened("A, B: matrix(n, n); norm(A @ B - B @ A) <= C * norm(A) * norm(B)", cases=None)
    assert (result.constant, result.witness.values["n"]) == (pytest.approx(2**0.5, rel=1e-6), 2)


def test_a_declared_domain_limits_the_search():
    assert "No value of `C` in its domain will do." in sharpened("C: real(0, 0.1); " + YOUNG).remarks


def test_a_claim_that_holds_whatever_the_constant_has_none():
    result = sharpened("C: positive(); x: real(); C * x**2 >= 0")
    assert result.verdict.holds
    assert result.constant is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x: real(); x <= C * x", "not monotone"),
        ("x: real(); C * x == 3 * x", "not monotone"),
        ("x: real(); x <= x", "does not mention"),
        ("x: vector(C); x @ x >= 0", "is a size"),
        ("C: vector(n); C @ C >= 0", "has to be"),
    ],
)
def test_a_claim_with_no_best_constant_is_refused(text, message):
    with pytest.raises(NotSharpenable, match=message):
        sharpened(text)


def test_the_command_prints_the_constant_and_refuses_with_status_2(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["sharpen", YOUNG, "C", "--json", "--cases", "60000"])
    assert json.loads(capsys.readouterr().out)["claims"][0]["constant"] == pytest.approx(0.25, rel=1e-3)
    with pytest.raises(SystemExit, match="2"):
        main(["sharpen", "x: real(); x <= C * x", "C"])
    assert "not monotone" in capsys.readouterr().err
