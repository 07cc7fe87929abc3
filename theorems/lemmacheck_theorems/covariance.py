"""Covariance matrices, their estimates from a sample, and what an error in one costs. Rows are observations."""

from lemmacheck import Statement, Term, assume, claim, declare, define, size
from lemmacheck.math import (
    absm,
    anylaw,
    correlation,
    cov,
    diag,
    eigvals,
    eigvecs,
    expect,
    eye,
    integer,
    inv,
    logdet,
    matrix,
    max,
    maximum,
    norm,
    normal,
    ones,
    opnorm,
    outer,
    pd,
    psd,
    rademacher,
    rank,
    real,
    sign,
    sqrt,
    sum,
    symmetric,
    trace,
    var,
    vector,
)

MOMENTS = "Moments of random vectors, as in Anderson (1958)"
SAMPLE = "The sample covariance: Wishart (1928)"
BESSEL = "Bessel's correction: Gauss (1823)"
ISSERLIS = "Isserlis's theorem: Isserlis (1918)"
SHRINKAGE = "Linear shrinkage: Ledoit and Wolf (2004)"
THRESHOLDING = "Covariance regularisation by thresholding: Bickel and Levina (2008)"
NEAREST = "The nearest positive semidefinite matrix: Higham (1988)"
EXCESS_RISK = "The reconstruction error of PCA: Reiß and Wahl (2020)"

n, d = size("n"), size("d")


def scatter(X: Term) -> Term:
    """The sum of the outer products of the rows, centred at their mean."""
    centred = define("X_c", X - ones(n, n) @ X / n)
    return centred.T @ centred


@claim(cite=MOMENTS, x=anylaw(d))
def covariance_is_semidefinite(x: Term) -> Statement:
    """Every covariance matrix is positive semidefinite."""
    return cov(x) >> 0


@claim(cite=MOMENTS, A=matrix(n, d), b=vector(n), x=anylaw(d))
def covariance_of_an_affine_map(A: Term, b: Term, x: Term) -> Statement:
    """A linear map acts on both sides of the covariance, and a shift not at all."""
    return cov(A @ x + b) == A @ cov(x) @ A.T


@claim(cite=MOMENTS, A=matrix(d, d), x=anylaw(d))
def mean_of_a_quadratic_form(A: Term, x: Term) -> Statement:
    """The mean of a quadratic form is its value at the mean, plus a trace."""
    return expect(x @ A @ x) == expect(x) @ A @ expect(x) + trace(A @ cov(x))


@claim(cite=MOMENTS, expected="refuted", x=anylaw(d))
def covariance_without_centring(x: Term) -> Statement:
    """The second moment is the covariance only if the mean is 0."""
    return cov(x) == expect(outer(x, x))


@claim(cite=SAMPLE, X=matrix(n, d), mu=vector(d))
def scatter_about_another_point(X: Term, mu: Term) -> Statement:
    """Scatter about any other point than the mean is larger, by a matrix of rank one."""
    Y, offset = define("Y", X - outer(ones(n), mu)), define("offset", X.T @ ones(n) / n - mu)
    return Y.T @ Y == scatter(X) + n * outer(offset, offset)


@claim(cite=SAMPLE, X=matrix(n, d))
def sample_covariance_loses_a_rank(X: Term) -> Statement:
    """Centring costs one dimension, so it takes d + 1 observations to get an invertible estimate."""
    return rank(scatter(X)) <= n - 1


@claim(cite=BESSEL, L=matrix(d, d), Z=normal(n, d))
def bessel_correction(L: Term, Z: Term) -> Statement:
    """Divided by n − 1, the scatter is unbiased."""
    return expect(scatter(Z @ L.T)) == (n - 1) * L @ L.T


@claim(cite=BESSEL, expected="refuted", L=matrix(d, d), Z=normal(n, d))
def dividing_by_n_is_unbiased(L: Term, Z: Term) -> Statement:
    """The maximum likelihood estimate is too small on average."""
    return expect(scatter(Z @ L.T) / n) == L @ L.T


@claim(cite=ISSERLIS, A=symmetric(d), z=normal(d))
def variance_of_a_gaussian_quadratic_form(A: Term, z: Term) -> Statement:
    """A symmetric form in a standard normal vector has twice its squared Frobenius norm as its variance."""
    return var(z @ A @ z) == 2 * norm(A) ** 2


@claim(cite=ISSERLIS, expected="refuted", A=matrix(d, d), z=normal(d))
def variance_of_an_asymmetric_form(A: Term, z: Term) -> Statement:
    """The form sees only the symmetric part of its matrix."""
    return var(z @ A @ z) == 2 * norm(A) ** 2


@claim(cite="Hutchinson's trace estimator: Hutchinson (1989)", A=symmetric(d), s=rademacher(d))
def hutchinson(A: Term, s: Term) -> Statement:
    """With random signs the form estimates the trace, and the diagonal adds nothing to its variance."""
    return (expect(s @ A @ s) == trace(A)) & (var(s @ A @ s) == 2 * (norm(A) ** 2 - norm(diag(A)) ** 2))


@claim(cite=SAMPLE, Z=normal(n, d))
def risk_of_the_sample_covariance(Z: Term) -> Statement:
    """For standard normal data of known mean, the squared Frobenius error is d(d + 1)/n on average."""
    return expect(norm(Z.T @ Z / n - eye(d)) ** 2) == d * (d + 1) / n


@claim(cite=SAMPLE, expected="refuted", Z=normal(n, d))
def risk_of_the_sample_covariance_is_linear(Z: Term) -> Statement:
    """The rate d/n belongs to the operator norm. In the Frobenius norm, d² entries each add an error."""
    return expect(norm(Z.T @ Z / n - eye(d)) ** 2) <= 4 * d / n


@claim(cite="The Gaussian maximum likelihood estimate: Anderson and Olkin (1985)", S=pd(d), Sigma=pd(d))
def sample_covariance_maximises_the_likelihood(S: Term, Sigma: Term) -> Statement:
    """No covariance explains Gaussian data better than their own."""
    return logdet(Sigma) + trace(inv(Sigma) @ S) >= logdet(S) + d


@claim(cite=SHRINKAGE, S=pd(d), rho=real(0, 1))
def shrinkage_improves_the_condition(S: Term, rho: Term) -> Statement:
    """Shrinking towards the mean eigenvalue never raises the condition number."""
    lam, mu = define("lam", eigvals(S)), define("mu", eigvals((1 - rho) * S + rho * trace(S) / d * eye(d)))
    return mu[0] / mu[-1] <= lam[0] / lam[-1]


@claim(cite=THRESHOLDING, Sigma=psd(d), E=symmetric(d))
def entrywise_error_bounds_the_operator_norm(Sigma: Term, E: Term) -> Statement:
    """An error is at most its largest absolute row sum in the operator norm, which is why sparsity helps."""
    Sigma_hat = define("Sigma_hat", Sigma + E)
    return opnorm(Sigma_hat - Sigma) <= max(abs(E) @ ones(d))


@claim(cite=THRESHOLDING, expected="refuted", C=correlation(d), t=real(0, 1))
def thresholding_keeps_semidefiniteness(C: Term, t: Term) -> Statement:
    """Setting small correlations to 0 can leave a negative eigenvalue."""
    return C * sign(maximum(abs(C) - t, 0)) >> 0


@claim(cite=NEAREST, Sigma=psd(d), S=symmetric(d))
def clipping_eigenvalues_helps(Sigma: Term, S: Term) -> Statement:
    """Raising the negative eigenvalues of an estimate to 0 brings it closer to every covariance matrix."""
    return norm((S + absm(S)) / 2 - Sigma) <= norm(S - Sigma)


@claim(cite=NEAREST, expected="refuted", Sigma=psd(d), S=symmetric(d))
def clipping_helps_in_operator_norm(Sigma: Term, S: Term) -> Statement:
    """Projections onto convex sets contract in the Frobenius norm, but not in every norm."""
    return opnorm((S + absm(S)) / 2 - Sigma) <= opnorm(S - Sigma)


@claim(cite="The Neumann series: Neumann (1877)", Sigma=pd(d), E=symmetric(d))
def error_of_the_precision_matrix(Sigma: Term, E: Term) -> Statement:
    """While the error is below the least eigenvalue, the inverse is stable too."""
    least = define("least", eigvals(Sigma)[-1])
    assume(opnorm(E) < least)
    return opnorm(inv(Sigma + E) - inv(Sigma)) <= opnorm(E) / (least * (least - opnorm(E)))


@claim(cite=EXCESS_RISK, Sigma=psd(d), E=symmetric(d))
def excess_risk_of_pca(Sigma: Term, E: Term) -> Statement:
    """The variance that estimated components miss is small even where there is no gap."""
    r = declare("r", integer(1, d))
    V = define("V", eigvecs(Sigma + E)[:, :r])
    return sum(eigvals(Sigma)[:r]) - trace(V.T @ Sigma @ V) <= sqrt(2 * r) * norm(E)
