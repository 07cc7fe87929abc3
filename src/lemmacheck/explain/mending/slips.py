"""The slips that people make in a formula, each undone. A cost says how rare a slip is: the commonest cost 1."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from lemmacheck.explain.mending.edits import Change, Edit, Quantity, Rule, Stock, applied
from lemmacheck.explain.mending.roles import PRODUCTS, SUMS, is_square, is_term, role
from lemmacheck.explain.syntax import Line, Phrase, Piece, Splice, call, infix
from lemmacheck.language import number, sizes, to_text
from lemmacheck.language.text import Binding
from lemmacheck.language.tokens import Token

LAST_RESORT = 5.0  # the cost of an edit that only weakens a claim
_ONE, _TWO = Phrase("1"), Phrase("2")
_NORMS = ("abs", "norm", "opnorm", "nucnorm")
_SIGNS = {
    "+": {"-": 1.0, "*": 2.0},
    "-": {"+": 1.0, "*": 2.0},
    "*": {"/": 1.4, "@": 1.0, "+": 1.35, "-": 1.35},  # a sign that is lost leaves a product
    "/": {"*": 1.4},
    "@": {"*": 1.5, "+": 2.2},
    "<": {"<=": 0.8, ">": 1.0, ">=": 1.3, "<<": 1.5},
    ">": {">=": 0.8, "<": 1.0, "<=": 1.3, ">>": 1.5},
    "<=": {">=": 1.0, "<<": 1.2},
    ">=": {"<=": 1.0, ">>": 1.2},
    "<<": {">>": 1.0},
    ">>": {"<<": 1.0},
    "==": dict.fromkeys(("<=", ">="), LAST_RESORT) | dict.fromkeys(("<<", ">>"), LAST_RESORT + 0.1),
}
# Functions that are written for one another.
_KIN = (
    ("norm", "opnorm", "nucnorm"),
    ("opnorm", "spectral_radius"),
    ("max", "min"),
    ("maximum", "minimum"),
    ("sup", "inf"),
    ("sum", "mean", "prod"),
    ("det", "logdet"),
    ("inv", "pinv"),
    ("eigvals", "svdvals"),
    ("sin", "cos"),
    ("sinh", "cosh"),
    ("exp", "expm"),
    ("log", "logm"),
    ("sqrt", "sqrtm"),
    ("abs", "absm"),
    ("floor", "ceil"),
    ("expect", "var"),
    ("var", "cov"),
    ("all", "any"),
    ("eye", "ones"),
)
# And those that are further apart.
_STRANGERS = {
    "abs": "norm",
    "norm": "abs",
    "exp": "log",
    "log": "exp",
    "trace": "det",
    "det": "trace",
    "sum": "max",
    "max": "sum",
}


def edits(lines: list[Line], is_misfit: bool = False) -> Iterator[Edit]:
    """A relation between a scalar and an array is taken for a misfit too."""
    goal = lines[-1].piece
    shapes = {side.tree.shape for side in goal.parts if side.tree and side.kind != "number"}
    return applied(_RULES, lines, is_misfit or (goal.kind == "relation" and len(shapes) > 1))


def _retyped(token: Token, text: str) -> list[Splice]:
    return [Splice(token.start, token.end, text)]


def constant(value: Fraction) -> Phrase:
    tree = number(value)
    return Phrase(to_text(tree), {"/": Binding.PRODUCT, "neg": Binding.SIGN}.get(tree.op, Binding.ATOM))


def _negated(piece: Phrase) -> Phrase:
    return Phrase("-" + piece.within(Binding.PRODUCT), min(max(piece.binding, Binding.PRODUCT), Binding.SIGN))


def _sign(piece: Piece, stock: Stock) -> Iterator[Change]:
    for token in piece.signs if piece.kind in (*_SIGNS, "relation") else ():
        yield from ((cost, _retyped(token, other)) for other, cost in _SIGNS.get(token.text, {}).items())
    follows_sign = piece.parent and piece.parent.kind in SUMS and piece is piece.parent.parts[1]
    if piece.kind == "neg":
        yield 1.0, piece.parts[0]
    elif is_term(piece) and not follows_sign and not piece.text.startswith("-"):
        yield 1.2, _negated(piece)


def _number(piece: Piece, stock: Stock) -> Iterator[Change]:
    if piece.kind == "number" and piece.tree and (value := sizes.constant(piece.tree)) is not None:
        others = {2 * value: 1.2, value / 2: 1.2 + 0.3 * (value % 2 != 0)}
        others |= {value + 1: 1.25, value - 1: 1.25} if value.denominator == 1 else _roundings(value)
        is_count, is_exponent = role(piece) == "count", bool(piece.parent and piece.parent.kind == "**")
        for other, cost in others.items():
            if (
                other != value
                and (other > 0 or is_count)
                and not (other == 1 and (is_exponent or role(piece) == "factor"))
            ):
                yield cost + 0.3 * (not is_count and (other == 1 or (is_exponent and value != 1))), constant(other)


def _roundings(value: Fraction) -> dict[Fraction, float]:
    """A decimal with fewer digits, up or down. The nearer it is, the likelier."""
    top = len(str(value.numerator)) - len(str(value.denominator))
    units = [Fraction(10) ** (top - digits) for digits in range(-1, 3)]
    near = (way(value / unit) * unit for unit in units for way in (math.floor, math.ceil))
    return {other: 0.8 + 3 * float(abs(other / value - 1)) for other in near if value / 2 < other < 2 * value}


def _factor(piece: Piece, stock: Stock) -> Iterator[Change]:
    if is_term(piece) and piece.kind != "number":
        cost = 1.3 + 0.4 * (piece.kind == "name" and not piece.may_have_axes(0))
        yield from ((cost, infix(_TWO, "*", piece)), (cost, infix(piece, "/", _TWO)))
    if not is_term(piece):
        return
    for other in stock.factors:
        cost = 1.9 if other in stock.names else 2.3
        if not other.axes:
            yield from ((cost, infix(other, "*", piece)), (cost, infix(piece, "/", other)))
        if sizes.is_integer_symbol(other.tree) and other.tree.op == "variable":
            root = call("sqrt", other)
            yield from ((1.85, infix(root, "*", piece)), (1.85, infix(piece, "/", root)))


def _matrix_factor(piece: Piece, stock: Stock) -> Iterator[Change]:
    """Where the shapes fit already, only a square factor can be missing."""
    if not (piece.tree and piece.tree.shape and (is_term(piece) or role(piece) == "factor")):
        return
    options = [(other, other.tree.shape) for other in stock.factors if other.axes]
    options += [(Quantity(f"{x.text}.T", tree=x.tree), x.tree.shape[::-1]) for x in stock.names if x.axes == 2]
    for other, shape in options:
        fits = shape == (shape[0],) * 2
        if fits or stock.is_misfit:
            cost = (2.0 if fits else 1.3) + 0.1 * (other not in stock.factors)
            if shape[0] is piece.tree.shape[-1]:
                yield cost, infix(piece, "@", other)
            if shape[-1] is piece.tree.shape[0] and piece.kind != "@":
                yield cost, infix(other, "@", piece)


def _omission(piece: Piece, stock: Stock) -> Iterator[Change]:
    """A factor, a term, a power or a function too many."""
    if piece.kind in (*PRODUCTS, *SUMS):
        left, right = piece.parts
        costs = [1.2 if part.kind == "number" else 1.55 + min(0.5, len(part.text) / 40) for part in piece.parts]
        yield costs[1], left
        if piece.kind != "/" or left.text != "1":
            yield costs[0], {"-": _negated(right), "/": infix(_ONE, "/", right)}.get(piece.kind, right)
        else:
            yield 1.3, right
    elif piece.kind in ("**", "T"):
        yield 1.15, piece.parts[0]
    elif len(piece.parts) == 1 and piece.kind == "call" and role(piece) != "count" and piece.name != "range":
        inner = piece.parts[0]
        if inner.kind == "loop":
            yield 1.1, inner.parts[0]
        else:
            yield 1.2 if piece.name in ("sqrt", "inv") else 1.5, inner


def _power(piece: Piece, stock: Stock) -> Iterator[Change]:
    if role(piece) == "count" or piece.kind == "number" or piece.name == "range":
        return
    if piece.may_have_axes(0, 1) and piece.kind != "**" and not (piece.parent and piece.parent.kind == "**"):
        extra = 0.3 * (piece.binding == Binding.PRODUCT or (piece.kind == "call" and piece.name not in _NORMS))
        yield 1.2 + extra, infix(piece, "**", _TWO)
        yield 1.4, call("sqrt", piece)
        for size in (name for name in stock.names if sizes.is_integer_symbol(name.tree) and piece.kind == "name"):
            yield 1.6, infix(piece, "**", size)
    if piece.may_have_axes(0, 1) and piece.name != "abs":
        yield 1.25, call("abs", piece)
    if piece.may_have_axes(0) and is_term(piece) and piece.kind != "/":
        yield 1.6, infix(_ONE, "/", piece)
    if is_square(piece) and piece.name != "eye":
        yield from ((1.7, infix(piece, "@", piece)), (1.7, call("sqrtm", piece)))
        if "inv" not in (piece.name, piece.parent and piece.parent.name):
            yield 1.25, call("inv", piece)


def _transpose(piece: Piece, stock: Stock) -> Iterator[Change]:
    if piece.may_have_axes(2) and "T" not in (piece.kind, piece.parent and piece.parent.kind):
        yield 1.0 + 0.2 * (piece.kind != "name"), Phrase(piece.within(Binding.ATOM) + ".T")
    if piece.kind in ("@", "*") and all(part.may_have_axes(1) for part in piece.parts):
        yield 1.0, call("outer", *(part.parts[0] if part.kind == "T" else part for part in piece.parts))
    if piece.name == "outer" and len(piece.parts) == 2:
        yield 1.3, infix(piece.parts[0], "@", piece.parts[1])


def _factors(piece: Piece) -> list[Piece]:
    return [*_factors(piece.parts[0]), piece.parts[1]] if piece.kind in PRODUCTS else [piece]


def _order(piece: Piece, stock: Stock) -> Iterator[Change]:
    def exchanged(a: Piece, b: Piece) -> list[Splice]:
        tight = Binding.SIGN if piece.kind in PRODUCTS else Binding.PRODUCT
        return [x.becomes(Phrase(y.within(tight)) if piece.kind != "call" else y) for x, y in ((a, b), (b, a))]

    if piece.kind in ("@", "/"):
        *others, last = _factors(piece)
        yield from ((1.05 + 0.4 * (k > 0), exchanged(other, last)) for k, other in enumerate(reversed(others)))
    if piece.kind in ("-", "/") and role(piece) != "count":
        yield 1.15, infix(piece.parts[1], piece.kind, piece.parts[0])
    if piece.kind in ("call", "list") and len(piece.parts) == 2:
        yield 1.2, exchanged(*piece.parts)


def _count(piece: Piece, stock: Stock) -> Iterator[Change]:
    """An index, a range or a number of degrees of freedom that is off."""
    is_whole = role(piece) == "count" and piece.kind not in ("slice", "list")
    if (
        is_whole or (piece.kind == "name" and piece.tree and sizes.is_count(piece.tree))
    ) and piece.kind != "number":
        yield from ((1.3 if is_whole else 1.65, infix(piece, sign, _ONE)) for sign in SUMS)
    if is_whole and piece.kind != "name" and piece.parent and role(piece.parent) != "count":
        yield from ((1.0, Phrase(name)) for name in _indices(piece))
        yield from ((1.2, Phrase(end)) for end in ("0", "-1") if piece.parent.kind == "index")
    if piece.kind == "slice" and len(piece.parts) == 1:
        bound = piece.parts[0].text
        yield 1.3, Phrase(f"{bound}:" if piece.text.startswith(":") else f":{bound}")
    if piece.name == "range" and len(piece.parts) in (1, 2):
        yield 1.3, call("range", *([_ONE] if len(piece.parts) == 1 else []), piece.parts[-1])


def _indices(piece: Piece) -> list[str]:
    """Of the loops around a piece."""
    own = [after.text for before, after in itertools.pairwise(piece.signs) if before.text == "for"]
    return own + (_indices(piece.parent) if piece.parent else [])


def _symbol(piece: Piece, stock: Stock) -> Iterator[Change]:
    if piece.kind == "name":
        cost = 1.0 if role(piece) == "count" else 1.5
        yield from ((cost, Phrase(name)) for name in _indices(piece) if name != piece.text)
        for other in stock.names:
            if other.text != piece.text and piece.may_have_axes(other.axes):
                yield 1.45, other


def _function(piece: Piece, stock: Stock) -> Iterator[Change]:
    for other in dict.fromkeys(name for kin in _KIN if piece.name in kin for name in kin if name != piece.name):
        yield 1.2, _retyped(piece.signs[0], other)
    if piece.name in _STRANGERS:
        yield 1.8, _retyped(piece.signs[0], _STRANGERS[piece.name])
    outer = piece.parent
    if outer and outer.kind == "relation" and not outer.parent and piece.tree and piece.tree.is_random:
        yield 1.0, call("expect", piece)
    if piece.name == "norm" and piece.parts and piece.parts[0].may_have_axes(1):
        yield from ((1.2, call("norm", piece.parts[0], *map(Phrase, p))) for p in ((), ("1",), ("inf",)))


def _comparison(piece: Piece, stock: Stock) -> Iterator[Change]:
    """Matrices compared where only their traces can be."""
    if piece.kind == "relation" and len(piece.parts) == 2 and all(p.tree and is_square(p) for p in piece.parts):
        sign = {"<<": "<=", ">>": ">="}.get(piece.signs[0].text, piece.signs[0].text)
        yield 2.2, [*(side.becomes(call("trace", side)) for side in piece.parts), *_retyped(piece.signs[0], sign)]


_RULES: tuple[Rule, ...] = (
    _sign,
    _number,
    _factor,
    _matrix_factor,
    _omission,
    _power,
    _transpose,
    _order,
    _count,
    _symbol,
    _function,
    _comparison,
)
