"""Whole claims, from text to verdict."""

import tomllib
from pathlib import Path

import pytest

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.language import IllFormed, parse, to_latex

CORPUS = tomllib.loads((Path(__file__).parents[2] / "benchmarks/corpus/probabilistic.toml").read_text())["claim"]


def checked(text, cases=None):
    return check(Claim.from_text(text), Settings(cases=cases, prove=False))


@pytest.mark.parametrize("claim", CORPUS, ids=lambda claim: claim["id"])
def test_the_corpus(claim):
    result = checked(claim["text"], cases=60 if claim["truth"] else None)
    assert result.verdict.value == ("survived" if claim["truth"] else "refuted")


# Each theorem, the part of it to change, and what makes it false.
NEAR_MISSES = [
    ("X ~ anylaw(); t: positive(); assume(X >= 0); prob(X >= t) <= expect(X) / t", "X >= 0", "expect(X) >= 0"),
    ("X ~ anylaw(); Y ~ anylaw(); var(X + Y) == var(X) + var(Y)", "X ~ anylaw(); Y", "X, Y"),
    ("X, Y ~ anylaw(); var(X) == expect(var(X, given=Y)) + var(expect(X, given=Y))", "+", "-"),
    ("X, Y ~ anylaw(); expect(X * Y, given=Y) == Y * expect(X, given=Y)", "Y * expect(X, given=Y)", "Y * X"),
    ("X ~ iid(n); var(mean(X)) == var(X[0]) / n", "/ n", "/ n**2"),
    ("A ~ anylaw(d, d); opnorm(expect(A)) <= expect(opnorm(A))", "<=", ">="),
    ("s: positive(); a ~ normal(); x ~ gaussian(a, s); var(a, given=x) == s / (1 + s)", "s /", "1 /"),
    ("s, t: positive(); x ~ exponential(); prob(x > s + t, given=x > s) == prob(x > t)", "x > t", "x > s"),
    ("b ~ bernoulli(0.3, n); expect(b[0], given=sum(b)) == mean(b)", "mean(b)", "0.3"),
    ("a, b: positive(); r ~ gamma_law(a, b); N ~ poisson(r); var(N) == a / b + a / b**2", " + a / b**2", ""),
    ("a, b: real(1, 9); r ~ gamma_law(a, b); N ~ poisson(r); expect(r, given=N) == (a + N) / (b + 1)", "+ 1", ""),
    ("p ~ beta_law(2, 3); K ~ binomial(6, p); expect(p, given=K) == (2 + K) / 11", "11", "12"),
    ("a: real(1, 9); M ~ poisson(a); N ~ poisson(1); expect(N, given=M + N) == (M + N) / (a + 1)", "a + 1", "2"),
    ("m: real(); x ~ gaussian(m, 2); grad(expect(x**3), m) == 3 * m**2 + 6", "6", "3"),
    ("b: positive(); x ~ gamma_law(2, b); grad(expect(x), b, 2 * b) == -1 / (2 * b**2)", "-1", "1"),
    ("threshold: real(-9, -1); u ~ uniform(); distributed(1 - u, uniform())", "1 - u", "u**2"),
    ("a, b: real(1, 9); x ~ gamma_law(a, b); expect(log(x)) == digamma(a) - log(b)", "- log", "+ log"),
    ("r: real(1, 9); N ~ poisson(r); expect(1 / (N + 1)) == (1 - exp(-r)) / r", "1 - exp(-r)", "1"),
    ("k: real(0, 50); x ~ student(k); var(x) == k / (k - 2)", "- 2", "- 1"),
    ("z ~ normal(n); expect(z[0]**2 / (z @ z)) == 1 / n", "/ n", "/ (n + 1)"),
    ("S: pd(d); x ~ gaussian(0, S); distributed(x @ inv(S) @ x, chisquare(d))", "chisquare(d)", "chisquare(d + 1)"),
    ("S: psd(d); x ~ gaussian(0, S); distributed(2 * x, gaussian(0, 4 * S))", "4 *", "2 *"),
    ("d: real(0, 1); z ~ normal(m); prob(z @ z <= 2.32 * (m + log(1 / d))) >= 1 - d", "2.32", "2.2"),
    (
        "t: positive(); z ~ normal(n); prob(all(-t < z[i] < t for i in range(n))) >= 1 - n * exp(-t**2 / 2)",
        "/ 2)",
        "/ 1.8)",
    ),
    ("s ~ rademacher(n); abs(sum(s)) <= n", "<=", "<"),
    ("x: positive(); gamma(x + 1) == x * gamma(x) and erf(x) + erfc(x) == 1", "x + 1", "x + 2"),
    ("a, x: real(1, 9); gammainc(a, x) + gammaincc(a, x) == 2 * betainc(a, a, 1 / 2)", "1 / 2", "1 / 3"),
    ("p: real(0, 1); normal_cdf(normal_quantile(p)) == p", "== p", "== 1 - p"),
]


@pytest.mark.parametrize(("theorem", "right", "wrong"), NEAR_MISSES)
def test_a_theorem_survives_and_its_near_miss_is_refuted_exactly(theorem, right, wrong):
    assert checked(theorem, cases=200).verdict.value == "survived"
    result = checked(theorem.replace(right, wrong))
    assert (result.verdict.value, result.evidence) == ("refuted", "exact")


@pytest.mark.parametrize("theorem", [row[0] for row in NEAR_MISSES])
def test_a_claim_prints_as_text_that_reads_back(theorem):
    proposition = parse(theorem)
    assert parse(str(proposition)).goal is proposition.goal
    assert "given" not in to_latex(proposition.goal)


def test_a_witness_lists_atoms_and_weights():
    witness = checked("X ~ anylaw(); expect(X**2) == expect(X)**2").witness
    assert witness.values["X_count"] == len(witness.values["X_atoms"]) == len(witness.values["X_weights"]) == 2
    assert witness.sides[0].value != witness.sides[1].value


@pytest.mark.parametrize("text", ["z ~ normal(); z != 0", "Z ~ normal(n, d); rank(Z) == min(n, d)"])
def test_a_failure_of_probability_zero_refutes_nothing(text):
    assert checked(text, cases=3000).verdict.value == "survived"


@pytest.mark.parametrize("text", ["z ~ normal(); abs(z) < 50", "z ~ normal(n); rank(outer(z, z)) == n"])
def test_a_failure_of_any_positive_probability_refutes(text):
    assert checked(text).verdict.value == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "x ~ student(1); expect(x) == 1",
        "x ~ student(1); expect(abs(x)) <= 1",
        "z ~ normal(); expect(1 / z**2) <= 1",
        "z ~ normal(); expect(exp(z**2)) <= 1",
        "z, w ~ normal(); expect(z * exp(w**2)) == 0",
        "z, w ~ normal(); expect(z / w) == 1",
        "s: positive(); z ~ normal(n); expect(norm(sqrt(s * z))**2) == s",
        "x ~ student(1); z ~ normal(); expect(z * x) == 1",
        "b ~ bernoulli(1 / 2, 60); w ~ normal(60); prob(b @ w / sum(b) > 0) <= 0.1",
        "z ~ normal(2); prob(sqrt(prod(z) + 30) > 0) < 1 / 2",
        "z ~ normal(); assume(z > 0); expect(z) > 0",
        "z ~ normal(); b ~ bernoulli(z); expect(b) == 1",
    ],
)
def test_what_is_undefined_neither_fails_nor_passes(text):
    assert checked(text, cases=50).verdict.value in ("ill-formed", "inconclusive")


@pytest.mark.parametrize(
    "text",
    [
        "z ~ normal(1); expect(sum(z[i] for i in range(2, 1))) == 0",
        "x ~ exponential(n); prob(sum(x[i] for i in range(1, n)) <= 2) >= 0",
        "a ~ gaussian(1, 4); y ~ beta_law(2, 3); prob(abs(y + 2) >= a * a) <= 0.6",
        "z ~ normal(1); expect(sum(z[1] / 0 for i in range(0))) == 0",
        "z ~ normal(2); expect(sum(z[i]**2 for i in range(3) if i < 2)) == 2",
        "u ~ uniform(2); expect(abs(sum(sort(u)[i] for i in range(2)))) == 1",
        "x ~ exponential(); expect(sqrt(x + 10)**2) == 11",
        "N ~ poisson(2); expect(0**N) == exp(-2)",
        "x ~ student(2, 3); expect(x[0] * x[1]) == 0",
        "z ~ normal(n); prob(any(z[i] > 0 for i in range(1, n))) == 1 - 2**(1 - n)",
        "z ~ normal(n); expect(exp(-z @ z / 2) * z[0]**2) == 2**(-n / 2 - 1)",
    ],
)
def test_edges_of_the_routes(text):
    assert checked(text, cases=20).verdict.value == "survived"


@pytest.mark.parametrize(
    "text",
    [
        "z ~ normal(); expect(sqrt(z + 10)**2) == 10",
        "t: real(); z ~ normal(); prob(sqrt(z + t) >= 0) == 1",
        "x ~ exponential(); expect(exp(log(100 - x))) == 99",
        "u ~ uniform(); expect(log(u - 1e-12)) <= 0",
        "z ~ normal(3); expect(log(1000 + sum(z**3))) <= log(1000)",
    ],
)
def test_an_average_is_undefined_however_rarely_its_argument_is(text):
    assert check(Claim.from_text(text), Settings(cases=50)).verdict.value == "ill-formed"


@pytest.mark.parametrize(
    ("event", "low", "high"),
    [
        ("y ~ beta_law(1 / 20, 1 / 20); prob(y + 2 >= a)", 0.9, 0.999),
        ("y ~ beta_law(2000, 3000); prob(y >= a)", 0.5, 0.8),
        ("N ~ poisson(2000); prob(N + a <= 2000)", 0.3, 0.6),
    ],
)
def test_a_probability_is_sampled_where_quadrature_fails(event, low, high):
    assert checked(f"a ~ normal(); {event} <= {high}", cases=20).verdict.value == "survived"
    assert checked(f"a ~ normal(); {event} <= {low}").verdict.value == "refuted"


def test_a_survivor_says_how_deep_it_looked():
    (remark,) = checked("t: positive(); z ~ normal(); prob(z > t) <= exp(-t**2 / 2)", cases=4000).remarks
    assert float(remark.split()[-1].rstrip(".")) < 1e-100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u ~ uniform(n); expect(u[0], given=sum(u)) == mean(u)", "`sum\\(u\\)` is none of these"),
        ("x ~ gaussian(0, 1); x_standard ~ normal(); expect(x * x_standard) == 0", "needs the name `x_standard`"),
        ("z ~ normal(); not distributed(z, normal())", "not assumed or denied"),
        ("z ~ normal(2); distributed(z, normal())", "equal shapes"),
        ("m: vector(n); S: psd(d); x ~ gaussian(m, S); x == x", "do not fit one normal vector"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(IllFormed, match=message):
        raise checked(text).claim.error
