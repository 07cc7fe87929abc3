"""The values of a witness, laid out as tables."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

from lemmacheck.checking import Side, Witness

_SHOWN = 12  # rows or columns; the JSON has every entry

Grid = list[list[str]]


def depth(value: Any) -> int:
    """How many axes a value has."""
    return 1 + (depth(value[0]) if value else 0) if isinstance(value, list | tuple) else 0


def shown(witness: Witness) -> dict[str, Any]:
    """Its values by name. Variables stay exact; what is derived from them, such as eigenvectors, is rounded."""
    exact = {symbol.data for symbol in (*witness.point.sizes, *witness.point.values)}
    return {name: value if name in exact else _rounded(value) for name, value in witness.values.items()}


def evaluated(witness: Witness) -> list[Side]:
    """Its sides, except one that is already a literal."""
    return [side for side in witness.sides if re.search(r"[^\d\s.,\[\]-]", side.text)]


def _rounded(value: Any) -> Any:
    if depth(value):
        return [_rounded(item) for item in value]
    return f"≈{Decimal(value):.6g}" if re.fullmatch(r"-?\d\.\d{12,}(e.\d+)?", str(value)) else value


def parts(name: str, value: Any) -> list[tuple[str, Any]]:
    """A value with more than two axes as its matrices, under indexed names. Any other stays whole."""
    if depth(value) <= 2:
        return [(name, value)]
    return [part for i, item in enumerate(value[:_SHOWN]) for part in parts(f"{name}[{i}]", item)]


def grid(value: Any) -> Grid:
    """A scalar as one cell, a vector as one row, and a matrix. The middle of a large one gives way to dots."""
    rows = value if depth(value) == 2 else [value] if depth(value) else [[value]]
    cells = [_shortened([str(entry) for entry in row], "...") for row in rows]
    return _shortened(cells, ["..."] * len(cells[0]))


def _shortened(items: list[Any], gap: Any) -> list[Any]:
    return items if len(items) <= _SHOWN else [*items[: _SHOWN - 3], gap, *items[-2:]]


def aligned(name: str, value: Any) -> list[str]:
    """`name = value` as lines of text, with the columns of a matrix in line."""
    lines = []
    for label, part in parts(name, value):
        cells = grid(part)
        if not depth(part):
            entry = cells[0][0]
            lines.append(f"{label} ≈ {entry[1:]}" if entry.startswith("≈") else f"{label} = {entry}")
            continue
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = ["[" + "  ".join(map(str.rjust, row, widths)) + "]" for row in cells]
        head = f"{label} = "
        lines += [(" " * len(head) if i else head) + row for i, row in enumerate(rows)]
    return lines
