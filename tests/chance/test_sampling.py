"""Sampling finds what is there, and never confirms what is not."""

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from lemmacheck.chance import Chance
from lemmacheck.chance.sampling.confidence import interval, lower_bound
from lemmacheck.chance.sampling.curves import curve
from lemmacheck.chance.sampling.draws import at_scores
from lemmacheck.chance.sampling.growth import Growth
from lemmacheck.evaluate import Floats, Outcome, Point
from lemmacheck.language import parse
from lemmacheck.language.standard import standardised


def judged(text, seed=0, **options):
    """A claim with no variable, at its one point."""
    return Chance(parse(text).plain, seed, **options).certify(Point({}, {}))


def quantity(text):
    return standardised(parse(f"{text} <= 0").plain.goal.args[0])


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        ("gaussian(1, 4)", stats.norm(1, 2)),
        ("exponential()", stats.expon()),
        ("uniform()", stats.uniform()),
        ("laplace(1, 2)", stats.laplace(1, 2)),
        ("chisquare(3)", stats.chi2(3)),
        ("gamma_law(2.5, 4)", stats.gamma(2.5, scale=1 / 4)),
        ("beta_law(2, 5)", stats.beta(2, 5)),
        ("student(4)", stats.t(4)),
        ("bernoulli(0.3)", stats.bernoulli(0.3)),
        ("binomial(40, 0.3)", stats.binom(40, 0.3)),
        ("poisson(7)", stats.poisson(7)),
    ],
)
def test_draws_are_the_quantiles_of_their_scores(law, reference):
    x, scores = quantity(f"x ~ {law}; x"), np.linspace(-5, 5, 22)
    drawn = at_scores(Floats({}, {}), x, scores.reshape(1, -1, 1))(x)[:, 0]
    assert drawn == pytest.approx(reference.ppf(special.ndtr(scores)), rel=1e-7)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("z ~ normal(50); sum(z)", stats.norm(0, 50**0.5)),
        ("z ~ normal(9); abs(sum(z))", stats.halfnorm(0, 3)),
        ("z ~ normal(12); z @ z", stats.chi2(12)),
        ("z ~ normal(2); -log(z @ z / 2)", stats.gumbel_r()),
    ],
)
def test_importance_sampling_follows_a_tail_down_to_1e_30(text, reference):
    probabilities = np.geomspace(1e-2, 1e-30, 8)
    with np.errstate(all="ignore"):
        found = curve(quantity(text), (), 0, 2000).at(reference.isf(probabilities))
    assert (found.low <= probabilities).all()
    assert np.log(found.value) == pytest.approx(np.log(probabilities), abs=0.6)


# Sampled events, and their probabilities.
RARE = [
    ("z ~ normal(3); prob(cumsum(z)[-1] > 20)", "normal_cdf(-20 / sqrt(3))"),
    ("G ~ normal(1, 4); prob(opnorm(G) > 12)", "gammaincc(2, 72)"),
    ("u ~ uniform(4); prob(sum(u) < 1e-5)", "1e-20 / 24"),
    ("b ~ bernoulli(0.5, 60); prob(cumsum(b)[-1] > 51.5)", "betainc(52, 9, 0.5)"),
]


@pytest.mark.parametrize(("event", "probability"), RARE)
def test_a_bound_that_is_too_low_is_refuted_and_the_exact_one_is_not(event, probability):
    judgement = judged(f"{event} <= 0.4 * {probability}")
    assert (judgement.outcome, judgement.evidence) == (Outcome.FAILS, "statistical")
    assert "1e-09" in judgement.remark
    assert all(judged(f"{event} <= {probability}", seed).outcome is Outcome.TIED for seed in range(3))


def test_a_mean_of_polynomial_growth_is_refuted_from_either_side():
    for bound in ("<= 1.15", ">= 1.35"):
        assert judged(f"G ~ normal(1, 2); expect(opnorm(G)) {bound}").outcome is Outcome.FAILS
    assert judged("G ~ normal(1, 2); expect(opnorm(G)) == sqrt(pi / 2)").outcome is Outcome.TIED


@pytest.mark.parametrize("signal", ["1e6", "1e14", "1e30"])
@pytest.mark.parametrize("event", ["norm(f + e)**2 - f @ f - 2 * f @ e > 1e-12", "sum((f + e) - f) == 0"])
def test_rounding_refutes_nothing(signal, event):
    text = f"u ~ uniform(3); f = {signal} * [1, 1 / 3, 1 / 7]; e = 1e-6 * (u - 1 / 2); prob({event}) <= 1e-6"
    assert judged(text).outcome is not Outcome.FAILS


@pytest.mark.parametrize(
    "text",
    [
        "u ~ uniform(2); prob(-sum(log(u)) < 1e-20) <= 1e-40",
        "x ~ beta_law(1e-6, 1, 2); expect(prod(x)**1e-6) == 1 / 4",
        "x ~ gamma_law(1e-6, 1, 2); expect(rank(diag(x))) == 2",
        "x ~ gamma_law(1e-6, 1, 2); prob(prod(x) == 0) == 0",
    ],
)
def test_a_draw_that_rounds_to_the_end_of_its_support_refutes_nothing(text):
    assert judged(text).outcome is not Outcome.FAILS


@pytest.mark.parametrize(
    "text",
    [
        "z ~ normal(); expect(exp(8 * z)) == exp(32)",
        "y, z ~ normal(); expect(y + exp(60 * z - 1800)) == 1",
        "z ~ normal(2); expect(exp(8 * cumsum(z)[0])) == exp(32)",
        "z ~ normal(2); expect(z[1] + exp(60 * cumsum(z)[0] - 1800)) == 1",
        "z ~ normal(2); expect(maximum(cumsum(z)[0], 7) * 1e12 - 7e12) >= 0.1",
    ],
)
def test_heavy_tails_refute_nothing(text):
    assert judged(text).outcome is not Outcome.FAILS


@pytest.mark.parametrize(
    "text",
    [
        "opnorm(G @ G.T - 3)",
        "det(G) / (2 + G[0, 0]**2)",
        "sum(abs(G[i, 1])**1.5 * i for i in range(3))",
        "log(1 + norm(G))",
    ],
)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.floats(-30, 30), min_size=9, max_size=9))
def test_no_value_exceeds_its_bound_on_growth(text, entries):
    x, ev = quantity(f"G ~ normal(3, 3); {text}"), Floats({}, {})
    factor, power = Growth(lambda part: (ev(part).min(), ev(part).max()), {}, x.free)(x)
    with np.errstate(all="ignore"):
        value = at_scores(ev, x, np.reshape(entries, (9, 1, 1)))(x)
    assert abs(value) <= factor * max(1, *map(abs, entries)) ** power * (1 + 1e-9)


@pytest.mark.parametrize(
    ("law", "mean"), [(stats.bernoulli(0.01), 0.01), (stats.pareto(1.2), 6), (stats.uniform(9, 2), 10)]
)
def test_a_lower_bound_errs_no_more_often_than_its_level(law, mean):
    samples = law.rvs((100, 300), random_state=0).astype(float)
    assert sum(lower_bound(row, 0.05) > mean for row in samples) <= 5


def test_an_interval_is_close_to_the_narrowest_possible():
    samples = np.random.default_rng(0).random(100_000)
    low, high = interval(samples, samples, 0, 1, 1e-9)
    assert low < 0.5 < high
    assert high - low < 1.3 * 2 * stats.norm.isf(5e-10) * samples.std() / 100_000**0.5


def test_the_level_is_shared_over_every_sample():
    meaning = Chance(parse("t: real(); G ~ normal(1, 2); expect(opnorm(G)) <= t").plain, level=0.05)
    (t,) = meaning.proposition.variables
    outcomes = [meaning.certify(Point({}, {t: np.array([fmpq(12534, 10_000)])})).outcome for _ in range(60)]
    assert Outcome.FAILS not in outcomes
    assert next(meaning._levels) < 0.05 / 60**2
