"""How far eigenvectors and singular vectors turn when a matrix is perturbed."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    eigvals,
    eigvecs,
    matrix,
    min,
    norm,
    opnorm,
    projector,
    sqrt,
    stiefel,
    svdvals,
    symmetric,
    trace,
    unit,
)

ANGLES = "Principal angles between subspaces: Jordan (1875)"
DAVIS_KAHAN = "The sin Θ theorem: Davis and Kahan (1970)"
VARIANT = "The Davis–Kahan theorem for statisticians: Yu, Wang and Samworth (2015)"
WEDIN = "Wedin's sin Θ theorem: Wedin (1972)"

m, n = size("m", 2), size("n", 2)
r = size("r", 1, n - 1)


def leading(name: str, A: Term) -> Term:
    """The eigenvectors of the r largest eigenvalues."""
    return define(name, eigvecs(A)[:, :r])


def sines(U: Term, V: Term) -> Term:
    """The part of V outside the span of U. Its singular values are the sines of the principal angles."""
    return V - U @ U.T @ V


def gap(above: Term, below: Term) -> Term:
    """From the r-th value of one spectrum down to the next value of another, which has to be lower."""
    delta = define("delta", above[r - 1] - below[r])
    assume(delta > 0)
    return delta


@claim(cite=ANGLES, U=stiefel(n, r), V=stiefel(n, r))
def sines_and_cosines(U: Term, V: Term) -> Statement:
    """The squared sines and cosines of r principal angles add up to r."""
    return norm(sines(U, V)) ** 2 + norm(U.T @ V) ** 2 == r


@claim(cite=ANGLES, U=stiefel(n, r), V=stiefel(n, r))
def projector_distance(U: Term, V: Term) -> Statement:
    """In the Frobenius norm, the difference of two projectors counts every sine twice."""
    return norm(U @ U.T - V @ V.T) ** 2 == 2 * norm(sines(U, V)) ** 2


@claim(cite=ANGLES, U=stiefel(n, r), V=stiefel(n, r))
def projector_distance_is_the_largest_sine(U: Term, V: Term) -> Statement:
    """In the operator norm, it is the largest sine."""
    return opnorm(U @ U.T - V @ V.T) == opnorm(sines(U, V))


@claim(cite=ANGLES, expected="refuted", U=stiefel(n, r), V=stiefel(n, r))
def projector_distance_without_the_two(U: Term, V: Term) -> Statement:
    """The identity for the operator norm is carried over to the Frobenius norm."""
    return norm(U @ U.T - V @ V.T) == norm(sines(U, V))


@claim(cite=ANGLES, u=unit(n), v=unit(n))
def distance_up_to_sign(u: Term, v: Term) -> Statement:
    """With the better sign, two unit vectors are within √2 times the sine of their angle."""
    return min(norm(u - v), norm(u + v)) ** 2 <= 2 * (1 - (u @ v) ** 2)


@claim(cite=DAVIS_KAHAN, A=symmetric(n), E=symmetric(n))
def sin_theta(A: Term, E: Term) -> Statement:
    """The leading subspace turns by at most the perturbation over the gap between new and old eigenvalues."""
    U, V = leading("U", A), leading("V", A + E)
    return opnorm(sines(U, V)) <= opnorm(E) / gap(eigvals(A + E), eigvals(A))


@claim(cite=DAVIS_KAHAN, A=symmetric(n), E=symmetric(n))
def sin_theta_by_the_residual(A: Term, E: Term) -> Statement:
    """In the Frobenius norm too, and only the action of the perturbation on the subspace counts."""
    U, V = leading("U", A), leading("V", A + E)
    return norm(sines(U, V)) <= norm(E @ V) / gap(eigvals(A + E), eigvals(A))


@claim(cite=DAVIS_KAHAN, expected="refuted", A=symmetric(n), E=symmetric(n))
def sin_theta_with_the_old_gap(A: Term, E: Term) -> Statement:
    """With the gap of the unperturbed matrix the constant is 2: half the gap is enough to swap two eigenvalues."""
    U, V = leading("U", A), leading("V", A + E)
    return opnorm(sines(U, V)) <= opnorm(E) / gap(eigvals(A), eigvals(A))


@claim(cite="The sin 2Θ theorem: Davis and Kahan (1970)", A=symmetric(n), E=symmetric(n))
def sin_two_theta(A: Term, E: Term) -> Statement:
    """For twice the angle, the gap of the unperturbed matrix is enough."""
    U, V = leading("U", A), leading("V", A + E)
    return opnorm(sines(U, V) @ V.T @ U) <= opnorm(E) / gap(eigvals(A), eigvals(A))


@claim(cite=VARIANT, A=symmetric(n), E=symmetric(n))
def yu_wang_samworth(A: Term, E: Term) -> Statement:
    """The gap of the unperturbed matrix serves at the price of a factor 2, with the better of two norms."""
    U, V = leading("U", A), leading("V", A + E)
    return norm(sines(U, V)) <= 2 * min(sqrt(r) * opnorm(E), norm(E)) / gap(eigvals(A), eigvals(A))


@claim(cite=VARIANT, A=symmetric(n), E=symmetric(n))
def leading_eigenvector_up_to_sign(A: Term, E: Term) -> Statement:
    """With the better sign, the leading eigenvector itself is close."""
    u, v = define("u", eigvecs(A)[:, 0]), define("v", eigvecs(A + E)[:, 0])
    return (eigvals(A)[0] - eigvals(A)[1]) * min(norm(u - v), norm(u + v)) <= sqrt(8) * opnorm(E)


@claim(cite=VARIANT, expected="refuted", A=symmetric(n), E=symmetric(n))
def leading_eigenvector_with_any_sign(A: Term, E: Term) -> Statement:
    """The sign of an eigenvector is arbitrary, and has to be aligned first."""
    u, v = define("u", eigvecs(A)[:, 0]), define("v", eigvecs(A + E)[:, 0])
    return (eigvals(A)[0] - eigvals(A)[1]) * norm(u - v) <= sqrt(8) * opnorm(E)


@claim(cite="The curvature lemma: Vu and Lei (2013)", A=symmetric(n), P=projector(n, r))
def curvature_of_pca(A: Term, P: Term) -> Statement:
    """A subspace far from the leading one loses variance in proportion to the gap."""
    U = leading("U", A)
    return gap(eigvals(A), eigvals(A)) * norm(U @ U.T - P) ** 2 / 2 <= trace(A @ (U @ U.T - P))


@claim(cite=WEDIN, A=matrix(m, n), E=matrix(m, n))
def wedin(A: Term, E: Term) -> Statement:
    """The leading right singular subspace turns by at most the perturbation over a gap between singular values."""
    assume(r < m)
    B = define("B", A + E)
    U, V = leading("U", A.T @ A), leading("V", B.T @ B)
    return opnorm(sines(U, V)) <= opnorm(E) / gap(svdvals(B), svdvals(A))


@claim(cite=WEDIN, A=matrix(n, n), E=matrix(n, n))
def wedin_on_both_sides(A: Term, E: Term) -> Statement:
    """The left and the right subspaces share one bound in the Frobenius norm."""
    B = define("B", A + E)
    left = sines(leading("U", A @ A.T), leading("U_hat", B @ B.T))
    right = sines(leading("V", A.T @ A), leading("V_hat", B.T @ B))
    return norm(left) ** 2 + norm(right) ** 2 <= 2 * (norm(E) / gap(svdvals(B), svdvals(A))) ** 2


@claim(cite=WEDIN, expected="refuted", A=matrix(n, n), E=matrix(n, n))
def wedin_without_a_gap(A: Term, E: Term) -> Statement:
    """The r-th singular value can stand for the gap only if the next one is 0."""
    B = define("B", A + E)
    U, V = leading("U", A.T @ A), leading("V", B.T @ B)
    return svdvals(A)[r - 1] * opnorm(sines(U, V)) <= 2 * opnorm(E)
