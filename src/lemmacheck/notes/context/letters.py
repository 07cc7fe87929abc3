"""Which letters of a section act on what follows them, and do not multiply it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lemmacheck.notes.formulas.cursor import letter
from lemmacheck.notes.sources.tokens import Token

_USUAL = {"f", "g", "O", "o", "Phi", "Gamma", "psi", "ell", "L_cal", "O_cal"}
_OFTEN = 3


def applied_letters(sides: Iterable[Sequence[Token]], of_chance: bool) -> frozenset[str]:
    """Those seen as in f(x), and those that look like functions and are never seen on their own.

    One seen as in f_X(x) ends in an underscore. A delta that is part of the next name ends in a plus.
    """
    applied, likely, bare, capitals = set[str](), set(_USUAL), set[str](), Counter[str]()
    for side in sides:
        texts = [token.text for token in side] + [""] * 6
        for at, text in enumerate(texts[:-6]):
            if (name := letter(text)) is None or texts[at - 1] in ("_", "^"):
                continue
            following = texts[at + 1]
            if name in ("delta", "Delta"):
                (likely if letter(following) else bare).add(name + "+")
            if _is_argument(*texts[at + 1 : at + 4]):
                applied.add(name)
            elif following == "_" and _is_argument(*texts[at + 3 : at + 6]):
                applied.add(name + "_")
            elif following == "(":
                capitals[name] += name.isupper()
                if name == "E" or capitals[name] == _OFTEN or (len(name) > 1 and text.startswith("\\mathrm")):
                    likely.add(name)
            elif name == "E" and of_chance and letter(following) and not letter(texts[at - 1]):
                likely.add(name)
            elif following not in ("_", "'", "[") and len(side) > 1:
                bare.add(name)
    return frozenset(applied | (likely - bare))


def _is_argument(opener: str, inside: str, closer: str) -> bool:
    return opener == "(" and letter(inside) is not None and closer in (")", ",", "|")
