"""Theorem 21.1: with high probability, least squares does nearly as well as the best point of the span."""

from lemmacheck import Statement, Term, assume, claim, declare
from lemmacheck.math import log, pinv, prob, real, vector, zeros
from lemmacheck_theorems.lecture_21.regression import (
    least_squares,
    m,
    n,
    normal_noise,
    rademacher_noise,
    uniform_noise,
)

THEOREM = "Theorem 21.1"


def oracle_bound(sigma: Term, eps: Term, C: float) -> Statement:
    fit, delta = least_squares(eps), declare("delta", real(0, 1))
    assume(delta > 0)
    price = C * sigma**2 * ((m + log(1 / delta)) / n)
    return prob(fit.mse(fit.f_hat) > fit.mse(fit.f_oracle) + price) <= delta


@claim(cite=THEOREM)
def oracle_inequality_normal() -> Statement:
    """The oracle inequality, for normal noise.

    The lecture leaves the constant C unnamed, and its M is m. The best C is 2 / (1 − e⁻²) = 2.3130, so 2.32 serves.
    """
    return oracle_bound(*normal_noise(), C=2.32)


@claim(cite=THEOREM)
def oracle_inequality_rademacher() -> Statement:
    """The oracle inequality, for Rademacher noise."""
    return oracle_bound(*rademacher_noise(), C=2.32)


@claim(cite=THEOREM)
def oracle_inequality_uniform() -> Statement:
    """The oracle inequality, for uniform noise."""
    return oracle_bound(*uniform_noise(), C=2.32)


@claim(cite=THEOREM, expected="refuted")
def oracle_constant_one() -> Statement:
    """Would the constant 1 serve?"""
    return oracle_bound(*normal_noise(), C=1)


@claim(cite=THEOREM, expected="refuted")
def oracle_constant_two() -> Statement:
    """Would the constant 2 serve?

    It fails only far in the tail, where plain simulation never looks.
    """
    return oracle_bound(*normal_noise(), C=2)


@claim(cite=THEOREM, theta=vector(m))
def oracle_is_best(theta: Term) -> Statement:
    """No point of the span has a smaller error than the oracle."""
    fit = least_squares(zeros(n))
    return fit.mse(fit.f_oracle) <= fit.mse(fit.X @ theta)


@claim(cite=THEOREM)
def oracle_is_attained() -> Statement:
    """The oracle lies in the span, so it attains the infimum."""
    fit = least_squares(zeros(n))
    return fit.f_oracle == fit.X @ (pinv(fit.X) @ fit.f_star)
