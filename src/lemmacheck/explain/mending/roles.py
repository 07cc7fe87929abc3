"""The part that a piece plays in its formula, which decides the slips that can befall it."""

from __future__ import annotations

from lemmacheck.explain.syntax import Piece

PRODUCTS, SUMS = ("*", "/", "@"), ("+", "-")


def role(piece: Piece) -> str:
    """Whether a piece is a "count", a "factor" of a product, a whole "term", or some other "operand"."""
    outer = piece.parent
    if outer is None:
        return "term"
    if (
        outer.kind == "slice"
        or (outer.kind == "index" and piece is not outer.parts[0])
        or outer.name in ("range", "eye", "ones", "zeros")
        or role(outer) == "count"
    ):
        return "count"
    if outer.kind in PRODUCTS:
        return "factor"
    is_exponent = outer.kind == "**" and piece.kind != "number" and piece is outer.parts[1]
    return "term" if is_exponent or outer.kind in (*SUMS, "relation", "call", "loop", "list") else "operand"


def is_term(piece: Piece) -> bool:
    """Whether a factor in front of it would be a slip of its own."""
    return role(piece) == "term" and piece.may_have_axes(0, 1, 2) and piece.name != "range" and piece.text != "0"


def is_square(piece: Piece) -> bool:
    return piece.may_have_axes(2) and (piece.tree is None or len(set(piece.tree.shape)) == 1)
