"""The side condition that would make an undefined part of a claim defined."""

from __future__ import annotations

from collections.abc import Callable

from lemmacheck.language import Node, Proposition, Statement, Term, Undefined, plain, to_text
from lemmacheck.language.matrices import det

_NEEDS: dict[str, Callable[..., Statement]] = {
    "/": lambda a, b: b != 0,
    "log": lambda x: x > 0,
    "sqrt": lambda x: x >= 0,
    "**": lambda x, p: x > 0,
    "xlogy": lambda x, y: y > 0,
    "logdet": lambda A: det(A) > 0,
    "inv": lambda A: det(A) != 0,
    "eigvals": lambda A: A == A.T,
    "eigvecs": lambda A: A == A.T,
    "powm": lambda A, t: A >> 0,
    "sqrtm": lambda A: A >> 0,
    "logm": lambda A: (A >> 0) & (det(A) > 0),
}


def as_written(proposition: Proposition, cause: Undefined) -> Node | None:
    """The part that had no value, with the names that the author gave it."""
    parts = (tree for tree in proposition.nodes if cause.tree is not None and tree.op == cause.tree.op)
    return next((tree for tree in parts if plain(tree) is cause.tree), cause.tree)


def describe(proposition: Proposition, cause: Undefined) -> str:
    if (part := as_written(proposition, cause)) is None:
        return str(cause)
    sentence = f"`{to_text(part)}` can be undefined ({cause})"
    if part.op in _NEEDS and not (part.op == "/" and part.args[1].shape):
        return f"{sentence}; it needs `{_NEEDS[part.op](*map(Term, part.args))}`"
    return sentence
