"""The search for a certificate. Nothing here is trusted."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace

from lemmacheck.language import Node, apply, sizes, walk
from lemmacheck.language.tree import ZERO
from lemmacheck.prove.kernel import checker
from lemmacheck.prove.kernel.algebra import Poly
from lemmacheck.prove.kernel.checker import FAILURES, Both, Certificate, Derivation, Either
from lemmacheck.prove.kernel.sequents import Sequent, is_decidable
from lemmacheck.prove.kernel.theory import Theory, Use
from lemmacheck.prove.search.rewriting import Rewriter
from lemmacheck.prove.search.tactics import Tactics

_FEW_ENTRIES = 6  # in all the variables together


@dataclass
class Search:
    work: int  # what is left, in units of about a microsecond
    entrywise: bool = False  # whether to work entry by entry only

    def certificate(self, sequent: Sequent, splits: int = 2) -> Certificate | None:
        if self.work <= 0:
            return None
        if sequent.goal.op == "and":
            return self._both(sequent.halves(), None, splits)
        if sequent.goal.op == "or":
            for half, part in enumerate(sequent.halves()):
                # One half may well be false, so it has only a share of the work.
                share = replace(self, work=(allowed := self.work // 4))
                inner = share.certificate(part, 0)
                self.work -= allowed - share.work
                if inner:
                    return Either(half, inner)
        else:
            for entrywise in (True,) if self.entrywise else _meanings(sequent):
                if derivation := self._derivation(sequent, entrywise):
                    return derivation
        if splits and (condition := _condition(sequent)):
            return self._both(sequent.cases(condition), condition, splits - 1)
        return None

    def _both(self, parts: tuple[Sequent, Sequent], condition: Node | None, splits: int) -> Both | None:
        first = self.certificate(parts[0], splits)
        second = first and self.certificate(parts[1], splits)
        return Both(first, second, condition) if first and second else None

    def _derivation(self, sequent: Sequent, entrywise: bool) -> Derivation | None:
        """One attempt has most of the work that is left, so that another can follow."""
        answers: list[tuple[Use, ...]] = []
        rewriters = functools.cache(Rewriter)

        def advice(theory: Theory, poly: Poly) -> tuple[Use, ...]:
            answers.append(rewriters(theory).reduce(poly)[1])
            return answers[-1]

        theory = Theory(allowed := self.work * 3 // 4, advice)
        try:
            goals = checker.meaning(theory, entrywise).read(sequent)
            scripts = tuple(Tactics(rewriters(theory)).script(goal) for goal in goals)
        except FAILURES:
            return None
        finally:
            self.work -= 1000 + allowed - theory.alphabet.work
        return Derivation(entrywise, tuple(answers), scripts)


def _meanings(sequent: Sequent) -> tuple[bool, ...]:
    """Whether each attempt works entry by entry, which needs fixed sizes."""
    trees = list(walk(*sequent.symbols, *sequent.hypotheses, sequent.goal))
    if any(symbol.op != "bound" for tree in trees for axis in tree.shape for symbol in axis.free):
        return (False,)
    if not any(tree.shape or tree.is_binder for tree in trees):
        return (False,)
    unknowns = sum(math.prod(sizes.dimensions(symbol, {})) for symbol in sequent.symbols if symbol.shape)
    return (True, False) if unknowns <= _FEW_ENTRIES else (False, True)


def _condition(sequent: Sequent) -> Node | None:
    """A comparison on which the goal branches, and which no hypothesis has settled."""
    conditions = []
    for tree in walk(sequent.goal):
        if tree.op == "where":
            conditions.append(tree.args[0])
        elif tree.op in ("abs", "sign", "maximum", "minimum") and not tree.shape:
            conditions.append(apply("<=", *tree.args) if tree.args[1:] else apply("<=", ZERO, *tree.args))
    if sequent.goal.op == "or" or any(tree.op == "stack" for tree in walk(sequent.goal)):
        conditions += [apply("<=", ZERO, x) for x in sequent.symbols if x.domain.op == "real"]
    settled = {frozenset(hypothesis.args) for hypothesis in sequent.hypotheses}
    usable = (c for c in conditions if is_decidable(c) and c.free <= set(sequent.symbols))
    return next((c for c in usable if frozenset(c.args) not in settled), None)
