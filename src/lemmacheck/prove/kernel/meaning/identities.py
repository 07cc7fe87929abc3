"""Identities of matrix functions, as rewritings. Each right side is defined and equal wherever its left is."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from lemmacheck.language import Node, Term, sizes
from lemmacheck.language.arithmetic import exp, prod_entries, sqrt
from lemmacheck.language.arrays import diag, eye, kron
from lemmacheck.language.facts import is_definite
from lemmacheck.language.matrices import det, eigvals, inv, matrix_power, pinv, powm, proj, rank, trace
from lemmacheck.language.tree import ONE
from lemmacheck.prove.kernel.theory import Theory

_LONGEST_PRODUCT = 32  # that a power is written out as

Identity = Callable[[Theory, Node], Term | int | None]


def _square(*trees: Node) -> bool:
    return all(len(tree.shape) == 2 and tree.shape[0] is tree.shape[1] for tree in trees)


def _is_invertible(tree: Node) -> bool:
    if tree.op == "T":
        return _is_invertible(tree.args[0])
    return (
        tree.op in ("inv", "expm")
        or is_definite(tree)
        or (tree.op == "variable" and tree.domain.op == "orthogonal")
    )


def _scaled(tree: Node) -> tuple[Term, Term] | None:
    """A matrix as a scalar and the rest."""
    match tree.op, [Term(arg) for arg in tree.args]:
        case "neg", [A]:
            return -Term(ONE), A
        case "*", [c, A] if not c.shape:
            return c, A
        case "*", [A, c] if not c.shape:
            return c, A
        case "/", [A, c] if not c.shape:
            return 1 / c, A
    return None


def _inner_sizes(tree: Node) -> list[Node]:
    if tree.op == "outer":
        return [ONE]
    return [tree.args[1].shape[0], *(n for arg in tree.args for n in _inner_sizes(arg))] if tree.op == "@" else []


def _det(theory: Theory, tree: Node) -> Term | int | None:
    (matrix,), n = tree.args, tree.args[0].shape[0]
    if scaled := _scaled(matrix):
        return scaled[0] ** Term(n) * det(scaled[1])
    if any(theory.nonempty(sizes.combine("-", n, inner)) for inner in _inner_sizes(matrix)):
        return 0
    match matrix.op, [Term(arg) for arg in matrix.args]:
        case "@", [A, B] if _square(A.node, B.node):
            return det(A) * det(B)
        case "kron", [A, B] if _square(A.node, B.node):
            return det(A) ** B.shape[0] * det(B) ** A.shape[0]
        case "inv", [A]:
            return 1 / det(A)
        case "expm", [A]:
            return exp(trace(A))
        case "diag", [x]:
            return prod_entries(x)
        case "sqrtm", [A]:
            return sqrt(det(A))
        case "matrix_power", [A, k]:
            return det(A) ** k
    if (blocks := corners(matrix)) and "zeros" in (blocks[1].node.op, blocks[2].node.op):
        return det(blocks[0]) * det(blocks[3])
    return None


def corners(tree: Node) -> list[Term]:
    """The four blocks of a matrix, if those on its diagonal are square."""
    cells = [cell for row in tree.args for cell in row.args] if tree.op == "block" and len(tree.args) == 2 else []
    fits = len(cells) == 4 and len(tree.args[0].args) == 2 and _square(cells[0], cells[3])
    return [Term(cell) for cell in cells] if fits else []


def _inv(theory: Theory, tree: Node) -> Term | None:
    (matrix,) = tree.args
    if scaled := _scaled(matrix):
        return inv(scaled[1]) / scaled[0]
    match matrix.op, [Term(arg) for arg in matrix.args]:
        case "@", [A, B] if _square(A.node, B.node):
            return inv(B) @ inv(A)
        case "kron", [A, B] if _square(A.node, B.node):
            return kron(inv(A), inv(B))
        case "inv", [A]:
            return A
        case "T", [A]:
            return inv(A).T
        case "diag", [x]:
            return diag(1 / x)
        case "eye", [n]:
            return eye(n)
    return None


def _pinv(theory: Theory, tree: Node) -> Term | None:
    match tree.args[0].op, [Term(arg) for arg in tree.args[0].args]:
        case "T", [A]:
            return pinv(A).T
        case "pinv", [A]:
            return A
        case "kron", [A, B]:
            return kron(pinv(A), pinv(B))
    return None


def _rank(theory: Theory, tree: Node) -> Term | None:
    match tree.args[0].op, [Term(arg) for arg in tree.args[0].args]:
        case (("T" | "pinv" | "proj"), [A]):
            return rank(A)
        case "@", [A, B] if A.node is B.T.node or B.node is A.T.node:
            return rank(A)
        case "@", [A, B] if _is_invertible(A.node) or _is_invertible(B.node):
            return rank(B if _is_invertible(A.node) else A)
        case "kron", [A, B]:
            return rank(A) * rank(B)
    return Term(tree.args[0].shape[0]) if _is_invertible(tree.args[0]) else None


def _proj(theory: Theory, tree: Node) -> Term | None:
    (X,) = tree.args
    return proj(Term(X.args[0])) if X.op == "@" and _is_invertible(X.args[1]) else None


def _matrix_power(theory: Theory, tree: Node) -> Term | None:
    (A, k), shift = map(Term, tree.args), int(sizes.polynomial(tree.args[1]).get((), 0))
    if not k.node.free and abs(shift) <= _LONGEST_PRODUCT:
        return reduce(Term.__matmul__, [A if shift > 0 else inv(A)] * abs(shift), eye(A.shape[0]))
    if 0 < shift <= _LONGEST_PRODUCT and theory.at_most(ONE, k.node):
        return matrix_power(A, k - 1) @ A
    return None


def _powm(theory: Theory, tree: Node) -> Term | None:
    t = sizes.constant(tree.args[1])
    if t is None or t.denominator > 2 or t * 2 == 1:
        return None
    A = Term(tree.args[0])
    return matrix_power(A if t.denominator == 1 else powm(A, 0.5), t.numerator) if t else None


def _svdvals(theory: Theory, tree: Node) -> Term | None:
    A = Term(tree.args[0])
    if tree.shape[0] not in A.node.shape:
        return None
    return sqrt(eigvals(A.T @ A if tree.shape[0] is A.node.shape[1] else A @ A.T))


IDENTITIES: dict[str, Identity] = {
    "det": _det,
    "inv": _inv,
    "pinv": _pinv,
    "proj": _proj,
    "rank": _rank,
    "matrix_power": _matrix_power,
    "powm": _powm,
    "svdvals": _svdvals,
    "prod": lambda theory, t: det(Term(t.args[0].args[0])) if t.args[0].op == "eigvals" else None,
}
