"""Norms of vectors and matrices. `norm` of a matrix is the Frobenius norm."""

from lemmacheck import Statement, Term, assume, claim, size
from lemmacheck.math import (
    absm,
    inf,
    matrix,
    max,
    norm,
    nucnorm,
    ones,
    opnorm,
    orthogonal,
    psd,
    rank,
    real,
    spectral_radius,
    sqrt,
    sum,
    svdvals,
    trace,
    vector,
)

HOLDER = "Hölder's inequality: Rogers (1888), Hölder (1889)"
MINKOWSKI = "Minkowski's inequality: Minkowski (1896)"
EQUIVALENCE = "The equivalence of norms, as in Horn and Johnson (1985)"
SCHATTEN = "Schatten norms: von Neumann (1937), Schatten (1950)"
SCHUR = "Schur's bounds on the operator norm: Schur (1911)"
RADIUS = "The spectral radius: Gelfand (1941)"
ABSOLUTE = "The Araki–Yamagami inequality: Araki and Yamagami (1981)"

m, n, k = size("m"), size("n"), size("k")


@claim(cite="The Cauchy–Schwarz inequality: Cauchy (1821)", x=vector(n), y=vector(n))
def cauchy_schwarz(x: Term, y: Term) -> Statement:
    """An inner product is at most the product of the lengths."""
    return (x @ y) ** 2 <= (x @ x) * (y @ y)


@claim(cite=HOLDER, x=vector(n), y=vector(n), p=real(1, 10))
def holder(x: Term, y: Term, p: Term) -> Statement:
    """The same holds for every pair of conjugate exponents."""
    assume(p > 1)
    return abs(x @ y) <= norm(x, p) * norm(y, p / (p - 1))


@claim(cite=HOLDER, expected="refuted", x=vector(n), y=vector(n))
def holder_with_other_exponents(x: Term, y: Term) -> Statement:
    """The partner of the largest entry is the ℓ₁ norm, not the Euclidean one."""
    return abs(x @ y) <= norm(x, inf) * norm(y)


@claim(cite=MINKOWSKI, x=vector(n), y=vector(n), p=real(1, 10))
def minkowski(x: Term, y: Term, p: Term) -> Statement:
    """From p = 1 on, the triangle inequality holds."""
    return norm(x + y, p) <= norm(x, p) + norm(y, p)


@claim(cite=MINKOWSKI, expected="refuted", x=vector(n), y=vector(n))
def minkowski_below_one(x: Term, y: Term) -> Statement:
    """For p = 1/2 the unit ball is not convex."""
    return sum(sqrt(abs(x + y))) ** 2 <= sum(sqrt(abs(x))) ** 2 + sum(sqrt(abs(y))) ** 2


@claim(cite=EQUIVALENCE, x=vector(n))
def vector_norms_compared(x: Term) -> Statement:
    """The three usual norms are in order, and neighbours differ by at most a factor √n."""
    in_order = (norm(x, inf) <= norm(x)) & (norm(x) <= norm(x, 1))
    return in_order & (norm(x, 1) <= sqrt(n) * norm(x)) & (norm(x) <= sqrt(n) * norm(x, inf))


@claim(cite=SCHATTEN, A=matrix(m, n))
def matrix_norms_compared(A: Term) -> Statement:
    """So it is with the singular values, where the rank takes the place of n."""
    in_order = (opnorm(A) <= norm(A)) & (norm(A) <= nucnorm(A))
    return in_order & (nucnorm(A) <= sqrt(rank(A)) * norm(A)) & (norm(A) <= sqrt(rank(A)) * opnorm(A))


@claim(cite=SCHATTEN, A=matrix(m, n), U=orthogonal(m), V=orthogonal(n))
def orthogonal_invariance(A: Term, U: Term, V: Term) -> Statement:
    """Rotations keep the singular values, and with them all three norms."""
    return svdvals(U @ A @ V) == svdvals(A)


@claim(cite=SCHATTEN, A=matrix(m, n), B=matrix(n, k))
def frobenius_norm_of_a_product(A: Term, B: Term) -> Statement:
    """One factor of a product need only be measured in the operator norm."""
    return norm(A @ B) <= opnorm(A) * norm(B)


@claim(cite=SCHATTEN, A=matrix(m, n), B=matrix(m, n))
def nuclear_norm_is_dual(A: Term, B: Term) -> Statement:
    """The operator norm and the nuclear norm are partners in Hölder's inequality."""
    return abs(trace(A.T @ B)) <= opnorm(A) * nucnorm(B)


@claim(cite=SCHATTEN, expected="refuted", A=matrix(n, n), B=psd(n))
def trace_of_a_product_by_frobenius_norm(A: Term, B: Term) -> Statement:
    """The Frobenius norm is too small a partner for the operator norm."""
    return abs(trace(A @ B)) <= opnorm(A) * norm(B)


@claim(cite=SCHUR, A=matrix(m, n))
def schur_test(A: Term) -> Statement:
    """The operator norm is at most the geometric mean of the largest row sum and the largest column sum."""
    return opnorm(A) ** 2 <= max(abs(A) @ ones(n)) * max(ones(m) @ abs(A))


@claim(cite=SCHUR, expected="refuted", A=matrix(n, n))
def row_sums_bound_the_operator_norm(A: Term) -> Statement:
    """Row sums alone are enough only for a symmetric matrix."""
    return opnorm(A) <= max(abs(A) @ ones(n))


@claim(cite=SCHUR, A=matrix(m, n), B=matrix(m, n))
def norm_of_an_entrywise_product(A: Term, B: Term) -> Statement:
    """The operator norm is submultiplicative for the entrywise product too."""
    return opnorm(A * B) <= opnorm(A) * opnorm(B)


@claim(cite=SCHUR, expected="refuted", A=matrix(m, n), M=matrix(m, n, 0, 1))
def masking_lowers_the_operator_norm(A: Term, M: Term) -> Statement:
    """Shrinking entries towards 0 can undo a cancellation."""
    return opnorm(M * A) <= opnorm(A)


@claim(cite=RADIUS, A=matrix(n, n))
def spectral_radius_is_below_the_norm(A: Term) -> Statement:
    """No eigenvalue is larger than the operator norm."""
    return spectral_radius(A) <= opnorm(A)


@claim(cite=RADIUS, expected="refuted", A=matrix(n, n), B=matrix(n, n))
def spectral_radius_is_submultiplicative(A: Term, B: Term) -> Statement:
    """Two nilpotent matrices can have a product that is not."""
    return spectral_radius(A @ B) <= spectral_radius(A) * spectral_radius(B)


@claim(cite="The Böttcher–Wenzel inequality: Böttcher and Wenzel (2008)", A=matrix(n, n), B=matrix(n, n))
def commutator_bound(A: Term, B: Term) -> Statement:
    """A commutator is smaller by a factor √2 than the triangle inequality says."""
    return norm(A @ B - B @ A) ** 2 <= 2 * norm(A) ** 2 * norm(B) ** 2


@claim(cite=ABSOLUTE, A=matrix(n, n), B=matrix(n, n))
def absolute_value_is_lipschitz(A: Term, B: Term) -> Statement:
    """In the Frobenius norm, the matrix absolute value is Lipschitz with the constant √2."""
    return norm(absm(A) - absm(B)) ** 2 <= 2 * norm(A - B) ** 2


@claim(cite=ABSOLUTE, expected="refuted", A=matrix(n, n), B=matrix(n, n))
def absolute_value_contracts(A: Term, B: Term) -> Statement:
    """The constant 1 needs symmetric matrices."""
    return norm(absm(A) - absm(B)) <= norm(A - B)
