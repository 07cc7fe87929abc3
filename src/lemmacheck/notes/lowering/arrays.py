"""Matrices written out, by entries or by blocks."""

from lemmacheck.notes.formulas.tree import Node
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.reading import Reading, rule
from lemmacheck.notes.lowering.values import Value, placeholder


@rule("matrix")
def _matrix(reading: Reading, node: Node, rank: int | None) -> Value:
    if len({len(row.args) for row in node.args}) != 1:
        raise Misfit("the rows of a matrix differ in length")
    cells = [
        [reading.lower(cell, None if cell.stem[:1].isupper() else 0) for cell in row.args] for row in node.args
    ]
    blame = frozenset(key for row in cells for cell in row for key in cell.blame)
    if any(cell.rank for row in cells for cell in row):
        return _blocks(reading, cells)._replace(blame=blame)
    rows, cols = (reading.sizes.new(str(n)) if n > 1 else None for n in (len(cells), len(cells[0])))
    texts = [", ".join(cell.text for cell in row) for row in cells]
    text = ", ".join(f"[{row}]" for row in texts) if rows is not None and cols is not None else ", ".join(texts)
    return Value(f"[{text}]" if (rows, cols) != (None, None) else f"({text})", rows, cols, blame)


def _blocks(reading: Reading, cells: list[list[Value]]) -> Value:
    heights, widths = ([reading.sizes.new() for _ in line] for line in (cells, cells[0]))
    is_column = len(widths) == 1 and all(row[0].cols is None for row in cells)
    lines = []
    for height, row in zip(heights, cells, strict=True):
        texts = []
        for width, cell in zip(widths, row, strict=True):
            if cell.text == "0":
                cell = Value(f"zeros({placeholder(height)}, {placeholder(width)})", height, width)
                cell = Value(f"zeros({placeholder(height)})", height) if is_column else cell
            reading.sizes.merge(height, cell.rows, cell)
            reading.sizes.merge(None if is_column else width, cell.cols, cell)
            texts.append(cell.text)
        lines.append(texts[0] if is_column else f"[{', '.join(texts)}]")
    rows, cols = (line[0] if len(line) == 1 else reading.sizes.new() for line in (heights, widths))
    reading.sizes.sums += [(total, line) for total, line in ((rows, heights), (cols, widths)) if len(line) > 1]
    return Value(f"block([{', '.join(lines)}])", rows, None if is_column else cols)
