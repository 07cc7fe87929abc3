"""Facts that relate atoms to one another, and so wait until the whole claim has been read."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING

from lemmacheck.language import Node, Term, apply, plain, sizes, substitute, walk
from lemmacheck.language.matrices import det, inv
from lemmacheck.language.tree import ONE, ZERO
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, count, identity, join, matmul
from lemmacheck.prove.kernel.meaning.identities import corners
from lemmacheck.prove.kernel.meaning.linear import assume_psd, near_identity
from lemmacheck.prove.kernel.network import Unsupported, minus, plus

if TYPE_CHECKING:
    from lemmacheck.prove.kernel.meaning.general import General


_MOST_TANGENTS = 3
_FUNCTIONS = ("inv", "sqrtm", "powm", "matrix_power", "expm", "logm")


def relate_atoms(ev: General) -> None:
    for op, rule in _RULES.items():
        for tree, place in ev.trees(op):
            with contextlib.suppress(Unsupported), ev.at(place):
                if op == "sum_over" or all(map(ev.is_certain, tree.args)):
                    rule(ev, tree)


def _commute(ev: General, tree: Node) -> None:
    """Functions of one matrix commute with it, and with each other."""
    (A, *_), n = tree.args, tree.shape[0]
    others = [t for op in _FUNCTIONS for t, place in ev.trees(op) if place == ev.place and t.args[0] is A]
    for other in (A, *others) if others[1:] or tree.op in ("matrix_power", "expm", "logm") else ():
        ev.theory.assume(
            matmul(ev(tree), ev(other), n) - matmul(ev(other), ev(tree), n), "==", "functions of a matrix commute"
        )


def _shifted(ev: General, tree: Node) -> None:
    """A multiple of the identity moves each eigenvalue by as much."""
    (A,), n = tree.args, tree.shape[0]
    others = [
        (ev(t.args[0]), ev(t)) for t, place in ev.trees("eigvals") if t.shape == tree.shape and place == ev.place
    ]
    for B, values in [(ev.theory.number(0),) * 2, *others]:
        shift = (gap := ev(A) - B).at({COLUMN: ROW})
        if not shift.scope and not gap - shift * identity(ev.alphabet, n):
            ev.theory.assume(
                ev(tree) - values - shift, "==", "adding a multiple of the identity shifts the eigenvalues"
            )
    _in_order(ev, tree)


def _factor_out(ev: General, tree: Node) -> None:
    """det(M) = det(A) det(inv(A) M), and the same for a Schur complement, for each A whose inverse is known."""
    (M,), n = tree.args, tree.args[0].shape[0]
    for A in (Term(inverse.args[0]) for inverse, place in ev.trees("inv") if place == ev.place):
        if not ev.is_certain(A.node):
            continue
        for pivot, right, below, rest in (blocks, blocks[::-1]) if (blocks := corners(M)) else ():
            if pivot.node is A.node:
                complement = det(A) * det(rest - below @ inv(A) @ right)
                ev.theory.assume(
                    ev(tree) - ev(plain(complement.node)), "==", "the determinant by a Schur complement"
                )
        if A.node.shape == M.shape and n is not ONE and A.node is not M:
            quotient = inv(A) @ Term(M)
            if value := near_identity(ev.theory, quotient.node, ev.theory.simplified(ev(quotient.node))):
                ev.theory.assume(ev(tree) - ev(det(A).node) * value, "==", "the determinant of a product")


def _in_order(ev: General, tree: Node) -> None:
    n, alphabet, values = tree.shape[0], ev.alphabet, ev(apply("eigvals", *tree.args))
    windows = [
        letter.data for letter in alphabet.letters.values() if letter.kind == "window" and letter.axes[0] is n
    ]
    for (start, width), (later, same) in itertools.permutations(windows, 2):
        if width is same and ev.theory.at_most(start, later):
            a, b = (join([(values, {ROW: 0})], alphabet.window(n, k, width, 0, ROW)) for k in (start, later))
            ev.theory.assume(a - b, ">=", "eigenvalues are in order")


def _tangent(ev: General, tree: Node) -> None:
    """The exponential lies above, and the logarithm below, its tangent at each other point that is mentioned."""
    others = [t for t, place in ev.trees(tree.op) if place == ev.place and t.shape == tree.shape]
    for other in others if len(others) <= _MOST_TANGENTS else ():
        rise, run = ev(tree) - ev(other), ev(tree.args[0]) - ev(other.args[0])
        gap = rise - ev(other) * run if tree.op == "exp" else run - ev(other.args[0]) * rise
        ev.theory.assume(gap, ">=", f"`{tree.op}` lies on one side of its tangents")


def _two_sided(ev: General, tree: Node) -> None:
    A, B = tree.args
    if len(A.shape) == 2 and A.shape == B.shape:
        eye = identity(ev.alphabet, n := A.shape[0])
        if not ev.theory.simplified(ev(tree) - eye):
            ev.theory.assume(
                matmul(ev(B), ev(A), n) - eye, "==", "a one-sided inverse of a square matrix is two-sided"
            )


def _full_rank(ev: General, tree: Node) -> None:
    (X,) = tree.args
    for side in (X, apply("T", X)):
        if not ev.theory.simplified(ev(tree) - count(ev.alphabet, n := side.shape[0])):
            gap = ev(apply("proj", side)) - identity(ev.alphabet, n)
            ev.theory.assume(gap, "==", "a projector of full rank is the identity")


def _bounds(ev: General, tree: Node) -> None:
    (m, n), A, norm = tree.args[0].shape, ev(tree.args[0]), ev(tree)
    reason, scaled = "the operator norm is a bound", identity(ev.alphabet, n) * norm
    ev.theory.assume(norm, ">=", "a norm is not negative")
    assume_psd(ev.theory, scaled * norm - matmul(A.T, A, m), n, reason)
    for sign in (1, -1) if m is n and not ev.theory.simplified(A - A.T) else ():
        assume_psd(ev.theory, scaled + A * sign, n, reason)


def _geometric(ev: General, tree: Node) -> None:
    """Each power in a sum, whose exponent runs with the index, sums as a geometric series."""
    index, body = tree.args
    start, stop, step = index.domain.args
    for power in (t for t in walk(body) if t.op in ("**", "matrix_power") and step is ONE):
        ratio, exponent = power.args
        if not (
            index in exponent.free and sizes.is_count(exponent) and ev.is_sure(ratio) and ratio.shape == power.shape
        ):
            continue
        offset = minus(exponent, index)
        if sizes.constant(offset) in (-1, 0, 1) and ev.theory.at_most(ZERO, plus(offset, start)):
            total, q = Term(apply("sum_over", index, power)), Term(ratio)
            first, last = (Term(substitute(power, {index: end})) for end in (start, stop))
            for product in (q * total,) if power.op == "**" else (q @ total, total @ q):
                if ev.theory.at_most(start, stop):
                    ev.theory.assume(ev((total - product - first + last).node), "==", "a geometric series")


_RULES: dict[str, Callable[[General, Node], None]] = {
    "det": _factor_out,
    "eigvals": _shifted,
    "eigvecs": _in_order,
    "rank": _full_rank,
    "exp": _tangent,
    "log": _tangent,
    "@": _two_sided,
    "opnorm": _bounds,
    "sum_over": _geometric,
    **dict.fromkeys(_FUNCTIONS, _commute),
}
