"""Eigenvalues of symmetric matrices: how they are characterised, and how far they move. The largest comes first."""

from lemmacheck import Statement, Term, assume, claim, declare, define, size
from lemmacheck.math import (
    cumsum,
    diag,
    eigvals,
    eigvecs,
    flip,
    integer,
    matrix,
    max,
    min,
    norm,
    nucnorm,
    ones,
    opnorm,
    outer,
    psd,
    real,
    sort,
    spectral_radius,
    stiefel,
    sum,
    svdvals,
    symmetric,
    trace,
    unit,
    vector,
)

RAYLEIGH = "The Rayleigh–Ritz theorem: Rayleigh (1877), Ritz (1909)"
COURANT_FISCHER = "The Courant–Fischer theorem: Fischer (1905), Courant (1920)"
KY_FAN = "Ky Fan's maximum principle: Fan (1949)"
CAUCHY = "Cauchy's interlacing theorem: Cauchy (1829)"
WEYL = "Weyl's inequalities: Weyl (1912)"
LIDSKII = "Lidskii's theorem: Lidskii (1950), Wielandt (1955)"
HOFFMAN_WIELANDT = "The Hoffman–Wielandt inequality: Hoffman and Wielandt (1953)"
SCHUR = "Schur's majorisation theorem: Schur (1923)"
GERSHGORIN = "Gershgorin's circle theorem: Gershgorin (1931)"

n = size("n")
k = size("k", 1, n)


@claim(cite=RAYLEIGH, A=symmetric(n), x=unit(n))
def rayleigh_quotient(A: Term, x: Term) -> Statement:
    """The quadratic form of a unit vector lies between the extreme eigenvalues."""
    return (eigvals(A)[-1] <= x @ A @ x) & (x @ A @ x <= eigvals(A)[0])


@claim(cite=RAYLEIGH, expected="refuted", A=symmetric(n), x=unit(n))
def rayleigh_quotient_in_absolute_value(A: Term, x: Term) -> Statement:
    """The largest eigenvalue is taken for the largest in absolute value."""
    return abs(x @ A @ x) <= abs(eigvals(A)[0])


@claim(cite=COURANT_FISCHER, A=symmetric(n), V=stiefel(n, k))
def courant_fischer_max_min(A: Term, V: Term) -> Statement:
    """Every subspace of dimension k has a direction where the form is at most the k-th eigenvalue."""
    return eigvals(V.T @ A @ V)[-1] <= eigvals(A)[k - 1]


@claim(cite=COURANT_FISCHER, A=symmetric(n), V=stiefel(n, n - k + 1))
def courant_fischer_min_max(A: Term, V: Term) -> Statement:
    """Every subspace of dimension n − k + 1 has a direction where the form is at least the k-th eigenvalue."""
    return eigvals(V.T @ A @ V)[0] >= eigvals(A)[k - 1]


@claim(cite=COURANT_FISCHER, A=symmetric(n))
def courant_fischer_attained(A: Term) -> Statement:
    """On the span of the k leading eigenvectors, the least value of the form is the k-th eigenvalue."""
    V = define("V", eigvecs(A)[:, :k])
    return eigvals(V.T @ A @ V)[-1] == eigvals(A)[k - 1]


@claim(cite=KY_FAN, A=symmetric(n), V=stiefel(n, k))
def ky_fan_maximum(A: Term, V: Term) -> Statement:
    """No k orthonormal directions collect more than the k largest eigenvalues."""
    return trace(V.T @ A @ V) <= sum(eigvals(A)[:k])


@claim(cite=KY_FAN, expected="refuted", A=psd(n), V=matrix(n, k))
def ky_fan_with_short_columns(A: Term, V: Term) -> Statement:
    """The directions are only asked to be short, so all of them can be the best one."""
    assume(diag(V.T @ V) <= 1)
    return trace(V.T @ A @ V) <= sum(eigvals(A)[:k])


@claim(cite=KY_FAN, A=symmetric(n), B=symmetric(n))
def ky_fan_subadditivity(A: Term, B: Term) -> Statement:
    """The sum of the largest few eigenvalues is subadditive."""
    return cumsum(eigvals(A + B)) <= cumsum(eigvals(A) + eigvals(B))


@claim(cite=CAUCHY, A=symmetric(n + 1))
def cauchy_interlacing(A: Term) -> Statement:
    """Deleting the last row and column leaves eigenvalues that lie between the old ones."""
    lam, mu = define("lam", eigvals(A)), define("mu", eigvals(A[:n, :n]))
    return (lam[1:] <= mu) & (mu <= lam[:n])


@claim(cite=CAUCHY, expected="refuted", A=symmetric(n + 1))
def strict_interlacing(A: Term) -> Statement:
    """Interlacing is not strict when an eigenvector ends in a zero."""
    return eigvals(A[:n, :n]) < eigvals(A)[:n]


@claim(cite="Poincaré's separation theorem: Poincaré (1890)", A=symmetric(n), V=stiefel(n, k))
def poincare_separation(A: Term, V: Term) -> Statement:
    """The eigenvalues of a compression lie between the k smallest and the k largest."""
    lam, mu = define("lam", eigvals(A)), define("mu", eigvals(V.T @ A @ V))
    return (lam[n - k :] <= mu) & (mu <= lam[:k])


@claim(cite=WEYL, A=symmetric(n), x=vector(n))
def rank_one_interlacing(A: Term, x: Term) -> Statement:
    """A positive update of rank one raises each eigenvalue, but not past the one above it."""
    lam, mu = define("lam", eigvals(A)), define("mu", eigvals(A + outer(x, x)))
    return (lam <= mu) & (mu[1:] <= lam[: n - 1])


@claim(cite=WEYL, A=symmetric(n), B=symmetric(n))
def weyl_for_sums(A: Term, B: Term) -> Statement:
    """Counting from 0, eigenvalue i + j of A + B is at most eigenvalue i of A plus eigenvalue j of B."""
    i = declare("i", integer(0, n - 1))
    j = declare("j", integer(0, n - 1 - i))
    return eigvals(A + B)[i + j] <= eigvals(A)[i] + eigvals(B)[j]


@claim(cite=WEYL, expected="refuted", A=symmetric(n), B=symmetric(n))
def eigenvalues_are_subadditive(A: Term, B: Term) -> Statement:
    """Only the largest eigenvalue is subadditive; the smallest is superadditive."""
    return eigvals(A + B) <= eigvals(A) + eigvals(B)


@claim(cite=WEYL, A=symmetric(n), E=symmetric(n))
def weyl_two_sided(A: Term, E: Term) -> Statement:
    """Each eigenvalue moves by an amount between the extreme eigenvalues of the perturbation."""
    shift = define("shift", eigvals(A + E) - eigvals(A))
    return (eigvals(E)[-1] <= shift) & (shift <= eigvals(E)[0])


@claim(cite=WEYL, A=symmetric(n), P=psd(n))
def weyl_monotonicity(A: Term, P: Term) -> Statement:
    """Adding a positive semidefinite matrix lowers no eigenvalue."""
    return eigvals(A) <= eigvals(A + P)


@claim(cite=WEYL, expected="refuted", A=symmetric(n), E=symmetric(n))
def weyl_with_the_largest_entry(A: Term, E: Term) -> Statement:
    """The largest entry cannot stand in for the operator norm: it may be n times smaller."""
    return abs(eigvals(A + E) - eigvals(A)) <= max(abs(E))


@claim(cite=WEYL, expected="refuted", A=matrix(n, n), E=matrix(n, n))
def weyl_without_symmetry(A: Term, E: Term) -> Statement:
    """Near a Jordan block, eigenvalues move like a root of the perturbation."""
    return spectral_radius(A + E) <= spectral_radius(A) + opnorm(E)


@claim(cite=LIDSKII, A=symmetric(n), E=symmetric(n))
def lidskii(A: Term, E: Term) -> Statement:
    """The shifts of the eigenvalues are majorised by the eigenvalues of the perturbation."""
    return cumsum(sort(eigvals(A + E) - eigvals(A))) <= cumsum(eigvals(E))


@claim(cite=LIDSKII, A=symmetric(n), B=symmetric(n))
def lidskii_total_shift(A: Term, B: Term) -> Statement:
    """In all, the eigenvalues move by at most the nuclear norm of the difference."""
    return norm(eigvals(A) - eigvals(B), 1) <= nucnorm(A - B)


@claim(cite=LIDSKII, expected="refuted", A=symmetric(n), E=symmetric(n))
def lidskii_term_by_term(A: Term, E: Term) -> Statement:
    """Majorisation compares partial sums, not single terms."""
    return sort(abs(eigvals(A + E) - eigvals(A))) <= svdvals(E)


@claim(cite=HOFFMAN_WIELANDT, A=symmetric(n), B=symmetric(n))
def hoffman_wielandt(A: Term, B: Term) -> Statement:
    """Two spectra, in the same order, are no farther apart than the matrices in the Frobenius norm."""
    return norm(eigvals(A) - eigvals(B)) <= norm(A - B)


@claim(cite=HOFFMAN_WIELANDT, A=symmetric(n), B=symmetric(n))
def hoffman_wielandt_reversed(A: Term, B: Term) -> Statement:
    """In opposite orders, they are at least as far apart as the matrices."""
    return norm(A - B) <= norm(eigvals(A) - flip(eigvals(B)))


@claim(cite=HOFFMAN_WIELANDT, expected="refuted", A=symmetric(n), B=symmetric(n))
def hoffman_wielandt_with_the_operator_norm(A: Term, B: Term) -> Statement:
    """Weyl's bound holds for each eigenvalue, not for all of them together."""
    return norm(eigvals(A) - eigvals(B)) <= opnorm(A - B)


@claim(cite=SCHUR, A=symmetric(n))
def schur_majorisation(A: Term) -> Statement:
    """The eigenvalues majorise the diagonal."""
    return cumsum(sort(diag(A))) <= cumsum(eigvals(A))


@claim(cite=SCHUR, expected="refuted", A=psd(n))
def diagonal_below_eigenvalues(A: Term) -> Statement:
    """The two have the same sum, so the diagonal cannot be lower in every place."""
    return sort(diag(A)) <= eigvals(A)


@claim(cite=GERSHGORIN, A=symmetric(n))
def gershgorin(A: Term) -> Statement:
    """Every eigenvalue lies near some diagonal entry: within the sum of the other entries of its row."""
    radius = define("radius", abs(A) @ ones(n) - abs(diag(A)))
    return min(abs(eigvals(A)[k - 1] - diag(A)) - radius) <= 0


@claim(cite="The residual bound: Krylov and Bogoliubov (1929)", A=symmetric(n), x=unit(n), t=real())
def residual_bounds_the_eigenvalue_error(A: Term, x: Term, t: Term) -> Statement:
    """A small residual puts an eigenvalue close by."""
    return min(abs(eigvals(A) - t)) <= norm(A @ x - t * x)
