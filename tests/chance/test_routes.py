"""Exact routes against known values, against each other and against plain simulation."""

import re

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from lemmacheck import chance
from lemmacheck.chance.sampling.draws import at_scores, noise
from lemmacheck.evaluate import Floats, Outcome, Point, Undecided
from lemmacheck.language import Undefined, parse
from lemmacheck.language.standard import standardised

SETTING = """
a = [1, -2, 1 / 2]; B = [[1, 2, 0], [-1, 1 / 2, 1], [0, 3, -2]]
z, w ~ normal(3); s ~ rademacher(3); e ~ exponential(3); u ~ uniform(3); b ~ bernoulli(0.3, 3); G ~ normal(3, 3)
x ~ gaussian(1, 2); g ~ gamma_law(3, 2); c ~ chisquare(5); p ~ beta_law(2, 3); l ~ laplace(1, 0.5); t ~ student(30)
N ~ poisson(2); K ~ binomial(4, 0.4); H ~ binomial(3, p); M ~ poisson(g)
"""


GRAMMAR = {
    "array": "z | z | z | w | s | e | u | b | a",
    "matrix": "B | B.T | G | G.T | outer($array, $array) | diag($array)",
    "vector": """z | $array | $array | (z - mean(z)) | diag(G) | G[1] | (2 * z + 1) | [z[0], x, 1]
        | ($matrix @ $array) | ($array - $array) | ($array * $array) | abs($array) | (-$array)
        | (-3 * $array) | block([z[:2], w[0]])""",
    "statistic": """x | g | c | p | l | t | N | K | H | M | (x / sqrt(c)) | (z[0]**2 / (z @ z)) | (1 / (1 + g))
        | sum($vector) | mean($vector) | max($vector) | min($vector) | norm($vector) | prod($vector)
        | ($vector @ $vector) | trace($matrix @ $matrix) | $vector[-1] | sum($vector[:2]) | log(g) | sqrt(c)
        | sum($vector[i] * $vector[2 - i] for i in range(3)) | max(norm(G[i]) for i in range(3))
        | sum($array[i] * $array[j] / (a[i] - a[j])**2 for i in range(3) for j in range(3) if i != j)
        | sort($vector)[1] | sum(indicator($array[i] > $level) for i in range(3))""",
    "scalar": """$statistic | $statistic | abs($statistic - 1) | $statistic**2 | (1 - 2 * $statistic)
        | exp(-abs($statistic))
        | ($statistic + $statistic) | ($statistic * $statistic) | max($statistic, $statistic)
        | exp($exponent / 20) * $statistic | $statistic * indicator($statistic**2 > $level)""",
    "exponent": "a @ z | sum(s) | a @ u | l | N | z @ B @ z | (x + sum(e))",
    "level": "0 | 1 | -1 | 0.5 | 2 | 3",
    "order": "$scalar < $level | $scalar <= $level | $scalar > $level | $scalar >= $level | $scalar == $level",
    "event": "$order | $order | $level < $scalar <= $level | $order or not $order | $vector < $level | $negation",
    "negation": "not ($vector <= $level) | not all($level < $array[i] < 2 for i in range(3))",
    "quantity": "$scalar | $scalar | $scalar | $vector | $matrix @ $matrix",
}


def expanded(text, choose):
    return re.sub(r"\$(\w+)", lambda name: expanded(choose(GRAMMAR[name[1]].split("|")).strip(), choose), text)


def agrees_with_simulation(average):
    proposition = parse(f"{SETTING}\n{average} <= 0").plain
    meaning = chance.meaning(proposition)
    side, x = meaning.proposition.goal.args[0], standardised(proposition.goal.args[0].args[0])
    assume(x.is_random)
    with np.errstate(all="ignore"):
        ev = meaning.floats({}, {})
        value = ev(side)[..., 0]
        assume(not ev.sampled and np.isfinite(value).all())
        plain = Floats({}, {})
        inner = at_scores(plain, x, noise(plain, x, np.random.default_rng(0), 6000))
        samples = (inner.margin(x) < 0 if x.truth else inner(x))[..., 0]
    spread = np.sqrt(np.abs(value * (1 - value))) + 0.02 if x.truth else 1.5 * samples.std(-1)
    assert (np.abs(samples.mean(-1) - value) <= 5 * spread / np.sqrt(6000) + 1e-9).all()
    exact = meaning.exact({}, {})
    try:
        balls = exact(side)[..., 0]
    except (Undecided, Undefined):
        return
    for ball, x in zip(balls.flat, value.flat, strict=True):
        assert exact.trial.evidence or arb(ball).overlaps(arb(x, 1e-6 * abs(x) + 1e-8))


@settings(max_examples=50, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["prob($event)", "expect($quantity)"]), st.randoms(use_true_random=True))
def test_routes_agree_with_simulation_and_floats_with_balls(template, random):
    agrees_with_simulation(expanded(template, random.choice))


def in_floats(text):
    meaning = chance.meaning(parse(text).plain)
    with np.errstate(all="ignore"):
        ev = meaning.floats({}, {})
        value = ev(meaning.proposition.goal.args[0]).item()
    assert not ev.sampled
    return value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("z ~ normal(150); prob(norm(3 * z) > 3 * sqrt(1500))", stats.chi2.sf(1500, 150)),
        ("z ~ normal(9); prob(sum(z[i]**2 for i in range(9)) < 1e-40)", stats.chi2.cdf(1e-40, 9)),
        ("z ~ normal(5); prob(sum((z - mean(z))**2) > 1200)", stats.chi2.sf(1200, 4)),
        ("z ~ normal(3); prob(norm(z + [1, 2, 2])**2 > 400)", stats.ncx2.sf(400, 3, 9)),
        ("z ~ normal(3); prob(norm(z + [1, 2, 2])**2 < 0.001)", stats.ncx2.cdf(0.001, 3, 9)),
        ("x, y ~ normal(2); prob(x @ y > 300)", stats.laplace.sf(300)),
        ("z ~ normal(3); prob(2 * z[0] * z[2] + z[1]**2 - sum(z)**2 / 3 > 0)", 0.5),
        ("x, y ~ normal(2); prob(x @ y < -2)", stats.laplace.cdf(-2)),
        ("z ~ normal(4); prob(abs(mean(z)) > 18)", 2 * stats.norm.sf(36)),
        ("z ~ normal(100); prob(max(z) > 30)", 100 * stats.norm.sf(30)),
        ("s ~ rademacher(900); prob(sum(s) >= 880)", stats.binom.sf(889, 900, 0.5)),
        ("N ~ poisson(2, 3); prob(sum(N) > 150)", stats.poisson.sf(150, 6)),
        ("z ~ normal(); c ~ chisquare(7); prob(z / sqrt(c / 7) > 1e9)", stats.t.sf(1e9, 7)),
        ("z ~ normal(100); expect(max(z))", 2.50759363644),
        ("Z ~ normal(100, 3); expect(trace(matrix_power(Z.T @ Z, 3)))", 300 * (100**2 + 9 + 900 + 309 + 4)),
    ],
)
def test_far_tails_and_large_sizes_are_right_in_relative_terms(text, value):
    assert in_floats(f"{text} <= 0") == pytest.approx(value, rel=1e-7, abs=0)


def test_the_oracle_inequality_on_a_large_design_is_a_chisquare():
    text = """
    X: design(n, m); f: vector(n); delta: real(0, 1); z ~ normal(n)
    mse(g) = norm(g - f)**2 / n
    prob(mse(proj(X) @ (f + z / 3)) > mse(proj(X) @ f) + {} * (m + log(1 / delta)) / (9 * n)) <= delta
    """
    exactly = np.frompyfunc(lambda k: fmpq(int(k)), 1, 1)
    values = {"X": exactly(np.tri(152, 150)[..., None]), "f": exactly(np.arange(152)[:, None] % 3)}
    values["delta"] = np.array([fmpq(1, 10**208)])
    for constant, outcome in ((2.28, Outcome.FAILS), (2.32, Outcome.HOLDS)):
        meaning = chance.meaning(parse(text.format(constant)).plain)
        sizes = dict(zip(meaning.proposition.sizes, (152, 150), strict=True))
        point = Point(sizes, {v: values[v.data] for v in meaning.proposition.variables if v not in sizes})
        judgement = meaning.certify(point)
        assert (judgement.outcome, judgement.evidence) == (outcome, "exact")
