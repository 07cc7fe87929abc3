"""Cutting a formula into chains of relations, and the words between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lemmacheck.notes.formulas import makeshifts
from lemmacheck.notes.formulas.spelling import ASIDE, LABELLED, respell, words_of
from lemmacheck.notes.formulas.vocabulary import ALL_RELATIONS, CLOSERS, CONNECTIVES, OPENERS
from lemmacheck.notes.sources.tokens import Token

_OPERATORS = {"+", "-", "\\cdot", "\\times", "/", "\\pm"}
_CONNECTIVES = {
    "\\implies": " implies ", "\\iff": " iff ", "\\forall": " for all ", "\\exists": " for some ", ":": ": ",
    "\\land": " and ", ",": ", ", ";": ", ", "\\quad": " ", "&&": " ",
}  # fmt: skip
_JOINING = CONNECTIVES | {"implies", "some", "that", "gives"}


@dataclass
class Chain:
    """`sides[0] signs[0] sides[1] ...`, still as tokens. A bare expression has one side and no sign."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    # The words set beside a step, such as "by independence", under the number of its sign.
    remarks: dict[int, str] = field(default_factory=dict)
    # The sides in which a brace says what a term comes to, which the next step may use.
    labelled: set[int] = field(default_factory=set)
    is_cut: bool = False  # whether words run into its first side, and may be part of it

    def extend(self, tokens: Sequence[Token]) -> None:
        for token, depth in with_depths(tokens):
            if token.text == LABELLED:
                self.labelled.add(len(self.signs))
            elif depth == 0 and token.text in ALL_RELATIONS:
                self.signs.append(token)
                self.sides.append([])
            else:
                self.sides[-1].append(token)

    def takes_in(self, other: "Chain") -> bool:
        """Add the chain of the next display, if one long side or the first relation was broken between the two."""
        opening = other.sides[0][0].text if other.sides[0] else ""
        is_broken = opening in ("+", "\\cdot", "\\times") or (opening == "-" and not other.signs)
        if not (is_broken or (not opening and other.signs and not self.signs)):
            return False
        self.remarks |= {len(self.signs) + step: words for step, words in other.remarks.items()}
        self.labelled |= {len(self.signs) + step for step in other.labelled}
        self.sides[-1:] = [self.sides[-1] + other.sides[0], *other.sides[1:]]
        self.signs += other.signs
        return True


def chains(tokens: Sequence[Token]) -> list[Chain | str]:
    """The chains of a formula in order, with the words and punctuation that separate them."""
    return _chains(_rows(respell(makeshifts.replaced(tokens))))


def _chains(rows: Iterable[list[Token]]) -> list[Chain | str]:
    parts: list[Chain | str] = []
    main: Chain | None = None  # the chain that a following row may continue
    for row in rows:
        if row and row[0].text == ASIDE:
            parts += _chains([row[1:]])
            continue
        leading, clauses = True, list(_clauses(row))
        is_alone = not any(isinstance(clause, list) for clause in clauses[1:])
        if main and _is_headed_by_words(clauses, main):
            main = None
        for clause in clauses:
            if isinstance(clause, str):
                parts.append(clause)
                if main and main.signs and not leading:
                    step = len(main.signs) - 1
                    main.remarks[step] = main.remarks.get(step, "") + clause
            elif main and leading and _continues(main, clause, is_alone=is_alone):
                if main.sides[-1] and clause[0].text in _OPERATORS and main.sides[-1][-1].text == clause[0].text:
                    clause = clause[1:]  # an operator repeated across the break
                if not main.sides[-1] and clause and clause[0].text in ALL_RELATIONS:
                    clause = clause[1:]
                main.extend(clause)
                leading = False
            else:
                words = parts[-1].split()[-1:] if parts and isinstance(parts[-1], str) else []
                parts.append(chain := Chain(is_cut=any(w.isalpha() and w not in _JOINING for w in words)))
                chain.extend(clause)
                main = chain if leading or not (main and main.signs) else main
                leading = False
        parts.append(" ")
    return parts


def with_depths(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """Each token with the number of brackets around it."""
    depth = 0
    for token in tokens:
        if token.text in CLOSERS or token.text.startswith("\\end{"):
            depth = max(depth - 1, 0)
        yield token, depth
        if token.text in OPENERS or token.text.startswith("\\begin{"):
            depth += 1


def _is_headed_by_words(clauses: list[list[Token] | str], above: Chain) -> bool:
    """Whether a row begins as "Total = ..." does, and so has a first side of its own."""
    match clauses:
        case [str(words), [sign, *_], *_] if sign.text in ALL_RELATIONS and words.strip().lower() not in _JOINING:
            return words.strip()[:1].isupper() or not above.sides[0]
    return False


def _continues(chain: Chain, clause: list[Token], *, is_alone: bool) -> bool:
    """With no sign between them, a clause goes on from the row above only if it has its row to itself."""
    if clause[0].text in ALL_RELATIONS or not chain.sides[-1] or chain.sides[-1][-1].text in _OPERATORS:
        return True
    depths = list(with_depths([*chain.sides[-1], *clause]))[len(chain.sides[-1]) :]
    relates = any(depth == 0 and token.text in ALL_RELATIONS for token, depth in depths)
    if clause[0].text in _OPERATORS:
        return not relates or not chain.signs
    is_finished = [token.text for token in chain.sides[-1]] == ["0"]
    return not relates and not is_finished and (is_alone or depths[0][1] > 0)


def _rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """The rows of an alignment. A bracket may stay open from one to the next; a brace or a matrix may not."""
    row: list[Token] = []
    depth = columns = 0
    for token in tokens:
        depth += token.text == "{" or token.text.startswith("\\begin{")
        depth -= token.text == "}" or token.text.startswith("\\end{")
        if depth > 0 or token.text not in ("\\\\", "&"):
            row.append(token)
        elif token.text == "\\\\":
            yield row
            row, columns = [], 0
        elif (columns := columns + 1) % 2 == 0:
            row.append(token.saying("&&"))
    yield row


def _clauses(row: list[Token]) -> Iterator[list[Token] | str]:
    clause: list[Token] = []
    for position, (token, depth) in enumerate(with_depths(row)):
        following = row[position + 1].text if position + 1 < len(row) else ""
        words = words_of(token) or _CONNECTIVES.get(token.text)
        if token.text == "." and not following.isdigit():
            words = ". "
        if token.text in ("\\quad", "&&"):
            inside = not clause or clause[-1].text in _OPERATORS | ALL_RELATIONS
            if depth or inside or following in _OPERATORS - {"-"} or following in ALL_RELATIONS:
                continue
        if words is None or depth:
            clause.append(token)
            continue
        if clause:
            yield clause
        yield words
        clause = []
    if clause:
        yield clause
