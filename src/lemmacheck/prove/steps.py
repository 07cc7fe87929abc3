"""A checked derivation as a few steps that a student could follow."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lemmacheck.language import (
    IllFormed,
    Node,
    Proposition,
    Term,
    apply,
    conjuncts,
    plain,
    substitute,
    to_latex,
    to_text,
)
from lemmacheck.language.arithmetic import sum_entries
from lemmacheck.language.arrays import ones
from lemmacheck.language.tree import ONE, ZERO
from lemmacheck.prove.kernel import moves
from lemmacheck.prove.kernel.algebra import ROW, Poly
from lemmacheck.prove.kernel.checker import FAILURES, Replay
from lemmacheck.prove.kernel.meaning.entries import Entries
from lemmacheck.prove.kernel.meaning.relations import Goal
from lemmacheck.prove.kernel.meaning.scalars import applied
from lemmacheck.prove.kernel.moves import Move, Piece
from lemmacheck.prove.kernel.theory import Fact, Lemma, Theory, Use
from lemmacheck.prove.notation import to_tree

_LONGEST = 12  # terms in a formula that is shown
_MOST_FACTS = 4  # shown in one step
_MOST_PARTS = 4  # derivations that are shown
_MOST_GOALS = 2  # of each

_WRITTEN_OUT = {
    "eigvals": "The eigenvalues are the roots of the characteristic polynomial",
    "svdvals": "The singular values are the roots of the eigenvalues of the Gram matrix",
    "det": "Expand the determinant",
    "inv": "The inverse is the adjugate over the determinant",
}

Line = tuple[str, Node | None]  # a reason and a formula, unless that is too long to show


@dataclass(frozen=True)
class Step:
    reason: str
    latex: str
    text: str


def steps(proposition: Proposition, replays: list[Replay]) -> tuple[Step, ...]:
    names = {plain(definition): definition for definition in proposition.definitions if plain(definition).args}
    names = {tree: name for tree, name in names.items() if tree.op not in ("variable", "random")}
    lines: list[tuple[str, Node]] = []
    for replay in replays[:_MOST_PARTS]:
        try:
            shown = list(_derivation(proposition, replay, alone=len(replays) == 1))
        except FAILURES:
            shown = [("Expand, and use the hypotheses", None)]
        lines += _merged(shown, replay.sequent.goal)
    if len(replays) > _MOST_PARTS:
        lines.append((f"The other {len(replays) - _MOST_PARTS} parts go the same way", proposition.goal))
    return tuple(Step(reason, to_latex(tree := _named(formula, names)), to_text(tree)) for reason, formula in lines)


def _named(tree: Node, names: dict[Node, Node]) -> Node:
    try:
        return substitute(tree, names)
    except IllFormed:
        return tree


def _merged(lines: list[Line], goal: Node) -> Iterator[tuple[str, Node]]:
    """A line with no formula lends its reason to the next."""
    reasons: list[str] = []
    for reason, formula in lines:
        reasons.append(reason)
        if formula is not None:
            yield ". ".join(reasons), formula
            reasons = []
    if reasons:
        yield ". ".join([*reasons, "This gives"]), goal


def _derivation(proposition: Proposition, replay: Replay, *, alone: bool) -> Iterator[Line]:
    sequent, theory = replay.sequent, replay.meaning.theory
    if not alone or sequent.goal is not proposition.plain.goal:
        added = [h for h in sequent.hypotheses[sequent.standing :] if h not in conjuncts(proposition.plain.goal)]
        yield "To show", apply("implies", _all(added), sequent.goal) if added else sequent.goal
    yield from _written_out(replay.meaning) if isinstance(replay.meaning, Entries) else ()
    if used := _facts(theory, (use for answer in replay.derivation.answers for use in answer)):
        yield _using("Simplify the arguments", used)
    scripts = [(trail, script) for trail, script in zip(replay.goals, replay.derivation.moves, strict=True)]
    scripts = [script for script in scripts if script[0][0].poly]
    if not scripts:
        yield _expansion(replay)
    elif sequent.goal.op == "<<":
        yield "The difference of the sides must be symmetric, with a quadratic form that is never negative", None
    for trail, script in scripts[:_MOST_GOALS]:
        yield "Expand, and bring every term to one side", _formula(trail[0])
        for move, before, after in zip(script, trail, trail[1:], strict=False):
            yield from _move(theory, move, before, after)
        if trail[-1].poly:
            yield "The known signs and bounds of these terms settle it", None
        if scripts[1:]:
            yield "So", _formula(trail[0])
    if len(scripts) > _MOST_GOALS:
        yield "The other entries go the same way", None


def _written_out(entries: Entries) -> Iterator[Line]:
    """The values of the first few matrix functions at fixed sizes."""
    for tree in [tree for tree in entries.memo if tree.op in _WRITTEN_OUT][:_MOST_GOALS]:
        values = entries.memo[tree][..., 0]
        if sum(len(value.terms) for value in values.flat) <= _LONGEST:
            literal = np.vectorize(lambda value: Term(to_tree(value)), otypes=[object])(values).tolist()
            yield _WRITTEN_OUT[tree.op], (Term(tree) == literal).node


def _expansion(replay: Replay) -> Line:
    goal = replay.sequent.goal
    side = max(goal.args, key=lambda tree: (len(tree.shape), tree.weight))
    if replay.derivation.entrywise and side.shape:
        return "Written out entry by entry, the two sides agree", goal
    ((value,), scope) = replay.meaning.differences(ZERO, side)
    if len(value.terms) > _LONGEST or len(scope) != len(side.shape):
        return "Expanded, the two sides have the same terms", goal
    return "Both sides expand to the same terms", apply("==", side, to_tree(value, scope))


def _all(statements: Iterable[Node]) -> Node:
    return functools.reduce(functools.partial(apply, "and"), statements)


def _formula(goal: Goal | Fact) -> Node | None:
    if len(goal.poly.terms) > _LONGEST or len(goal.poly.scope) > 2:
        return None
    if isinstance(goal, Goal):
        return apply(goal.relation, to_tree(goal.poly), ZERO)
    left = Poly(goal.poly.alphabet, {m: c for m, c in goal.poly.terms.items() if c > 0})
    sides = [to_tree(side, goal.poly.scope) for side in (left, left - goal.poly)]
    return apply(goal.relation, *(sorted(sides, key=lambda side: -side.weight) if goal.relation == "==" else sides))


def _facts(theory: Theory, uses: Iterable[Use]) -> list[Fact]:
    """The facts that some uses rest on, through any lemmas."""
    pending, seen = [use.source for use in uses], set[int | Lemma]()
    while pending:
        if (source := pending.pop()) not in seen:
            seen.add(source)
            pending += [] if isinstance(source, int) else [use.source for use in source.uses]
    return [theory.facts[k] for k in sorted(source for source in seen if isinstance(source, int))]


def _using(verb: str, facts: list[Fact]) -> Line:
    formulas = [formula for fact in facts[:_MOST_FACTS] if (formula := _formula(fact))]
    reasons = "; ".join(dict.fromkeys(fact.reason for fact in facts))
    among = ", among them" if 0 < len(formulas) < len(facts) else ""
    return f"{verb} with what is known ({reasons}){among}", _all(formulas) if formulas else None


def _move(theory: Theory, move: Move, before: Goal, after: Goal) -> Iterator[Line]:
    match move:
        case moves.Rewrite(uses) if not uses:
            return
        case moves.Rewrite(uses):
            yield _using("Rewrite", _facts(theory, uses))
            reason = "That leaves"
        case moves.Squares(pieces):
            signs = sorted({k for piece in pieces for k in (*dict(piece.weights), *dict(piece.forms).values())})
            yield from [_using("Weight some squares", [theory.facts[k] for k in signs])] if signs else []
            yield "Complete the squares, which are never negative", _squares(theory, before, pieces)
            return
        case moves.Multiply(which, label):
            matrix = to_text(to_tree(theory.invertible[which][0]))
            reason = f"Multiply on the {'left' if label == ROW else 'right'} by the invertible matrix {matrix}"
        case moves.Clear(name):
            reason = f"Clear the denominator {to_text(to_tree(applied(theory, name, 'reciprocal')[0]))}"
        case moves.Scale(fact):
            reason = f"Multiply by {to_text(to_tree(theory.facts[fact].poly))}, which is positive"
        case moves.Split(size, cuts):
            reason = f"Split each index below {to_text(size)} at {', '.join(map(to_text, cuts))}"
        case moves.Square():
            reason = "Compare the squares of the two sides"
        case _:
            reason = "Apply the laws of the elementary functions"
    if after.poly:
        yield reason, _formula(after)
    else:
        yield ("" if reason == "That leaves" else f"{reason}. ") + "Every term cancels", None


def _squares(theory: Theory, goal: Goal, pieces: tuple[Piece, ...]) -> Node | None:
    if sum(len(piece.root) for piece in pieces) > 2 * _LONGEST or len(goal.poly.terms) > _LONGEST:
        return None
    total = functools.reduce(Term.__add__, (_piece(theory, piece) for piece in pieces))
    return apply("==", to_tree(goal.poly), total.node)


def _piece(theory: Theory, piece: Piece) -> Term:
    root = Poly(theory.alphabet, piece.root)
    weights = [theory.facts[k].poly.at(dict(labels)) for k, labels in piece.weights]
    scope = dict(piece.scope) | {i: size for part in weights for i, size in part.scope.items()}
    if len(scope) > 2 or (piece.forms and (len(scope) > 1 or any(weight.scope for weight in weights))):
        return Term(to_tree(piece.value(theory)))
    x = Term(to_tree(root, scope))
    x = x * ones(*map(Term, scope.values())) if scope and not x.shape and not any(w.scope for w in weights) else x
    inner = [Term(to_tree(weight, scope)) for weight in weights if weight.scope]
    if piece.forms:
        square = x @ Term(to_tree(theory.facts[piece.forms[0][1]].poly)) @ x
    elif inner:
        square = sum_entries(functools.reduce(Term.__mul__, inner if x.node is ONE else [*inner, x**2]))
    else:
        square = Term(apply("norm", x.node)) ** 2 if scope else x if x.node is ONE else x**2
    outer = [Term(to_tree(part)) for part in (theory.number(piece.scale), *weights) if not part.scope]
    return functools.reduce(Term.__mul__, [f for f in (*outer, square) if f.node is not ONE] or [square])
