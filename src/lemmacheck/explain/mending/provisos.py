"""The hypotheses that people leave out: a narrower domain, or one more assumption."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.explain.mending.drafts import Draft
from lemmacheck.explain.mending.edits import Edit
from lemmacheck.explain.syntax import Line, Splice
from lemmacheck.language import Node, Proposition, facts, plain, to_text
from lemmacheck.language.tree import ZERO

_COST = 1.8
_SQUARE = ("symmetric({0})", "psd({0})", "pd({0})", "orthogonal({0})")
# By a domain and the number of its arguments; the widest first.
_NARROWER = {
    ("real", 0): ("real(0, inf)", "positive()", "real(-1, 1)", "real(0, 1)", "real(1, inf)"),
    ("positive", 0): ("real(0, 1)", "real(1, inf)"),
    ("integer", 0): ("integer(0, inf)",),
    ("vector", 1): ("vector({0}, 0, inf)", "unit({0})", "vector({0}, 0, 1)", "simplex({0})"),
    ("vector", 3): ("simplex({0})",),
    ("matrix", 2): ("matrix({0}, {1}, 0, inf)", "stiefel({0}, {1})"),
    ("square", 2): (*_SQUARE, "diagonal({0})", "matrix({0}, {1}, 0, inf)"),
    ("symmetric", 1): (*_SQUARE[1:3], "diagonal({0})"),
    ("psd", 1): _SQUARE[2:3],
    ("stiefel", 2): ("orthogonal({0})",),
}


def edits(draft: Draft) -> Iterator[Edit]:
    for line in draft.lines:
        own_line = not draft.text[: line.start].rpartition("\n")[2].strip()
        separator = "\n" if own_line else "; "
        if line.kind == "declare":
            yield from _narrowed(line, separator)
        elif line.piece.name == "anylaw" and len(line.names) > 1:
            independent = separator.join(f"{name} ~ {line.piece.text}" for name in line.names)
            yield Edit(_COST, (Splice(line.start, line.piece.end, independent),))
    for extra, assumption in _assumptions(draft.proposition):
        yield Edit(_COST + extra, (Splice(line.start, line.start, f"assume({assumption}){separator}"),))


def _narrowed(line: Line, separator: str) -> Iterator[Edit]:
    """For one name of a declaration, or for all."""
    old, arguments = line.piece, [part.text for part in line.piece.parts]
    family = ", ".join(line.names)
    name = "square" if old.name == "matrix" and len(set(arguments)) == 1 else old.name
    for step, pattern in enumerate(_NARROWER.get((name, len(arguments)), ())):
        cost, new = _COST + 0.1 * step, pattern.format(*arguments)
        yield Edit(cost + 0.05, (Splice(old.start, old.end, new),), family)
        for one in line.names if len(line.names) > 1 else ():
            others = ", ".join(other for other in line.names if other != one)
            yield Edit(cost, (Splice(line.start, old.end, f"{one}: {new}{separator}{others}: {old.text}"),), family)


def _assumptions(proposition: Proposition) -> Iterator[tuple[float, str]]:
    used = Proposition.of(proposition.plain.goal).symbols
    for symbol in used:
        yield from _on_one(symbol, symbol in proposition.sizes)
    for a, b in itertools.combinations(used, 2):
        if a.op == b.op == "variable" and a.shape == b.shape:
            yield from _on_two(a, b)
    yield from ((0.2, gap) for gap in _gaps(proposition))


def _on_one(symbol: Node, is_size: bool) -> Iterator[tuple[float, str]]:
    name = symbol.data
    if symbol.op == "random":
        if symbol.domain.op in ("anylaw", "iid"):
            yield from ((0.0, f"expect({name}) == 0"), (0.0, f"{name} >= 0"))
    elif is_size:
        yield from ((0.1 * least, f"{name} >= {least}") for least in (2, 3))
    elif len(symbol.shape) == 2:
        yield from ((0.0, f"rank({name}) == {to_text(axis)}") for axis in dict.fromkeys(symbol.shape[::-1]))
    else:
        yield 0.0, f"{name} != 0"
        yield from [(0.4, f"sum({name}) == 0")] * len(symbol.shape)


def _on_two(a: Node, b: Node) -> Iterator[tuple[float, str]]:
    x, y = a.data, b.data
    if not a.shape:
        yield from ((0.5, f"{x} {sign} {y}") for sign in ("<=", ">=", "!="))
    elif len(a.shape) == 1:
        yield 0.4, f"{x} @ {y} == 0"
    elif len(set(a.shape)) == 1:
        yield 0.3, f"{x} @ {y} == {y} @ {x}"
        if facts.is_symmetric(a) and facts.is_symmetric(b):
            yield from ((0.2, f"{x} {sign} {y}") for sign in ("<<", ">>"))


def _gaps(proposition: Proposition) -> Iterator[str]:
    """Between the eigenvalues of the eigenvectors that a claim picks and the next."""
    for tree in proposition.nodes:
        if tree.op == "index" and len(tree.args) == 3 and (vectors := plain(tree.args[0])).op == "eigvecs":
            key, spectrum = tree.args[2], f"eigvals({to_text(vectors.args[0])})"
            if key.op != "slice":
                yield f"{spectrum}[{to_text(key)}] > {spectrum}[{'1' if key is ZERO else to_text(key) + ' + 1'}]"
            else:
                yield f"{spectrum}[{to_text(key.args[1])} - 1] > {spectrum}[{to_text(key.args[1])}]"
