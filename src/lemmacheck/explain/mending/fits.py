"""Edits to an equation that are read off from what it misses by: a coefficient, a term, or two slips at once."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.explain.mending import slips
from lemmacheck.explain.mending.drafts import Draft
from lemmacheck.explain.mending.edits import Edit, Stock
from lemmacheck.explain.mending.roles import is_term
from lemmacheck.explain.mending.slips import constant
from lemmacheck.explain.mending.substance import relations
from lemmacheck.explain.syntax import Phrase, Piece, infix
from lemmacheck.language import sizes

_ACCURACY = 1e-7
_LARGEST = 100  # of a numerator or a denominator
_MOST_PROBES = 60
_MOST_PAIRS = 12
_PAIRED = 1.5  # the dearest edit that may be one of two


def _sides(draft: Draft, variant: Draft) -> Array | None:
    """The left sides and the right sides of a variant's equations, at the draft's first batch."""
    if not (draft.batches and draft.shares_variables(variant)):
        return None
    batch, equations = draft.batches[0], list(relations(variant.meaning.proposition.goal))
    if not equations or any(tree.op != "==" for tree in equations):
        return None
    draft.desk.work += variant.meaning.work(batch.sizes).of(batch.cases)
    sides = np.concatenate([np.reshape(batch.sides(variant.meaning, tree), (2, -1)) for tree in equations], 1)
    return sides if np.isfinite(sides).all() else None


def _is_small(errors: Array, misses: Array) -> Array:
    result: Array = np.abs(errors).max(-1) < _ACCURACY * np.abs(misses).max()
    return result


def _multiple(draft: Draft, piece: Piece, probe: Phrase) -> Fraction | None:
    """How many times the change that a probe makes is just what the equation misses."""
    before = _sides(draft, draft)
    after = (
        None if before is None else _sides(draft, draft.edited(Edit(slips.LAST_RESORT, (piece.becomes(probe),))))
    )
    if before is None or after is None or before.shape != after.shape:
        return None
    miss = before[1] - before[0]
    change = miss - (after[1] - after[0])
    if not (np.isfinite(times := miss @ change / (change @ change)) and abs(times) <= _LARGEST):
        return None
    simple = Fraction(times).limit_denominator(_LARGEST)
    return simple if simple and _is_small(miss - float(simple) * change, miss) else None


def _scaled(factor: Fraction, term: Phrase) -> Phrase:
    above = term if factor.numerator == 1 else infix(constant(Fraction(factor.numerator)), "*", term)
    return above if factor.denominator == 1 else infix(above, "/", constant(Fraction(factor.denominator)))


def _coefficients(draft: Draft, cost: float) -> Iterator[Edit]:
    for piece in draft.lines[-1].piece:
        value = sizes.constant(piece.tree) if piece.kind == "number" and piece.tree else None
        if value and (times := _multiple(draft, piece, constant(2 * value))):
            # A number may stand above the line or below it.
            factors = [1 + times, *([1 / (1 - times / 2)] if times != 2 else [])]
            yield from (Edit(cost, (piece.becomes(constant(value * f)),)) for f in factors if f > 0)
        elif value is None and is_term(piece):
            times = _multiple(draft, piece, _scaled(Fraction(2), piece))
            if times and times > -1:
                yield Edit(cost + 0.1, (piece.becomes(_scaled(1 + times, piece)),))


def _terms(draft: Draft, cost: float) -> Iterator[Edit]:
    """A term left out, such as that of a square which mixes its parts."""
    goal = draft.lines[-1].piece
    if goal.kind != "relation" or (side := goal.parts[-1]).tree is None:
        return
    axes = len(side.tree.shape)
    parts = {p.text: p for p in goal if p.tree and p.kind not in ("number", "+", "-") and p.parent is not goal}
    factors = [p for p in Stock.of(draft.lines[-1]).factors if p.text in parts]
    terms: list[Phrase] = [Phrase("1"), *(p for p in parts.values() if p.may_have_axes(axes))]
    for a, b in itertools.product(factors, repeat=2):
        if 0 < a.axes and 0 < b.axes and a.axes + b.axes - 2 == axes:
            terms.append(infix(a, "@", b))
        elif a.axes == 0 and b.axes == axes and (axes or a.text < b.text):
            terms.append(infix(a, "*", b))
    for term in terms[:_MOST_PROBES]:
        if times := _multiple(draft, side, infix(side, "+", term)):
            added = constant(abs(times)) if term.text == "1" else _scaled(abs(times), term)
            yield Edit(cost, (side.becomes(infix(side, "+" if times > 0 else "-", added)),))


def _pairs(draft: Draft, cost: float) -> Iterator[Edit]:
    """Two edits whose effects add up, or multiply, to what is missed. No pair has to be tried to see that."""
    if (before := _sides(draft, draft)) is None:
        return
    tried = [
        (edit, sides)
        for edit in sorted(slips.edits(draft.lines), key=lambda edit: edit.cost)
        if edit.cost <= _PAIRED
        and (sides := _sides(draft, draft.edited(edit))) is not None
        and sides.shape == before.shape
    ]
    found: list[tuple[Edit, Edit]] = []
    for measure in (np.subtract, _log_ratio) if tried else ():
        miss = measure(*before)
        changes = np.array([measure(*sides) - miss for _, sides in tried])
        for k, (edit, _) in enumerate(tried):
            partners = np.flatnonzero(_is_small(miss + changes[k] + changes[:k], miss))
            found += [(tried[j][0], edit) for j in partners if not tried[j][0].overlaps(edit)]
    for a, b in sorted(found, key=lambda pair: pair[0].cost + pair[1].cost)[:_MOST_PAIRS]:
        yield Edit(cost + (a.cost + b.cost) / 50, a.splices + b.splices)


def _log_ratio(left: Array, right: Array) -> Array:
    result: Array = np.log(np.abs(left / right))
    return result


# Each with the cost at which it is looked for.
FITS: tuple[tuple[float, Callable[[Draft, float], Iterator[Edit]]], ...] = (
    (1.45, _coefficients),
    (1.75, _terms),
    (2.2, _pairs),
)
