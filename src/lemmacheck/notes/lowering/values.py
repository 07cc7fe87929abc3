"""Pieces of claim text with their shapes, and the inference of sizes."""

import re
from enum import IntEnum
from typing import NamedTuple

from lemmacheck.notes.lowering.choices import Key, Misfit, ShapeMisfit

Size = int | None  # a key of `Sizes`; None is an axis of length one, which claim text leaves out


class Binding(IntEnum):
    RELATION = 0
    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Value(NamedTuple):
    """Columns and rows are told apart here, though claim text gives both one axis."""

    text: str
    rows: Size = None
    cols: Size = None
    blame: frozenset[Key] = frozenset()  # the choices that its shape rests on
    binding: Binding = Binding.ATOM

    @property
    def axes(self) -> list[int]:
        return [size for size in (self.rows, self.cols) if size is not None]

    @property
    def rank(self) -> int:
        return len(self.axes)

    def at(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def saying(self, text: str, binding: Binding = Binding.ATOM) -> "Value":
        """Other text of the same shape."""
        return self._replace(text=text, binding=binding)

    def inside(self, function: str) -> "Value":
        return self.saying(f"{function}({self.text})")

    def blaming(self, *keys: Key) -> "Value":
        return self._replace(blame=self.blame | set(keys))

    def transposed(self) -> "Value":
        text = self.saying(self.at(Binding.ATOM) + ".T") if self.rank == 2 else self
        return text._replace(rows=self.cols, cols=self.rows)


def misfit(reason: str, *values: Value) -> Misfit:
    return ShapeMisfit(reason, (key for value in values for key in value.blame))


def scalar(value: Value, what: str) -> Value:
    if value.rank:
        raise misfit(f"{what} has to be a number", value)
    return value


def placeholder(size: int | None) -> str:
    """Stands in claim text for a size that may not be known yet."""
    return "1" if size is None else f"‹{size}›"


class Sizes:
    """Lengths of axes, merged as operations demand. Two that the notes name differently stay apart."""

    def __init__(self) -> None:
        self.parent: list[int] = []
        self.names: dict[int, str] = {}
        self.named: dict[str, int] = {}
        self.blame: dict[int, set[Key]] = {}
        self.limits: list[tuple[int, str]] = []  # how far the indices along an axis run
        self.starts: set[str] = set()  # symbols at which a sum starts, and so no likely length
        self.sums: list[tuple[int, list[int]]] = []  # the axes of block matrices, with their parts

    def new(self, name: str | None = None, *blame: Key) -> int:
        if name is None or name not in self.named:
            self.parent.append(size := len(self.parent))
            if name is not None:
                self.names[size], self.named[name] = name, size
        else:
            size = self.find(self.named[name])
        self.blame.setdefault(size, set()).update(blame)
        return size

    def find(self, size: int) -> int:
        while self.parent[size] != size:
            size = self.parent[size]
        return size

    def name(self, size: int) -> str | None:
        return self.names.get(self.find(size))

    def merge(self, a: Size, b: Size, *values: Value) -> None:
        if a is None or b is None:
            if a != b:
                raise misfit("the shapes do not fit", *values)
            return
        a, b = self.find(a), self.find(b)
        if a != b and a in self.names and b in self.names:
            blame = misfit("", *values).blamed | self.blame[a] | self.blame[b]
            raise ShapeMisfit(f"the sizes {self.names[a]} and {self.names[b]} do not fit", blame)
        first, second = (next((parts for total, parts in self.sums if self.find(total) == s), []) for s in (a, b))
        kept, merged = (a, b) if a in self.names else (b, a)
        self.parent[merged] = kept
        self.blame[kept] |= self.blame[merged]
        if a != b and len(first) == len(second):  # Blocks that meet are cut alike.
            for parts in zip(first, second, strict=True):
                self.merge(*parts, *values)

    def square(self, value: Value) -> int:
        if value.rows is None or value.cols is None:
            raise misfit("a square matrix is needed", value)
        self.merge(value.rows, value.cols, value)
        return value.rows

    def unnamed(self, text: str) -> list[int]:
        found = (self.find(int(size)) for size in re.findall(r"‹(\d+)›", text))
        return [size for size in dict.fromkeys(found) if size not in self.names]

    def filled(self, text: str) -> str:
        return re.sub(r"‹(\d+)›", lambda match: self.names[self.find(int(match[1]))], text)
