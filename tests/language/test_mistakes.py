"""A mistake gets a message with the spot, the shapes involved and the nearest known name."""

import pytest

from lemmacheck.language import IllFormed, parse

MISTAKES = [
    ("A: psd(n); trce(A) >= 0", "trce(A)", "did you mean `trace`?"),
    ("Sigma: psd(n); trace(sigma) >= 0", "sigma", "did you mean `Sigma`?"),
    ("A: psd(n); A >> I", "I", "`eye(n)`"),
    ("A: matrix(d, r); x: vector(d); A @ x == x", "A @ x", "`A` is d-by-r and `x` is a vector of length d"),
    ("x: vector(n); y: vector(n + 1); x + y == x", "x + y", "a vector of length (n + 1)"),
    ("A: matrix(m, n); det(A) == 0", "det(A)", "needs a square matrix, but `A` is m-by-n"),
    ("x, y: vector(n); x @ y.T == 0", "x @ y.T", "`outer(x, y)`"),
    ("A: psd(n); A >> 1", "A >> 1", "multiply it by `eye(n)`"),
    ("A: psd(n); norm(A, 2) >= 0", "norm(A, 2)", "`opnorm`"),
    ("x: real(); y: vector(x); y == y", "vector(x)", "whole numbers"),
    ("x: real(); 2x > 1", "x", "is missing here"),
    ("x: real(); x + 1 = 2", "=", "`==`"),
    ("x: real(); x > 0; x > 1", "x > 0", "`assume(...)`"),
    ("x: real(); x: real(); x > 0", "x", "declared twice"),
    ("x: normal(); x > 0", "normal()", "a law follows `~`"),
    ("x: real(); (x > 0) + 1 > 0", "(x > 0) + 1", "`indicator(...)`"),
    ("A: pd(n); A⁻¹ @ A == eye(n)", "A⁻¹", "`inv(A)`"),
    ("f(t, t) = t; f(1, 2) == 2", "t", "two parameters with one name"),
    ("A: psd(n); A' == A", "'", "a transpose is `.T`"),
    ("x: real(); __import__(x) == 0", "__import__(x)", "there is no function"),
]


@pytest.mark.parametrize(("text", "part", "message"), MISTAKES)
def test_a_mistake_is_pointed_at(text, part, message):
    with pytest.raises(IllFormed) as caught:
        parse(text)
    spot = caught.value.spot
    assert spot.source[spot.start : spot.end] == part
    assert message in caught.value.message


@pytest.mark.parametrize(
    "text",
    [
        "x: vector(n + 1); y: vector(1 + n); x == y",
        "x: vector(n); r: integer(0, n); block([x[:r], x[r:]]) == x",
        "A: matrix(m, n); svdvals(A) == svdvals(A.T)",
        "A: matrix(n + 1, n); x: vector(n); svdvals(A) >= x",
        "A: matrix(m, n); B: matrix(p, q); x: vector(q * n); kron(A, B) @ x == zeros(m * p)",
    ],
)
def test_sizes_that_are_equal_as_polynomials_fit(text):
    left, right = parse(text).goal.args
    assert left.shape == right.shape != ()


def test_a_function_does_not_capture_the_index_that_it_is_given():
    goal = parse("f(x) = sum(x * j for j in range(n)); sum(f(j) for j in range(n)) == 0").plain.goal
    outer, inner = goal.args[0], goal.args[0].args[1]
    assert set(inner.args[1].args) == {outer.args[0], inner.args[0]}
    assert outer.args[0] is not inner.args[0]


@pytest.mark.parametrize(
    "claim",
    [
        "sum(expect((z[0] - t)**2) for t in z) == n + z @ z",
        "expect(max(prob(w > t) for t in z)) >= 1 / 2",
        "sum(t for t in z if prob(w > t) < 1 / 2) >= 0",
        "R(t) = expect((z[0] - t)**2); R(w) == 1 + w**2",
        "L(t) = (z[0] - t)**2; R(t) = expect(L(t)); R(w) == 1 + w**2",
        "R(t) = expect((z[0] - t)**2); assume(R(w) <= 2); abs(w) <= 1",
        "R(t) = expect((z[0] - t)**2, given=z[0] > 0); R(w) >= w",
    ],
)
def test_a_draw_that_an_average_captures_is_not_treated_as_fixed(claim):
    with pytest.raises(IllFormed, match="`t` stands for a random quantity"):
        parse(f"z ~ normal(n); w ~ normal(); {claim}")


@pytest.mark.parametrize(
    "claim",
    [
        "sum(expect((w - t)**2) for t in z) == 2 * n",
        "sum((t - expect(t))**2 for t in z) == z @ z",
        "R(t) = expect((z[0] - t)**2, given=t); R(w) == 1 + w**2",
    ],
)
def test_a_draw_may_be_averaged_where_that_has_one_reading(claim):
    assert parse(f"z ~ normal(n); w ~ normal(); {claim}").is_random


def test_a_claim_with_an_average_is_random_even_if_it_declares_no_draw():
    assert parse("x: real(); expect(x, given=x > 0) == x").is_random
    assert not parse("x: real(); x == x").is_random
