"""Conditional means. What is known is held at a placeholder while the rest is averaged, and then filled in."""

from __future__ import annotations

import functools
import operator

from lemmacheck import math as m
from lemmacheck.chance.laws import law
from lemmacheck.chance.routes import polynomials
from lemmacheck.chance.routes.forms import regrouped
from lemmacheck.chance.routes.summaries import are_normal
from lemmacheck.chance.trees import averages, bound, randoms, replace
from lemmacheck.language import DEFINITIONS, IllFormed, Node, Term, apply, definition, plain, to_text, transform
from lemmacheck.language.laws import is_arbitrary
from lemmacheck.language.registry import operation
from lemmacheck.language.standard import standardised
from lemmacheck.language.tree import node

# From a placeholder, a body and a value: the body, with the placeholder at that value.
_held = operation("held_over", lambda placeholder, body, value: body.node.shape)


def unconditioned(tree: Node) -> Node:
    """A tree whose only averages are `prob` and `expect`."""

    def rule(part: Node) -> Node:
        if part.is_average and part.op in DEFINITIONS:
            return unconditioned(plain(definition(part)))
        return _given(part.args[0], {y: y for y in part.given}).node if part.op == "expect_given" else part

    return transform(tree, rule)


def filled_in(held: Node) -> Node:
    """A placeholder is needed only while some average mentions it."""
    placeholder, body, value = held.args
    needed = any(placeholder in average.free for average in averages(body))
    return held if needed else replace(body, {placeholder: value})


def _placeholder(known: Node, x: Node) -> Term:
    return bound(node("value", known.shape, known.shape), apply("sum", apply("+", apply("sum", known), x)))


def _given(x: Node, known: dict[Node, Node]) -> Term:
    """`known` maps what is given to its form with the placeholders so far."""
    known = {y: form for y, form in known.items() if form.is_random}
    if not known:
        return m.expect(Term(x))
    for y, form in known.items():
        if form.op == "random" and not is_arbitrary(form) and not form.domain.is_random:
            held = {form: _placeholder(form, x).node}
            rest = _given(replace(x, held), {other: replace(part, held) for other, part in known.items()})
            return _held(Term(held[form]), rest, Term(y))
    places = {form: _placeholder(form, x) for form in known.values()}
    body = _discrete(x, places) if all(_is_discrete(standardised(y)) for y in places) else _normal(x, places)
    return functools.reduce(lambda inner, y: _held(places[known[y]], inner, Term(y)), known, body)


def _is_discrete(tree: Node) -> bool:
    if tree.op == "random":
        return is_arbitrary(tree) or law(tree).integer
    return not tree.is_random or tree.op in ("sign", "floor") or tree.truth or all(map(_is_discrete, tree.args))


def _discrete(x: Node, places: dict[Node, Term]) -> Term:
    event = functools.reduce(operator.and_, (Term(y) == at for y, at in places.items()))
    return m.expect(m.where(event, Term(x), 0)) / m.prob(event)


def _normal(x: Node, places: dict[Node, Term]) -> Term:
    """Given a linear function of them, normal entries are what they were, plus their regression on its surprise."""
    for part in places:
        y = regrouped(standardised(part))
        arrays = (y, *randoms(y))
        if (
            not are_normal(y)
            or any(len(a.shape) > 1 for a in arrays)
            or polynomials.degree(y, frozenset(arrays[1:])) > 1
        ):
            raise IllFormed(
                f"`given` takes declared or discrete quantities, or linear functions of normal vectors; "
                f"`{to_text(part)}` is none of these"
            )
    known = m.block([Term(standardised(y)) for y in places])
    surprise = m.pinv(m.cov(known)) @ (m.block(list(places.values())) - known)
    moved = {z: (Term(z) + m.cov(Term(z), known) @ surprise).node for z in randoms(known.node)}
    return Term(unconditioned(plain(m.expect(Term(replace(standardised(x), moved))).node)))
