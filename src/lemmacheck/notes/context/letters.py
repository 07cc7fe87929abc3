"""Which letters of a section act on what follows them, and do not multiply it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from lemmacheck.notes.formulas.chains import Chain
from lemmacheck.notes.formulas.cursor import letter

_USUAL = {"f", "g", "O", "o", "Phi", "Gamma", "psi", "ell", "L_cal", "O_cal"}


def applied_letters(chains: Iterable[Chain], of_chance: bool) -> frozenset[str]:
    """Those seen as in f(x), and those that look like functions and are never seen on their own.

    One with a subscript, as in f_X(x), ends in an underscore. A delta that is part of the next name ends in a plus.
    """
    applied, likely, bare, capitals = set[str](), set(_USUAL), set[str](), Counter[str]()
    for name, before, text, (following, *rest) in _uses(chains):
        if name in ("delta", "Delta"):
            (likely if letter(following) else bare).add(name + "+")
        if following == "(" and letter(rest[0]) and rest[1] in (")", ",", "|"):
            applied.add(name)
        elif following == "(":
            capitals[name] += name[0].isupper()
            is_word = len(name) > 2 and text.startswith("\\mathrm")
            if name == "E" or is_word or capitals[name] == (2 if name.endswith("_") else 3):
                likely.add(name)
        elif name == "E" and of_chance and letter(following) and not letter(before):
            likely.add(name)
        elif following not in ("'", "["):
            bare.add(name)
    return frozenset(applied | (likely - bare))


def _uses(chains: Iterable[Chain]) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each letter's name, the token before it, its own, and three after it and its subscript."""
    for chain in chains:
        for side in chain.sides:
            texts = [token.text for token in side] + [""] * 6
            for at, text in enumerate(texts[:-6]):
                if (name := letter(text)) is None or texts[at - 1] in ("_", "^"):
                    continue
                end = at + 3 if texts[at + 1] == "_" else at + 1
                is_mentioned = len(side) == end - at and (not chain.signs or end == at + 1)
                if not is_mentioned or name in ("delta", "Delta"):
                    yield name + "_" * (end > at + 1), texts[at - 1], text, texts[end : end + 3]
