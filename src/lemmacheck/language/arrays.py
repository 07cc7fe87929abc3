"""Operations that only move entries: literals, indexing, transposing and blocks."""

from __future__ import annotations

from collections.abc import Sequence

from lemmacheck.language import sizes
from lemmacheck.language.arithmetic import maximum, minimum
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.registry import (
    axes,
    build,
    builds,
    count,
    derived,
    describe,
    operation,
    primitive,
    public,
    square,
)
from lemmacheck.language.terms import Operand, Size, Term, term
from lemmacheck.language.tree import ONE, ZERO, Node, Shape, number, unnamed


def _filled(op: str, *shape: Size) -> Term:
    lengths = [count(axis) for axis in shape]
    return build(op, tuple(axis.node for axis in lengths), *lengths)


@public
@builds("ones")
def ones(*shape: Size) -> Term:
    """An array of ones."""
    return _filled("ones", *shape)


@public
@builds("zeros")
def zeros(*shape: Size) -> Term:
    """An array of zeros."""
    return _filled("zeros", *shape)


@public
@builds("eye")
def eye(n: Size) -> Term:
    """The identity matrix."""
    n = count(n)
    return build("eye", (n.node, n.node), n)


def _stack(*items: Term) -> Shape:
    if not items:
        raise IllFormed("an array needs at least one entry")
    for item in items:
        if item.node.shape != items[0].node.shape:
            raise IllFormed(
                f"the items of a list need equal shapes, but {describe(items[0])} and {describe(item)}; "
                "`block` joins matrices"
            )
    return (number(len(items)), *items[0].node.shape)


def _transpose(x: Term) -> Shape:
    if len(x.shape) > 2:
        raise IllFormed(f"`.T` needs a matrix, but {describe(x)}")
    return x.node.shape[::-1]


stack = operation("stack", _stack)
operation("T", _transpose)


@builds("slice")
def _slice(start: Size, stop: Size) -> Term:
    return build("slice", (), count(start, "an index"), count(stop, "an index"))


@builds("index")
def _index(x: Term, *keys: Size | slice) -> Term:
    if len(keys) > len(x.shape):
        raise IllFormed(f"too many indices: {describe(x)}")
    match keys:
        case [slice(start=None, stop=None, step=step)] if step is not None and term(step).node is number(-1):
            return flip(x)
    subscripts = [_subscript(key, axis) for key, axis in zip(keys, x.shape, strict=False)]
    kept = [sizes.combine("-", *s.node.args[::-1]) for s in subscripts if s.node.op == "slice"]
    return build("index", (*kept, *x.node.shape[len(keys) :]), x, *subscripts)


def _subscript(key: Size | slice, length: Term) -> Term:
    if not isinstance(key, slice):
        return key if isinstance(key, Term) and key.node.op == "slice" else count(key, "an index")
    if key.step is not None:
        raise IllFormed("a slice takes no step, except in `x[::-1]` for a vector")
    ends = [
        count(end if end is not None else whole, "an index") for end, whole in ((key.start, 0), (key.stop, length))
    ]
    return _slice(*(_from_start(end, length) for end in ends))


def _from_start(end: Term, length: Term) -> Term:
    """A shape has to be known before any value is, so the form of an end decides whether it counts backwards."""
    if sizes.is_negative(end.node):
        return length + end
    if (
        sizes.is_integer_symbol(end.node)
        and sizes.is_count(lo := end.node.domain.args[0])
        and sizes.is_negative(lo)
    ):
        return end + length * minimum(maximum(-end, 0), 1)  # it is declared to take both signs
    return end


@primitive
def flip(x: Term) -> Shape:
    """The entries of a vector in reverse order."""
    return axes(x, 1, "`flip` needs a vector")


@primitive
def diag(x: Term) -> Shape:
    """The diagonal matrix of a vector, or the diagonal of a square matrix."""
    return x.node.shape * 2 if len(x.shape) == 1 else (square(x, "diag"),)


@primitive
def vec(A: Term) -> Shape:
    """The columns of a matrix, stacked."""
    return A.node.shape if len(A.shape) == 1 else (sizes.combine("*", *axes(A, 2, "`vec` needs a matrix")),)


@primitive
def kron(A: Term, B: Term) -> Shape:
    """The Kronecker product of two matrices, or of two vectors."""
    if len(A.shape) != len(B.shape) or len(A.shape) not in (1, 2):
        raise IllFormed(f"`kron` needs two matrices or two vectors, but {describe(A)} and {describe(B)}")
    return tuple(sizes.combine("*", *pair) for pair in zip(A.node.shape, B.node.shape, strict=True))


@derived
def outer(x: Term, y: Term) -> Term:
    """The matrix with entries x[i] * y[j]."""
    for vector in (x, y):
        axes(vector, 1, "`outer` needs two vectors")
    return stack(x).T @ stack(y)


def _joined(axis: int, *parts: Term) -> Shape:
    shape = list(axes(parts[0], 2, "a block is a matrix"))
    for part in parts[1:]:
        if axes(part, 2, "a block is a matrix")[1 - axis] is not shape[1 - axis]:
            raise IllFormed(f"the blocks do not line up: {describe(parts[0])} and {describe(part)}")
        shape[axis] = sizes.combine("+", shape[axis], part.node.shape[axis])
    return tuple(shape)


_row = operation("row", lambda *blocks: _joined(1, *blocks))
_block = operation("block", lambda *rows: _joined(0, *rows))


@public
def block(rows: Sequence[Sequence[Operand]] | Sequence[Operand]) -> Term:
    """A matrix from rows of blocks, or one vector from several.

    A block may be 0, a scalar, or a vector, which stands as a column unless its place is a row.
    """
    if not isinstance(rows, list | tuple) or not rows:
        raise IllFormed("`block` needs a list of rows, as in `block([[A, B], [C, D]])`")
    if not any(isinstance(row, list | tuple) for row in rows):
        parts = [term(part) for part in rows]
        if all(len(part.shape) < 2 for part in parts):
            return block([[stack(part).T if part.shape else [[part]]] for part in parts])[:, 0]
        return block([parts])
    if not all(isinstance(row, list | tuple) and row for row in rows):
        raise IllFormed("each row of `block` is a list of blocks")
    grid = [[term(cell) for cell in row] for row in rows]
    return _block(*(_row(*(_as_block(grid, i, j) for j in range(len(row)))) for i, row in enumerate(grid)))


def _as_block(grid: list[list[Term]], i: int, j: int) -> Term:
    cell = grid[i][j]
    height = _extent(grid[i], 0)
    width = _extent([row[j] for row in grid if j < len(row)], 1)
    if cell.node is ZERO:
        return zeros(Term(height), Term(width))
    if len(cell.shape) == 1:
        lying = unnamed(cell.node).op == "T" or (height is ONE and width is cell.node.shape[0])
        return stack(cell) if lying else stack(cell).T
    return cell if cell.shape else term([[cell]])


def _extent(cells: list[Term], axis: int) -> Node:
    return next((cell.node.shape[axis] for cell in cells if len(cell.shape) == 2), ONE)
