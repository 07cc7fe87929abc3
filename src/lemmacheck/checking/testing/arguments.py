"""From a user's named arrays to the sizes and values of a claim."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from lemmacheck.checking.claim import Claim
from lemmacheck.evaluate import Array
from lemmacheck.language import Node, Proposition, sizes, substitute, to_text
from lemmacheck.language.errors import nearest
from lemmacheck.language.tree import node

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__tracebackhide__ = True  # pytest then points at the user's call


def deterministic(claim: Claim) -> Proposition:
    """The claim's proposition, if arrays alone can decide it."""
    if (proposition := claim.proposition) is None:
        raise ValueError(f"`{claim.name}` is ill-formed: {claim.error}")
    if proposition.is_random:
        raise ValueError(f"`{claim.name}` is about random quantities, which no one array can test; use `.check()`")
    return proposition


def overridden(proposition: Proposition, names: Mapping[str, object]) -> Proposition:
    """Each of these definitions as a variable, of which only the shape is known."""
    replacements = {
        tree: node("variable", (node("array", tree.shape, tree.shape),), tree.shape, tree.data)
        for tree in proposition.definitions
        if tree.data in names and not tree.truth
    }
    return proposition.map(lambda tree: substitute(tree, replacements))


def bind(proposition: Proposition, given: Mapping[str, ArrayLike]) -> tuple[dict[Node, int], dict[Node, Array]]:
    """The sizes, given or read from shapes, and the other variables with an axis of one case."""
    symbols = {symbol.data: symbol for symbol in proposition.variables}
    if unknown := [name for name in given if name not in symbols]:
        known = [*symbols, *(tree.data for tree in proposition.definitions if not tree.truth)]
        raise TypeError(
            f"the claim does not use `{unknown[0]}`, only {', '.join(known)}{nearest(unknown[0], known)}"
        )
    arrays = {symbols[name]: _real(name, value) for name, value in given.items()}
    counts = {size: _whole(size.data, arrays.pop(size)) for size in proposition.sizes if size in arrays}
    for symbol, array in arrays.items():
        if array.ndim != len(symbol.shape):
            raise _wrong_shape(symbol, array, counts)
    lengths = [pair for symbol, array in arrays.items() for pair in zip(symbol.shape, array.shape, strict=True)]
    for axis, length in lengths * len(proposition.sizes):  # one size may settle the next
        counts |= _solved(axis, length, counts)
    if missing := [name for name, symbol in symbols.items() if symbol not in arrays and symbol not in counts]:
        raise TypeError(f"the claim needs a value for {', '.join(f'`{name}`' for name in missing)}")
    for symbol, array in arrays.items():
        if array.shape != tuple(sizes.rational(axis, counts) for axis in symbol.shape):
            raise _wrong_shape(symbol, array, counts)
    return counts, {symbol: array[..., None] for symbol, array in arrays.items()}


def _real(name: str, value: ArrayLike) -> Array:
    try:
        if np.iscomplexobj(value):
            raise TypeError("it is complex; pass its `.real` if the imaginary part is only rounding")
        array = np.array(np.multiply(value, 1), float)  # `float` alone would read None and text
    except (TypeError, ValueError) as error:
        raise TypeError(f"`{name}` is not an array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        raise AssertionError(f"`{name}` is not finite:\n{array}")
    return array


def _whole(name: str, value: Array) -> int:
    if value.ndim or value % 1:
        raise TypeError(f"`{name}` is a size or an index, so it must be one integer, not {value}")
    return int(value)


def _solved(axis: Node, length: int, counts: Mapping[Node, int]) -> dict[Node, int]:
    """The one size still unknown in an axis, if the axis is linear in it, as `n + 1` and `2 * n - d` are."""
    terms = sizes.polynomial(axis)
    unknown = [atoms for atoms in terms if any(atom not in counts for atom in atoms)]
    if len(unknown) != 1 or len(unknown[0]) != 1 or (size := unknown[0][0]).op != "variable":
        return {}
    return {size: (length - sizes.rational(axis, {**counts, size: 0})) // terms[size,]}


def _wrong_shape(symbol: Node, array: Array, counts: Mapping[Node, int]) -> AssertionError:
    wanted = " by ".join(map(to_text, symbol.shape)) + " entries" if symbol.shape else "one number"
    known = ", ".join(f"{size.data} = {value}" for size, value in counts.items() if size in symbol.free)
    return AssertionError(
        f"`{symbol.data}` has the shape {array.shape}, but the claim needs {wanted}" + (known and f", with {known}")
    )
