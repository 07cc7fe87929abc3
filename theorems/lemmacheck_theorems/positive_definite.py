"""Positive definite matrices and the Loewner order: `A << B` says that B − A is positive semidefinite."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    det,
    diag,
    eigvals,
    expm,
    inv,
    logdet,
    logm,
    matrix_power,
    norm,
    nucnorm,
    opnorm,
    pd,
    prod,
    psd,
    real,
    sqrtm,
    symmetric,
    unit,
)

LOEWNER = "The Löwner–Heinz theorem: Löwner (1934), Heinz (1951)"
CONVEXITY = "Convex matrix functions: Kraus (1936)"
SCHUR_PRODUCT = "The Schur product theorem: Schur (1911)"
HADAMARD = "Hadamard's inequality: Hadamard (1893)"
MINKOWSKI = "Minkowski's determinant inequality: Minkowski (1896)"
ROOTS = "Continuity of the square root: Powers and Størmer (1970), Ando (1988)"

m, n = size("m"), size("n")


@claim(cite=LOEWNER, A=pd(n), B=pd(n))
def inverse_reverses_the_order(A: Term, B: Term) -> Statement:
    """The larger matrix has the smaller inverse."""
    assume(A << B)
    return inv(B) << inv(A)


@claim(cite=LOEWNER, A=psd(n), B=psd(n))
def square_root_is_monotone(A: Term, B: Term) -> Statement:
    """The square root keeps the order."""
    assume(A << B)
    return sqrtm(A) << sqrtm(B)


@claim(cite=LOEWNER, expected="refuted", A=psd(n), B=psd(n))
def square_is_monotone(A: Term, B: Term) -> Statement:
    """No power above 1 keeps it."""
    assume(A << B)
    return A @ A << B @ B


@claim(cite=LOEWNER, A=pd(n), B=pd(n))
def logarithm_is_monotone(A: Term, B: Term) -> Statement:
    """The logarithm keeps the order."""
    assume(A << B)
    return logm(A) << logm(B)


@claim(cite=LOEWNER, expected="refuted", A=symmetric(n), B=symmetric(n))
def exponential_is_monotone(A: Term, B: Term) -> Statement:
    """The exponential does not."""
    assume(A << B)
    return expm(A) << expm(B)


@claim(cite=CONVEXITY, A=pd(n), B=pd(n))
def inverse_is_convex(A: Term, B: Term) -> Statement:
    """The inverse of a mean is at most the mean of the inverses."""
    return inv((A + B) / 2) << (inv(A) + inv(B)) / 2


@claim(cite=CONVEXITY, expected="refuted", A=psd(n), B=psd(n))
def cube_is_convex(A: Term, B: Term) -> Statement:
    """The square is convex on matrices, but the cube is not."""
    return matrix_power((A + B) / 2, 3) << (matrix_power(A, 3) + matrix_power(B, 3)) / 2


@claim(cite=SCHUR_PRODUCT, A=psd(n), B=psd(n))
def schur_product(A: Term, B: Term) -> Statement:
    """The entrywise product of positive semidefinite matrices is positive semidefinite."""
    return A * B >> 0


@claim(cite=SCHUR_PRODUCT, expected="refuted", A=psd(n), B=psd(n))
def symmetrised_product_is_semidefinite(A: Term, B: Term) -> Statement:
    """The matrix product is not, even when it is made symmetric."""
    return A @ B + B @ A >> 0


@claim(cite="The Schur complement: Schur (1917), Haynsworth (1968)", M=pd(n + m))
def conditioning_lowers_the_covariance(M: Term) -> Statement:
    """A Schur complement is positive semidefinite, and no larger than the corner that it comes from."""
    return 0 << M[:n, :n] - M[:n, n:] @ inv(M[n:, n:]) @ M[n:, :n] << M[:n, :n]


@claim(cite=HADAMARD, A=psd(n))
def hadamard(A: Term) -> Statement:
    """The determinant is at most the product of the diagonal."""
    return det(A) <= prod(diag(A))


@claim(cite=HADAMARD, expected="refuted", A=symmetric(n))
def hadamard_for_indefinite_matrices(A: Term) -> Statement:
    """A nonnegative diagonal is not enough: two negative eigenvalues make a positive determinant."""
    assume(diag(A) >= 0)
    return det(A) <= prod(diag(A))


@claim(cite="Fischer's inequality: Fischer (1908)", M=psd(n + m))
def fischer(M: Term) -> Statement:
    """The determinant is at most the product of those of the diagonal blocks."""
    return det(M) <= det(M[:n, :n]) * det(M[n:, n:])


@claim(cite=MINKOWSKI, A=pd(n), B=pd(n))
def minkowski_determinant(A: Term, B: Term) -> Statement:
    """The n-th root of the determinant is superadditive."""
    return det(A + B) ** (1 / n) >= det(A) ** (1 / n) + det(B) ** (1 / n)


@claim(cite="The concavity of log det: Fan (1950)", A=pd(n), B=pd(n), t=real(0, 1))
def log_determinant_is_concave(A: Term, B: Term, t: Term) -> Statement:
    """The log determinant of a mixture is at least the mixture of the log determinants."""
    return logdet(t * A + (1 - t) * B) >= t * logdet(A) + (1 - t) * logdet(B)


@claim(cite="The Kantorovich inequality: Kantorovich (1948)", A=pd(n), x=unit(n))
def kantorovich(A: Term, x: Term) -> Statement:
    """The forms of a matrix and its inverse have a product that the condition number bounds."""
    top, least = define("top", eigvals(A)[0]), define("least", eigvals(A)[-1])
    return (x @ A @ x) * (x @ inv(A) @ x) <= (top + least) ** 2 / (4 * top * least)


@claim(cite=ROOTS, A=psd(n), B=psd(n))
def powers_stormer(A: Term, B: Term) -> Statement:
    """Square roots are close in the Frobenius norm if the matrices are close in the nuclear norm."""
    return norm(sqrtm(A) - sqrtm(B)) ** 2 <= nucnorm(A - B)


@claim(cite=ROOTS, expected="refuted", A=psd(n), B=psd(n))
def square_root_is_lipschitz(A: Term, B: Term) -> Statement:
    """Near a singular matrix, the root moves like the root of the perturbation."""
    return opnorm(sqrtm(A) - sqrtm(B)) <= 100 * opnorm(A - B)
