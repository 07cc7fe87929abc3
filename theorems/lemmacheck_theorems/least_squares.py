"""Least squares: the geometry of the fit, its risk, and what one observation does to it."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    block,
    design,
    diag,
    expect,
    eye,
    inv,
    matrix,
    mean,
    norm,
    normal,
    ones,
    pd,
    pinv,
    proj,
    rank,
    sum,
    trace,
    vector,
)

GAUSS = "The method of least squares: Legendre (1805), Gauss (1809)"
PENROSE = "The pseudoinverse solution: Penrose (1956)"
GAUSS_MARKOV = "The Gauss–Markov theorem: Gauss (1823)"
LEVERAGE = "The hat matrix: Hoaglin and Welsch (1978)"
FRISCH_WAUGH = "The Frisch–Waugh–Lovell theorem: Frisch and Waugh (1933), Lovell (1963)"
MALLOWS = "The optimism of the training error: Mallows (1973)"
VARIANCE = "The analysis of variance: Fisher (1925)"

n, d, k = size("n"), size("d"), size("k")


def fit(X: Term, y: Term) -> Term:
    """The least-squares coefficients; the shortest, if there are many."""
    return define("beta_hat", pinv(X) @ y)


@claim(cite=GAUSS, X=design(n, d), y=vector(n))
def normal_equations(X: Term, y: Term) -> Statement:
    """The residual is orthogonal to every column."""
    return X.T @ X @ fit(X, y) == X.T @ y


@claim(cite=GAUSS, X=design(n, d), y=vector(n), beta=vector(d))
def least_squares_is_optimal(X: Term, y: Term, beta: Term) -> Statement:
    """No other coefficients leave a shorter residual."""
    return norm(y - X @ fit(X, y)) <= norm(y - X @ beta)


@claim(cite=GAUSS, X=design(n, d), y=vector(n))
def least_squares_formula(X: Term, y: Term) -> Statement:
    """With independent columns, the normal equations have one solution."""
    assume(rank(X) == d)
    return fit(X, y) == inv(X.T @ X) @ X.T @ y


@claim(cite=GAUSS, expected="refuted", X=design(n, d), beta=vector(d))
def noiseless_data_identify_the_coefficients(X: Term, beta: Term) -> Statement:
    """With collinear columns, different coefficients give the same data."""
    return fit(X, X @ beta) == beta


@claim(cite=PENROSE, X=design(n, d), beta=vector(d))
def pseudoinverse_has_least_norm(X: Term, beta: Term) -> Statement:
    """Of all coefficients with the same fit, the pseudoinverse gives the shortest."""
    return norm(fit(X, X @ beta)) <= norm(beta)


@claim(cite=PENROSE, X=design(n, d), y=vector(n))
def wide_designs_interpolate(X: Term, y: Term) -> Statement:
    """With independent rows, every response is fitted exactly."""
    assume(rank(X) == n)
    return X @ fit(X, y) == y


@claim(cite=VARIANCE, X=design(n, d), Z=design(n, k), y=vector(n))
def more_columns_fit_better(X: Term, Z: Term, y: Term) -> Statement:
    """Adding columns never lengthens the residual."""
    return norm(y - proj(block([[X, Z]])) @ y) <= norm(y - proj(X) @ y)


@claim(cite=VARIANCE, expected="refuted", X=design(n, d), Z=design(n, k), y=vector(n))
def explained_variance_is_subadditive(X: Term, Z: Term, y: Term) -> Statement:
    """Two predictors can explain more together than the sum of what each explains alone."""
    return norm(proj(block([[X, Z]])) @ y) ** 2 <= norm(proj(X) @ y) ** 2 + norm(proj(Z) @ y) ** 2


@claim(cite=VARIANCE, X=design(n, d), y=vector(n))
def sums_of_squares(X: Term, y: Term) -> Statement:
    """With an intercept, the total sum of squares is the explained one plus the residual one."""
    y_hat = define("y_hat", proj(block([[ones(n, 1), X]])) @ y)
    return norm(y - mean(y)) ** 2 == norm(y_hat - mean(y)) ** 2 + norm(y - y_hat) ** 2


@claim(cite=VARIANCE, expected="refuted", X=design(n, d), y=vector(n))
def r_squared_is_nonnegative(X: Term, y: Term) -> Statement:
    """Without an intercept, the fit can be worse than the mean."""
    return norm(y - proj(X) @ y) <= norm(y - mean(y))


@claim(cite=LEVERAGE, X=design(n, d))
def leverages(X: Term) -> Statement:
    """Leverages lie between 0 and 1, and add up to the rank."""
    h = define("h", diag(proj(X)))
    return (0 <= h) & (h <= 1) & (sum(h) == rank(X))


@claim(cite=LEVERAGE, expected="refuted", X=design(n, d))
def leverages_add_up_to_the_columns(X: Term) -> Statement:
    """Collinear columns do not count."""
    assume(d <= n)
    return trace(proj(X)) == d


@claim(cite="The PRESS statistic: Allen (1974)", X=design(n + 1, d), y=vector(n + 1))
def leave_one_out(X: Term, y: Term) -> Statement:
    """Leaving an observation out of the fit divides its residual by one minus its leverage."""
    H = define("H", proj(X))
    assume(rank(X[:n]) == d)
    return (1 - H[n, n]) * (y[n] - X[n] @ fit(X[:n], y[:n])) == (y - H @ y)[n]


@claim(cite="Recursive least squares: Plackett (1950)", X=design(n + 1, d), y=vector(n + 1))
def recursive_least_squares(X: Term, y: Term) -> Statement:
    """A new observation moves the coefficients in proportion to the error in predicting it."""
    assume(rank(X[:n]) == d)
    before = define("before", pinv(X[:n]) @ y[:n])
    return fit(X, y) == before + inv(X.T @ X) @ X[n] * (y[n] - X[n] @ before)


@claim(cite=FRISCH_WAUGH, X=design(n, d), Z=design(n, k), y=vector(n))
def frisch_waugh_lovell(X: Term, Z: Term, y: Term) -> Statement:
    """The coefficients of some columns are found by first regressing the other columns out of them."""
    W = define("W", block([[X, Z]]))
    assume(rank(W) == d + k)
    return fit(W, y)[:d] == pinv(X - proj(Z) @ X) @ y


@claim(cite=FRISCH_WAUGH, expected="refuted", X=design(n, d), Z=design(n, k), y=vector(n))
def regressing_out_of_the_response_alone(X: Term, Z: Term, y: Term) -> Statement:
    """It is not enough to regress the other columns out of the response."""
    W = define("W", block([[X, Z]]))
    assume(rank(W) == d + k)
    return fit(W, y)[:d] == pinv(X) @ (y - proj(Z) @ y)


@claim(cite=GAUSS_MARKOV, X=design(n, d), C=matrix(d, n))
def gauss_markov(X: Term, C: Term) -> Statement:
    """Under white noise, no unbiased linear estimator has a smaller covariance. Every such estimator is some L."""
    assume(rank(X) == d)
    L = define("L", pinv(X) + C @ (eye(n) - proj(X)))
    return L @ L.T >> inv(X.T @ X)


@claim(cite="Generalised least squares: Aitken (1935)", X=design(n, d), Omega=pd(n))
def aitken(X: Term, Omega: Term) -> Statement:
    """Under correlated noise, weighting by the inverse covariance does at least as well as not weighting."""
    assume(rank(X) == d)
    return pinv(X) @ Omega @ pinv(X).T >> inv(X.T @ inv(Omega) @ X)


@claim(cite=GAUSS_MARKOV, X=design(n, d), beta=vector(d), z=normal(n))
def risk_of_least_squares(X: Term, beta: Term, z: Term) -> Statement:
    """Each independent column costs one unit of noise in the fitted values."""
    return expect(norm(proj(X) @ (X @ beta + z) - X @ beta) ** 2) == rank(X)


@claim(cite=GAUSS_MARKOV, X=design(n, d), beta=vector(d), z=normal(n))
def residual_degrees_of_freedom(X: Term, beta: Term, z: Term) -> Statement:
    """The rest of the noise stays in the residual."""
    y = define("y", X @ beta + z)
    return expect(norm(y - proj(X) @ y) ** 2) == n - rank(X)


@claim(cite=MALLOWS, X=design(n, d), f=vector(n), z=normal(n), w=normal(n))
def optimism(X: Term, f: Term, z: Term, w: Term) -> Statement:
    """On fresh noise, the error exceeds the training error by twice the rank, whether or not the model is right."""
    y_hat = define("y_hat", proj(X) @ (f + z))
    return expect(norm(f + w - y_hat) ** 2) == expect(norm(f + z - y_hat) ** 2) + 2 * rank(X)


@claim(cite=MALLOWS, expected="refuted", X=design(n, d), f=vector(n), z=normal(n), w=normal(n))
def optimism_without_the_two(X: Term, f: Term, z: Term, w: Term) -> Statement:
    """The training error is too low by the rank, and the test error too high by as much again."""
    y_hat = define("y_hat", proj(X) @ (f + z))
    return expect(norm(f + w - y_hat) ** 2) == expect(norm(f + z - y_hat) ** 2) + rank(X)
