"""Which functions respect the Loewner order."""

from lemmacheck import Statement, Term, assume, claim, size
from lemmacheck.math import inv, pd

n = size("n")


@claim(A=pd(n), B=pd(n))
def inversion_reverses_order(A: Term, B: Term) -> Statement:
    """The larger matrix has the smaller inverse."""
    assume(A << B)
    return inv(B) << inv(A)


@claim(A=pd(n), B=pd(n), expected="refuted")
def squaring_keeps_order(A: Term, B: Term) -> Statement:
    """True of numbers, but not of matrices."""
    assume(A << B)
    return A @ A << B @ B
