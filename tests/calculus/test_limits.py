"""Integrals and series against their closed forms, in both meanings."""

from contextlib import suppress

import numpy as np
import pytest
from flint import arb
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lemmacheck.evaluate import Undecided

DECLARED = "a, b: positive(); m: real(); v: vector(2); "
POINTS = [
    {"a": "1/2", "b": "1/3", "m": "0", "v": ["1", "-2"]},
    {"a": "3", "b": "2", "m": "-7/2", "v": ["1/2", "0"]},
    {"a": "37/5", "b": "1/10", "m": "5", "v": ["3", "1"]},
]
NORMAL = "exp(-(x - m)**2 / (2 * b**2)) / sqrt(2 * pi * b**2)"
IDENTITIES = [
    "integral(x**2 for x in real(m, a)) == (a**3 - m**3) / 3",
    "integral(x**(a - 1) * exp(-b * x) for x in real(0, inf)) == gamma(a) / b**a",
    "integral(x**(a - 1) * (1 - x)**(b - 1) for x in real(0, 1)) == gamma(a) * gamma(b) / gamma(a + b)",
    "integral(log(x) * x**(a - 1) * exp(-x) for x in real(0, inf)) == gamma(a) * digamma(a)",
    "integral(x**(-a - 1) * exp(-b / x) for x in real(0, inf)) == gamma(a) / b**a",
    f"integral(x**2 * {NORMAL} for x in real()) == m**2 + b**2",
    f"integral({NORMAL} for x in real(-inf, m + b)) == normal_cdf(1)",
    f"integral(abs(x - m) * {NORMAL} for x in real()) == b * sqrt(2 / pi)",
    f"-integral({NORMAL} * log({NORMAL}) for x in real()) == log(2 * pi * b**2) / 2 + 1 / 2",
    "integral(exp(m * x) * exp(-x**2 / 2) for x in real()) == sqrt(2 * pi) * exp(m**2 / 2)",
    "integral(exp(-(log(x) - b)**2 / 2) / x for x in real(0, inf)) == sqrt(2 * pi)",
    "integral(1 / (b**2 + (x - m)**2) for x in real()) == pi / b",
    "integral((1 + x**2 / a)**(-(a + 1) / 2) for x in real()) == sqrt(a * pi) * gamma(a / 2) / gamma((a + 1) / 2)",
    "integral(exp(-x) / (1 + exp(-x))**2 for x in real()) == 1",
    "integral(exp(-abs(x - m) / b) for x in real(inf, -inf)) == -2 * b",
    "integral(sqrt(1 - x**2) for x in real(-1, 1)) == pi / 2",
    "integral(1 - normal_cdf(x) for x in real(-1, 1)) == 1",
    "integral(erfc(x) for x in real(0, inf)) == 1 / sqrt(pi)",
    "integral(x for x in real(0, 60) if x < a) == a**2 / 2",
    "integral(sin(x) for x in real(0, pi)) == 2",
    "integral(x * v for x in real(0, a)) == a**2 / 2 * v",
    "integral(exp(-norm(x * v)**2) for x in real()) == sqrt(pi) / norm(v)",
    "integral(sum(x**k for k in range(3)) for x in real(0, 1)) == 11 / 6",
    "grad(integral(exp(-a * x) for x in real(0, inf)), a) == -1 / a**2",
    "sum(m**k / factorial(k) for k in range(0, inf)) + 1 == exp(m) + 1",
    "sum(k * a**k / factorial(k) for k in range(inf)) == a * exp(a)",
    "sum(m**k / factorial(k) for k in range(0, inf, 2)) == cosh(m)",
    "sum((-1)**k * b**(2 * k) / factorial(2 * k) for k in range(inf)) == cos(b)",
    "sum(k * (1 + b)**-k for k in range(1, inf)) == (1 + b) / b**2",
    "sum(comb(k + 2, k) / (2 + b)**k for k in range(inf)) == ((2 + b) / (1 + b))**3",
    "sum(1 / k**2 for k in range(1, inf)) == pi**2 / 6",
]


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("text", IDENTITIES)
def test_both_meanings_agree_with_the_closed_form(meanings, text, point):
    floats, exact, goal = meanings(DECLARED + text, **point)
    left, right = goal.args
    assert floats(left) == pytest.approx(floats(right), rel=1e-11)
    for enclosure, value in zip(exact(left).flat, exact(right).flat, strict=True):
        assert arb(enclosure).overlaps(arb(value))
        assert arb(enclosure).rad() <= (1e-6 if "k**2" in text else 1e-12) * (1 + abs(arb(value)))


@pytest.mark.parametrize(
    "text",
    [
        "integral(1 / x for x in real(0, 1))",
        "integral(1 / x for x in real(1, inf))",
        "integral(x / (1 + x**2) for x in real())",
        "integral(1 / (x - 1 / 3)**2 for x in real(0, 1))",
        "integral(sqrt(1 - x) for x in real(0, 2))",
        "integral(cos(x) for x in real(0, inf))",
        "integral(1 for x in real(0, inf))",
        "sum(1 / k for k in range(1, inf))",
        "sum((-1)**k for k in range(inf))",
        "sum(2**k for k in range(inf))",
        "sum(1 / sqrt(k) for k in range(1, inf))",
    ],
)
def test_what_has_no_value_gets_none(meanings, text):
    floats, exact, goal = meanings(f"{text} == 0")
    assert np.isnan(floats(goal.args[0])).all()
    with pytest.raises(Undecided):
        exact(goal.args[0])


def test_the_derivative_does_not_pass_under_an_integral_that_nothing_dominates(meanings):
    _, exact, goal = meanings("t: real(); grad(integral(t**3 * exp(-t**2 * x) for x in real(0, inf)), t) == 1", t=0)
    with pytest.raises(Undecided):
        exact(goal)


def test_a_peak_that_floats_miss_is_still_enclosed(meanings):
    _, exact, goal = meanings(
        "integral(exp(-x**2) + 1000 * exp(-1e6 * (x - 50)**2) for x in real()) == 2 * sqrt(pi)"
    )
    assert exact(goal.args[0])[0].overlaps(exact(goal.args[1])[0])


@pytest.mark.parametrize(
    "text",
    [
        "integral(x * y for x in real(0, 2) for y in real(0, x)) == 2",
        "integral(x * cos(x * y) for x in real(0, 2) for y in real(0, 1)) == 1 - cos(2)",
        "sum(matrix_power([[0.5, 0.2], [-0.1, 0.3]], k) for k in range(inf))[0, 1] == 20 / 37",
    ],
)
def test_nested_integrals_and_series_of_matrices(meanings, text):
    floats, exact, goal = meanings(text)
    left, right = goal.args
    assert floats(left) == pytest.approx(floats(right), rel=1e-11)
    assert exact(left)[0].overlaps(arb(exact(right)[0]))
    assert exact(left)[0].rad() < 1e-12


def test_floats_nest_over_the_plane(meanings):
    floats, _, goal = meanings(
        "integral(exp(-x**2 - y**2 - x * y) for x in real() for y in real()) == 2 * pi / sqrt(3)"
    )
    assert floats(goal.args[0]) == pytest.approx(floats(goal.args[1]), rel=1e-9)


@settings(
    max_examples=25, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.sampled_from(IDENTITIES), *[st.fractions("1/50", 50, max_denominator=50)] * 2, st.fractions(-99, 99))
def test_neither_meaning_is_ever_wrong(meanings, text, a, b, m):
    floats, exact, goal = meanings(DECLARED + text, a=a, b=b, m=m, v=[a, m])
    left, right = goal.args
    assert (np.isnan(floats(left)) | np.isclose(floats(left), floats(right), rtol=1e-7, atol=0)).all()
    with suppress(Undecided):
        assert all(arb(x).overlaps(arb(y)) for x, y in zip(exact(left).flat, exact(right).flat, strict=True))
