"""The setting of section 21.1: least squares on any design, of any rank, where the model need not be right."""

from typing import NamedTuple

from lemmacheck import Term, declare, define, size
from lemmacheck.math import design, norm, normal, positive, proj, rademacher, sqrt, uniform, vector

n, m = size("n"), size("m")


class Fit(NamedTuple):
    X: Term
    f_star: Term
    P: Term
    Y: Term
    f_hat: Term
    f_oracle: Term

    def mse(self, f: Term) -> Term:
        return define("MSE", norm(f - self.f_star) ** 2 / n, f)

    @property
    def excess(self) -> Term:
        """How much more squared error the estimate has than the oracle."""
        return norm(self.f_star - self.f_hat) ** 2 - norm(self.f_star - self.f_oracle) ** 2

    @property
    def step(self) -> Term:
        """From the oracle to the estimate."""
        return self.f_hat - self.f_oracle


def least_squares(eps: Term) -> Fit:
    """The projections of a noisy signal, and of the signal itself, on the columns of a design."""
    X, f_star = declare("X", design(n, m)), declare("f_star", vector(n))
    P, Y = define("P", proj(X)), define("Y", f_star + eps)
    return Fit(X, f_star, P, Y, f_hat=define("f_hat", P @ Y), f_oracle=define("f_oracle", P @ f_star))


# Three sub-Gaussian laws, each with variance and scale sigma**2.


def normal_noise() -> tuple[Term, Term]:
    sigma, z = declare("sigma", positive()), declare("z", normal(n))
    return sigma, define("eps", sigma * z)


def rademacher_noise() -> tuple[Term, Term]:
    sigma, s = declare("sigma", positive()), declare("s", rademacher(n))
    return sigma, define("eps", sigma * s)


def uniform_noise() -> tuple[Term, Term]:
    sigma, u = declare("sigma", positive()), declare("u", uniform(n))
    return sigma, define("eps", sigma * sqrt(12) * (u - 1 / 2))
