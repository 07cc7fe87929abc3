"""Linear algebra, with its shape rules."""

from __future__ import annotations

from fractions import Fraction

from lemmacheck.language import sizes
from lemmacheck.language.arithmetic import log, sum_entries
from lemmacheck.language.arrays import diag
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import (
    axes,
    build,
    builds,
    count,
    derived,
    describe,
    operation,
    primitive,
    public,
    square,
)
from lemmacheck.language.terms import Operand, Size, Term, term
from lemmacheck.language.tree import Shape, unnamed


def _product(a: Term, b: Term) -> Shape:
    left, right = a.node.shape, b.node.shape
    for x in (a, b):
        if len(x.shape) not in (1, 2):
            raise IllFormed(f"`@` needs vectors or matrices, but {describe(x)}; multiply by a scalar with `*`")
    if len(left) == len(right) == 1 and unnamed(b.node).op == "T":
        raise IllFormed(f"vectors have one axis: write `outer({a}, {Term(unnamed(b.node).args[0])})`")
    if left[-1] is not right[0]:
        fits = len(left) == 2 and left[0] is right[0], len(right) == 2 and left[-1] is right[1]
        hint = "; is a transpose missing?" if any(fits) else ""
        raise IllFormed(f"`@` needs the inner sizes to agree, but {describe(a)} and {describe(b)}{hint}")
    return left[:-1] + right[1:]


operation("@", _product)


@derived
def trace(A: Term) -> Term:
    """The sum of the diagonal."""
    square(A, "trace")
    return sum_entries(diag(A))


@primitive
def det(A: Term) -> Shape:
    """The determinant."""
    square(A, "det")
    return ()


@derived
def logdet(A: Term) -> Term:
    """The logarithm of the determinant."""
    square(A, "logdet")
    return log(det(A))


@primitive
def inv(A: Term) -> Shape:
    """The inverse."""
    return (square(A, "inv"),) * 2


@primitive
def pinv(A: Term) -> Shape:
    """The Moore-Penrose pseudoinverse."""
    return axes(A, 2, "`pinv` needs a matrix")[::-1]


@primitive
def rank(A: Term) -> Shape:
    """The rank."""
    axes(A, 2, "`rank` needs a matrix")
    return ()


@derived
def proj(X: Term) -> Term:
    """The orthogonal projector onto the columns of X."""
    axes(X, 2, "`proj` needs a matrix")
    return X @ pinv(X)


@public
@builds("matrix_power")
def matrix_power(A: Operand, k: Size) -> Term:
    """A multiplied by itself k times. A negative k inverts."""
    A = term(A)
    return build("matrix_power", (square(A, "matrix_power"),) * 2, A, count(k, "the exponent of `matrix_power`"))


@primitive
def eigvals(A: Term) -> Shape:
    """The eigenvalues of a symmetric matrix, largest first."""
    return (square(A, "eigvals"),)


@primitive
def eigvecs(A: Term) -> Shape:
    """Orthonormal eigenvectors of a symmetric matrix, as columns in the order of `eigvals`."""
    return (square(A, "eigvecs"),) * 2


@primitive
def svdvals(A: Term) -> Shape:
    """The singular values, largest first."""
    return (sizes.combine("minimum", *axes(A, 2, "`svdvals` needs a matrix")),)


@primitive
def spectral_radius(A: Term) -> Shape:
    """The largest modulus of an eigenvalue."""
    square(A, "spectral_radius")
    return ()


@derived
def opnorm(A: Term) -> Term:
    """The largest singular value."""
    axes(A, 2, "`opnorm` needs a matrix")
    return svdvals(A)[0]


@derived
def nucnorm(A: Term) -> Term:
    """The sum of the singular values."""
    axes(A, 2, "`nucnorm` needs a matrix")
    return sum_entries(svdvals(A))


@primitive
def expm(A: Term) -> Shape:
    """The matrix exponential."""
    return (square(A, "expm"),) * 2


@primitive
def logm(A: Term) -> Shape:
    """The logarithm of a positive definite matrix."""
    return (square(A, "logm"),) * 2


@primitive
def powm(A: Term, t: Term) -> Shape:
    """A real power of a positive semidefinite matrix."""
    axes(t, 0, "the exponent of `powm` is a scalar")
    return (square(A, "powm"),) * 2


@derived
def sqrtm(A: Term) -> Term:
    """The square root of a positive semidefinite matrix."""
    square(A, "sqrtm")
    return powm(A, Fraction(1, 2))


@derived
def absm(A: Term) -> Term:
    """The square root of A.T @ A."""
    axes(A, 2, "`absm` needs a matrix")
    return sqrtm(A.T @ A)
