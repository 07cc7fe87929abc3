"""Integrals in one variable."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from lemmacheck.language import binders
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.logic import where
from lemmacheck.language.registry import build, builds, public
from lemmacheck.language.terms import Operand, Statement, Term, term

_USAGE = "as in `integral(exp(-x) for x in real(0, inf))`"


@builds("integral_over")
def _integral_over(x: Term, body: Operand) -> Term:
    if x.node.domain.op != "real":
        raise IllFormed(f"`integral` runs over an interval, {_USAGE}")
    return build("integral_over", term(body).node.shape, x, term(body))


@public
def integral(integrand: Iterator[Operand]) -> Term:
    """The integral of a generator over `real(a, b)`. It changes sign with the order of the ends."""
    items, opened = binders.run(integrand) if isinstance(integrand, Iterator) else ([], [])
    if not opened:
        raise IllFormed(f"`integral` takes a generator over an interval, {_USAGE}")

    def enclose(body: Term, item: Term | Statement) -> Term:
        return where(item, body, 0) if isinstance(item, Statement) else _integral_over(item, body)

    return functools.reduce(enclose, reversed(opened), term(items[0]))
