"""The claim text that an author adds in `lemmacheck:` comments."""

import re
from functools import lru_cache
from typing import NamedTuple

from lemmacheck.language import parse, to_text

_HEAD = re.compile(r"\s*(\w+(?:\s*,\s*\w+)*)\s*(?:[:~]|=(?!=))|\s*(?!assume\b)(\w+)\([\w\s,]*\)\s*=(?!=)")


class Declared(NamedTuple):
    lines: tuple[str, ...]
    shapes: dict[str, tuple[str, ...]]  # of each symbol, its sizes among them
    functions: frozenset[str]
    random: frozenset[str]


def statements(directive: str) -> list[str]:
    return [part.strip() for part in directive.partition("#")[0].split(";") if part.strip()]


def introduced(line: str) -> list[str]:
    head = _HEAD.match(line)
    return re.findall(r"\w+", head[1] or head[2]) if head else []


def mentioned(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])[^\W\d]\w*", text))


def with_line(lines: tuple[str, ...], line: str) -> tuple[str, ...]:
    """Add a line, which replaces whatever rests on an earlier meaning of its names. Raises `IllFormed`."""
    stale, kept = {name for old in lines for name in introduced(old)} & set(introduced(line)), []
    for old in lines:
        names = introduced(old)
        others = [name for name in names if name not in stale]
        if stale & (mentioned(old) - set(names)):
            stale |= set(names)
        elif others != names and others:
            kept.append(", ".join(others) + re.sub(r"^[^:~]*", "", old))
        elif others == names:
            kept.append(old)
    declared((*kept, line))
    return (*kept, line)


@lru_cache(maxsize=256)
def declared(lines: tuple[str, ...]) -> Declared:
    functions = {head[2] for line in lines if (head := _HEAD.match(line)) and head[2]}
    names = [name for line in lines for name in introduced(line) if name not in functions]
    proposition = parse("\n".join([*lines, " and ".join(["0 == 0", *(f"{name} == {name}" for name in names)])]))
    nodes = {tree.data: tree for tree in (*proposition.symbols, *proposition.definitions)}
    shapes = {name: tuple(map(to_text, tree.shape)) for name, tree in nodes.items()}
    return Declared(lines, shapes, frozenset(functions), frozenset(name for name in nodes if nodes[name].is_random))


def needed(known: Declared, names: set[str]) -> list[str]:
    """The lines that `names` rest on, with every hypothesis about them."""
    own = known.shapes.keys() | known.functions
    names = names & own
    while True:
        chosen = [line for line in known.lines if names & (set(introduced(line)) or mentioned(line))]
        more = {name for line in chosen for name in mentioned(line)} & own
        if more <= names:
            sizes = names - mentioned(" ".join(chosen))  # which only the shapes of other symbols introduce
            return [f"{size}: integer(1, inf)" for size in sorted(sizes)] + chosen
        names |= more
