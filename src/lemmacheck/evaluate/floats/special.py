"""Special functions in floating point."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from lemmacheck.evaluate.floats.values import defined
from lemmacheck.evaluate.interpreter import Array, Rule, eager
from lemmacheck.language.special import LARGEST_SHAPE


def _scipy(name: str, inside: Callable[..., Array] = np.isreal, *fixed: int) -> Rule:
    """A function of scipy.special, where its arguments are `inside` its domain."""

    def function(*args: Array) -> Array:
        from scipy import special

        result: Array = getattr(special, name)(*fixed, defined(inside(*args), args[0]), *args[1:])
        return result

    return eager(function)


RULES: dict[str, Rule] = {
    "gamma": _scipy("gamma", lambda x: x != 0),
    "lgamma": _scipy("gammaln", lambda x: x > 0),
    "digamma": _scipy("digamma", lambda x: x != 0),
    "trigamma": _scipy("zeta", lambda x: x > 0, 2),
    "erf": _scipy("erf"),
    "erfc": _scipy("erfc"),
    "normal_quantile": _scipy("ndtri", lambda p: (p > 0) & (p < 1)),
    "gammainc": _scipy("gammainc", lambda a, x: (a > 0) & (a < LARGEST_SHAPE)),
    "gammaincc": _scipy("gammaincc", lambda a, x: (a > 0) & (a < LARGEST_SHAPE)),
    "betainc": _scipy("betainc", lambda a, b, x: (a > 0) & (b > 0) & (a + b < LARGEST_SHAPE)),
}
