"""Special functions in balls."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq, fmpz

from lemmacheck.evaluate.exact.scalars import Real, analytic, sign, tidy
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.interpreter import Rule, eager
from lemmacheck.language import Undefined

_EXACT_FACTORIALS = 1000


def _require(*, positive: tuple[Real, ...] = (), nonnegative: tuple[Real, ...] = ()) -> None:
    if any(sign(x) <= 0 for x in positive) or any(sign(x) < 0 for x in nonnegative):
        raise Undefined("an argument is outside the domain of the function")


def _on_positives(function: Callable[[arb], arb]) -> Callable[[Real], Real]:
    def rule(x: Real) -> Real:
        _require(positive=(x,))
        return analytic(function)(x)

    return rule


def _gamma(x: Real) -> Real:
    if isinstance(x := tidy(x), fmpq) and x.q == 1:
        _require(positive=(x,))
        if x < _EXACT_FACTORIALS:
            return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return analytic(arb.gamma)(x)


def _digamma(x: Real) -> Real:
    _gamma(x)  # they have the same poles
    return analytic(arb.digamma)(x)


def _normal_quantile(p: Real) -> Real:
    _require(positive=(p, 1 - p))
    return -analytic(arb.erfcinv)(2 * p) * arb(2).sqrt()


def _incomplete_gamma(function: Callable[..., arb]) -> Callable[[Real, Real], Real]:
    def rule(a: Real, x: Real) -> Real:
        _require(positive=(a,), nonnegative=(x,))
        return analytic(lambda y: function(y, a, regularized=1))(x)

    return rule


def _betainc(a: Real, b: Real, x: Real) -> Real:
    _require(positive=(a, b), nonnegative=(x, 1 - x))
    return x if x == 1 else analytic(lambda y: y.beta_lower(a, b, regularized=1))(x)


_FUNCTIONS: dict[str, Callable[..., Real]] = {
    "gamma": _gamma,
    "lgamma": _on_positives(arb.lgamma),
    "digamma": _digamma,
    "trigamma": _on_positives(lambda x: arb(2).zeta(x)),
    "erf": analytic(arb.erf),
    "erfc": analytic(arb.erfc),
    "normal_quantile": _normal_quantile,
    "gammainc": _incomplete_gamma(arb.gamma_lower),
    "gammaincc": _incomplete_gamma(arb.gamma_upper),
    "betainc": _betainc,
}
RULES: dict[str, Rule] = {op: eager(entrywise(function)) for op, function in _FUNCTIONS.items()}
