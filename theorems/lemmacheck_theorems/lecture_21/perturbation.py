"""Section 21.2.2: eigenvalues are stable under a perturbation, and eigenvectors need not be."""

from lemmacheck import Statement, Term, assume, claim, define, size
from lemmacheck.math import (
    all,
    eigvals,
    eigvecs,
    eye,
    max,
    norm,
    opnorm,
    outer,
    psd,
    range,
    real,
    symmetric,
    vector,
)
from lemmacheck_theorems.lecture_21.pca import spectrum

ESTIMATION = "Section 21.2.2, estimating eigenvalues"
EXAMPLE = "Section 21.2.2, the example"
CLOSING = "Section 21.2.2, the closing remark"

d = size("d")


@claim(cite=ESTIMATION, expected="refuted", Sigma=psd(d))
def eigenvectors_are_ordered(Sigma: Term) -> Statement:
    """Eigenvectors have no order.

    Read entry by entry the printed order is false, even for distinct eigenvalues, and it has no other meaning.
    """
    lam, U = spectrum(Sigma)
    assume(all(lam[j] > lam[j + 1] for j in range(d - 1)))
    return all(U[:, j] >= U[:, j + 1] for j in range(d - 1))


@claim(cite=ESTIMATION, corrects=eigenvectors_are_ordered, Sigma=psd(d))
def their_variances_are_ordered(Sigma: Term) -> Statement:
    """It is the eigenvalues that are ordered: the variances along those vectors."""
    _, U = spectrum(Sigma)
    return all(U[:, j] @ Sigma @ U[:, j] >= U[:, j + 1] @ Sigma @ U[:, j + 1] for j in range(d - 1))


@claim(cite=ESTIMATION, Sigma=psd(d), E=symmetric(d))
def largest_eigenvalue_bounded(Sigma: Term, E: Term) -> Statement:
    """The largest eigenvalue grows by at most the operator norm of a symmetric perturbation."""
    return eigvals(Sigma + E)[0] <= eigvals(Sigma)[0] + opnorm(E)


@claim(cite=ESTIMATION, Sigma=psd(d), E=symmetric(d))
def largest_eigenvalue_is_stable(Sigma: Term, E: Term) -> Statement:
    """The same bound holds in both directions."""
    Sigma_hat = define("Sigma_hat", Sigma + E)
    return abs(eigvals(Sigma)[0] - eigvals(Sigma_hat)[0]) <= opnorm(E)


@claim(cite=ESTIMATION, Sigma=psd(d), E=symmetric(d))
def weyl(Sigma: Term, E: Term) -> Statement:
    """Weyl's inequality: no eigenvalue moves by more than the operator norm of the perturbation."""
    Sigma_hat = define("Sigma_hat", Sigma + E)
    return max(abs(eigvals(Sigma)[j] - eigvals(Sigma_hat)[j]) for j in range(d)) <= opnorm(E)


@claim(cite=ESTIMATION, Sigma=psd(d), t=real())
def weyl_is_sharp(Sigma: Term, t: Term) -> Statement:
    """A multiple of the identity attains Weyl's bound."""
    E = define("E", t * eye(d))
    return max(abs(eigvals(Sigma) - eigvals(Sigma + E))) == opnorm(E)


@claim(cite=ESTIMATION, Sigma=psd(d), E=symmetric(d))
def perturbation_is_the_error(Sigma: Term, E: Term) -> Statement:
    """The norm of the perturbation is the error in estimating the covariance."""
    Sigma_hat = define("Sigma_hat", Sigma + E)
    return opnorm(E) == opnorm(Sigma_hat - Sigma)


def example(eps: Term) -> tuple[Term, Term]:
    """Two perturbations of the identity, one on the diagonal and one off it."""
    return define("A", eye(2) + [[eps, 0], [0, eps]]), define("B", eye(2) + [[0, eps], [eps, 0]])  # noqa: RUF005


@claim(cite=EXAMPLE, eps=real())
def both_tend_to_the_identity(eps: Term) -> Statement:
    """Both matrices tend to the identity, at the rate |ε|."""
    A, B = example(eps)
    return (opnorm(A - eye(2)) <= abs(eps)) & (opnorm(B - eye(2)) <= abs(eps))


@claim(cite=EXAMPLE, expected="refuted", eps=real())
def perturbation_has_norm_eps(eps: Term) -> Statement:
    """An absolute value is missing.

    Nothing restricts the sign of ε, and a norm is never negative.
    """
    A, B = example(eps)
    return (opnorm(A - eye(2)) == eps) & (opnorm(B - eye(2)) == eps)


@claim(cite=EXAMPLE, corrects=perturbation_has_norm_eps, eps=real())
def perturbation_has_norm_abs_eps(eps: Term) -> Statement:
    """Both perturbations have norm |ε|."""
    A, B = example(eps)
    return (opnorm(A - eye(2)) == abs(eps)) & (opnorm(B - eye(2)) == abs(eps))


@claim(cite=EXAMPLE, expected="refuted", eps=real())
def eigenvalues_of_a(eps: Term) -> Statement:
    """Eigenvectors are called eigenvalues.

    Besides, A as printed is a multiple of the identity, and singles out no direction.
    """
    A, _ = example(eps)
    return eigvals(A) == [1, 0]


@claim(cite=EXAMPLE, corrects=eigenvalues_of_a, eps=real(), v=vector(2))
def every_vector_is_an_eigenvector_of_a(eps: Term, v: Term) -> Statement:
    """(1, 0) and (0, 1) are eigenvectors of A, but so is every other vector."""
    A, _ = example(eps)
    return A @ v == (1 + eps) * v


@claim(cite=EXAMPLE, corrects=eigenvalues_of_a, eps=real())
def opposite_signs_single_out_the_axes(eps: Term) -> Statement:
    """With opposite signs on the diagonal, the axes are the only eigenvectors."""
    assume(eps > 0)
    A = define("A", eye(2) + [[eps, 0], [0, -eps]])  # noqa: RUF005
    return abs(eigvecs(A)) == eye(2)


@claim(cite=EXAMPLE, eps=real())
def eigenvalues_of_b(eps: Term) -> Statement:
    """The eigenvalues of B are 1 + ε and 1 − ε, the larger first."""
    _, B = example(eps)
    return eigvals(B) == [1 + abs(eps), 1 - abs(eps)]


@claim(cite=EXAMPLE, eps=real())
def eigenvectors_of_b(eps: Term) -> Statement:
    """The eigenvectors of B stay at 45 degrees from the axes, however small ε is."""
    assume(eps != 0)
    _, B = example(eps)
    return eigvecs(B) ** 2 == 1 / 2


plural_d = size("d", 2)


def turning(Sigma: Term, E: Term) -> tuple[Term, Term]:
    """The sine of the angle by which the leading eigenvector turns, and the gap below its eigenvalue."""
    u, u_hat = define("u", eigvecs(Sigma)[:, 0]), define("u_hat", eigvecs(Sigma + E)[:, 0])
    gap = define("gap", eigvals(Sigma)[0] - eigvals(Sigma)[1])
    assume(gap > 0)
    return opnorm(outer(u, u) - outer(u_hat, u_hat)), gap


@claim(cite=CLOSING, expected="refuted", Sigma=psd(plural_d))
def eigenvectors_can_be_close(Sigma: Term) -> Statement:
    """It is close eigenvalues that defeat PCA, not close eigenvectors.

    The lecture says this in words, and the formula is one reading of them. Eigenvectors are orthonormal, so they
    stay √2 apart even where the eigenvalues nearly tie.
    """
    lam, U = spectrum(Sigma)
    assume(lam[0] - lam[1] <= 0.01)
    return norm(U[:, 0] - U[:, 1]) <= 1


@claim(cite=CLOSING, expected="refuted", Sigma=psd(plural_d), E=symmetric(plural_d))
def eigenvectors_are_lipschitz(Sigma: Term, E: Term) -> Statement:
    """Are eigenvectors Lipschitz in the matrix, if only with a constant of 100?"""
    sine, _ = turning(Sigma, E)
    return sine <= 100 * opnorm(E)


@claim(cite=CLOSING, corrects=eigenvectors_can_be_close, Sigma=psd(plural_d), E=symmetric(plural_d))
def davis_kahan(Sigma: Term, E: Term) -> Statement:
    """Davis–Kahan: the gap between eigenvalues bounds the sine of the angle by which an eigenvector turns."""
    sine, gap = turning(Sigma, E)
    return sine <= 2 * opnorm(E) / gap
