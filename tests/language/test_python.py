"""Claims in Python build the trees that their text does."""

import numpy as np
import pytest

import lemmacheck.math as m
from lemmacheck import IllFormed, assume, claim, declare, define, size
from lemmacheck.language import parse
from lemmacheck.language.registry import FUNCTIONS

n = size("n")
x = m.real().member("x")


def test_python_and_text_give_one_tree():
    @claim(A=m.psd(n), B=m.psd(n))
    def written(A, B):
        r = declare("r", m.integer(1, n))
        C = define("C", A + B / 3)
        assume(0 << A << B)
        return (m.sum(m.eigvals(C)[j] for j in m.range(r)) >= 0.1) | (C.T[0, :r] == 1)

    text = """A, B: psd(n); r: integer(1, n); C = A + B / 3; assume(0 << A << B)
        sum(eigvals(C)[j] for j in range(r)) >= 0.1 or C.T[0, :r] == 1"""
    assert written.proposition == parse(text) == parse(written.text)


def test_every_function_of_claim_text_is_in_the_math_module():
    assert set(map(id, FUNCTIONS.values())) <= {id(getattr(m, name)) for name in m.__all__}


@pytest.mark.parametrize(
    ("mistake", "spelling"),
    [
        (lambda: 0 < x < 1, r"\(a < b\) & \(b < c\)"),
        (lambda: x > 0 and x < 1, "`p & q` for `and`"),
        (lambda: x if x > 0 else 0, "where"),
        (lambda: max(x, 0), "from lemmacheck.math"),
        (lambda: range(n), "Import `range`"),
        (lambda: x > 0 & x, "bind tighter"),
        (lambda: x ^ 2, r"`\*\*`"),
    ],
)
def test_what_python_cannot_overload_shows_the_right_spelling(mistake, spelling):
    with pytest.raises(TypeError, match=spelling):
        mistake()


@pytest.mark.parametrize(
    ("value", "text"), [(0.1, "0.1"), (1 / 3, "(1 / 3)"), (1e-30, "1e-30"), (np.float64(2.5), "2.5")]
)
def test_a_float_stands_for_the_short_number_nearest_it(value, text):
    assert repr(x * value) == f"x * {text}"


@pytest.mark.parametrize("value", [1 / np.sqrt(2), np.pi, 0.1 + 0.2, float("nan")])
def test_a_rounded_constant_is_refused(value):
    with pytest.raises(IllFormed, match="rounded number"):
        value * x


def test_an_ill_formed_function_points_at_its_source():
    @claim(A=m.matrix(n, n + 1), expected="ill-formed")
    def squared(A):
        return m.trace(A @ A) >= 0

    spot = squared.error.spot
    assert spot.source[spot.start : spot.end] == "A @ A"
    assert squared.check().as_expected
