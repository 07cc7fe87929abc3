"""Functions of a matrix: an atom for each, with the facts that define it.

Each is given a tree and the polynomial of its argument, and as in `scalars` may take the tree to be defined.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from lemmacheck.language import Node, apply
from lemmacheck.language.facts import is_psd
from lemmacheck.language.tree import ONE, ZERO
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, identity, is_scalar, join, matmul, network, trace
from lemmacheck.prove.kernel.meaning.scalars import reciprocal
from lemmacheck.prove.kernel.network import degrees, minus
from lemmacheck.prove.kernel.theory import Theory


def _is_symmetric(theory: Theory, A: Poly) -> bool:
    return not theory.simplified(A - A.T)


def _function(theory: Theory, op: str, source: Node, A: Poly, symmetric: bool = False, weight: int = 1) -> Poly:
    return theory.matrix(apply(op, source), (op, source.shape, A.key), [A], symmetric, weight=weight)


def assume_psd(theory: Theory, A: Poly, size: Node, reason: str) -> None:
    theory.assume(A - A.T, "==", reason)
    if A.scope == {ROW: size, COLUMN: size} or size is ONE:
        theory.assume(A, ">=" if size is ONE else ">>", reason)


def inverse(theory: Theory, tree: Node, A: Poly) -> Poly:
    if (n := tree.shape[0]) is ONE:
        return reciprocal(theory, A)
    result = _function(theory, "inv", tree.args[0], A, _is_symmetric(theory, A))
    for product in (matmul(A, result, n), matmul(result, A, n)):
        theory.assume(product - identity(theory.alphabet, n), "==", "a matrix times its inverse")
    if is_psd(tree) or any(fact.relation == ">>" and fact.poly.key == A.key for fact in theory.facts):
        assume_psd(theory, result, n, "the inverse of a positive definite matrix")
    if all(known.key != A.key for known, _ in theory.invertible):
        theory.invertible.append((A, result))
    return result


def _penrose(theory: Theory, source: Node, A: Poly) -> dict[str, Poly]:
    """The pseudoinverse, the projector onto the columns and the rank, which the Penrose equations tie together."""
    (m, n), reason = source.shape, "the Penrose equations"
    rank = _function(theory, "rank", source, A)
    columns = _function(theory, "proj", source, A, symmetric=True)
    symmetric = m is n and _is_symmetric(theory, A)
    rows = columns if symmetric else _function(theory, "proj", apply("T", source), A.T, symmetric=True)
    pinv = _function(theory, "pinv", source, A, symmetric)
    for P, size, left, right, inner in ((columns, m, A, pinv, n), (rows, n, pinv, A, m)):
        theory.assume(matmul(P, P, size) - P, "==", "a projector is idempotent")
        theory.assume(matmul(P, left, size) - left, "==", "a projector keeps its range")
        theory.assume(matmul(right, P, size) - right, "==", reason)
        theory.assume(matmul(left, right, inner) - P, "==", reason)
        theory.assume(trace(P, size) - rank, "==", "the trace of a projector is its rank")
        theory.assume(trace(identity(theory.alphabet, size), size) - rank, ">=", "a rank is at most a size")
    theory.assume(rank, ">=", "a rank is not negative")
    return {"pinv": pinv, "proj": columns, "rank": rank}


def _root(theory: Theory, tree: Node, A: Poly) -> Poly:
    n = tree.shape[0]
    root = theory.matrix(tree, ("sqrtm", n, A.key), [A], symmetric=True)
    assume_psd(theory, A, n, "what stands under a root")
    assume_psd(theory, root, n, "a root is positive semidefinite")
    theory.assume(matmul(root, root, n) - A, "==", "the square of a root")
    return root


def _spectral(theory: Theory, source: Node, A: Poly) -> dict[str, Poly]:
    """The eigenvalues and eigenvectors. Equal arguments have the same choice of eigenvectors."""
    n, alphabet = source.shape[0], theory.alphabet
    theory.assume(A - A.T, "==", "a matrix with eigenvalues is symmetric")
    values, U = (_function(theory, op, source, A, weight=0) for op in ("eigvals", "eigvecs"))
    for product in (matmul(U.T, U, n), matmul(U, U.T, n)):
        theory.assume(product - identity(alphabet, n), "==", "eigenvectors are orthonormal")
    theory.assume(A - matmul(U * values.T, U.T, n), "==", "the spectral decomposition")
    if is_psd(source) or any(fact.relation == ">>" and fact.poly.key == A.key for fact in theory.facts):
        theory.assume(values, ">=", "eigenvalues of a positive semidefinite matrix")
    for position, sign in ((ZERO, 1), (minus(n, ONE), -1)):
        extreme = join([(values, {ROW: 0})], alphabet.window(n, position, ONE, 0, ROW))
        theory.assume((extreme - values) * sign, ">=", "eigenvalues are in order")
        assume_psd(theory, (identity(alphabet, n) * extreme - A) * sign, n, "the Rayleigh bound")
    return {"eigvals": values, "eigvecs": U}


def determinant(theory: Theory, source: Node, A: Poly) -> Poly:
    n = source.shape[0]
    if n is ONE:
        return A
    return near_identity(theory, source, A) or _function(theory, "det", source, min(A, A.T, key=lambda p: p.key))


def near_identity(theory: Theory, source: Node, A: Poly) -> Poly | None:
    """det(I + c M1 ... Mk), which by Sylvester's identity does not change when the factors rotate."""
    n, letters = source.shape[0], theory.alphabet.letters
    rest = A - identity(theory.alphabet, n)
    if len(rest.terms) != 1:
        return None if rest else theory.number(1)
    ((monomial, c),) = rest.terms.items()
    arrays = [component for component in monomial if not is_scalar(component)]
    if not any({ROW, COLUMN} <= degrees(component).keys() for component in arrays):
        return 1 + trace(rest, n)  # a column times a row
    chain = arrays[0]
    linked = all(times == (1 if i < 0 else 2) for i, times in degrees(chain).items())
    if len(arrays) > 1 or not linked or any(len(ends) != 2 or letters[name].kind != "atom" for name, ends in chain):
        return None
    loop = trace(network(theory.alphabet, chain), n)
    key = ("det", Poly(theory.alphabet, {tuple(filter(is_scalar, monomial)): fmpq(c)}).key, loop.key)
    return theory.matrix(apply("det", source), key, [A], weight=1)


Rule = Callable[[Theory, Node, Poly], Poly]


def _one_of(family: Callable[[Theory, Node, Poly], dict[str, Poly]]) -> Rule:
    return lambda theory, tree, A: family(theory, tree.args[0], A)[tree.op]


RULES: dict[str, Rule] = {
    "inv": inverse,
    "det": lambda theory, tree, A: determinant(theory, tree.args[0], A),
    "sqrtm": _root,
    **dict.fromkeys(("pinv", "proj", "rank"), _one_of(_penrose)),
    **dict.fromkeys(("eigvals", "eigvecs"), _one_of(_spectral)),
}
