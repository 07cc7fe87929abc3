"""Section 21.2: three views of principal components. An optimum has two halves: a bound, and its attainment."""

from lemmacheck import Claim, Statement, Term, assume, claim, declare, define, size
from lemmacheck.math import (
    all,
    anylaw,
    cov,
    diag,
    eigvals,
    eigvecs,
    expect,
    eye,
    lowrank,
    norm,
    orthogonal,
    outer,
    projector,
    psd,
    range,
    stiefel,
    sum,
    symmetric,
    trace,
    unit,
    var,
)

SETTING = "Section 21.2, the covariance"
VIEW_1 = "Section 21.2.1.1, maximal variance"
VIEW_2 = "Section 21.2.1.2, optimal projection"
VIEW_3 = "Section 21.2.1.3, matrix approximation"
ALL_VIEWS = "Section 21.2.1, the three views together"

d = size("d")
r = size("r", 1, d)


def population() -> tuple[Term, Term]:
    """A centred random vector of any law, and its covariance."""
    W = declare("W", anylaw(d))
    X = define("X", W - expect(W))
    return X, define("Sigma", cov(X))


def spectrum(Sigma: Term) -> tuple[Term, Term]:
    return define("lam", eigvals(Sigma)), define("U", eigvecs(Sigma))


def leading(U: Term) -> Term:
    return define("U_r", U[:, :r])


def truncation(lam: Term, U: Term) -> Term:
    return define("Z_star", sum(lam[j] * outer(U[:, j], U[:, j]) for j in range(r)))


@claim(cite=SETTING)
def eigenvalues_are_ordered() -> Statement:
    """The eigenvalues of a covariance are ordered and nonnegative."""
    _, Sigma = population()
    lam, _ = spectrum(Sigma)
    return (lam[-1] >= 0) & all(lam[j] >= lam[j + 1] for j in range(d - 1))


@claim(cite=SETTING)
def spectral_decomposition() -> Statement:
    """A covariance is diagonal in an orthonormal basis."""
    _, Sigma = population()
    lam, U = spectrum(Sigma)
    Lambda = define("Lambda", diag(lam))
    return (Sigma == U @ Lambda @ U.T) & (U.T @ U == eye(d))


@claim(cite=VIEW_1, nu=unit(d))
def variance_along_a_direction(nu: Term) -> Statement:
    """The variance along a direction is a quadratic form in the covariance."""
    X, Sigma = population()
    return var(nu @ X) == nu @ Sigma @ nu


@claim(cite=VIEW_1, nu=unit(d))
def no_direction_varies_more(nu: Term) -> Statement:
    """No direction has more variance than the largest eigenvalue."""
    X, Sigma = population()
    lam, _ = spectrum(Sigma)
    return var(nu @ X) <= lam[0]


@claim(cite=VIEW_1)
def leading_eigenvector_varies_most() -> Statement:
    """The leading eigenvector attains it."""
    X, Sigma = population()
    lam, U = spectrum(Sigma)
    return var(define("nu_star", U[:, 0]) @ X) == lam[0]


@claim(cite=VIEW_1, V=stiefel(d, r))
def captured_variance_by_columns(V: Term) -> Statement:
    """The variance that a frame captures is the sum over its columns."""
    X, _ = population()
    return expect(norm(V.T @ X) ** 2) == sum(expect((X @ V[:, j]) ** 2) for j in range(r))


@claim(cite=VIEW_1, V=stiefel(d, r))
def captured_variance_as_trace(V: Term) -> Statement:
    """It is also a trace."""
    X, Sigma = population()
    return expect(norm(V.T @ X) ** 2) == trace(V.T @ Sigma @ V)


@claim(cite=VIEW_1, V=stiefel(d, r))
def no_frame_captures_more(V: Term) -> Statement:
    """No frame captures more variance than the first r eigenvalues add up to."""
    X, Sigma = population()
    lam, _ = spectrum(Sigma)
    return expect(norm(V.T @ X) ** 2) <= sum(lam[j] for j in range(r))


# Shapes that do not fit build no tree, so this one is claim text, with the LaTeX to show for it.
maximum_without_transpose = Claim.from_text(
    "r: integer(1, d)\n"
    "W ~ anylaw(d)\n"
    "X = W - expect(W)\n"
    "Sigma = cov(X)\n"
    "lam = eigvals(Sigma)\n"
    "V_star = eigvecs(Sigma)[:, :r]\n"
    "expect(norm(V_star @ X)**2) == sum(lam[r - 1] for j in range(r))",
    name="maximum_without_transpose",
    about="A transpose is missing.\n\nV* has d rows and r columns, so it cannot multiply a vector of length d.",
    original=r"\mathbb{E}\left[\|V^{\ast} X\|^2\right] = \sum_{j=1}^{r} \lambda_r",
    file=__file__,
    cite=VIEW_1,
    expected="ill-formed",
)


@claim(cite=VIEW_1, expected="refuted", corrects=maximum_without_transpose)
def maximum_with_wrong_index() -> Statement:
    """With the transpose restored, the sum still has the wrong index.

    It adds the r-th eigenvalue r times, where the first r eigenvalues are meant.
    """
    X, Sigma = population()
    lam, U = spectrum(Sigma)
    V_star = define("V_star", U[:, :r])
    return expect(norm(V_star.T @ X) ** 2) == sum(lam[r - 1] for _ in range(r))


@claim(cite=VIEW_1, corrects=maximum_with_wrong_index)
def leading_frame_captures_most() -> Statement:
    """The first r eigenvectors capture the sum of the first r eigenvalues."""
    X, Sigma = population()
    lam, U = spectrum(Sigma)
    V_star = define("V_star", U[:, :r])
    return expect(norm(V_star.T @ X) ** 2) == sum(lam[j] for j in range(r))


@claim(cite=VIEW_1, Q=orthogonal(r))
def any_rotation_serves(Q: Term) -> Statement:
    """Any rotation of those eigenvectors captures as much."""
    X, Sigma = population()
    lam, U = spectrum(Sigma)
    return expect(norm((leading(U) @ Q).T @ X) ** 2) == sum(lam[j] for j in range(r))


@claim(cite=VIEW_1, expected="refuted", Sigma=psd(d), V=stiefel(d, r))
def best_frame_is_unique(Sigma: Term, V: Term) -> Statement:
    """Is the best frame unique?"""
    lam, U = spectrum(Sigma)
    assume(trace(V.T @ Sigma @ V) == sum(lam[j] for j in range(r)))
    return V == leading(U)


@claim(cite=VIEW_2, Sigma=psd(d))
def leading_subspace_projector(Sigma: Term) -> Statement:
    """The first r eigenvectors give an orthogonal projector of rank r."""
    U_r = leading(spectrum(Sigma)[1])
    pi_S = define("pi_S", U_r @ U_r.T)
    return (pi_S @ pi_S == pi_S) & (pi_S.T == pi_S) & (trace(pi_S) == r)


@claim(cite=VIEW_2, pi_S=projector(d, r))
def no_projection_loses_less(pi_S: Term) -> Statement:
    """No projection of rank r loses less than the last d − r eigenvalues add up to."""
    X, Sigma = population()
    lam, _ = spectrum(Sigma)
    return expect(norm(X - pi_S @ X) ** 2) >= sum(lam[j] for j in range(r, d))


@claim(cite=VIEW_2)
def leading_projection_loses_least() -> Statement:
    """The projection on the first r eigenvectors attains that."""
    X, Sigma = population()
    lam, U = spectrum(Sigma)
    pi_S = define("pi_S", leading(U) @ leading(U).T)
    return expect(norm(X - pi_S @ X) ** 2) == sum(lam[j] for j in range(r, d))


@claim(cite=VIEW_3, Sigma=psd(d), Z=lowrank(d, d, r))
def truncation_is_nearest(Sigma: Term, Z: Term) -> Statement:
    """No matrix of rank at most r is nearer to the covariance than its truncated decomposition."""
    return norm(Sigma - truncation(*spectrum(Sigma))) ** 2 <= norm(Sigma - Z) ** 2


@claim(cite=VIEW_3, expected="refuted", Sigma=symmetric(d), Z=lowrank(d, d, r))
def truncation_of_any_symmetric_matrix(Sigma: Term, Z: Term) -> Statement:
    """Would that hold for any symmetric matrix?"""
    return norm(Sigma - truncation(*spectrum(Sigma))) ** 2 <= norm(Sigma - Z) ** 2


@claim(cite=VIEW_3, Sigma=psd(d))
def truncation_error(Sigma: Term) -> Statement:
    """The error of the truncation is the sum of the last d − r squared eigenvalues."""
    lam, U = spectrum(Sigma)
    return norm(Sigma - truncation(lam, U)) ** 2 == sum(lam[j] ** 2 for j in range(r, d))


@claim(cite=ALL_VIEWS, V=stiefel(d, r))
def captured_and_lost_add_up(V: Term) -> Statement:
    """What a frame captures and what its projection loses add up to a constant, so views 1 and 2 agree."""
    X, Sigma = population()
    return expect(norm(V.T @ X) ** 2) + expect(norm(X - V @ V.T @ X) ** 2) == trace(Sigma)


@claim(cite=ALL_VIEWS, Sigma=psd(d))
def truncation_is_a_projection(Sigma: Term) -> Statement:
    """The truncation of view 3 is the covariance projected on the same subspace."""
    lam, U = spectrum(Sigma)
    return truncation(lam, U) == leading(U) @ leading(U).T @ Sigma


@claim(cite=ALL_VIEWS, expected="refuted", Sigma=psd(d), pi_S=projector(d, r))
def best_subspace_is_unique(Sigma: Term, pi_S: Term) -> Statement:
    """Is the best subspace unique, even where eigenvalues tie?"""
    lam, U = spectrum(Sigma)
    assume(trace(pi_S @ Sigma) == sum(lam[j] for j in range(r)))
    return pi_S == leading(U) @ leading(U).T


@claim(cite=ALL_VIEWS, Sigma=psd(d), pi_S=projector(d, r))
def a_gap_makes_it_unique(Sigma: Term, pi_S: Term) -> Statement:
    """A gap after the r-th eigenvalue makes it unique: every other subspace captures strictly less."""
    lam, U = spectrum(Sigma)
    assume(r < d)
    shortfall = sum(lam[j] for j in range(r)) - trace(pi_S @ Sigma)
    return shortfall >= (lam[r - 1] - lam[r]) / 2 * norm(pi_S - leading(U) @ leading(U).T) ** 2
