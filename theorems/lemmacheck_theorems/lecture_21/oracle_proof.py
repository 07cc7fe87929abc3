"""The proof of Theorem 21.1, display by display. The first three hold or fail for every noise vector."""

from lemmacheck import Statement, Term, assume, claim, define
from lemmacheck.math import expect, norm, prob, rank, unit, vector
from lemmacheck_theorems.lecture_21.regression import (
    least_squares,
    m,
    n,
    normal_noise,
    rademacher_noise,
    uniform_noise,
)

FIRST, SECOND, THIRD, FOURTH, FIFTH = (f"Proof of Theorem 21.1, display {k}" for k in range(1, 6))


@claim(cite=FIRST, eps=vector(n))
def least_squares_fits_best(eps: Term) -> Statement:
    """Least squares fits the data at least as well as the oracle does."""
    fit = least_squares(eps)
    return norm(fit.Y - fit.f_hat) ** 2 / n <= norm(fit.Y - fit.f_oracle) ** 2 / n


@claim(cite=FIRST, expected="refuted", eps=vector(n))
def residual_equals_excess(eps: Term) -> Statement:
    """An equals sign stands where an implication is meant.

    The oracle's residual is not the difference of the two errors. The inequality before it implies the one after.
    """
    fit = least_squares(eps)
    return norm(fit.Y - fit.f_oracle) ** 2 / n == fit.excess / n


@claim(cite=FIRST, corrects=residual_equals_excess, eps=vector(n))
def residuals_expanded(eps: Term) -> Statement:
    """Expanding both residuals gives the implication."""
    fit = least_squares(eps)
    return norm(fit.Y - fit.f_hat) ** 2 - norm(fit.Y - fit.f_oracle) ** 2 == fit.excess - 2 * (eps @ fit.step)


@claim(cite=FIRST, expected="refuted", eps=vector(n))
def basic_inequality_squared(eps: Term) -> Statement:
    """A stray square has crept into the basic inequality.

    The display is garbled here. This is its plain reading.
    """
    fit = least_squares(eps)
    return fit.excess / n <= 2 / n * abs(eps @ fit.step) ** 2


@claim(cite=FIRST, corrects=basic_inequality_squared, eps=vector(n))
def basic_inequality(eps: Term) -> Statement:
    """The basic inequality: the excess error is at most twice a noise term."""
    fit = least_squares(eps)
    return fit.excess / n <= 2 / n * (eps @ fit.step)


@claim(cite=FIRST, expected="refuted", eps=vector(n))
def factor_two_dropped(eps: Term) -> Statement:
    """The last link loses a factor of 2.

    The display is then cut off. The proof needs none of these last links, so they can be dropped.
    """
    fit = least_squares(eps)
    return 2 / n * abs(eps @ fit.step) ** 2 <= 1 / n * abs(eps @ fit.step) ** 2


@claim(cite=FIRST, corrects=factor_two_dropped, eps=vector(n))
def noise_term_bounded(eps: Term) -> Statement:
    """What the proof goes on to use is Cauchy–Schwarz, with the factor kept."""
    fit = least_squares(eps)
    return 2 / n * (eps @ fit.step) <= 2 / n * norm(eps) * norm(fit.step)


def divided_through(eps: Term, *, guarded: bool) -> Statement:
    fit = least_squares(eps)
    if guarded:
        assume(fit.f_hat != fit.f_oracle)
    noise_term = 2 * (eps @ fit.step) / norm(fit.step)
    return (fit.excess / norm(fit.step) <= noise_term) & (noise_term <= 2 * norm(eps))


@claim(cite=SECOND, eps=vector(n))
def division_as_printed(eps: Term) -> Statement:
    """A division lacks its side condition.

    The step is true wherever the estimate differs from the oracle. The lecture's hat on f* is a slip, and its
    supremum over the unit sphere is written here by its value, the norm of the noise.
    """
    return divided_through(eps, guarded=False)


@claim(cite=SECOND, corrects=division_as_printed, eps=vector(n))
def division_with_side_condition(eps: Term) -> Statement:
    """Where the estimate differs from the oracle, both sides may be divided by the distance."""
    return divided_through(eps, guarded=True)


@claim(cite=SECOND, eps=vector(n), nu=unit(n))
def supremum_over_sphere(eps: Term, nu: Term) -> Statement:
    """No unit vector takes more of the noise than its norm."""
    return eps @ nu <= norm(eps)


@claim(cite=SECOND, eps=vector(n))
def supremum_is_attained(eps: Term) -> Statement:
    """The direction of the noise attains that supremum."""
    assume(eps != 0)
    return eps @ (eps / norm(eps)) == norm(eps)


@claim(cite=THIRD, eps=vector(n))
def pythagoras(eps: Term) -> Statement:
    """The Pythagorean identity.

    The span has m generators, where the lecture lists n.
    """
    fit = least_squares(eps)
    return fit.excess == norm(fit.step) ** 2


@claim(cite=THIRD, expected="refuted", eps=vector(n), theta=vector(m))
def pythagoras_for_any_point(eps: Term, theta: Term) -> Statement:
    """Is it enough to lie in the span, without being the projection?"""
    fit = least_squares(eps)
    g = define("g", fit.X @ theta)
    return norm(fit.f_star - fit.f_hat) ** 2 - norm(fit.f_star - g) ** 2 == norm(fit.f_hat - g) ** 2


@claim(cite=FOURTH, eps=vector(n))
def distance_bounded_by_supremum(eps: Term) -> Statement:
    """The distance to the oracle is at most twice the supremum over the sphere."""
    fit = least_squares(eps)
    return norm(fit.step) ** 2 / n <= (2 * norm(eps)) ** 2 / n


@claim(cite=FOURTH, eps=vector(n), theta=vector(m))
def supremum_over_span(eps: Term, theta: Term) -> Statement:
    """Over the span, the supremum is only the norm of the projected noise."""
    fit = least_squares(eps)
    return eps @ (fit.X @ theta) <= norm(fit.P @ eps) * norm(fit.X @ theta)


@claim(cite=FOURTH, eps=vector(n))
def distance_is_projected_noise(eps: Term) -> Statement:
    """The step from the oracle to the estimate attains it: that step is the projected noise."""
    fit = least_squares(eps)
    return fit.step == fit.P @ eps


@claim(cite=FOURTH, expected="refuted")
def supremum_bounded_by_rate() -> Statement:
    """A constant cannot bound this random quantity.

    The left side is unbounded, and even its mean does not shrink with n.
    """
    sigma, eps = normal_noise()
    return (2 * norm(eps)) ** 2 / n <= sigma**2 * m / n


@claim(cite=FOURTH, corrects=supremum_bounded_by_rate)
def mean_supremum_over_sphere() -> Statement:
    """Over the whole sphere, the rate is lost."""
    sigma, eps = normal_noise()
    return expect((2 * norm(eps)) ** 2 / n) == 4 * sigma**2


@claim(cite=FOURTH, corrects=supremum_bounded_by_rate)
def mean_supremum_over_span() -> Statement:
    """Over the span, the rate holds in expectation, with a factor of 4."""
    sigma, eps = normal_noise()
    fit = least_squares(eps)
    return expect((2 * norm(fit.P @ eps)) ** 2 / n) == 4 * sigma**2 * rank(fit.X) / n


@claim(cite=FIFTH, expected="refuted")
def conclusion_surely() -> Statement:
    """The conclusion lacks an expectation.

    As printed it holds neither surely nor with high probability.
    """
    sigma, eps = normal_noise()
    fit = least_squares(eps)
    return fit.mse(fit.f_hat) <= fit.mse(fit.f_oracle) + sigma**2 * m / n


@claim(cite=FIFTH, expected="refuted")
def conclusion_with_high_probability() -> Statement:
    """Does the conclusion hold at least three times in four?"""
    sigma, eps = normal_noise()
    fit = least_squares(eps)
    return prob(fit.mse(fit.f_hat) <= fit.mse(fit.f_oracle) + sigma**2 * m / n) >= 3 / 4


@claim(cite=FIFTH)
def conclusion_fails_often() -> Statement:
    """At full rank it fails in between 31% and 50% of draws."""
    sigma, eps = normal_noise()
    fit = least_squares(eps)
    assume(rank(fit.X) == m)
    p = define("p", prob(fit.mse(fit.f_hat) > fit.mse(fit.f_oracle) + sigma**2 * m / n))
    return (0.31 <= p) & (p <= 0.5)


def bound_in_expectation(sigma: Term, eps: Term) -> Statement:
    fit = least_squares(eps)
    return expect(fit.mse(fit.f_hat)) <= fit.mse(fit.f_oracle) + sigma**2 * m / n


@claim(cite=FIFTH, corrects=conclusion_surely)
def conclusion_in_expectation_normal() -> Statement:
    """The conclusion holds in expectation, for normal noise."""
    return bound_in_expectation(*normal_noise())


@claim(cite=FIFTH)
def conclusion_in_expectation_rademacher() -> Statement:
    """The conclusion holds in expectation, for Rademacher noise."""
    return bound_in_expectation(*rademacher_noise())


@claim(cite=FIFTH)
def conclusion_in_expectation_uniform() -> Statement:
    """The conclusion holds in expectation, for uniform noise."""
    return bound_in_expectation(*uniform_noise())


@claim(cite=FIFTH)
def expected_error_exactly() -> Statement:
    """With the rank in place of m it is an equality, so at full rank the bound is attained."""
    sigma, eps = normal_noise()
    fit = least_squares(eps)
    return expect(fit.mse(fit.f_hat)) == fit.mse(fit.f_oracle) + sigma**2 * rank(fit.X) / n
