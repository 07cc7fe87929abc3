"""What is known about each standard law, as formulas in the language. Every other law is an affine image of one."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from lemmacheck import math as m
from lemmacheck.chance.trees import folded
from lemmacheck.language import Node, Term
from lemmacheck.language.domains import Domain
from lemmacheck.language.laws import parameters
from lemmacheck.language.terms import Operand, term

_UNDEFINED = term(0) / 0


@dataclass(frozen=True)
class Law:
    """The law of one entry. The formulas hold for x within the support."""

    support: tuple[Operand, Operand]
    density: Callable[[Term], Operand]  # or mass, for a law on the integers
    below: Callable[[Term], Term]  # P(X <= x)
    above: Callable[[Term], Term]  # P(X > x), accurate where it is tiny
    cumulant: Callable[[int], Operand]
    generating: Callable[[Term], Term] | None = None  # log E exp(t X)
    total: Callable[[Term], Domain] | None = None  # the law of a sum of n entries
    power: Callable[[Term], Term] | None = None  # E abs(X)**p
    integer: bool = False
    heavy: bool = False  # whether a moment may be infinite


def _cumulants(moment: Callable[[int], Operand]) -> Callable[[int], Term]:
    @functools.cache
    def cumulant(r: int) -> Term:
        lower = (math.comb(r - 1, k - 1) * cumulant(k) * moment(r - k) for k in range(1, r))
        return folded(functools.reduce(Term.__sub__, lower, term(moment(r))))

    return cumulant


def _normal() -> Law:
    return Law(
        (-m.inf, m.inf),
        m.normal_pdf,
        m.normal_cdf,
        lambda x: m.normal_cdf(-x),
        lambda r: int(r == 2),
        lambda t: t**2 / 2,
        power=lambda p: 2 ** (p / 2) * m.exp(m.lgamma((p + 1) / 2)) / m.sqrt(m.pi),
    )


def _uniform() -> Law:
    return Law(
        (0, 1),
        lambda x: 1,
        lambda x: x,
        lambda x: 1 - x,
        _cumulants(lambda r: Fraction(1, r + 1)),
        lambda t: m.where(t == 0, 0, t / 2 + m.log(m.sinh(t / 2) / (t / 2))),
    )


def _gamma(a: Term, rate: Term | None = None) -> Law:
    return Law(
        (0, m.inf),
        lambda x: m.exp((a - 1) * m.log(x) - x - m.lgamma(a)),
        lambda x: m.gammainc(a, x),
        lambda x: m.gammaincc(a, x),
        lambda r: math.factorial(r - 1) * a,
        lambda t: -a * m.log(1 - t),
        lambda n: m.gamma_law(n * a, 1),
        lambda p: m.exp(m.lgamma(a + p) - m.lgamma(a)),
    )


def _exponential() -> Law:
    return replace(_gamma(term(1)), density=lambda x: m.exp(-x), above=lambda x: m.exp(-x))


def _beta(a: Term, b: Term) -> Law:
    return Law(
        (0, 1),
        lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / m.beta(a, b),
        lambda x: m.betainc(a, b, x),
        lambda x: m.betainc(b, a, 1 - x),
        _cumulants(lambda r: m.prod((a + k) / (a + b + k) for k in range(r))),
    )


def _symmetric(tail: Callable[[Term], Term]) -> tuple[Callable[[Term], Term], Callable[[Term], Term]]:
    """Both distribution functions, from P(X > abs(x))."""

    def above(x: Term) -> Term:
        return m.where(x >= 0, tail(x), 1 - tail(x))

    return lambda x: above(-x), above


def _student(k: Term) -> Law:
    def moment(r: int) -> Term:
        value = 0 if r % 2 else m.prod(k * (2 * i + 1) / (k - 2 * i - 2) for i in range(r // 2))
        return m.where(k > r, value, _UNDEFINED)

    return Law(
        (-m.inf, m.inf),
        lambda x: (1 + x**2 / k) ** (-(k + 1) / 2) / (m.sqrt(k) * m.beta(k / 2, 0.5)),
        *_symmetric(lambda x: m.betainc(k / 2, 0.5, k / (k + x**2)) / 2),
        _cumulants(moment),
        heavy=True,
    )


def _laplace(centre: Term, scale: Term) -> Law:
    def tail(x: Term) -> Term:
        return m.exp(-abs(x)) / 2

    return Law(
        (-m.inf, m.inf),
        tail,
        *_symmetric(tail),
        lambda r: 0 if r % 2 else 2 * math.factorial(r - 1),
        lambda t: -m.log(1 - t**2),
    )


def _binomial(n: Term, p: Term) -> Law:
    trial = _cumulants(lambda r: p)
    return Law(
        (0, n),
        lambda k: m.comb(n, k) * p**k * (1 - p) ** (n - k),
        lambda k: m.betainc(n - k, k + 1, 1 - p),
        lambda k: m.betainc(k + 1, n - k, p),
        lambda r: n * trial(r),
        lambda t: n * m.log(1 - p + p * m.exp(t)),
        lambda times: m.binomial(times * n, p),
        integer=True,
    )


def _poisson(rate: Term) -> Law:
    return Law(
        (0, m.inf),
        lambda k: m.exp(m.xlogy(k, rate) - m.lgamma(k + 1) - rate),
        lambda k: m.gammaincc(k + 1, rate),
        lambda k: m.gammainc(k + 1, rate),
        lambda r: rate,
        lambda t: rate * (m.exp(t) - 1),
        lambda n: m.poisson(n * rate),
        integer=True,
    )


_STANDARD: dict[str, Callable[..., Law]] = {
    "normal": _normal,
    "uniform": _uniform,
    "exponential": _exponential,
    "gamma_law": _gamma,
    "beta_law": _beta,
    "student": _student,
    "laplace": _laplace,
    "bernoulli": functools.partial(_binomial, term(1)),
    "binomial": _binomial,
    "poisson": _poisson,
}


@functools.lru_cache(maxsize=256)
def law(symbol: Node) -> Law:
    return _STANDARD[symbol.domain.op](*map(Term, parameters(symbol.domain)))
