"""Which moves to try on one goal."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator

from lemmacheck.language import Node
from lemmacheck.language.tree import ZERO
from lemmacheck.prove.kernel import checker, elementary, moves
from lemmacheck.prove.kernel.algebra import COLUMN, ROW, Poly, Terms
from lemmacheck.prove.kernel.meaning.relations import Goal
from lemmacheck.prove.kernel.meaning.scalars import applied, quotients
from lemmacheck.prove.kernel.moves import Move
from lemmacheck.prove.kernel.network import Exhausted, Unsupported, plus
from lemmacheck.prove.search.rewriting import Rewriter
from lemmacheck.prove.search.squares import sum_of_squares

_DEPTH = 3  # of moves that may have to be taken back
_ROUNDS = {"==": 8, ">=": 2, ">": 2}  # of learning from overlaps


class Tactics:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter, self.theory, self.alphabet = rewriter, rewriter.theory, rewriter.alphabet
        self._not_squares: set[object] = set()

    def script(self, goal: Goal) -> tuple[Move, ...]:
        """Try the moves with the rules as they stand, and again each time that overlaps have added half as many."""
        for _ in range(_ROUNDS[goal.relation]):
            if (script := self._moves(goal, _DEPTH)) is not None:
                return script
            known = len(self.rewriter.rules)
            while len(self.rewriter.rules) < known + 4 + known // 2 and self.rewriter.complete():
                if not self.rewriter.reduce(goal.poly)[0]:
                    break
            if len(self.rewriter.rules) == known:
                break
        raise Unsupported

    def _moves(self, goal: Goal, depth: int) -> tuple[Move, ...] | None:
        if checker.is_closed(self.theory, goal):
            return ()
        poly, uses = self.rewriter.reduce(goal.poly)
        done: tuple[Move, ...] = (moves.Rewrite(uses),) if uses else ()
        if checker.is_closed(self.theory, goal := Goal(poly, goal.relation)):
            return done
        if goal.relation != "==" and not poly.scope and (squares := self._squares(goal)):
            return done + squares
        for move, cost in self._options(goal):
            if depth >= cost:
                with contextlib.suppress(Unsupported):
                    if (rest := self._moves(move(self.theory, goal), depth - cost)) is not None:
                        return (*done, move, *rest)
        return None

    def _squares(self, goal: Goal) -> tuple[Move, ...] | None:
        if goal.poly.key in self._not_squares:
            return None
        self._not_squares.add(goal.poly.key)
        allowed = self.alphabet.work // 2
        self.alphabet.work -= allowed
        try:
            pieces = sum_of_squares(self.rewriter, goal)
        except Exhausted:
            pieces = None
        self.alphabet.work += allowed
        if pieces is None:
            return None
        rest = (move := moves.Squares(pieces))(self.theory, goal)
        poly, uses = self.rewriter.reduce(rest.poly)
        closed = checker.is_closed(self.theory, Goal(poly, rest.relation))
        return (move, moves.Rewrite(uses)) if closed else None

    def _options(self, goal: Goal) -> Iterator[tuple[Move, int]]:
        """The moves worth trying, each with the depth that it costs."""
        names = sorted({name for name, _ in goal.poly.factors}, reverse=True)
        scalars = [name for name in names if not self.alphabet.letters[name].axes]
        if quotient := next(iter(quotients(self.theory, goal.poly)), None):
            yield moves.Clear(quotient), 0
            return
        if goal.relation == "==":
            yield from ((move, 1) for move in self._multiplications(goal))
        if split := self._split(names):
            yield split, 1
        if any(applied(self.theory, name, "sqrt", "abs") for name in scalars) and not goal.poly.scope:
            yield from ((moves.Square(side), 1) for side in self._larger_sides(goal))
        if goal.relation == "==":
            yield from ((moves.Scale(k), 2) for k in self._cancelled(names))
        if goal.relation == "==" and any(
            applied(self.theory, name, *elementary.TRANSCENDENTAL) for name in scalars
        ):
            yield moves.Elementary(), _DEPTH

    def _multiplications(self, goal: Goal) -> Iterator[Move]:
        """By each matrix whose inverse stands at an end of some term."""
        for which, (_, inverse) in reversed(list(enumerate(self.theory.invertible))):
            names = {name for name, _ in inverse.factors}
            for label in (ROW, COLUMN):
                if any(name in names and label in labels for name, labels in goal.poly.factors):
                    yield moves.Multiply(which, label)

    def _cancelled(self, names: list[str]) -> Iterator[int]:
        """The positive scalars that stand beside some of these atoms in the largest term of a rule."""
        for k, fact in enumerate(self.theory.facts):
            if fact.relation == ">" and not fact.poly.scope:
                own = {name for name, _ in fact.poly.factors}
                if any(
                    own & rule.names.keys() and set() < rule.names.keys() - own <= set(names)
                    for rule in self.rewriter.rules
                ):
                    yield k

    def _split(self, names: list[str]) -> moves.Split | None:
        """At the ends of the windows into the longest axis that has any, as far as their order is known."""
        windows = [letter for name in names if (letter := self.alphabet.letters[name]).kind == "window"]
        if not windows:
            return None
        size = functools.reduce(lambda a, b: b if self.theory.at_most(a, b) else a, (w.axes[0] for w in windows))
        cuts: list[Node] = []
        for end in (end for w in windows if w.axes[0] is size for end in (w.data[0], plus(*w.data))):
            below = [cut for cut in cuts if self.theory.at_most(cut, end)]
            if end not in (ZERO, size, *cuts) and all(self.theory.at_most(end, cut) for cut in cuts[len(below) :]):
                cuts.insert(len(below), end)
        return moves.Split(size, tuple(cuts))

    def _larger_sides(self, goal: Goal) -> Iterator[Terms]:
        """The terms that are plainly not negative: those with a root, or all."""
        terms = {m: c for m, c in goal.poly.terms.items() if self.theory.evident(Poly(self.alphabet, {m: c}))}
        rooted = {
            m: c for m, c in terms.items() if any(applied(self.theory, part[0][0], "sqrt", "abs") for part in m)
        }
        yield from [rooted, terms] if rooted and rooted != terms else [terms]
