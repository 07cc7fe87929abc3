"""Exact arithmetic is right, or says that it cannot tell."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.checking.witness import point_from
from lemmacheck.evaluate import Outcome, Undecided, certify
from lemmacheck.evaluate.exact import scalars, spectra
from lemmacheck.language import parse


def judge(text, **values):
    proposition = parse(text).plain
    return certify(proposition, point_from(proposition, values)).outcome


@pytest.mark.parametrize(
    ("domain", "inside", "outside"),
    [
        ("real(0, 1)", 1, "1.0000000000000000000000001"),
        ("positive()", "1e-500", 0),
        ("integer(0, 5)", 5, "1/2"),
        ("vector(2, -1, 1)", [-1, 1], [0, 2]),
        ("vector(2)", [1, 2], [1, 2, 3]),
        ("unit(2)", ["3/5", "4/5"], ["0.7071067811865476"] * 2),
        ("simplex(2)", [0, 1], [-1, 2]),
        ("lowrank(2, 2, 1)", [[1, 2], [2, 4]], [[1, 2], [2, "4.00000000000000000001"]]),
        ("symmetric(2)", [[1, 2], [2, 1]], [[1, 2], [3, 1]]),
        ("diagonal(2)", [[1, 0], [0, 2]], [[1, 1], [1, 1]]),
        ("psd(2)", [[1, 1], [1, 1]], [[1, 1], [1, "0.99999999999999999999"]]),
        ("psd(2)", [[0, 0], [0, 0]], [[1, 1], [0, 1]]),
        ("pd(2)", [[2, 1], [1, 1]], [[1, 1], [1, 1]]),
        ("pd(2)", [[1, 0], [0, 1]], [[-1, 0], [0, -1]]),
        ("correlation(2)", [[1, -1], [-1, 1]], [[2, 0], [0, 1]]),
        ("orthogonal(2)", [[0, 1], [1, 0]], [[1, 1], [0, 1]]),
        ("stiefel(2, 1)", [[0], [-1]], [[1], [1]]),
        ("projector(2, 1)", [["1/2", "1/2"], ["1/2", "1/2"]], [[1, 1], [0, 0]]),
        ("projector(2, 1)", [[1, 0], [0, 0]], [[1, 0], [0, 1]]),
    ],
)
def test_the_judge_checks_membership(domain, inside, outside):
    assert judge(f"X: {domain}; 0 == 1", X=inside) is Outcome.FAILS
    assert judge(f"X: {domain}; 0 == 1", X=outside) is Outcome.UNMET


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("sqrt(2) * sqrt(2) == 2", Outcome.TIED),
        ("sqrt(2) * sqrt(2) < 2", Outcome.TIED),
        ("exp(1e-400) > 1", Outcome.HOLDS),
        ("exp(1e-400) <= 1 + 1e-400", Outcome.FAILS),
        ("0.1 + 0.2 == 0.3", Outcome.HOLDS),
        ("(8 / 27)**(1 / 3) == 2 / 3", Outcome.HOLDS),
        ("1 / (sqrt(2) * sqrt(2) - 2) == 0", Outcome.UNDECIDED),
        ("sqrt(sqrt(2) * sqrt(2) - 2) > 1", Outcome.UNDECIDED),
        ("max(sqrt(2) * sqrt(2), 2) < 2", Outcome.TIED),
        ("rank([[sqrt(2), 2], [1, sqrt(2)]]) == 1", Outcome.UNDECIDED),
        ("eigvals(kron(eye(2), [[0, 1], [1, 1]]))[0] > eigvals(kron(eye(2), [[0, 1], [1, 1]]))[1]", Outcome.FAILS),
    ],
)
def test_no_tolerance_decides(text, outcome):
    assert judge(text) is outcome


def test_a_ball_around_zero_has_no_sign():
    with pytest.raises(Undecided):
        scalars.sign(arb(0, 1e-100))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(0, 4), st.sampled_from(["1/10", "1/2", "3/2", "5/2"]))
def test_functions_of_a_wide_ball_contain_those_of_each_matrix_in_it(seed, n, rank, exponent):
    rng, t = np.random.default_rng(seed), scalars.rational(Fraction(exponent))
    G = rng.integers(-2, 3, (n, rank)).astype(object) * fmpq(1)
    A = G @ G.T + np.full((n, n), fmpq(0))
    with ctx.workprec(200):
        offset = rng.integers(-9, 10, (n, n))
        ball = A + (offset + offset.T).astype(object) * fmpq(1, 20_000) + np.array(arb(0, 1e-3))
        one = np.eye(n, dtype=int).astype(object)
        for wide, narrow in (
            (spectra.eigvals(ball), spectra.eigvals(A)),
            (spectra.powm(ball, t, True), spectra.powm(A, t, True)),
            (spectra.powm(ball + one, -t, False), spectra.powm(A + one, -t, False)),
            (spectra.logm(ball + one), spectra.logm(A + one)),
        ):
            assert all(a.contains(arb(b)) and a.rad() < 50 for a, b in zip(wide.flat, narrow.flat, strict=True))
