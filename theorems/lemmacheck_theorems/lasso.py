"""The lasso: least squares with the penalty λ‖β‖₁.

The bounds use only that the estimate does as well as the truth, so they are stated for every such vector.
"""

from lemmacheck import Statement, Term, assume, claim, declare, define, size
from lemmacheck.math import (
    block,
    design,
    inf,
    maximum,
    minimum,
    norm,
    pinv,
    positive,
    sign,
    sqrt,
    stiefel,
    vector,
    zeros,
)

BASIC = "The basic inequality of the lasso: Bühlmann and van de Geer (2011)"
CONE = "The restricted eigenvalue analysis: Bickel, Ritov and Tsybakov (2009)"
THRESHOLDING = "Soft thresholding: Donoho and Johnstone (1994)"
LASSO = "The lasso: Tibshirani (1996)"

n, d = size("n"), size("d")
s = size("s", 1, d)


def loss(X: Term, y: Term, lam: Term, beta: Term) -> Term:
    return norm(y - X @ beta) ** 2 / 2 + lam * norm(beta, 1)


def error(X: Term, beta: Term, w: Term, lam: Term) -> Term:
    """The error of any estimate that does as well as the truth on the data Xβ + w."""
    Delta, y = declare("Delta", vector(d)), define("y", X @ beta + w)
    assume(loss(X, y, lam, beta + Delta) <= loss(X, y, lam, beta))
    return Delta


def sparse(b: Term) -> Term:
    """A truth whose support is among the first s places."""
    return define("beta", block([b, zeros(d - s)]))


def soft(y: Term, lam: Term) -> Term:
    return sign(y) * maximum(abs(y) - lam, 0)


@claim(cite=BASIC, X=design(n, d), beta=vector(d), w=vector(n), lam=positive())
def lasso_basic_inequality(X: Term, beta: Term, w: Term, lam: Term) -> Statement:
    """The prediction error is at most its correlation with the noise, plus what is saved on the penalty."""
    Delta = error(X, beta, w, lam)
    return norm(X @ Delta) ** 2 / 2 <= w @ X @ Delta + lam * (norm(beta, 1) - norm(beta + Delta, 1))


@claim(cite=BASIC, expected="refuted", X=design(n, d), beta=vector(d), w=vector(n), lam=positive())
def basic_inequality_with_the_penalty_reversed(X: Term, beta: Term, w: Term, lam: Term) -> Statement:
    """The two penalties have changed places."""
    Delta = error(X, beta, w, lam)
    return norm(X @ Delta) ** 2 / 2 <= w @ X @ Delta + lam * (norm(beta + Delta, 1) - norm(beta, 1))


@claim(cite=BASIC, X=design(n, d), beta=vector(d), w=vector(n), lam=positive())
def slow_rate(X: Term, beta: Term, w: Term, lam: Term) -> Statement:
    """Once the penalty dominates the noise, the prediction error is bounded with no condition on the design."""
    assume(norm(X.T @ w, inf) <= lam)
    return norm(X @ error(X, beta, w, lam)) ** 2 <= 4 * lam * norm(beta, 1)


@claim(cite=BASIC, expected="refuted", X=design(n, d), beta=vector(d), w=vector(n), lam=positive())
def slow_rate_with_any_penalty(X: Term, beta: Term, w: Term, lam: Term) -> Statement:
    """A penalty below the noise lets the estimate fit the noise."""
    return norm(X @ error(X, beta, w, lam)) ** 2 <= 4 * lam * norm(beta, 1)


@claim(cite=CONE, X=design(n, d), b=vector(s), w=vector(n), lam=positive())
def cone_condition(X: Term, b: Term, w: Term, lam: Term) -> Statement:
    """With a penalty of twice the noise, the error off the support is at most three times the error on it."""
    assume(2 * norm(X.T @ w, inf) <= lam)
    Delta = error(X, sparse(b), w, lam)
    return norm(Delta[s:], 1) <= 3 * norm(Delta[:s], 1)


@claim(cite=CONE, expected="refuted", X=design(n, d), b=vector(s), w=vector(n), lam=positive())
def cone_condition_with_constant_one(X: Term, b: Term, w: Term, lam: Term) -> Statement:
    """The constant 1 belongs to the constrained lasso, or to data without noise."""
    assume(2 * norm(X.T @ w, inf) <= lam)
    Delta = error(X, sparse(b), w, lam)
    return norm(Delta[s:], 1) <= norm(Delta[:s], 1)


@claim(cite=CONE, X=design(n, d), b=vector(s), w=vector(n), lam=positive())
def fast_rate(X: Term, b: Term, w: Term, lam: Term) -> Statement:
    """The error is at most 3λ√s over the curvature of the loss in its direction."""
    assume(2 * norm(X.T @ w, inf) <= lam)
    Delta = error(X, sparse(b), w, lam)
    return norm(X @ Delta) ** 2 <= 3 * lam * sqrt(s) * norm(Delta)


@claim(cite="Basis pursuit: Chen, Donoho and Saunders (1998)", b=vector(s), Delta=vector(d))
def constrained_cone_condition(b: Term, Delta: Term) -> Statement:
    """An estimate with no larger ℓ₁ norm than the truth has at least half its error on the support."""
    assume(norm(sparse(b) + Delta, 1) <= norm(b, 1))
    return norm(Delta[s:], 1) <= norm(Delta[:s], 1)


@claim(cite=LASSO, X=design(n, d), y=vector(n), lam=positive(), beta=vector(d))
def large_penalties_select_nothing(X: Term, y: Term, lam: Term, beta: Term) -> Statement:
    """Once the penalty exceeds every correlation with the response, 0 is a solution."""
    assume(norm(X.T @ y, inf) <= lam)
    return norm(y) ** 2 / 2 <= loss(X, y, lam, beta)


@claim(cite=LASSO, X=stiefel(n, d), y=vector(n), lam=positive(), beta=vector(d))
def lasso_with_orthonormal_columns(X: Term, y: Term, lam: Term, beta: Term) -> Statement:
    """With orthonormal columns, the solution is the least-squares one, soft-thresholded."""
    return loss(X, y, lam, define("beta_hat", soft(X.T @ y, lam))) <= loss(X, y, lam, beta)


@claim(cite=LASSO, expected="refuted", X=design(n, d), y=vector(n), lam=positive(), beta=vector(d))
def lasso_is_thresholded_least_squares(X: Term, y: Term, lam: Term, beta: Term) -> Statement:
    """For other designs there is no such formula."""
    return loss(X, y, lam, define("beta_hat", soft(pinv(X) @ y, lam))) <= loss(X, y, lam, beta)


@claim(cite=THRESHOLDING, x=vector(d), y=vector(d), lam=positive())
def soft_thresholding_contracts(x: Term, y: Term, lam: Term) -> Statement:
    """Soft thresholding brings no two vectors farther apart."""
    return norm(soft(x, lam) - soft(y, lam)) <= norm(x - y)


@claim(cite=THRESHOLDING, beta=vector(d), u=vector(d, -1, 1), lam=positive())
def soft_thresholding_adapts(beta: Term, u: Term, lam: Term) -> Statement:
    """Under noise of at most λ, each coordinate is off by no more than its own size, and no more than 2λ."""
    return abs(soft(beta + lam * u, lam) - beta) <= minimum(abs(beta), 2 * lam)
