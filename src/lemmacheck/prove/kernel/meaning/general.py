"""The meaning of a tree at every size at once: one polynomial, whose free labels are its axes and open loops."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from flint import fmpq

from lemmacheck.language import DEFINITIONS, Node, Term, apply, definition, number, plain, sizes, walk
from lemmacheck.language.definedness import evaluated, is_defined
from lemmacheck.language.domains import integer, vector
from lemmacheck.language.facts import is_definite, is_nonnegative, is_psd, is_symmetric
from lemmacheck.language.laws import is_arbitrary
from lemmacheck.language.terms import term
from lemmacheck.language.tree import ONE, SYMBOLS, ZERO, Shape
from lemmacheck.prove.kernel.algebra import Poly, count, identity, join, labelled, matmul
from lemmacheck.prove.kernel.meaning import functions, linear
from lemmacheck.prove.kernel.meaning.distributions import random_atom
from lemmacheck.prove.kernel.meaning.identities import IDENTITIES
from lemmacheck.prove.kernel.meaning.links import relate_atoms
from lemmacheck.prove.kernel.meaning.loops import product, rounds
from lemmacheck.prove.kernel.meaning.relations import Goal, Meaning
from lemmacheck.prove.kernel.meaning.scalars import is_positive
from lemmacheck.prove.kernel.meaning.structure import RULES
from lemmacheck.prove.kernel.network import Alphabet, Scope, Unsupported
from lemmacheck.prove.kernel.sequents import Sequent
from lemmacheck.prove.kernel.theory import Theory

# Operations with no facts of their own, whose arguments are all evaluated, so that equal arguments give one atom.
_STRICT = frozenset(
    {"prod", "max", "cumsum", "cumprod", "sort", "flip", "svdvals", "spectral_radius", "expm", "logm", "powm"}
    | {"matrix_power"}
)


@dataclass(frozen=True)
class Place:
    """Where in a claim a tree stands."""

    loops: tuple[Node, ...] = ()  # the indices of the loops around it
    certain: bool = True  # whether it is sure to be evaluated, and so to be defined
    # Inside an expectation a random quantity is another copy, of which no hypothesis says anything.
    averaged: bool = False

    def label(self, index: Node) -> int:
        return -10 - max(k for k, other in enumerate(self.loops) if other is index)


@dataclass(frozen=True)
class Opaque:
    """An atom for a tree in loops. Its labels are its axes, and then those loops."""

    tree: Node
    loops: tuple[Node, ...]


def _may_be_infinite(tree: Node) -> bool:
    if tree.op == "norm":
        return _may_be_infinite(tree.args[0])
    return tree.op in ("inf", "search_over") or (tree.op not in SYMBOLS and any(map(_may_be_infinite, tree.args)))


class General(Meaning):
    """Whatever it cannot read becomes an opaque atom."""

    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self.alphabet: Alphabet = theory.alphabet
        self.place = Place()
        self._memo: dict[tuple[Node, Place], Poly] = {}
        self._evaluated = frozenset[Node]()
        self._arguments: dict[Shape, dict[Hashable, Poly]] = {}

    def read(self, sequent: Sequent) -> list[Goal]:
        self._evaluated = evaluated([*sequent.hypotheses, sequent.goal])
        self.suppose(sequent)
        self.place = Place(averaged=True)
        for hypothesis in sequent.hypotheses[: sequent.standing]:
            # One that is about arbitrary laws alone restricts them, and so holds of every copy.
            if hypothesis.is_random and all(map(is_arbitrary, self.sources(hypothesis))):
                self.assume(hypothesis, "a hypothesis")
        # A conditional mean is a function of the inner copy, so the goal is about that, and assumes nothing of it.
        conditional = sequent.goal.is_random and any(tree.given for tree in walk(sequent.goal))
        self.place = Place(certain=not conditional, averaged=conditional)
        goals = self.goals(sequent.goal)
        relate_atoms(self)
        return goals

    def is_sure(self, tree: Node) -> bool:
        """Whether a tree has one value, wherever it stands."""
        return all(symbol.op == "variable" for symbol in tree.free) and is_defined(tree, self._evaluated)

    def __call__(self, tree: Node) -> Poly:
        if not self.place.certain and self.is_sure(tree):
            return self.within(Place(), tree)
        if (key := (tree, self.place)) not in self._memo:
            self.alphabet.spend(50)
            if any(symbol.op == "bound" for axis in tree.shape for symbol in axis.free) or len(tree.shape) > 4:
                raise Unsupported
            if not self.place.certain and not all(self.theory.at_most(ZERO, axis) for axis in tree.shape):
                raise Unsupported
            try:
                self._memo[key] = self._unfolded(tree)
            except Unsupported:
                self._memo[key] = self.opaque(tree)
            if tree.op in ("det", "eigvals", "trace") and is_definite(A := tree.args[0]) and self.is_certain(A):
                self.theory.assume(self._memo[key], ">", "the matrix is positive definite")
        return self._memo[key]

    @contextlib.contextmanager
    def at(self, place: Place) -> Iterator[None]:
        outside, self.place = self.place, place
        try:
            yield
        finally:
            self.place = outside

    def within(self, place: Place, tree: Node) -> Poly:
        with self.at(place):
            return self(tree)

    def is_certain(self, tree: Node) -> bool:
        """Whether each entry of a tree is defined, and there is at least one."""
        return self.place.certain and all(map(self.theory.nonempty, tree.shape))

    def _unfolded(self, tree: Node) -> Poly:
        if tree.op in RULES:
            return RULES[tree.op](self, tree)
        if tree.op in functions.TOTAL or tree.op in functions.PARTIAL:
            return self._entrywise(tree)
        if tree.op in (*linear.RULES, *_STRICT):
            return self._of_arrays(tree)
        if tree.op in DEFINITIONS:
            return self(plain(definition(tree)))
        raise Unsupported

    def _entrywise(self, tree: Node) -> Poly:
        base = tree.args[0]
        if tree.op == "**" and tree.args[1] is number(2) and base.op == "norm" and len(base.args) == 1:
            return self(definition(base).args[0])  # what stands under the root
        args = [self(arg) for arg in tree.args]
        if tree.op in functions.TOTAL:
            return functions.TOTAL[tree.op](self.theory, *args)
        last = args[-1].constant
        if tree.op == "**" and last is not None and last.q == 1 and last >= 0:
            return args[0] ** int(last.p)
        if self.is_certain(tree):
            if tree.op in ("/", "log") and is_nonnegative(tree.args[-1]):
                self.theory.assume(args[-1], ">", "a divisor is not zero")
        elif not (tree.op in ("/", "sqrt", "log") and self._is_positive_scalar(args[-1])):
            raise Unsupported
        return functions.PARTIAL[tree.op](self.theory, *args)

    def _is_positive_scalar(self, poly: Poly) -> bool:
        return not poly.scope and self.theory.evident(poly, strictly=True)

    def _of_arrays(self, tree: Node) -> Poly:
        if not self.is_certain(tree.args[0]) or any(symbol.op == "bound" for symbol in tree.free):
            raise Unsupported
        if tree.op in IDENTITIES and (equal := IDENTITIES[tree.op](self.theory, tree)) is not None:
            result = self(plain(term(equal).node))
            if tree.op in ("proj", "rank"):  # the Penrose equations of the argument speak of its own atom
                own = linear.RULES[tree.op](self.theory, tree, self.argument(self(tree.args[0]), tree.args[0]))
                self.theory.assume(own - result, "==", f"an identity of `{tree.op}`")
            return result
        args = [self.argument(self(arg), arg) for arg in tree.args]
        if tree.op == "powm" and args[1].constant == fmpq(1, 2):
            return linear.RULES["sqrtm"](self.theory, tree, args[0])
        if tree.op == "prod" and is_positive(self.theory, args[0]):
            return product(self, args[0], labelled(tree.args[0].shape))
        if tree.op == "max" and not args[0].scope:
            return args[0]
        if tree.op in linear.RULES:
            return linear.RULES[tree.op](self.theory, tree, args[0])
        key = (tree.op, tree.args[0].shape, *(arg.key for arg in args))
        symmetric = len(tree.shape) == 2 and is_symmetric(tree)
        result = self._with_signs(tree, self.theory.matrix(tree, key, args, symmetric))
        if tree.op == "max":
            self.theory.assume(result - args[0], ">=", "a maximum bounds each entry")
        return result

    def argument(self, poly: Poly, tree: Node) -> Poly:
        """One spelling for all arguments that are seen to be equal, whatever was learnt between them."""
        earlier = self._arguments.setdefault(tree.shape, {})
        if poly.key not in earlier:
            same = (other for other in earlier.values() if not self.theory.simplified(other - poly))
            earlier[poly.key] = next(same, None) or self.theory.simplified(poly)
        return earlier[poly.key]

    def opaque(self, tree: Node) -> Poly:
        """An atom of which nothing is known but the tree. Where that is undefined, it may have any value."""
        if _may_be_infinite(tree):
            raise Unsupported
        loops = tuple(index for index in dict.fromkeys(self.place.loops) if index in tree.free)
        scope = labelled(tree.shape) | {self.place.label(index): rounds(index) for index in loops}
        scope = {i: size for i, size in scope.items() if size is not ONE}
        sources = self.sources(tree)
        data = Opaque(tree, loops) if loops else tree
        atom = self.theory.atom((tree, loops, bool(sources)), scope, data, sources=sources, weight=1)
        return self._with_signs(tree, atom) if self.is_certain(tree) and not loops else atom

    def _with_signs(self, tree: Node, atom: Poly) -> Poly:
        if is_nonnegative(tree):
            self.theory.assume(atom, ">=", f"`{tree.op}` is not negative here")
        if is_psd(tree):
            linear.assume_psd(self.theory, atom, tree.shape[0], f"`{tree.op}` is positive semidefinite here")
        return atom

    def sources(self, tree: Node) -> frozenset[Node]:
        return frozenset(symbol for symbol in tree.free if symbol.op == "random" and self.place.averaged)

    def symbol(self, tree: Node) -> Poly:
        if sizes.is_integer_symbol(tree):
            return count(self.alphabet, tree)
        scope, domain = labelled(tree.shape), tree.domain
        if tree.op == "random":
            return random_atom(self.theory, tree, domain, scope, self.sources(tree), self)
        atom = self.theory.matrix(tree, tree, [], len(tree.shape) == 2 and is_symmetric(tree))
        return atom * identity(self.alphabet, tree.shape[0]) if domain.op == "diagonal" else atom

    def declare(self, symbol: Node) -> None:
        domain, reason = symbol.domain, f"the domain of {symbol.data}"
        for axis in symbol.shape:
            self.theory.assume(count(self.alphabet, axis) - 1, ">=", reason)
        super().declare(symbol)
        if domain.op in ("stiefel", "projector"):
            self.assume(apply("<=", *domain.args[::-1]), reason)
        if domain.op == "orthogonal" or (domain.op == "stiefel" and symbol.shape[0] is symbol.shape[1]):
            U, n = self(symbol), symbol.shape[0]
            self.theory.assume(matmul(U, U.T, n) - identity(self.alphabet, n), "==", reason)
            self.theory.assume(self(apply("det", symbol)) ** 2 - 1, "==", reason)

    def assume(self, statement: Node, reason: str) -> None:
        if statement.op != "all_over" or statement.args[1].op not in ("==", "<", "<="):
            return super().assume(statement, reason)
        with contextlib.suppress(Unsupported), self.at(self.entered(statement.args[0])):
            super().assume(statement.args[1], reason)
        return None

    def entered(self, index: Node) -> Place:
        """The place inside a loop."""
        if not self.theory.at_most(*index.domain.args[:2]):
            raise Unsupported
        certain = self.place.certain and self.theory.nonempty(rounds(index))
        return replace(self.place, loops=(*self.place.loops, index), certain=certain)

    def differences(self, left: Node, right: Node) -> tuple[list[Poly], Scope]:
        loops = {self.place.label(index): rounds(index) for index in self.place.loops}
        return [-self(left) + self(right)], labelled(left.shape or right.shape) | loops

    def goals(self, statement: Node) -> list[Goal]:
        """An inequality between arrays that is not evident is asked of one entry, which may be any."""
        goals = super().goals(statement)
        poly, relation = goals[0].poly, goals[0].relation
        if (
            relation == "=="
            or not poly.scope
            or self.theory.evident(self.theory.simplified(poly), strictly=relation == ">")
        ):
            return goals
        for label, size in poly.scope.items():
            self.declare(i := self.fresh("i", integer(0, Term(size) - 1)))
            poly = join([(poly, {label: 0})], self.alphabet.window(size, i, ONE, 0, 0))
        return [Goal(poly, relation), *goals[1:]]

    def assume_loewner(self, left: Node, right: Node, reason: str) -> None:
        if self.is_certain(side := left if left.shape else right):
            linear.assume_psd(self.theory, self.differences(left, right)[0][0], side.shape[0], reason)

    def loewner_goals(self, left: Node, right: Node) -> list[Goal]:
        gap, n = self.differences(left, right)[0][0], (left.shape or right.shape)[0]
        v = self(self.fresh("v", vector(Term(n))))
        return [Goal(gap - gap.T, "=="), Goal(matmul(v.T, matmul(gap, v, n), n), ">=")]

    def trees(self, op: str) -> list[tuple[Node, Place]]:
        """The trees with some operation that were read where they are sure to be defined."""
        return [(t, place) for t, place in self._memo if t.op == op and place.certain and not place.loops]
