"""Derivatives against finite differences, and where they must be undefined or refused."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.evaluate import Floats
from lemmacheck.language import IllFormed, parse, plain, to_latex

DECLARED = "t: real(); x, a: vector(n); X, A: matrix(n, n); W: matrix(m, n); S = X @ X.T + eye(n); "


def sides(text):
    proposition = parse(DECLARED + text)
    return {symbol.data: symbol for symbol in proposition.symbols}, [plain(side) for side in proposition.goal.args]


def evaluate(tree, symbols, values):
    with np.errstate(all="ignore"):
        ev = Floats({symbols["n"]: 3, symbols["m"]: 2}, {symbols[name]: v for name, v in values.items()})
        return ev(tree)


def point(seed):
    rng = np.random.default_rng(seed)
    shapes = {"t": (), "x": (3,), "a": (3,), "X": (3, 3), "A": (3, 3), "W": (2, 3)}
    return {name: rng.normal(size=(*shape, 1)) for name, shape in shapes.items()}


def differences(f, symbols, values, name, step):
    count = values[name].size
    moves = step * np.eye(count).reshape(*values[name].shape[:-1], count)
    up, down = (evaluate(f, symbols, values | {name: values[name] + side * moves}) for side in (1, -1))
    change = np.broadcast_to(up - down, (*up.shape[:-1], count))
    return change.reshape(*up.shape[:-1], *values[name].shape) / (2 * step)


def assert_matches(f, name, seed=0):
    symbols, (derivative, _) = sides(f"jacobian({f}, {name}) == 0")
    _, (undone, _) = sides(f"{f} == 0")
    values = point(seed)
    coarse, fine = (differences(undone, symbols, values, name, step) for step in (1e-5, 1e-6))
    if not np.allclose(coarse, fine, rtol=1e-5, atol=1e-7):
        return False
    assert evaluate(derivative, symbols, values) == pytest.approx(fine, rel=1e-4, abs=1e-6)
    return True


@pytest.mark.parametrize(
    ("f", "name"),
    [
        *[
            (f, "x")
            for f in (
                "x @ A @ x + norm(W @ x - W @ a)**2 + norm(x) + norm(x, 1) + norm(x, 3) + norm(x, inf)",
                "softmax(x) + A @ x * (a @ x) - x / norm(x) + x @ A",
                "a @ cumsum(x) + a @ cumprod(x) + prod(x) + a @ sort(x) + a @ x[::-1] + min(x) + mean(x)",
                "sum(x[i] * x[j] * A[i, j] for i in range(n) for j in range(i)) + x[-1] * sum(x[1:]**3)",
                "prod(1 + x[i]**2 for i in range(n)) + max(x[i] * a[i] for i in range(n))",
                "[x[i] * sum(x[i] * x[j] for j in range(n)) for i in range(1, n)]",
                "outer(x, a * x) + diag(x)",
                "kron(x, exp(x)) @ kron(a, x) + sum(block([x, sin(x)])**2)",
                "maximum(x, a) + xlogy(x, 1 + x**2) + tan(x) + tanh(x) + arctan(x) + floor(x) + sign(x)",
                "gamma(x) + lgamma(x**2) + digamma(x**2) + erf(x) + normal_cdf(x) + (1 + x**2)**x",
                "where(x[0] < x[1], x * x, x[0]) + indicator(x[0] > 9)",
                "grad(log(sum(exp(W @ x))) + sum(x[i]**3 for i in range(n)), x)",
                "integral(exp(-s * (x @ x)) * sin(s * x[0]) for s in real(x[1], x[2]))",
                "sum(x[0]**k / factorial(k) for k in range(0, inf))",
                "sup(x @ A @ v for v in unit(n))",
            )
        ],
        *[
            (f, "X")
            for f in (
                "trace(A @ X @ X) + det(X) + logdet(S) + trace(A @ inv(X))",
                "X[0, 1] * sum(X[1:, :2]) + X[1] @ X[:, 0]",
                "trace(A @ expm(X)) + trace(A @ logm(S)) + trace(A @ sqrtm(S)) + trace(powm(S, X[0, 0]))",
                "a @ eigvals(S) + opnorm(X) + nucnorm(W @ X) + nucnorm(X @ W.T) + max(X)",
                "sum(pinv(W @ X) * W.T) + a @ proj(X @ W.T) @ x",
                "trace(A @ matrix_power(X, n)) + trace(A @ matrix_power(X, -2))",
                "vec(A) @ kron(X, X.T) @ vec(X) + sum(block([[X, A], [W @ X, W]])**3)",
                "[X, X @ X][1, 0] @ a + sum([X, X @ A][:, 1, 1:]**2)",
                "X @ x",
            )
        ],
        *[(f, "t") for f in ("inv(A + t * X)", "expm(t * A) @ x", "t * ones(n) + t", "hessian(t**5, t)", "A")],
    ],
)
def test_each_rule_matches_finite_differences(f, name):
    assert assert_matches(f, name)


def expressions(kind, depth):
    leaves = {"s": ["t", "2", "x[0]"], "v": ["x", "a"], "M": ["X", "A", "eye(n)"]}
    forms = {
        "s": ["(s + s)", "(s * s)", "sin(s)", "(v @ v)", "sum(v)", "trace(M)", "det(M)", "(s / (2 + s**2))"],
        "v": ["(v - v)", "(v * v)", "(s * v)", "(v + s)", "(M @ v)", "(v @ M)", "tanh(v)", "diag(M)", "-v"],
        "M": ["(M + M)", "(M @ M)", "(M * M)", "(s * M)", "M.T", "outer(v, v)", "diag(v)", "inv(M + 9 * eye(n))"],
    }

    @st.composite
    def compound(draw):
        pattern = draw(st.sampled_from(forms[kind]))
        return re.sub(r"\b[svM]\b", lambda hole: f"({draw(expressions(hole[0], depth - 1))})", pattern)

    return compound() if depth else st.sampled_from(leaves[kind])


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.sampled_from("svM").flatmap(lambda kind: expressions(kind, 3)), st.sampled_from("txX"), st.integers(0, 9))
def test_random_trees_match_finite_differences(f, name, seed):
    assert_matches(f, name, seed)


@pytest.mark.parametrize(
    "f", ["abs(t)", "norm(t * a)", "max(t, 0)", "max([t, -t])", "log(t - 1)", "floor(t)", "where(t < 0, 0, t)"]
)
def test_undefined_where_there_is_no_derivative(f):
    symbols, (derivative, _) = sides(f"grad({f}, t) == 0")
    assert np.isnan(evaluate(derivative, symbols, point(0) | {"t": np.zeros(1)}))


def test_a_squared_norm_has_no_kink():
    symbols, (derivative, _) = sides("grad(norm(x)**2, x) == 0")
    assert (evaluate(derivative, symbols, point(0) | {"x": np.zeros((3, 1))}) == 0).all()


def test_the_point_does_not_capture_other_variables():
    symbols, (derivative, other) = sides("grad(x @ a * (x @ a), x, a) == 2 * (a @ a) * a")
    assert evaluate(derivative, symbols, point(1)) == pytest.approx(evaluate(other, symbols, point(1)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grad(x, x) == 0", "needs a scalar"),
        ("grad(t, 2 * t) == 0", "declared real variable"),
        ("grad(n * t, n) == 0", "declared real variable"),
        ("grad(rank(X), X) == 0", "no rule"),
        ("grad(eigvals(X)[0], X) == 0", "plainly symmetric"),
        ("grad(integral(indicator(s < t) for s in real(0, 1)), t) == 0", "jump may move"),
        ("z ~ normal(); hessian(expect(abs(z - t)), t) == 0", "may move"),
        ("z ~ normal(); grad(expect(arctan(1 / (z - t))), t) == 0", "pole may move"),
        ("z ~ bernoulli(t); grad(expect(z), t) == 0", "no rule"),
        ("P: pd(n); jacobian(P @ x, P) == 0", "conventions differ"),
        ("g(x) = grad(x @ a, x); g(a) == a", "both the variable"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(IllFormed, match=message):
        parse(DECLARED + text)


@pytest.mark.parametrize(
    "text",
    [
        "grad(x @ x, x[0]) == hessian(t**3, t, 1)",
        "integral(s * u for s in real(0, inf) for u in real(0, s) if u < t) == 0",
        "sum(t**k for k in range(1, inf, 2)) == inf(v @ a for v in vector(n) if norm(v) <= 1)",
    ],
)
def test_printed_text_parses_back(text):
    proposition = parse(DECLARED + text)
    assert parse(str(proposition)).goal is proposition.goal
    assert "operatorname{grad}" not in to_latex(proposition.goal)
