"""Which letters of a section act on what follows them, and do not multiply it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lemmacheck.notes.formulas.chains import Chain
from lemmacheck.notes.formulas.cursor import letter
from lemmacheck.notes.formulas.vocabulary import ACCENTS

_USUAL = {"f", "g", "O", "o", "Phi", "Gamma", "psi", "ell", "L_cal", "O_cal", "f_", "F_"}
_CHANGES = ("d", "delta", "Delta")
_CALCULUS = re.compile(r"\\int|\\frac \{ d (?:[^{}]* )?\} \{ d ")
_DIFFERENTIALS = re.compile(r"d \\?[a-zA-Z]+ = [^=]* d \\?[a-zA-Z]+")  # as du = 2x dx
_TWICE_PRIMED = re.compile(r"(?<!\S)(\S+) (?:_ \S+ )?(?:' '|\^ \{ \\prime \\prime)")
_POWER_T = re.compile(r"(?<!\S)(\S+) \^ \{ (?:- \( )?T [-+] [1t] (?:\) )?\}")
_UPDATE = re.compile(r"(\S+) \^ \{ ([kt]) \+ 1 \} = (?:.* )?\1 \^ (?:\2|\{ \2 \}) [-+)]")
_ADJOINT = re.compile(r"\) \^ \* |(?<!\S)([A-Z]) (?:\^ \* \1|\1 \^ \*) ")
_ITERATE = re.compile(r"(?:\\\||\\lVert|\| \|) (\S+) \^ (?:\{ )?k ")


def applied_letters(chains: Iterable[Chain], of_chance: bool) -> frozenset[str]:
    """Those seen as in f(x), and those that look like functions and are never seen on their own.

    | entry | meaning |
    | --- | --- |
    | f_ | with a subscript or an accent, as in f_X(x) |
    | h( | applied only to a single term, as in h(-x) |
    | x[ | a signal, as in x[n] |
    | d+, delta+ | it makes a change of what follows |
    | y'' | its primes are no transposes |
    | x^ | x^k is an iterate |
    | ^* | a star may be an adjoint, as in (AB)^* or Q^* Q |
    | r^T, )^T | it is raised to a power such as T + 1, so a T there may be one too |
    """
    chains = list(chains)
    applied, likely, bare, capitals = set[str](), set(_USUAL), set[str](), Counter[str]()
    for name, before, text, (following, *rest) in _uses(chains):
        is_on_bar = name == "d" and before == "{" and (following == "^" or (following, rest[0]) == ("}", "{"))
        if name in _CHANGES and following not in ("(", "[") and not is_on_bar:
            (likely if letter(following) or following in (*ACCENTS, "{") else bare).add(name + "+")
        if following == "(" and letter(rest[0]) and rest[3 if rest[1] == "_" else 1] in (")", ",", "|"):
            applied.add(name)
        elif following == "(":
            capitals[name] += name[0].isupper()
            is_word = len(name.rstrip("_")) > 1 and text.startswith("\\mathrm")
            (applied if is_word and name.islower() else likely).add(name if is_word else name + "(")
            if name == "E" or capitals[name] == (2 if name.endswith("_") else 3):
                likely.add(name)
        elif following == "[" and rest[0] in ("k", "m", "n") and rest[1] == "]":
            applied.add(name + "[")
        elif name == "E" and of_chance and letter(following) and not letter(before):
            (applied if following in ("X", "Y", "Z") else likely).add(name)
        elif following not in ("'", "["):
            bare |= {name, name + "("}
    applied.update(*map(_always_applied, chains))
    written = [" = ".join(" ".join(token.text for token in side) for side in chain.sides) for chain in chains]
    applied.update(*map(_scripted, written))
    if any(map(_DIFFERENTIALS.fullmatch, written)):
        applied.add("d+")
    elif not any(map(_CALCULUS.search, written)):
        likely.discard("d+")
    return frozenset(applied | (likely - bare))


def _always_applied(chain: Chain) -> set[str]:
    """The letters that a relation has twice, and only before a bracket with a sign, a fraction or a multiple."""
    uses = [(name, " ".join(following)) for name, *_, following in _uses([chain])] if chain.signs else []
    counts = Counter(name for name, _ in uses)
    others = {name for name, following in uses if not re.match(r"\( (?:- |\\frac |\d [^-+/])", following)}
    return {name + "(" for name, count in counts.items() if count > 1 and name not in others}


def _scripted(chain: str) -> Iterator[str]:
    iterates = _ITERATE.findall(chain) + ([update[1]] if (update := _UPDATE.match(chain)) else [])
    yield from (f"{name}^" for text in iterates if (name := letter(text) or "").islower())
    if _ADJOINT.search(chain.replace("{ * }", "*") + " "):
        yield "^*"
    yield from (f"{letter(text)}''" for text in _TWICE_PRIMED.findall(chain))
    yield from (f"{letter(text) or text}^T" for text in _POWER_T.findall(chain))


def _uses(chains: Iterable[Chain]) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each letter's name, the token before it, its own, and some after it and its subscript."""
    for chain in chains:
        for side in chain.sides:
            texts = [token.text for token in side] + [""] * 8
            for at, text in enumerate(texts[:-8]):
                if (name := letter(text)) is None or texts[at - 1] in ("_", "^"):
                    continue
                is_braced = texts[at - 1 : at + 2 : 2] == ["{", "}"] and texts[at - 2] in ACCENTS
                end = _after_subscript(texts, at + 1 + is_braced)
                is_mentioned = len(side) == end - at and (not chain.signs or end == at + 1)
                if not is_mentioned or name in _CHANGES:
                    is_marked = end > at + 1 or texts[at - 1] in ACCENTS
                    yield name + "_" * is_marked, texts[at - 1], text, texts[end : end + 5]


def _after_subscript(texts: list[str], at: int) -> int:
    if texts[at] != "_":
        return at
    depth = 0
    for end in range(at + 1, min(at + 30, len(texts) - 8)):
        if (depth := depth + (texts[end] == "{") - (texts[end] == "}")) <= 0:
            return end + 1
    return at + 2
