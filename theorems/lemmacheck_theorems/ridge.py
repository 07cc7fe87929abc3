"""Ridge regression: least squares with the penalty λ‖β‖²."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    block,
    design,
    expect,
    eye,
    inv,
    mean,
    norm,
    normal,
    pinv,
    positive,
    rank,
    stiefel,
    sum,
    svdvals,
    trace,
    vector,
    zeros,
)

RIDGE = "Ridge regression: Hoerl and Kennard (1970)"
DUAL = "Ridge regression in dual variables: Saunders, Gammerman and Vovk (1998)"
SMOOTHERS = "Degrees of freedom of linear smoothers: Buja, Hastie and Tibshirani (1989)"

n, d = size("n"), size("d")


def resolvent(X: Term, lam: Term) -> Term:
    return inv(X.T @ X + lam * eye(d))


def ridge(X: Term, y: Term, lam: Term, name: str = "beta_hat") -> Term:
    return define(name, resolvent(X, lam) @ X.T @ y)


@claim(cite=RIDGE, X=design(n, d), y=vector(n), lam=positive(), beta=vector(d))
def ridge_is_optimal(X: Term, y: Term, lam: Term, beta: Term) -> Statement:
    """No other coefficients have a smaller penalised loss."""
    b = ridge(X, y, lam)
    return norm(y - X @ b) ** 2 + lam * norm(b) ** 2 <= norm(y - X @ beta) ** 2 + lam * norm(beta) ** 2


@claim(cite=RIDGE, expected="refuted", X=design(n, d), y=vector(n), lam=positive(), beta=vector(d))
def ridge_with_the_mean_loss(X: Term, y: Term, lam: Term, beta: Term) -> Statement:
    """If the loss is a mean, the formula needs nλ in place of λ."""
    b = ridge(X, y, lam)
    return mean((y - X @ b) ** 2) + lam * norm(b) ** 2 <= mean((y - X @ beta) ** 2) + lam * norm(beta) ** 2


@claim(cite=DUAL, X=design(n, d), y=vector(n), lam=positive())
def kernel_form(X: Term, y: Term, lam: Term) -> Statement:
    """The coefficients are a combination of the rows, found from their inner products alone."""
    return ridge(X, y, lam) == X.T @ inv(X @ X.T + lam * eye(n)) @ y


@claim(cite="Ridge regression by augmented data: Marquardt (1970)", X=design(n, d), y=vector(n), t=positive())
def ridge_is_augmented_least_squares(X: Term, y: Term, t: Term) -> Statement:
    """The penalty acts as d more observations, each saying that one coefficient is 0."""
    return ridge(X, y, t**2) == pinv(block([[X], [t * eye(d)]])) @ block([y, zeros(d)])


@claim(cite=RIDGE, X=design(n, d), y=vector(n), lam=positive(), mu=positive())
def ridge_path_is_monotone(X: Term, y: Term, lam: Term, mu: Term) -> Statement:
    """A larger penalty gives shorter coefficients and a longer residual."""
    assume(lam <= mu)
    a, b = ridge(X, y, lam, "a"), ridge(X, y, mu, "b")
    return (norm(b) <= norm(a)) & (norm(y - X @ a) <= norm(y - X @ b))


@claim(cite=RIDGE, expected="refuted", X=design(n, d), y=vector(n), lam=positive())
def ridge_shrinks_every_coefficient(X: Term, y: Term, lam: Term) -> Statement:
    """The vector gets shorter, but a single coefficient can grow."""
    assume(rank(X) == d)
    return abs(ridge(X, y, lam)) <= abs(pinv(X) @ y)


@claim(cite=RIDGE, X=stiefel(n, d), y=vector(n), lam=positive())
def ridge_with_orthonormal_columns(X: Term, y: Term, lam: Term) -> Statement:
    """With orthonormal columns, every coefficient shrinks by the same factor."""
    return ridge(X, y, lam) == X.T @ y / (1 + lam)


@claim(cite="Tikhonov regularisation: Tikhonov (1963)", X=design(n, d), y=vector(n), lam=positive())
def ridge_is_stable(X: Term, y: Term, lam: Term) -> Statement:
    """However ill conditioned the design, the penalty alone bounds the coefficients."""
    return 4 * lam * norm(ridge(X, y, lam)) ** 2 <= norm(y) ** 2


@claim(cite=SMOOTHERS, X=design(n, d), lam=positive())
def effective_degrees_of_freedom(X: Term, lam: Term) -> Statement:
    """Each singular direction counts for the fraction by which it is kept."""
    s = define("s", svdvals(X))
    return trace(X @ resolvent(X, lam) @ X.T) == sum(s**2 / (s**2 + lam))


@claim(cite=SMOOTHERS, expected="refuted", X=design(n, d), lam=positive())
def ridge_fit_is_a_projection(X: Term, lam: Term) -> Statement:
    """Smoothing twice shrinks twice."""
    H = define("H", X @ resolvent(X, lam) @ X.T)
    return H @ H == H


@claim(cite=RIDGE, X=design(n, d), beta=vector(d), lam=positive(), z=normal(n))
def bias_and_variance_of_ridge(X: Term, beta: Term, lam: Term, z: Term) -> Statement:
    """The risk is a squared bias, which the penalty causes, plus a variance, which it reduces."""
    R = define("R", resolvent(X, lam))
    return expect(norm(ridge(X, X @ beta + z, lam) - beta) ** 2) == norm(lam * R @ beta) ** 2 + norm(R @ X.T) ** 2


@claim(cite="When ridge regression wins: Theobald (1974)", X=design(n, d), beta=vector(d), lam=positive())
def small_penalties_beat_least_squares(X: Term, beta: Term, lam: Term) -> Statement:
    """Under unit noise, every penalty up to 2/‖β‖² has a risk no larger than that of least squares."""
    assume(rank(X) == d, lam * norm(beta) ** 2 <= 2)
    R = define("R", resolvent(X, lam))
    return norm(lam * R @ beta) ** 2 + norm(R @ X.T) ** 2 <= trace(inv(X.T @ X))


@claim(cite=RIDGE, expected="refuted", X=design(n, d), beta=vector(d), lam=positive())
def every_penalty_beats_least_squares(X: Term, beta: Term, lam: Term) -> Statement:
    """Some penalty always wins, but not every one."""
    assume(rank(X) == d)
    R = define("R", resolvent(X, lam))
    return norm(lam * R @ beta) ** 2 + norm(R @ X.T) ** 2 <= trace(inv(X.T @ X))
