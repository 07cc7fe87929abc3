"""The cases of the language's meaning that could otherwise give a wrong verdict."""

import pytest

from lemmacheck import check

HOLDS, REFUTED, ILL_FORMED, INCONCLUSIVE = "holds", "refuted", "ill-formed", "inconclusive"

CASES = {
    "an undefined point is no counterexample": ("x: real(); x / x == 1", HOLDS),
    "nor is a singular inverse": ("A: matrix(n, n); inv(A) @ A == eye(n)", HOLDS),
    "nor an index out of range": ("x: vector(n); x[2] <= max(x)", HOLDS),
    "a side defined nowhere": ("x: vector(n); x[n] == 0", ILL_FORMED),
    "an inverse defined nowhere": ("X: matrix(n + 1, n); inv(X @ X.T) >> 0", ILL_FORMED),
    "an undefined hypothesis is not met": ("x: real(); assume(log(x) < 1000); x > 0", HOLDS),
    "a hypothesis that nothing meets": ("x: real(); assume(x**2 < 0); x == 1", INCONCLUSIVE),
    "a hypothesis that only rounding meets": ("x: real(); assume(x + 1 <= x); x == x", INCONCLUSIVE),
    "`or` stops early": ("x: real(); x == 0 or 1 / x > 0 or x < 0", HOLDS),
    "`and` stops early": ("x: real(0, 1); x != 0 and 1 / x > 0", REFUTED),
    "`and` reads left to right": ("x: real(0, 1); 1 / x > 0 and x != 0", HOLDS),
    "`implies` stops early": ("x: real(); not implies(x != 0, 1 / x == 0)", REFUTED),
    "an event undefined with probability 0": ("z ~ normal(); prob(1 / z > 0) == 1 / 2", HOLDS),
    "a tie does not hide a later failure": ("x: positive(); log(x**2) == 2 * log(x) >= 0", REFUTED),
    "a range may run downward": (
        "x: vector(3); sum(sum(x[:min(i, 1)]) for i in range(2, -1, -1)) == 2 * x[0]",
        HOLDS,
    ),
    "a function averages its argument": ("z ~ normal(); m(X) = expect(X**2); m(2 * z) == 4", HOLDS),
    "so its value is not random": ("z, w ~ normal(); R(t) = expect((z - t)**2); R(w) == 1 + w**2", ILL_FORMED),
    "nor is a random point averaged": (
        "t: real(); z ~ normal(); grad(expect((z - t)**2), t, z) == 2 * z",
        ILL_FORMED,
    ),
    "even beside a part that is": (
        "z, w ~ normal(); R(t) = expect((z - t)**2) + t; R(w) >= 1 + w**2 + w",
        ILL_FORMED,
    ),
    "but a loss may take a random predictor": ("X, Y ~ anylaw(); mse(f) = expect((Y - f)**2); mse(X) >= 0", HOLDS),
    "a condition on an array is not entrywise": ("x: vector(n); sum(where(x > 0, x, 0)) >= 0", ILL_FORMED),
    "unless it says that it means all": ("x: vector(n); sum(where(all(x > 0), x, 0)) >= 0", HOLDS),
    "the norm of order -inf": ("x: vector(n); norm(x, -inf) == min(abs(x))", HOLDS),
    "rank 0": ("r: integer(0, n); P: projector(n, r); A: lowrank(n, n, r); rank(A) <= rank(P)", HOLDS),
    "a thin claim, however it is spelled": ("A: matrix(n, n); eigvals(A)[0] <= opnorm(A) / 1", INCONCLUSIVE),
    "the Loewner order needs symmetry": ("A, B: psd(n); A @ B >> 0", REFUTED),
    "0 is the zero matrix in a chain": ("A, B: psd(n); 0 << A << A + B", HOLDS),
    "eigenvalues need symmetry": ("A: matrix(n, n); sum(eigvals(A)) == trace(A)", INCONCLUSIVE),
    "defined on an open part is enough": ("x: vector(n); sum(sqrt(x)) >= 0", HOLDS),
    "any sign of an eigenvector": ("A: symmetric(n); eigvecs(A)[0, 0] >= 0", REFUTED),
    "any basis of an eigenspace": ("abs(eigvecs(eye(2))) == eye(2)", REFUTED),
    "other arguments, another choice": ("A: symmetric(n); eigvecs(A) == eigvecs(2 * A)", REFUTED),
    "equal arguments, one choice": ("A, B: symmetric(n); eigvecs(A + B) == eigvecs(B + A)", HOLDS),
    "x.T @ y is the inner product": ("x, y: vector(n); x.T @ y == sum(x * y)", HOLDS),
    "x @ y.T is no outer product": ("x, y: vector(n); x @ y.T == outer(x, y)", ILL_FORMED),
    "other names, other sizes": ("A: matrix(d, r); x: vector(d); norm(A @ x) >= 0", ILL_FORMED),
    "an empty sum and product": ("x: vector(n); sum(x[:0]) == 0 and prod(x[j] for j in range(0)) == 1", HOLDS),
    "the maximum of nothing": ("x: vector(n); max(x[:0]) == 0", ILL_FORMED),
    "a maximum over pairs": ("x: vector(n); max(x[i] - x[j] for i in range(n) for j in range(i)) >= 0", REFUTED),
    "a negative index counts from the end": ("x: vector(n); x[-1] == x[n - 1] and x[-n] == x[0]", HOLDS),
    "a natural index never wraps": ("x: vector(n); x[natural(n - 2)] == x[n - 2] and n > 1", HOLDS),
    "a slice past the end": ("x: vector(n); sum(x[:n + 1]) == sum(x)", ILL_FORMED),
    "decimals are exact": ("x: real(); x + 0.1 + 0.2 == x + 0.3", HOLDS),
    "1e-400 is not 0": ("x: real(); x + 1e-400 == x", REFUTED),
    "^ is a power": ("x: real(); -2 * x^2 == -2 * (x**2)", HOLDS),
    "!= means some entry": ("x: vector(2); [x[0], 1] != [x[0], 2]", HOLDS),
    "a declared name hides a built-in": ("pi, rank: positive(); pi + rank > 3", REFUTED),
    "a bound mentions an earlier name": ("a: positive(); x: real(0, a); x <= a", HOLDS),
    "an empty domain has no members": ("a: real(); x: real(0, a); a >= 0", HOLDS),
    "r <= d is implied": ("U: stiefel(d, r); r <= d", HOLDS),
    "a value from search bounds a supremum from below": ("sup(sin(3 * x) for x in real(0, 1)) >= 1", HOLDS),
}


@pytest.mark.parametrize("case", CASES)
def test_meaning(case):
    text, expected = CASES[case]
    verdict = check(text, cases=20_000).verdict
    assert (HOLDS if verdict.holds else verdict) == expected


def test_an_undefined_point_is_reported_as_a_side_condition():
    (condition,) = check("x, y: real(); (x - y) / (x - y) == 1").side_conditions
    assert "x - y != 0" in condition


def test_a_thin_claim_names_the_missing_hypothesis():
    assert "A == A.T" in check("A: matrix(n, n); sum(eigvals(A)) == trace(A)").reason


def test_a_witness_states_the_eigenvectors_that_it_chose():
    witness = check("A: symmetric(n); U = eigvecs(A); U[0, 0] >= 0").witness
    assert witness.values["U"] == [["-1"]]
