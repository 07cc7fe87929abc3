"""How fast a quantity can grow with its random entries. Without such a bound, no sample fixes its mean."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from lemmacheck.chance.laws import law
from lemmacheck.chance.trees import randoms
from lemmacheck.evaluate import Array, Undecided
from lemmacheck.evaluate.floats.values import is_vectorised
from lemmacheck.language import DEFINITIONS, Node, definition, facts, sizes, walk
from lemmacheck.language.laws import parameters

_SELECTING = frozenset({"neg", "abs", "T", "index", "max", "sort", "flip", "vec", "diag", "stack", "row", "block"})
_BOUNDED = {"sin": 1, "cos": 1, "arctan": 2, "tanh": 1, "sign": 1, "erf": 1, "erfc": 2, "softmax": 1, "proj": 1}
_ADDING = frozenset({"sum", "cumsum"})
_SPECTRAL = frozenset({"eigvals", "svdvals", "spectral_radius"})
_FLAT = frozenset({"maximum", "floor", "sign", "where", "rank"})
_PARTIAL = frozenset(
    {"xlogy", "factorial", "comb", "natural", "gamma", "digamma", "trigamma"}
    | {"normal_quantile", "gammainc", "gammaincc", "betainc"}
)
_ORDERS = np.geomspace(0.25, 400, 60)[:, None]

# Bounds on log E abs(X)**r, for a law with no bound of its own.
_MOMENTS: dict[str, Callable[..., Array]] = {
    "normal": lambda r: r / 2 * math.log(2) + gammaln((r + 1) / 2),
    "exponential": lambda r: gammaln(r + 1),
    "laplace": lambda r, centre, scale: gammaln(r + 1),
    "gamma_law": lambda r, a, rate: gammaln(a + r) - gammaln(a),
    "poisson": lambda r, rate: r * np.log(rate + r + 1),
    "student": lambda r, k: np.where(
        r < k, r / 2 * np.log(k) + gammaln((r + 1) / 2) + gammaln((k - r) / 2) - gammaln(k / 2), np.inf
    ),
}


class Bound(NamedTuple):
    """No entry is larger than factor * M**power, where M >= 1 bounds the size of every random entry."""

    factor: float
    power: float = 0.0


def is_almost_surely_defined(x: Node) -> bool:
    """Whether a tree shows that it is undefined with probability 0. A sample could miss the rest."""

    def is_total(part: Node) -> bool:
        if part.op in ("/", "inv", "log", "lgamma", "logdet", "logm") and may_rest_at_zero(part.args[-1]):
            return False
        if part.op == "**" and not facts.is_nonnegative(part.args[1]) and may_rest_at_zero(part.args[0]):
            return False
        if part.op in ("sqrt", "log", "lgamma") or (part.op == "**" and not sizes.is_whole(part.args[1])):
            return facts.is_nonnegative(part.args[0])
        if part.op in ("logm", "powm", "sqrtm", "logdet"):
            return facts.is_psd(part.args[0])
        return part.op not in _PARTIAL

    def may_rest_at_zero(y: Node) -> bool:
        """A smooth function of continuous draws vanishes nowhere or everywhere, almost surely."""
        steps = (p.op in _FLAT or (p.op == "random" and law(p).integer) for p in walk(y) if p.is_random)
        return any(steps) and not (facts.is_positive(y) and len(y.shape) < 2)

    return all(is_total(part) for part in walk(x) if part.is_random)


class Growth:
    def __init__(
        self, fixed: Callable[[Node], tuple[float, float]], counts: Mapping[Node, int], scope: frozenset[Node]
    ) -> None:
        """`fixed` gives the least and the largest entry of a part that is neither random nor inside a loop."""
        self.fixed, self.counts, self.scope = fixed, counts, scope

    def _is_fixed(self, x: Node) -> bool:
        return not x.is_random and x.free <= self.scope

    def __call__(self, x: Node) -> Bound:  # noqa: C901
        if self._is_fixed(x):
            return Bound(max(map(abs, self.fixed(x))))
        if x.op == "random":
            most = self.fixed(x.domain.args[0])[1] if x.domain.op == "binomial" else 1
            return Bound(most, float(x.domain.op in _MOMENTS))
        if x.op in _BOUNDED or x.op == "eigvecs":
            return Bound(_BOUNDED.get(x.op, 1))
        args = x.args
        match x.op:
            case op if op in _SELECTING or op in ("where", "maximum"):
                parts = [self(arg) for arg in (args[:1] if op == "index" else args) if not arg.truth]
                return Bound(*map(max, zip(*parts, strict=True)))
            case "+" | "-":
                a, b = map(self, args)
                return Bound(a.factor + b.factor, max(a.power, b.power))
            case "*" | "kron" | "@":
                a, b = map(self, args)
                return Bound(
                    a.factor * b.factor * (self._shape(args[1])[0] if x.op == "@" else 1), a.power + b.power
                )
            case op if op in _ADDING or op in _SPECTRAL:
                return self._times(args[0], math.prod(self._shape(args[0])) ** (1 if op in _ADDING else 0.5))
            case "/" if (least := self._least(args[1])) > 0:
                return self._times(args[0], 1 / least)
            case "sqrt" | "floor":
                a = self(args[0])
                return Bound(math.sqrt(a.factor), a.power / 2) if x.op == "sqrt" else Bound(a.factor + 1, a.power)
            case "**" if self._is_fixed(args[1]) and self.fixed(args[1])[0] >= 0:
                a, p = self(args[0]), self.fixed(args[1])[1]
                return Bound(max(a.factor, 1) ** p, a.power * p)
            case "prod" | "det":
                a, n = self(args[0]), math.prod(self._shape(args[0])[: 1 if x.op == "det" else None])
                return Bound((a.factor * (math.sqrt(n) if x.op == "det" else 1)) ** n, a.power * n)
            case "sum_over" | "max_over" | "stack_over" if is_vectorised(x):
                rounds = sum(map(self._size, args[0].domain.args[:2]))
                return self._times(args[1], rounds if x.op == "sum_over" else 1)
            case "bound" if x.domain.op == "range":
                return Bound(max(map(self._size, x.domain.args[:2])))
            case "rank":
                return Bound(min(self._shape(args[0])))
            case "exp" if args[0].op == "neg" and facts.is_nonnegative(args[0].args[0]):
                return Bound(1)
            case "exp" if (a := self(args[0])).power == 0:
                return Bound(math.exp(a.factor))
            case "log" if (least := self._least(args[0])) > 0:
                a = self(args[0])
                return Bound(abs(math.log(least)) + abs(math.log(a.factor)) + a.power, float(a.power > 0))
            case op if op in DEFINITIONS:
                return self(definition(x))
        raise Undecided

    def _shape(self, x: Node) -> tuple[int, ...]:
        return sizes.dimensions(x, self.counts)

    def _size(self, count: Node) -> float:
        return self(count).factor

    def _times(self, x: Node, factor: float) -> Bound:
        a = self(x)
        return Bound(a.factor * factor, a.power)

    def _least(self, x: Node) -> float:
        """A lower bound on each entry."""
        if self._is_fixed(x):
            return self.fixed(x)[0]
        if x.op == "+":
            return sum(map(self._least, x.args))
        return 0.0 if facts.is_nonnegative(x) else -math.inf

    def truncation(self, x: Node, samples: int) -> tuple[float, float]:
        """A size at which to cut the samples off, and a bound on what that does to their mean.

        Beyond M = R, M**power is at most the sum of abs(entry)**r / R**(r - power), for any higher r.
        """
        factor, power = self(x)
        if power == 0:
            return factor * (1 + 1e-9), 0.0
        orders, radii = power + _ORDERS, np.geomspace(1, 1e9, 400)
        loss = np.zeros_like(radii)
        for symbol in randoms(x):
            if symbol.domain.op in _MOMENTS:
                given = parameters(symbol.domain)
                if any(p.is_random for p in given):
                    raise Undecided
                moments = _MOMENTS[symbol.domain.op](orders, *(self.fixed(p)[1] for p in given))
                loss += math.prod(self._shape(symbol)) * np.exp((moments - _ORDERS * np.log(radii)).min(0))
        best = np.argmin(loss + 30 * radii**power / samples)
        return factor * radii[best] ** power * (1 + 1e-9), factor * loss[best] * (1 + 1e-9)
