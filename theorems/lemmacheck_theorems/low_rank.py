"""Singular values, rank, and the best approximation of low rank."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    cumprod,
    eigvals,
    eigvecs,
    lowrank,
    matrix,
    min,
    minimum,
    norm,
    nucnorm,
    opnorm,
    orthogonal,
    outer,
    pinv,
    proj,
    rank,
    sum,
    svdvals,
    symmetric,
    trace,
)

ECKART_YOUNG = "The Eckart–Young theorem: Schmidt (1907), Eckart and Young (1936)"
MIRSKY = "Mirsky's theorems on unitarily invariant norms: Mirsky (1960)"
HORN = "Horn's inequalities for products: Horn (1950)"
SYLVESTER = "Sylvester's law of nullity: Sylvester (1884)"
RANDOMISED = "The randomised range finder: Halko, Martinsson and Tropp (2011)"
DENOISING = "Denoising by truncation, a corollary of the Eckart–Young theorem (1936)"

m, n, p = size("m"), size("n"), size("p")
r = size("r", 1, minimum(m, n))


def truncated(name: str, A: Term) -> Term:
    """The singular value decomposition, cut off after r terms."""
    V = define("V", eigvecs(A.T @ A)[:, :r])
    return define(name, A @ V @ V.T)


@claim(cite=ECKART_YOUNG, A=matrix(m, n), B=lowrank(m, n, r))
def eckart_young(A: Term, B: Term) -> Statement:
    """No matrix of rank r comes closer than the singular values after the r-th allow."""
    return norm(A - B) ** 2 >= sum(svdvals(A)[r:] ** 2)


@claim(cite=ECKART_YOUNG, A=matrix(m, n))
def eckart_young_attained(A: Term) -> Statement:
    """The truncated singular value decomposition comes just that close."""
    return norm(A - truncated("A_r", A)) ** 2 == sum(svdvals(A)[r:] ** 2)


@claim(cite=ECKART_YOUNG, expected="refuted", A=matrix(m, n))
def truncation_error_without_squares(A: Term) -> Statement:
    """The Frobenius error is the Euclidean norm of the dropped singular values, not their sum."""
    return norm(A - truncated("A_r", A)) == sum(svdvals(A)[r:])


@claim(cite=ECKART_YOUNG, expected="refuted", A=symmetric(n))
def largest_eigenvalue_gives_the_best_rank_one(A: Term) -> Statement:
    """Of an indefinite matrix, one has to keep the eigenvalue that is largest in absolute value."""
    u = define("u", eigvecs(A)[:, 0])
    return norm(A - eigvals(A)[0] * outer(u, u)) ** 2 == sum(svdvals(A)[1:] ** 2)


@claim(cite=MIRSKY, A=matrix(m, n), B=lowrank(m, n, r))
def best_approximation_in_operator_norm(A: Term, B: Term) -> Statement:
    """In the operator norm, the error is at least the first singular value that is dropped."""
    assume(r < minimum(m, n))
    return opnorm(A - B) >= svdvals(A)[r]


@claim(cite=MIRSKY, expected="refuted", A=matrix(m, n), B=lowrank(m, n, r))
def best_approximation_off_by_one(A: Term, B: Term) -> Statement:
    """The last singular value that is kept is taken for the first that is dropped."""
    return opnorm(A - B) >= svdvals(A)[r - 1]


@claim(cite=MIRSKY, A=matrix(m, n), B=lowrank(m, n, r))
def best_approximation_in_nuclear_norm(A: Term, B: Term) -> Statement:
    """In the nuclear norm, the error is at least the sum of those that are dropped."""
    return nucnorm(A - B) >= sum(svdvals(A)[r:])


@claim(cite=MIRSKY, A=matrix(m, n), E=matrix(m, n))
def singular_values_are_lipschitz(A: Term, E: Term) -> Statement:
    """No singular value moves by more than the operator norm of the perturbation."""
    return abs(svdvals(A + E) - svdvals(A)) <= opnorm(E)


@claim(cite=MIRSKY, A=matrix(m, n), E=matrix(m, n))
def mirsky(A: Term, E: Term) -> Statement:
    """Together, the singular values move by at most the Frobenius norm of the perturbation."""
    return norm(svdvals(A + E) - svdvals(A)) <= norm(E)


@claim(cite=DENOISING, A=lowrank(m, n, r), E=matrix(m, n))
def truncation_denoises(A: Term, E: Term) -> Statement:
    """Truncating a noisy matrix of rank r recovers it to within twice the noise."""
    return opnorm(truncated("A_hat", A + E) - A) <= 2 * opnorm(E)


@claim(cite=DENOISING, A=lowrank(m, n, r), E=matrix(m, n))
def truncation_denoises_in_frobenius_norm(A: Term, E: Term) -> Statement:
    """The error has rank at most 2r, so its Frobenius norm grows with the rank and not with the size."""
    return norm(truncated("A_hat", A + E) - A) ** 2 <= 8 * r * opnorm(E) ** 2


@claim(cite=DENOISING, expected="refuted", A=lowrank(m, n, r), E=matrix(m, n))
def truncation_is_a_contraction(A: Term, E: Term) -> Statement:
    """Matrices of rank r form no convex set, so projecting onto them can move away from a member."""
    return norm(truncated("A_hat", A + E) - A) <= norm(E)


@claim(cite=RANDOMISED, A=matrix(m, n), Omega=matrix(n, p))
def range_finder(A: Term, Omega: Term) -> Statement:
    """Projecting onto a sketch is nearly optimal if the sketch sees the leading right singular vectors."""
    V, sigma = define("V", eigvecs(A.T @ A)[:, :r]), define("sigma", svdvals(A))
    assume(rank(V.T @ Omega) == r)
    missed = define("missed", (A - A @ V @ V.T) @ Omega @ pinv(V.T @ Omega))
    return norm(A - proj(A @ Omega) @ A) ** 2 <= sum(sigma[r:] ** 2) + norm(missed) ** 2


@claim(cite="Stechkin's lemma (1955), with the constant in Foucart and Rauhut (2013)", A=matrix(m, n))
def small_nuclear_norm_is_nearly_low_rank(A: Term) -> Statement:
    """The error of the best approximation of rank r falls like the nuclear norm over √r."""
    return 4 * r * sum(svdvals(A)[r:] ** 2) <= nucnorm(A) ** 2


@claim(cite="Von Neumann's trace inequality: von Neumann (1937)", A=matrix(m, n), B=matrix(m, n))
def von_neumann(A: Term, B: Term) -> Statement:
    """The inner product of two matrices is at most that of their singular values."""
    return abs(trace(A.T @ B)) <= svdvals(A) @ svdvals(B)


@claim(cite="The orthogonal Procrustes problem: Schönemann (1966)", A=matrix(m, n), B=matrix(m, n), Q=orthogonal(n))
def procrustes(A: Term, B: Term, Q: Term) -> Statement:
    """How well a rotation can align two matrices is set by the nuclear norm of their cross product."""
    return norm(A @ Q - B) ** 2 >= norm(A) ** 2 + norm(B) ** 2 - 2 * nucnorm(A.T @ B)


@claim(cite="The nuclear norm by factors: Srebro, Rennie and Jaakkola (2005)", U=matrix(m, p), V=matrix(n, p))
def nuclear_norm_of_a_factorisation(U: Term, V: Term) -> Statement:
    """A ridge penalty on the factors is at least the nuclear norm of their product."""
    return nucnorm(U @ V.T) <= (norm(U) ** 2 + norm(V) ** 2) / 2


@claim(cite=HORN, A=matrix(n, n), B=matrix(n, n))
def horn(A: Term, B: Term) -> Statement:
    """The product of the largest few singular values is submultiplicative."""
    return cumprod(svdvals(A @ B)) <= cumprod(svdvals(A) * svdvals(B))


@claim(cite=HORN, expected="refuted", A=matrix(n, n), B=matrix(n, n))
def singular_values_are_submultiplicative(A: Term, B: Term) -> Statement:
    """Only the largest singular value is submultiplicative by itself."""
    return svdvals(A @ B) <= svdvals(A) * svdvals(B)


@claim(cite=SYLVESTER, A=matrix(m, n), B=matrix(n, p))
def rank_of_a_product(A: Term, B: Term) -> Statement:
    """A product has at most the rank of either factor, and loses at most the nullity of one from the other."""
    return (rank(A) + rank(B) - n <= rank(A @ B)) & (rank(A @ B) <= min(rank(A), rank(B)))


@claim(cite=SYLVESTER, expected="refuted", A=matrix(n, n), B=matrix(n, n))
def rank_ignores_the_order(A: Term, B: Term) -> Statement:
    """AB and BA have the same eigenvalues, but not always the same rank."""
    return rank(A @ B) == rank(B @ A)
