"""Derivatives, integrals and optima."""

from lemmacheck.language.calculus.derivatives import grad, hessian, jacobian
from lemmacheck.language.calculus.integrals import integral
from lemmacheck.language.calculus.optima import infimum, supremum

__all__ = ["grad", "hessian", "infimum", "integral", "jacobian", "supremum"]
