"""The chain rule, one operation at a time.

A rule takes the gradient `g` with respect to the result `y`, and gives the gradient with respect to each argument.
What it gives is undefined wherever the operation has a kink or a jump.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from lemmacheck.language import facts, sizes
from lemmacheck.language.arithmetic import (
    cos,
    cumsum,
    exp,
    floor,
    log,
    minimum,
    natural,
    pi,
    sign,
    sin,
    sort,
    sqrt,
    sum_entries,
)
from lemmacheck.language.arrays import block, diag, eye, flip, ones, outer, stack, vec
from lemmacheck.language.calculus.forms import filled, loop, product, provided, times, transposed
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.logic import indicator
from lemmacheck.language.matrices import eigvals, eigvecs, expm, inv, logm, matrix_power, rank
from lemmacheck.language.special import digamma, normal_pdf, trigamma
from lemmacheck.language.terms import BUILDERS, Operand, Term, term
from lemmacheck.language.tree import number

Adjoint = Callable[..., Sequence[Term]]


def _side(x: Term) -> Term:
    """The sign, undefined at 0."""
    return provided(sign(x), 1 / x)


def _power_slope(a: Term, p: Term) -> Term:
    k = sizes.constant(p.node)
    if k in (0, 1):
        return p
    return p * (a if k == 2 else a ** (p - 1 if k is None else k - 1))


# The partial derivatives of each entrywise operation.
SLOPES: dict[str, Callable[..., Sequence[Operand]]] = {
    "+": lambda y, a, b: (1, 1),
    "-": lambda y, a, b: (1, -1),
    "*": lambda y, a, b: (b, a),
    "/": lambda y, a, b: (1 / b, -y / b),
    "**": lambda y, a, p: (_power_slope(a, p), y * log(a)),
    "neg": lambda y, a: (-1,),
    "abs": lambda y, a: (_side(a),),
    "sqrt": lambda y, a: (1 / (2 * y),),
    "exp": lambda y, a: (y,),
    "log": lambda y, a: (1 / a,),
    "sin": lambda y, a: (cos(a),),
    "cos": lambda y, a: (-sin(a),),
    "tanh": lambda y, a: (1 - y**2,),
    "arctan": lambda y, a: (1 / (1 + a**2),),
    "sign": lambda y, a: (0 / a,),
    "floor": lambda y, a: (0 / (a - floor(a)),),
    "maximum": lambda y, a, b: ((1 + _side(a - b)) / 2, (1 - _side(a - b)) / 2),
    "xlogy": lambda y, a, b: (log(b), a / b),
    "gamma": lambda y, a: (y * digamma(a),),
    "lgamma": lambda y, a: (digamma(a),),
    "digamma": lambda y, a: (trigamma(a),),
    "erf": lambda y, a: (2 * exp(-(a**2)) / sqrt(pi),),
    "erfc": lambda y, a: (-2 * exp(-(a**2)) / sqrt(pi),),
    "normal_quantile": lambda y, p: (1 / normal_pdf(y),),
}


def entrywise(g: Term, y: Term, *args: Term) -> list[Term]:
    """Here `g` may be a scalar that stands for an array of equal entries."""

    def share(slope: Term, arg: Term) -> Term:
        part = -g if slope.node is number(-1) else times(g, slope)
        return sum_entries(filled(part, y)) if y.shape and not arg.shape else part

    return [share(term(slope), arg) for slope, arg in zip(SLOPES[y.node.op](y, *args), args, strict=True)]


def _matmul(g: Term, y: Term, a: Term, b: Term) -> tuple[Term, Term]:
    match len(a.shape), len(b.shape):
        case 1, 1:
            return times(g, b), times(g, a)
        case 1, 2:
            return product(b, g), outer(a, g)
        case 2, 1:
            return outer(g, b), product(transposed(a), g)
    return product(g, transposed(b)), product(transposed(a), g)


def _scatter(g: Term, lengths: Sequence[Term], keys: Sequence[Term]) -> Term:
    """An array that holds g at the keys, and 0 elsewhere."""
    if not keys:
        return g
    rows = eye(lengths[0])[keys[0]]

    def spread(weights: Term, entry: Term) -> Term:
        if len(entry.shape) < 2:
            return outer(weights, entry) if entry.shape else times(entry, weights)
        return loop("stack_over", lengths[0], lambda j: weights[j] * entry, weights, entry)

    if keys[0].node.op != "slice":
        return spread(rows, _scatter(g, lengths[1:], keys[1:]))
    if len(lengths) > 2:
        return loop(
            "sum_over", g.shape[0], lambda i: spread(rows[i], _scatter(g[i], lengths[1:], keys[1:])), g, rows
        )
    if len(keys) == 2:
        columns = eye(lengths[1])[keys[1]]
        g = g @ columns if keys[1].node.op == "slice" else outer(g, columns)
    return rows.T @ g


def _pieces(axis: int) -> Adjoint:
    def rule(g: Term, y: Term, *parts: Term) -> list[Term]:
        ends = itertools.accumulate((part.shape[axis] for part in parts), initial=term(0))
        return [g[(*[slice(None)] * axis, slice(*span))] for span in itertools.pairwise(ends)]

    return rule


def _unvec(g: Term, y: Term, A: Term) -> list[Term]:
    m = A.shape[0]
    return [g if len(A.shape) == 1 else loop("stack_over", A.shape[1], lambda j: g[j * m : (j + 1) * m], g).T]


def _kron(g: Term, y: Term, A: Term, B: Term) -> tuple[Term, Term]:
    def over(op: str, body: Callable[[tuple[Term, ...], Term], Term], *place: Term) -> Term:
        if len(place) < len(A.shape):
            return loop(op, A.shape[len(place)], lambda i: over(op, body, *place, i), g, y, *place)
        return body(place, g[tuple(slice(i * n, (i + 1) * n) for i, n in zip(place, B.shape, strict=True))])

    return over("stack_over", lambda _, cell: sum_entries(cell * B)), over(
        "sum_over", lambda at, cell: A[at] * cell
    )


def _distinct(value: Term, descending: Term) -> Term:
    return provided(value, 1 / (descending[:-1] - descending[1:]))


def _sort(g: Term, y: Term, x: Term) -> list[Term]:
    def entry(j: Term) -> Term:
        return loop("sum_over", x.shape[0], lambda i: g[i] * indicator(y[i] == x[j]), g, y, j)

    return [_distinct(loop("stack_over", x.shape[0], entry, g, y), y)]


def _pinv(g: Term, y: Term, A: Term) -> list[Term]:
    m, n = A.shape
    gradient = (eye(m) - A @ y) @ g.T @ y @ y.T + y.T @ y @ g.T @ (eye(n) - y @ A) - y.T @ g @ y.T
    return [provided(gradient, sqrt(rank(A) - minimum(m, n)))]  # the rank must not jump nearby


def _matrix_power(g: Term, y: Term, A: Term, k: Term) -> list[Term]:
    if sizes.is_negative(k.node):
        return [-inv(A).T @ _matrix_power(g, y, inv(A), Term(sizes.normal((-k).node)))[0] @ inv(A).T]
    return [loop("sum_over", natural(k), lambda j: matrix_power(A.T, j) @ g @ matrix_power(A.T, k - 1 - j), g, y)]


def _eigenbasis(y: Term, A: Term) -> Term:
    if not facts.is_symmetric(A.node):
        raise IllFormed(f"`{y.node.op}` has a derivative only if its argument is plainly symmetric; `{A}` is not")
    return eigvecs(A)


def _eigvals(g: Term, y: Term, A: Term) -> list[Term]:
    U = _eigenbasis(y, A)
    return [_distinct(U @ diag(g) @ U.T, y)]


def _svdvals(g: Term, y: Term, A: Term) -> list[Term]:
    V = eigvecs(A.T @ A)[:, : y.shape[0]]
    return [_distinct(A @ V @ diag(g / y) @ V.T, y)]


def _spectral(g: Term, y: Term, A: Term, f: Callable[[Term], Term], slope: Callable[[Term], Term]) -> Term:
    """The formula of Daleckii and Krein, for distinct positive eigenvalues."""
    U, lam, n = _eigenbasis(y, A), eigvals(A), A.shape[0]

    def gaps(values: Term, diagonal: Term) -> Term:
        return (outer(values, ones(n)) - outer(ones(n), values)) * (1 - eye(n)) + diag(diagonal)

    return provided(U @ (gaps(f(lam), slope(lam)) / gaps(lam, ones(n)) * (U.T @ g @ U)) @ U.T, log(lam))


def _powm(g: Term, y: Term, A: Term, t: Term) -> tuple[Term, Term]:
    return _spectral(g, y, A, lambda s: s**t, lambda s: t * s ** (t - 1)), sum_entries(g * (y @ logm(A)))


ADJOINTS: dict[str, Adjoint] = {
    "provided": lambda g, y, value, guard: [g],
    "around": lambda g, y, x: [g],
    "T": lambda g, y, A: [transposed(g)],
    "flip": lambda g, y, x: [flip(g)],
    "diag": lambda g, y, x: [diag(g)],
    "stack": lambda g, y, *items: [g[i] for i in range(len(items))],
    "index": lambda g, y, x, *keys: [_scatter(g, x.shape, keys)],
    "row": _pieces(1),
    "block": _pieces(0),
    "vec": _unvec,
    "kron": _kron,
    "sum": lambda g, y, x: [g],
    "prod": lambda g, y, x: [times(g, y / x)],
    "cumsum": lambda g, y, x: [flip(cumsum(flip(g)))],
    "cumprod": lambda g, y, x: [flip(cumsum(flip(g * y))) / x],
    "sort": _sort,
    "softmax": lambda g, y, x: [y * (g - sum_entries(g * y))],
    "@": _matmul,
    "outer": lambda g, y, a, b: [product(g, b), product(transposed(g), a)],
    "trace": lambda g, y, A: [times(g, eye(A.shape[0]))],
    "det": lambda g, y, A: [times(g, y) * inv(A).T],
    "logdet": lambda g, y, A: [times(g, inv(A).T)],
    "inv": lambda g, y, A: [-product(y.T, g, y.T)],
    "pinv": _pinv,
    "matrix_power": _matrix_power,
    "eigvals": _eigvals,
    "svdvals": _svdvals,
    "expm": lambda g, y, A: [expm(block([[A.T, g], [0, A.T]]))[: A.shape[0], A.shape[0] :]],
    "logm": lambda g, y, A: [_spectral(g, y, A, log, lambda s: 1 / s)],
    "powm": _powm,
}


def smoothed(y: Term) -> Term | None:
    """An equal term that has rules, or that shows no kink where there is none."""
    args = [Term(arg) for arg in y.node.args]
    match y.node.op:
        case "max" if len(args[0].shape) < 3:
            return sort(vec(args[0]) if args[0].shape else stack(args[0]))[0]
        case "max_over" if not y.shape:
            return sort(BUILDERS["stack_over"](*args))[0]
        case "**" if (p := sizes.constant(args[1].node)) is not None and p >= 2:
            base = args[0].node
            if base.op == "norm" and all(sizes.constant(order) == 2 for order in base.args[1:]):
                x = Term(base.args[0])
                squares = x @ x if len(x.shape) == 1 else sum_entries(x * x)
                return squares if p == 2 else squares ** (p / 2)
            if base.op == "abs" and p % 2 == 0:
                return Term(base.args[0]) ** p
    return None
