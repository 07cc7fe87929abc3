"""Matrix identities: inverses, determinants, traces, Kronecker products and the exponential."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    block,
    det,
    exp,
    expm,
    eye,
    inv,
    kron,
    matrix,
    outer,
    pd,
    pinv,
    rank,
    symmetric,
    trace,
    vec,
    vector,
)

WOODBURY = "The Woodbury identity: Woodbury (1950)"
SHERMAN_MORRISON = "The Sherman–Morrison formula: Sherman and Morrison (1950)"
INVERSES = "Inverses of sums: Henderson and Searle (1981)"
SCHUR = "Schur's determinant formula: Schur (1917)"
PENROSE = "The Moore–Penrose conditions: Moore (1920), Penrose (1955)"
REVERSE_ORDER = "The reverse-order law: Greville (1966)"
KRONECKER = "The Kronecker product: Zehfuss (1858)"
ROTH = "Roth's column lemma: Roth (1934)"
TRACE = "The cyclic property of the trace, as in Horn and Johnson (1985)"
GOLDEN_THOMPSON = "The Golden–Thompson inequality: Golden (1965), Thompson (1965)"

m, n, p = size("m"), size("n"), size("p")


@claim(cite=WOODBURY, A=matrix(n, n), C=matrix(m, m), U=matrix(n, m), V=matrix(m, n))
def woodbury(A: Term, C: Term, U: Term, V: Term) -> Statement:
    """An update of rank m changes the inverse through an m-by-m inverse, wherever the inverses exist."""
    return inv(A + U @ C @ V) == inv(A) - inv(A) @ U @ inv(inv(C) + V @ inv(A) @ U) @ V @ inv(A)


@claim(cite=WOODBURY, expected="refuted", A=matrix(n, n), C=matrix(m, m), U=matrix(n, m), V=matrix(m, n))
def woodbury_without_the_inner_inverse(A: Term, C: Term, U: Term, V: Term) -> Statement:
    """The middle factor enters by its inverse."""
    return inv(A + U @ C @ V) == inv(A) - inv(A) @ U @ inv(C + V @ inv(A) @ U) @ V @ inv(A)


@claim(cite=SHERMAN_MORRISON, A=matrix(n, n), u=vector(n), v=vector(n))
def sherman_morrison(A: Term, u: Term, v: Term) -> Statement:
    """An update of rank one changes the inverse by a matrix of rank one."""
    return inv(A + outer(u, v)) == inv(A) - inv(A) @ outer(u, v) @ inv(A) / (1 + v @ inv(A) @ u)


@claim(cite=SHERMAN_MORRISON, expected="refuted", A=matrix(n, n), u=vector(n), v=vector(n))
def sherman_morrison_as_if_symmetric(A: Term, u: Term, v: Term) -> Statement:
    """In the denominator, u and v may change places only if A is symmetric."""
    return inv(A + outer(u, v)) == inv(A) - inv(A) @ outer(u, v) @ inv(A) / (1 + u @ inv(A) @ v)


@claim(cite=INVERSES, U=matrix(n, m), V=matrix(m, n))
def push_through(U: Term, V: Term) -> Statement:
    """A factor can be pushed through the inverse, which then has the other size."""
    return inv(eye(n) + U @ V) @ U == U @ inv(eye(m) + V @ U)


@claim(cite=INVERSES, A=matrix(n, n), B=matrix(n, n))
def difference_of_inverses(A: Term, B: Term) -> Statement:
    """The difference of two inverses is the opposite difference, with one inverse on each side."""
    return inv(A) - inv(B) == inv(A) @ (B - A) @ inv(B)


@claim(cite=INVERSES, expected="refuted", A=pd(n), B=pd(n))
def difference_of_inverses_as_for_numbers(A: Term, B: Term) -> Statement:
    """The two inverses cannot stand on the same side."""
    return inv(A) - inv(B) == (B - A) @ inv(A @ B)


@claim(cite="Block inversion: Banachiewicz (1937)", A=matrix(n, n), B=matrix(n, m), C=matrix(m, n), D=matrix(m, m))
def corner_of_an_inverse(A: Term, B: Term, C: Term, D: Term) -> Statement:
    """A corner of the inverse is the inverse of a Schur complement."""
    return inv(block([[A, B], [C, D]]))[:n, :n] == inv(A - B @ inv(D) @ C)


@claim(cite=SCHUR, A=matrix(n, n), B=matrix(n, m), C=matrix(m, n), D=matrix(m, m))
def block_determinant(A: Term, B: Term, C: Term, D: Term) -> Statement:
    """The determinant is that of a corner times that of its Schur complement."""
    return det(block([[A, B], [C, D]])) == det(A) * det(D - C @ inv(A) @ B)


@claim(cite=SCHUR, expected="refuted", A=matrix(n, n), B=matrix(n, n), C=matrix(n, n), D=matrix(n, n))
def block_determinant_as_for_numbers(A: Term, B: Term, C: Term, D: Term) -> Statement:
    """The rule for 2-by-2 matrices needs blocks that commute."""
    return det(block([[A, B], [C, D]])) == det(A @ D - B @ C)


@claim(cite="Sylvester's determinant identity: Sylvester (1883)", U=matrix(n, m), V=matrix(m, n))
def sylvester_determinant(U: Term, V: Term) -> Statement:
    """Next to the identity, the order of two factors does not change the determinant."""
    return det(eye(n) + U @ V) == det(eye(m) + V @ U)


@claim(cite="The matrix determinant lemma, a case of " + SCHUR, A=matrix(n, n), u=vector(n), v=vector(n))
def determinant_lemma(A: Term, u: Term, v: Term) -> Statement:
    """An update of rank one scales the determinant by the denominator of the Sherman–Morrison formula."""
    return det(A + outer(u, v)) == det(A) * (1 + v @ inv(A) @ u)


@claim(cite=TRACE, A=matrix(m, n), B=matrix(n, p), C=matrix(p, m))
def trace_is_cyclic(A: Term, B: Term, C: Term) -> Statement:
    """Under a trace, the last factor can move to the front."""
    return trace(A @ B @ C) == trace(C @ A @ B)


@claim(cite=TRACE, expected="refuted", A=matrix(n, n), B=matrix(n, n), C=matrix(n, n))
def trace_ignores_the_order(A: Term, B: Term, C: Term) -> Statement:
    """Other changes of order are not allowed."""
    return trace(A @ B @ C) == trace(B @ A @ C)


@claim(cite=PENROSE, A=matrix(m, n))
def penrose_conditions(A: Term) -> Statement:
    """Each of a matrix and its pseudoinverse undoes the other on its range, and both products are symmetric."""
    G = define("G", pinv(A))
    return (A @ G @ A == A) & (G @ A @ G == G) & ((A @ G).T == A @ G) & ((G @ A).T == G @ A)


@claim(cite=REVERSE_ORDER, A=matrix(m, n), B=matrix(n, p))
def pseudoinverse_of_a_product(A: Term, B: Term) -> Statement:
    """The order reverses as for inverses, if the first factor has independent columns and the second rows."""
    assume(rank(A) == n, rank(B) == n)
    return pinv(A @ B) == pinv(B) @ pinv(A)


@claim(cite=REVERSE_ORDER, expected="refuted", A=matrix(m, n), B=matrix(n, p))
def pseudoinverse_of_any_product(A: Term, B: Term) -> Statement:
    """Without a condition on the factors, it does not."""
    return pinv(A @ B) == pinv(B) @ pinv(A)


@claim(cite=KRONECKER, A=matrix(m, n), B=matrix(p, p), C=matrix(n, m), D=matrix(p, p))
def mixed_product(A: Term, B: Term, C: Term, D: Term) -> Statement:
    """Kronecker products multiply factor by factor."""
    return kron(A, B) @ kron(C, D) == kron(A @ C, B @ D)


@claim(cite=KRONECKER, A=matrix(m, m), B=matrix(n, n))
def determinant_of_a_kronecker_product(A: Term, B: Term) -> Statement:
    """Each determinant is raised to the size of the other factor."""
    return det(kron(A, B)) == det(A) ** n * det(B) ** m


@claim(cite=KRONECKER, expected="refuted", A=matrix(m, m), B=matrix(n, n))
def kronecker_exponents_swapped(A: Term, B: Term) -> Statement:
    """Each determinant is raised to its own size."""
    return det(kron(A, B)) == det(A) ** m * det(B) ** n


@claim(cite=ROTH, A=matrix(m, n), X=matrix(n, p), B=matrix(p, p))
def vec_of_a_product(A: Term, X: Term, B: Term) -> Statement:
    """On stacked columns, multiplying from both sides is one Kronecker product."""
    return vec(A @ X @ B) == kron(B.T, A) @ vec(X)


@claim(cite=ROTH, expected="refuted", A=matrix(m, n), X=matrix(n, p), B=matrix(p, p))
def vec_in_row_order(A: Term, X: Term, B: Term) -> Statement:
    """This is the formula for stacked rows, which is how NumPy flattens."""
    return vec(A @ X @ B) == kron(A, B.T) @ vec(X)


@claim(cite="Jacobi's formula: Jacobi (1841)", A=matrix(n, n))
def determinant_of_an_exponential(A: Term) -> Statement:
    """The determinant of the exponential is the exponential of the trace."""
    return det(expm(A)) == exp(trace(A))


@claim(cite=GOLDEN_THOMPSON, A=symmetric(n), B=symmetric(n))
def golden_thompson(A: Term, B: Term) -> Statement:
    """Under a trace, the exponential of a sum is at most the product of the exponentials."""
    return trace(expm(A + B)) <= trace(expm(A) @ expm(B))


@claim(cite=GOLDEN_THOMPSON, expected="refuted", A=symmetric(n), B=symmetric(n))
def exponential_of_a_sum(A: Term, B: Term) -> Statement:
    """The two are equal only for matrices that commute."""
    return expm(A + B) == expm(A) @ expm(B)


@claim(cite=GOLDEN_THOMPSON, expected="refuted", A=symmetric(n), B=symmetric(n), C=symmetric(n))
def golden_thompson_for_three(A: Term, B: Term, C: Term) -> Statement:
    """The inequality does not extend to three matrices."""
    return trace(expm(A + B + C)) <= trace(expm(A) @ expm(B) @ expm(C))
