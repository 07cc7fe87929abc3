"""Calculus and families, from claim text or Python to a verdict."""

import pytest

import lemmacheck
from lemmacheck import claim, size
from lemmacheck import math as m
from lemmacheck.language import IllFormed, parse

HOLDS, FAILS, OPEN = ("proved", "survived"), ("refuted",), ("inconclusive",)


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("A: matrix(n, n); x: vector(n); grad(x @ A @ x, x) == 2 * A @ x", FAILS),
        ("A: symmetric(n); x: vector(n); grad(x @ A @ x, x) == 2 * A @ x", HOLDS),
        ("X: pd(n); grad(logdet(X), X) == inv(X)", HOLDS),
        ("X: pd(n); grad(logdet(X), X) == 2 * inv(X) - diag(diag(inv(X)))", HOLDS),
        ("X: symmetric(n); A: matrix(n, n); grad(trace(A @ X), X) == (A + A.T) / 2", HOLDS),
        ("X: pd(n); grad(logdet(X), X) == 2 * inv(X)", FAILS),
        ("x: real(); grad(log(x), x) > 0", HOLDS),
        ("x: real(); y: real(0, x); assume(x == 2 * y); grad(x * y, x) == y", HOLDS),
        ("a, b: positive(); integral(x**(a - 1) * exp(-b * x) for x in real(0, inf)) == gamma(a) * b**a", FAILS),
        ("q: real(0, 1); sum(k * q**k for k in range(inf)) == 1 / (1 - q)**2", FAILS),
        ("A: symmetric(n); max(x @ A @ x for x in unit(n)) == opnorm(A)", FAILS),
        ("y: real(1, 2); sup(x * y - exp(x) for x in real()) == y * log(y) - 2 * y", FAILS),
        ("y: real(1, 2); sup(x * y - exp(x) for x in real()) == y * log(y)", OPEN),
        ("integral(1 / x for x in real(0, 1)) == 5", OPEN),
        ("t: real(); z ~ normal(); grad(var(t * z + t), t) == 2 * t", HOLDS),
        ("t: real(); z ~ normal(); grad(expect(exp(t * z)), t) == exp(t**2 / 2)", FAILS),
        ("A: family(k, psd(n)); sum(A[i] for i in range(k)) >> A[0]", HOLDS),
        ("u: family(k, unit(n)); norm(sum(u[i] for i in range(k))) <= sqrt(k)", FAILS),
    ],
)
def test_verdicts(text, verdicts):
    assert lemmacheck.check(text, cases=300).verdict.value in verdicts


def test_python_builds_the_same_trees():
    k, n = size("k"), size("n")

    @claim(A=m.indexed(k, m.pd(n)), t=m.positive())
    def stated(A, t):
        area = m.integral(m.exp(-t * x) for x in m.real(0, m.inf))
        return m.grad(area, t) <= m.infimum(x @ A[0] @ x for x in m.unit(n))

    text = (
        "A: family(k, pd(n)); t: positive(); "
        "grad(integral(exp(-t * x) for x in real(0, inf)), t) <= inf(x @ A[0] @ x for x in unit(n))"
    )
    assert stated.proposition.goal is parse(text).goal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("integral(1) == 0", "takes a generator"),
        ("integral(x[0] for x in vector(2)) == 0", "over an interval"),
        ("sup(x for x in vector(2)) == 0", "needs a scalar"),
        ("sup(1) == 0", "take a generator"),
        ("prod(k for k in range(inf)) == 0", "finite `range`"),
        ("sum(k for k in range(0, inf, -1)) == 0", "step of at least 1"),
        ("x: family(2, normal(2)); x == 0", "a size and a domain"),
        ("x: family(2, stiefel(3, 2)); x == 0", "no family"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(IllFormed, match=message):
        parse(text)
