"""The meaning of a tree at fixed sizes: an array with a polynomial in each entry."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import ClassVar

import numpy as np
from flint import fmpq

from lemmacheck.evaluate.exact.values import each_round
from lemmacheck.evaluate.interpreter import MOVEMENT, Array, Interpreter, Rule, matmul, matrix_power
from lemmacheck.language import DEFINITIONS, Node, Term, apply, plain, sizes
from lemmacheck.language.domains import real
from lemmacheck.language.tree import node
from lemmacheck.prove.kernel.algebra import Poly, count
from lemmacheck.prove.kernel.meaning import functions, scalars
from lemmacheck.prove.kernel.meaning.distributions import MOMENTS, is_correlated, random_atom
from lemmacheck.prove.kernel.meaning.identities import IDENTITIES
from lemmacheck.prove.kernel.meaning.moments import expectation
from lemmacheck.prove.kernel.meaning.relations import Goal, Meaning
from lemmacheck.prove.kernel.network import Scope, Unsupported
from lemmacheck.prove.kernel.theory import Theory


def _entry(tree: Node, place: tuple[int, ...]) -> Node:
    return Term(tree)[place].node if place else tree


class Entries(Meaning, Interpreter):
    """As in the numerical meanings, a value has a last axis of cases. There is one case."""

    rules: ClassVar[dict[str, Rule]]

    def __init__(self, theory: Theory) -> None:
        Meaning.__init__(self, theory)
        Interpreter.__init__(self, {}, {})

    def __call__(self, tree: Node) -> Array:
        if tree not in self.memo and tree.op not in self.rules and tree.op not in DEFINITIONS:
            raise Unsupported
        value: Array = super().__call__(tree)
        return value

    def apply(self, rule: Rule, tree: Node) -> Array:
        self.theory.alphabet.spend(30 + 5 * math.prod(self.shape(tree)))
        value: Array = rule(self, tree)
        return value

    def whole(self, count: Node) -> int:
        if not count.free <= self.counts.keys():
            raise Unsupported
        return super().whole(count)

    def shape(self, tree: Node) -> tuple[int, ...]:
        for axis in tree.shape:
            self.theory.alphabet.spend(self.whole(axis))
        return super().shape(tree)

    def number(self, value: Fraction | int) -> Array:
        return self.scalar(self.theory.number(value))

    def scalar(self, value: Poly) -> Array:
        return np.array([value], dtype=object)

    def table(self, shape: tuple[int, ...], entry: Callable[..., Poly]) -> Array:
        return np.array([entry(*place) for place in np.ndindex(shape)], dtype=object).reshape(*shape, 1)

    def variable(self, tree: Node) -> Array:
        """A member of a domain, in as few unknowns as can be had without division."""
        shape, domain = self.shape(tree), tree.domain.op
        if sizes.is_integer_symbol(tree):
            return self.scalar(count(self.theory.alphabet, tree))

        def unknown(source: Node, *place: int) -> Poly:
            return self.theory.matrix(entry := _entry(source, place), entry, [])

        if domain in ("psd", "pd"):
            root = self.fresh("L", real())
            root = node("variable", (apply("matrix", *tree.shape),), tree.shape, root.data)
            L = self.table(shape, lambda i, j: unknown(root, i, j) if i >= j else self.theory.number(0))
            for i in range(len(L)):
                self.theory.assume(L[i, i, 0], ">" if domain == "pd" else ">=", "a Cholesky factor")
            return self.product(L, L.swapaxes(0, 1))
        if domain == "diagonal":
            return self.table(shape, lambda i, j: unknown(tree, i, j) * int(i == j))
        symmetric = domain in ("symmetric", "correlation", "projector")
        return self.table(shape, lambda *place: unknown(tree, *(sorted(place) if symmetric else place)))

    def random(self, tree: Node, *, averaged: bool = False) -> Array:
        law = tree.domain
        if law.is_random or is_correlated(law):
            raise Unsupported

        def entry(*place: int) -> Poly:
            source = _entry(tree, place)
            sources = frozenset([source if law.op in MOMENTS else tree] * averaged)
            return random_atom(self.theory, source, law, {}, sources, lambda parameter: self(parameter)[0])

        return self.table(self.shape(tree), entry)

    def product(self, A: Array, B: Array) -> Array:
        zero = self.theory.number(0)
        return self.table((len(A), B.shape[1]), lambda i, j: sum(A[i, :, 0] * B[:, j, 0], zero))

    def determinant(self, A: Array) -> Poly:
        @functools.cache
        def minor(columns: tuple[int, ...]) -> Poly:
            row = len(A) - len(columns)
            total: Poly = self.theory.number(0 if columns else 1)
            for k, j in enumerate(columns):
                total += A[row, j, 0] * minor(columns[:k] + columns[k + 1 :]) * (-1) ** k if A[row, j, 0] else 0
            return total

        return minor(tuple(range(len(A))))

    def inverse(self, A: Array) -> Array:
        scale = scalars.reciprocal(self.theory, self.determinant(A))

        def entry(i: int, j: int) -> Poly:
            return self.determinant(np.delete(np.delete(A, j, 0), i, 1)) * (-scale if (i + j) % 2 else scale)

        return self.table(A.shape[:2], entry)

    def sorted(self, x: list[Poly]) -> Array:
        for i, j in itertools.combinations(range(len(x)), 2):
            larger = scalars.maximum(self.theory, x[i], x[j])
            x[i], x[j] = larger, x[i] + x[j] - larger
        return self.table((len(x),), x.__getitem__)

    def decided(self, condition: Node) -> bool:
        """Whether a statement holds, where that is evident."""
        op, args = condition.op, condition.args
        if op in ("and", "or", "not"):
            answers = map(self.decided, args)
            return all(answers) if op == "and" else any(answers) == (op == "or")
        if op not in ("==", "!=", "<", "<=") or any(side.shape for side in args):
            raise Unsupported
        holds = scalars.compared(self.theory, op, (self(args[1]) - self(args[0]))[0]).constant
        if holds is None:
            raise Unsupported
        return bool(holds)

    def declare(self, symbol: Node) -> None:
        self(symbol)
        if symbol.domain.op not in ("psd", "pd"):
            super().declare(symbol)
        if symbol.domain.op == "orthogonal":
            U = Term(symbol)
            self.assume((U @ U.T == U.T @ U).node, f"the domain of {symbol.data}")

    def assume(self, statement: Node, reason: str) -> None:
        if statement.op != "all_over" or not statement.args[0].domain.free <= self.counts.keys():
            return super().assume(statement, reason)
        index, body = statement.args
        for k in self.rounds(index) if index.domain.op == "range" else ():
            self.at(index, k).assume(body, reason)
        return None

    def rounds(self, index: Node) -> range:
        self.theory.alphabet.spend(50 * len(values := super().rounds(index)))
        return values

    def differences(self, left: Node, right: Node) -> tuple[list[Poly], Scope]:
        return list((-self(left) + self(right)).flat), {}

    def assume_loewner(self, left: Node, right: Node, reason: str) -> None:
        gap = self(right) - self(left)
        for entry in (gap - gap.swapaxes(0, 1)).flat:
            self.theory.assume(entry, "==", reason)
        for part in itertools.chain(*(itertools.combinations(range(len(gap)), k) for k in (1, 2, 3))):
            self.theory.assume(self.determinant(gap[np.ix_(part, part)]), ">=", reason)

    def loewner_goals(self, left: Node, right: Node) -> list[Goal]:
        gap = self(right) - self(left)
        v = np.array([self(self.fresh("v", real()))[0] for _ in gap], dtype=object)
        form = sum((gap[..., 0] * np.outer(v, v)).flat, self.theory.number(0))
        return [*(Goal(entry, "==") for entry in (gap - gap.swapaxes(0, 1)).flat), Goal(form, ">=")]


def _entrywise(function: Callable[..., Poly]) -> Rule:
    def rule(ev: Entries, tree: Node) -> Array:
        args = np.broadcast_arrays(*map(ev, tree.args))
        return ev.table(args[0].shape[:-1], lambda *place: function(ev.theory, *(x[*place, 0] for x in args)))

    return rule


def _reduction(op: str, neutral: int | None) -> Rule:
    """Of the entries of an array, or of the rounds of a loop."""

    def rule(ev: Entries, tree: Node) -> Array:
        items = list(each_round(ev, tree) if tree.is_binder else ev(tree.args[0]).reshape(-1, 1))
        if not items and neutral is None:
            raise Unsupported
        combine = np.frompyfunc(functools.partial(functions.TOTAL[op], ev.theory), 2, 1)
        return ev.spread(functools.reduce(combine, items) if items else ev.number(neutral or 0), tree)

    return rule


def _stack_over(ev: Entries, tree: Node) -> Array:
    items = list(each_round(ev, tree))
    return ev.table(ev.shape(tree), lambda k, *place: items[k][*place, 0])


def _eigvals(ev: Entries, tree: Node) -> Array:
    A = ev(tree.args[0])[..., 0]
    for entry in (A - A.T).flat:
        ev.theory.assume(entry, "==", "a matrix with eigenvalues is symmetric")
    if not any(ev.theory.simplified(entry) for entry in A[np.triu_indices(len(A), 1)]):
        return ev.sorted(list(A.diagonal()))
    if len(A) > 2:
        raise Unsupported
    gap = scalars.sqrt(ev.theory, (A[0, 0] - A[1, 1]) ** 2 + A[0, 1] ** 2 * 4)
    return ev.table((2,), lambda k: (A[0, 0] + A[1, 1] + gap * (-1) ** k) * fmpq(1, 2))


def _eigvecs(ev: Entries, tree: Node) -> Array:
    A, values = ev(tree.args[0]), ev(apply("eigvals", *tree.args))
    key = tuple(entry.key for entry in A.flat)
    U = ev.table(A.shape[:2], lambda *at: ev.theory.matrix(_entry(tree, at), (key, at), A.flat, weight=1))
    rows, eye = U.swapaxes(0, 1), ev(apply("eye", tree.shape[0]))
    for gap in (ev.product(rows, U) - eye, ev.product(U, rows) - eye, ev.product(A, U) - U * values):
        for entry in gap.flat:
            ev.theory.assume(entry, "==", "orthonormal eigenvectors")
    return U


def _svdvals(ev: Entries, tree: Node) -> Array:
    if not isinstance(equal := IDENTITIES["svdvals"](ev.theory, tree), Term):
        raise Unsupported
    return ev(plain(equal.node))


def _expect(ev: Entries, tree: Node) -> Array:
    drawn = sorted((symbol for symbol in tree.args[0].free if symbol.op == "random"), key=repr)
    x = ev.inside({symbol: ev.random(symbol, averaged=True) for symbol in drawn})(tree.args[0])
    return ev.table(x.shape[:-1], lambda *place: expectation(ev.theory, ev.theory.simplified(x[*place, 0])))


_MOVED = "number ones zeros eye T flip vec stack row block index diag kron cumsum cumprod"
_REDUCTIONS = {"sum": _reduction("+", 0), "prod": _reduction("*", 1), "max": _reduction("maximum", None)}
Entries.rules = {
    **{op: MOVEMENT[op] for op in _MOVED.split()},
    **{op: _entrywise(function) for op, function in (functions.TOTAL | functions.PARTIAL).items()},
    **_REDUCTIONS,
    **{f"{op}_over": rule for op, rule in _REDUCTIONS.items()},
    "stack_over": _stack_over,
    "variable": Entries.variable,
    "random": Entries.random,
    "pi": lambda ev, t: ev.scalar(functions.pi(ev.theory)),
    "@": lambda ev, t: matmul(ev.product)(ev, t),
    "matrix_power": lambda ev, t: matrix_power(ev.product, ev.inverse)(ev, t),
    "det": lambda ev, t: ev.scalar(ev.determinant(ev(t.args[0]))),
    "inv": lambda ev, t: ev.inverse(ev(t.args[0])),
    "sort": lambda ev, t: ev.sorted(list(ev(t.args[0]).flat)),
    "eigvals": _eigvals,
    "eigvecs": _eigvecs,
    "svdvals": _svdvals,
    "where": lambda ev, t: ev.spread(ev(t.args[1] if ev.decided(t.args[0]) else t.args[2]), t),
    "expect": _expect,
}
