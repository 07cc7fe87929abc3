"""Gradients, Jacobians and Hessians. Each keeps its name, and means the tree that the chain rule gives."""

from __future__ import annotations

from collections.abc import Callable

from lemmacheck.language.arrays import diag, eye, outer, zeros
from lemmacheck.language.calculus.forms import degrees, fresh, loop, product, provided, replaced, times, transposed
from lemmacheck.language.calculus.pullback import pullback
from lemmacheck.language.definedness import is_defined
from lemmacheck.language.domains import MIRRORED
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import abbreviation, axes, describe, public
from lemmacheck.language.rewrite import plain, substitute
from lemmacheck.language.standard import reparametrised
from lemmacheck.language.terms import Operand, Term, apply, term
from lemmacheck.language.tree import Node, node, unnamed, walk

DERIVATIVES = ("grad", "jacobian", "hessian")
AT_A_POINT = "`grad(f, x, y)` is the gradient in x at the point y"


def _guarded(derivative: Term, f: Term) -> Term:
    """A derivative, undefined where the function is."""
    return derivative if is_defined(f.node) else provided(derivative, f)


def derivative(f: Term, x: Term) -> Term:
    """The derivative of a plain f in a symbol, with the axes of f before those of x."""
    if not f.shape:
        return pullback(f, x, term(1))
    weights = fresh(node("entries", f.node.shape, f.node.shape), f, x, name="w")
    if not x.shape:  # the pullback is linear in its weights, and its gradient in them is the derivative
        return replaced(pullback(pullback(f, x, weights), weights, term(1)), weights, zeros(*f.shape))
    if len(f.shape) == len(x.shape) == 1 and (matrix := _matrix(pullback(f, x, weights), weights)) is not None:
        return transposed(matrix)
    return loop("stack_over", f.shape[0], lambda i: derivative(f[i], x), f, x)


def _matrix(y: Term, w: Term) -> Term | None:
    """M such that the vector y is M @ w, if the form of y shows it. Proofs need it so, and not entry by entry."""
    if y.node is w.node:
        return eye(w.shape[0])
    args = [Term(arg) for arg in y.node.args]
    moving = [arg for arg in args if w.node in arg.node.free]
    if y.node.op == "*" and len(moving) == 1 and not moving[0].shape and degrees(y.node, w.node) == frozenset({1}):
        return outer(args[args[0] is moving[0]], pullback(moving[0], w, term(1)))
    if y.node.op not in ("+", "-", "neg", "*", "@") or any(len(arg.shape) != 1 for arg in moving):
        return None
    parts = [part for arg in moving if (part := _matrix(arg, w)) is not None]
    if len(parts) < len(moving):
        return None
    match y.node.op, parts:
        case "neg", [M]:
            return -M
        case (("+" | "-"), [M, N]):
            return M + N if y.node.op == "+" else M - N
        case (("*" | "@"), [M]):
            factor = args[args[0] is moving[0]]
            if y.node.op == "*":
                return product(diag(factor), M) if factor.shape else times(factor, M)
            return product(factor if factor is args[0] else transposed(factor), M)
    return None


def _declare(name: str, order: int) -> Callable[..., Term]:
    def body(f: Term, x: Term, at: Term | None = None) -> Term:
        symbol = unnamed(x.node)
        if symbol.op not in ("variable", "bound") or symbol.domain.op in ("integer", "range"):
            raise IllFormed(f"`{name}` is taken in a declared real variable, and `{x}` is not one; {AT_A_POINT}")
        if name != "jacobian":
            axes(f, 0, f"`{name}` needs a scalar (`jacobian` takes an array)")
        member = symbol.domain
        while member.op == "family":
            member = member.args[1]
        if member.op in _CONVENTIONS and (f.shape or order > 1 or member is not symbol.domain):
            raise IllFormed(f"conventions differ on `{name}` in a matrix with tied entries; declare a `matrix`")
        if at is not None and at.node.shape != symbol.shape:
            raise IllFormed(f"the point needs the shape of the variable, but {describe(at)} and {describe(x)}")
        result = Term(reparametrised(plain(f.node), symbol))
        for _ in range(order):
            result = _guarded(derivative(result, Term(symbol)), result)
        return result if at is None else replaced(result, Term(symbol), at)

    build = abbreviation(name, body)

    def builder(f: Operand, x: Operand, at: Operand | None) -> Term:
        f, entry = term(f), unnamed(term(x).node)
        if entry.op != "index" or at is not None:
            return term(build(f, x) if at is None else build(f, x, at))
        whole, *keys = map(Term, entry.args)
        place: list[Term | slice] = [*keys, *[slice(None)] * (len(whole.shape) - len(keys))]
        return builder(f, whole, None)[(*[slice(None)] * len(f.shape), *place * order)]

    return builder


_grad, _jacobian, _hessian = _declare("grad", 1), _declare("jacobian", 1), _declare("hessian", 2)


@public
def grad(f: Operand, x: Operand, at: Operand | None = None) -> Term:
    """The gradient of a scalar, in the shape of the variable x; with `at`, its value at that point."""
    return _grad(f, x, at)


@public
def jacobian(g: Operand, x: Operand, at: Operand | None = None) -> Term:
    """The derivative of g[i] in x[j], at [i, j]. In general, the axes of g come before those of x."""
    return _jacobian(g, x, at)


@public
def hessian(f: Operand, x: Operand, at: Operand | None = None) -> Term:
    """The second derivatives of a scalar."""
    return _hessian(f, x, at)


# What else authors mean by the gradient in a matrix with tied entries, from the gradient G with free entries.
_SYMMETRIC = (lambda G: (G + G.T) / 2, lambda G: G + G.T - diag(diag(G)))
_CONVENTIONS: dict[str, tuple[Callable[[Term], Term], ...]] = {
    **dict.fromkeys(MIRRORED, _SYMMETRIC),
    "diagonal": (lambda G: diag(diag(G)),) * 2,
}


def _is_ambiguous(tree: Node) -> bool:
    return tree.op in ("grad", "jacobian") and unnamed(tree.args[1]).domain.op in _CONVENTIONS


def under_conventions(statement: Node, connective: str) -> Node:
    """A statement, joined with its other readings if it has a gradient in a matrix with tied entries."""
    gradients = list(filter(_is_ambiguous, walk(statement)))
    joined = statement
    for k in range(len(_SYMMETRIC) if gradients else 0):
        reading = {G: _CONVENTIONS[unnamed(G.args[1]).domain.op][k](Term(G)).node for G in gradients}
        joined = apply(connective, joined, substitute(statement, reading))
    return joined
