"""`Claim.examples` and `Claim.assert_holds`."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument, Unsatisfiable
from numpy.linalg import cond, eigvalsh, matrix_rank, norm

from lemmacheck import Claim
from lemmacheck_theorems.least_squares import frisch_waugh_lovell

quick = settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
read = Claim.from_text

FIT = read("X: design(n, d); y: vector(n); beta = pinv(X) @ y; X.T @ X @ beta == X.T @ y", name="fit")
X, Y = np.array([[1.0, 0], [0, 2], [0, 0]]), np.array([1.0, 1, 1])

MET = [
    ("A, B: psd(n); assume(A << B); trace(A) <= trace(B)", lambda A, B, n: eigvalsh(B - A)[0] >= -1e-9 * norm(B)),
    ("X: design(n, d); assume(rank(X) == d); n >= d", lambda X, n, d: matrix_rank(X, tol=0) == d <= n),
    ("x: vector(n); assume(x @ x == 3); max(x) < 2", lambda x, n: np.isclose(x @ x, 3)),
    ("x, y: real(); assume(x + 2 * y == 7); x != y + 100.5", lambda x, y: np.isclose(x + 2 * y, 7)),
    ("U: stiefel(d, r); trace(U.T @ U) == r", lambda U, d, r: np.allclose(U.T @ U, np.eye(r))),
    ("x: vector(n); assume(n >= 9); norm(x) >= 0", lambda x, n: len(x) == n == 9),
    ("x: vector(n); k: integer(0, n - 1); x[k] <= max(x)", lambda x, n, k: type(k) is int and 0 <= k < n <= 6),
    ("a: positive(); b: real(a, 2 * a); k: integer(-3, 3); b + k > k", lambda a, b, k: type(k) is int and a <= b),
    ("A: matrix(n, n); det(inv(A)) * det(A) != 0", lambda A, n: np.linalg.det(A) != 0),
    ("A: pd(n); det(A) >= 0", lambda A, n: np.linalg.cholesky(A).shape == (n, n)),
    ("A: family(k, psd(n)); A[0] >> 0", lambda A, k, n: A.shape == (k, n, n)),
]


@pytest.mark.parametrize(("text", "meets"), MET, ids=[text for text, _ in MET])
def test_examples_meet_the_hypotheses_and_pass(text, meets):
    claim = read(text)

    @quick
    @given(claim.examples())
    def test(example):
        assert meets(**example)
        claim.assert_holds(**example)

    test()


CONDITIONED = read(
    "A, B: psd(n); S: symmetric(n); X: design(m, n); L: lowrank(m, n, 1); assume(A << B); trace(A) <= trace(B)"
)


@quick
@given(CONDITIONED.examples(max_size=4, max_condition=30))
def test_max_condition_bounds_every_matrix(example):
    assert max(cond(example[name]) for name in "ABSX") <= 30.001
    assert matrix_rank(example["L"]) == 1
    assert max(example["X"].shape) <= 4


def test_examples_shrink_to_small_integers():
    least = find(FIT.examples(), lambda example: example["X"].any(), settings=settings(derandomize=True))
    assert {name: np.array(value).tolist() for name, value in least.items()} == {
        "n": 1,
        "d": 1,
        "X": [[1]],
        "y": [0],
    }


def test_hypotheses_that_nothing_meets_never_pass():
    with pytest.raises(Unsatisfiable):
        settings(quick, max_examples=1, suppress_health_check=list(HealthCheck))(
            given(read("x: real(); assume(x * x < 0); x > 0").examples())(lambda _: None)
        )()


@pytest.mark.parametrize("arguments", [{"max_size": 0}, {"max_size": st.just(2)}, {"max_condition": 0.5}])
def test_bad_arguments_of_examples(arguments):
    with pytest.raises(InvalidArgument, match="at least 1"):
        FIT.examples(**arguments)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_tolerance_is_relative(scale):
    beta = np.array([1, 0.5])
    FIT.assert_holds(X=X * scale, y=Y * scale, beta=beta + 1e-11)
    FIT.assert_holds(X=X * scale, y=Y * scale, beta=beta + 1e-6, tolerance=1e-5)
    with pytest.raises(AssertionError):
        FIT.assert_holds(X=X * scale, y=Y * scale, beta=beta + 1e-6)


def test_failure_shows_both_sides():
    with pytest.raises(AssertionError) as failure:
        FIT.assert_holds(X=X, y=Y, beta=[1, 1])
    assert str(failure.value).splitlines() == [
        "`fit` does not hold:",
        "  X.T @ X @ beta == X.T @ y",
        "  X.T @ X @ beta = [1., 4.]",
        "  X.T @ y = [1., 2.]",
        "  The relative error is 0.33, and the tolerance 1e-09.",
    ]


PASSES = [
    ("x, y: vector(n); norm(x - y) <= 0 * norm(x)", {"x": [0.1 + 0.2], "y": [0.3]}),
    ("A: psd(n); trace(A) >= 0", {"A": [[1, 1], [1 + 1e-12, 1 - 1e-12]]}),
    ("A: lowrank(n, n, 1); det(A) <= 1", {"A": [[1, 1], [1e-17, -1e-17]]}),
    ("x, y: real(); implies(x < y, x < 0)", {"x": 1 + 1e-11, "y": 1}),
    ("A: matrix(n + 1, 2 * m - n); n == 2 and m == 3", {"A": np.ones((3, 4))}),
    ("A: symmetric(n); k: integer(1, n); V = eigvecs(A)[:, :k]; k == 2 + 0 * sum(V)", {"A": np.eye(3), "V": X}),
    ("x: real(0, 1); 3 * x == 1", {"x": Fraction(1, 3)}),
]


@pytest.mark.parametrize(("text", "arrays"), PASSES, ids=[text for text, _ in PASSES])
def test_passes(text, arrays):
    assert read(text).assert_holds(**arrays) is None


FAILURES = [
    ("A: psd(n); trace(A) >= 0", {"A": [[1, 2], [2, 1]]}, r"`A` is not in psd\(n\)"),
    ("U: stiefel(d, r); r <= d", {"U": X}, r"U.T @ U == eye\(r\)"),
    ("x: vector(n); k: integer(0, n - 1); k < 9 or x[k] > 0", {"x": Y, "k": 3}, "`k` is not in integer"),
    ("x, y: real(); assume(x <= y); x < y + 1", {"x": 1.5, "y": 1}, "hypothesis of `claim` is not met:\n  x <= y"),
    ("x: real(); y = 2 * x; y == 2 * x", {"x": 1, "y": 3}, "y = 3"),
    ("A: psd(n); R = sqrtm(A); R >> 0", {"A": np.eye(2), "R": [[1, 5], [0, 1]]}, "R >> 0"),
    ("x: vector(n); all(x[i] > 0 for i in range(n))", {"x": [1, -2, 3]}, r"x\[1\] = -2"),
    ("x, y: real(); implies(x == y, x < 0)", {"x": 1, "y": 1}, "x < 0"),
    ("x: real(); not x > 0", {"x": 1}, "denies it"),
    ("x: real(); x != 1", {"x": 1}, "x != 1"),
    ("A: matrix(n, n); inv(A) @ A == eye(n)", {"A": np.ones((2, 2))}, "undefined"),
    ("x: vector(n); x[2] > 0", {"x": [1]}, "undefined"),
    (FIT.text, {"X": X, "y": Y, "beta": [1, np.nan]}, "`beta` is not finite"),
    (
        FIT.text,
        {"X": X, "y": Y, "beta": [[1], [0.5]]},
        r"`beta` has the shape \(2, 1\), but the claim needs d entries",
    ),
    (FIT.text, {"X": X, "y": Y[:2]}, r"`y` has the shape \(2,\), .* with n = 3"),
]


@pytest.mark.parametrize(("text", "arrays", "message"), FAILURES, ids=[row[2] for row in FAILURES])
def test_failures_name_their_cause(text, arrays, message):
    with pytest.raises(AssertionError, match=message):
        read(text).assert_holds(**arrays)


MISUSES = [
    (FIT.text, {"X": X, "y": Y, "betas": Y}, TypeError, "did you mean `beta`"),
    (FIT.text, {"X": X}, TypeError, "needs a value for `y`"),
    (FIT.text, {"X": X, "y": Y * 1j}, TypeError, "`y` .* is complex"),
    (FIT.text, {"X": X, "y": (X, Y)}, TypeError, "`y` is not an array"),
    (FIT.text, {"X": X, "y": Y, "beta": None}, TypeError, "`beta` is not an array"),
    (FIT.text, {"X": X, "y": Y, "n": 2.5}, TypeError, "one integer"),
    (FIT.text, {"X": X, "y": Y, "tolerance": -1}, ValueError, "tolerance"),
    ("z ~ normal(); expect(z) == 0", {}, ValueError, "random"),
    ("x: real(); x < y", {}, ValueError, "ill-formed"),
]


@pytest.mark.parametrize(("text", "arrays", "error", "message"), MISUSES, ids=[row[3] for row in MISUSES])
def test_misuse_is_not_a_failure_of_the_claim(text, arrays, error, message):
    with pytest.raises(error, match=message):
        read(text).assert_holds(**arrays)


@settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(frisch_waugh_lovell.examples(max_size=4, max_condition=1e4))
def test_an_example_is_not_one_at_which_rounding_breaks_the_claim(example):
    frisch_waugh_lovell.assert_holds(**example)
