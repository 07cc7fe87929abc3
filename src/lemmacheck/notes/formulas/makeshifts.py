"""What authors make do with, where LaTeX has a command: wide gaps, full stops and special brackets."""

from collections.abc import Sequence
from itertools import pairwise

from lemmacheck.notes.formulas.vocabulary import ALL_RELATIONS, SIGNS
from lemmacheck.notes.sources.tokens import Token

_GAPS = {"\\ ", "\\;", "~"}


def replaced(tokens: Sequence[Token]) -> list[Token]:
    places = [at for at, token in enumerate(tokens) if not token.text.isspace()]
    texts = [tokens[at].text for at in places]
    meant = _angle_brackets(texts)
    for at, triple in enumerate(zip(texts, texts[1:], texts[2:], strict=False)):
        if _GAPS.issuperset(triple):
            meant[at] = "\\quad"
        elif triple == ("(", "\\!", "\\!"):
            meant[at + 1] = "\\multiset"  # A binomial in doubled brackets counts something else.
        elif triple[1] == "." and _is_product(triple[0], triple[2]):
            meant[at + 1] = "\\cdot"
    result = list(tokens)
    for at, text in meant.items():
        result[places[at]] = result[places[at]].saying(text)
    return result


def _is_product(before: str, after: str) -> bool:
    """Whether a full stop between these two multiplies them."""
    return before in ("}", ")") and (
        after.isdigit() or after in ("\\frac", "\\dfrac", "(") or (len(after) == 1 and after.isupper())
    )


def _angle_brackets(texts: list[str]) -> dict[int, str]:
    """A < and a > around a list, as in <u, v>. In "a < b, c > d" each has a term on either side."""
    signs = [at for at, text in enumerate(texts) if SIGNS.get(text, text) in ALL_RELATIONS or text == "\\\\"]
    pairs = [(a, b) for a, b in pairwise(signs) if (texts[a], texts[b]) == ("<", ">") and "," in texts[a:b]]
    padded = ["=", *texts, "="]
    is_bare = any(padded[a] in ("=", "+") or padded[b + 2] in ("+", "^") or b == len(texts) - 1 for a, b in pairs)
    return {at: text for pair in pairs * is_bare for at, text in zip(pair, ("\\langle", "\\rangle"), strict=True)}
