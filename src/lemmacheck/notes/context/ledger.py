"""All the facts of a document, and which of them reach a given link."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from lemmacheck.notes.context import notation, prose
from lemmacheck.notes.context.facts import Fact, Kind, atoms, key
from lemmacheck.notes.context.outline import Outline, Statement
from lemmacheck.notes.formulas.tree import DOTS, Node

MAX_FACTS_OF_A_KIND = 4  # for one symbol
MAX_GAP = 80  # statements, over which a fact carries into later sections
MAX_SYMBOLS = 60
WINDOW = 40  # how many facts about a symbol are looked at, on either side of a link

Entry = tuple[Statement, Fact]


class Ledger:
    def __init__(self, outline: Outline) -> None:
        self.said: dict[int, list[Fact]] = defaultdict(list)  # outright, by the number of the statement
        self.introductions: dict[str, list[int]] = defaultdict(list)  # the sentences that name a symbol afresh
        self.filed: dict[str, dict[Kind, list[Entry]]] = defaultdict(dict)  # by symbol and kind
        for statement, fact in sorted(self._facts(outline), key=lambda entry: (entry[1].kind, entry[0].number)):
            self.filed[key(fact.subject)].setdefault(fact.kind, []).append((statement, fact))

    def _facts(self, outline: Outline) -> Iterator[Entry]:
        listed: list[Node] = []  # as x and y are in "x, y, z > 0"
        for statement in outline.statements:
            if not notation.is_range(statement):
                self.said[statement.number] += notation.stated(statement, prose.role(statement), listed)
            facts = [*self.said[statement.number], *notation.suggested(statement)]
            yield from ((statement, fact) for fact in dict.fromkeys(facts))
            first = statement.sides[0]
            if first.op == "sym" and prose.is_introduction(statement):
                self.introductions[first.text].append(statement.sentence)
            following = outline.statements[statement.number + 1 : statement.number + 2]
            in_list = any(other.formula == statement.formula for other in following) and statement.after[:1] == ","
            is_item = in_list and not statement.chain.signs and (first.is_atom or first == DOTS)
            listed = [*listed, first] if is_item else []
        for sentence in outline.sentences:
            for statement, fact in prose.described(sentence, outline.statements):
                self.said[statement.number].append(fact)
                yield statement, fact

    def bearing_on(self, statement: Statement, roots: list[Node], link: Node) -> tuple[Fact, ...]:
        """The facts about the symbols in `roots`, and about the symbols in those facts."""
        pending = [name for root in roots for name in _keys(root)]
        seen, facts = set[str](), []
        for name in pending:
            if name in seen or len(seen) >= MAX_SYMBOLS:
                continue
            seen.add(name)
            for kind in self.filed.get(name, ()):
                for fact in self._nearest(statement, name, kind, link):
                    facts.append(fact)
                    if fact.kind in ("definition", "law", "hypothesis"):
                        pending += _keys(fact.value)
        return tuple(facts)

    def _nearest(self, at: Statement, name: str, kind: Kind, link: Node) -> list[Fact]:
        entries = self.filed[name][kind]
        middle = bisect_left(entries, at.number, key=lambda entry: entry[0].number)
        ranked = []
        fresh = self.introductions.get(name, [])
        count = bisect_right(fresh, at.sentence) if kind != "rank" else 0
        since = fresh[count - 1] if count else -1
        for source, fact in entries[max(middle - WINDOW, 0) : middle + WINDOW]:
            if source.part.section > at.part.section:
                break
            if source.sentence < since and (kind != "shape" or source.part != at.part):
                continue  # The name has been given to something new.
            if (distance := _distance(source, fact, at, link)) is not None:
                near = source.part.section == at.part.section and source.part.block in (0, at.part.block)
                ranked.append((distance, source, fact, near))
        ranked.sort(key=itemgetter(0))
        if kind == "hypothesis":  # An earlier one about the same term is another case.
            cases = {fact.value.args[0]: source.sentence for _, source, fact, _ in reversed(ranked)}
            ranked = [entry for entry in ranked if cases[entry[2].value.args[0]] == entry[1].sentence]
        distinct = dict.fromkeys((fact, near) for _, _, fact, near in ranked)
        facts = [fact if near else fact._replace(near=False) for fact, near in distinct]
        if kind != "definition":
            return facts[: 2 * MAX_FACTS_OF_A_KIND]
        heads: dict[Node, list[Fact]] = defaultdict(list)
        for fact in facts:
            heads[fact.subject].append(fact)
        return [fact for same in heads.values() for fact in same[:MAX_FACTS_OF_A_KIND]]


@lru_cache(maxsize=4096)
def _keys(node: Node) -> tuple[str, ...]:
    stems = (stem for atom in atoms(node) for stem in (atom.stem, atom.stem.removesuffix("_bar")))
    return tuple(dict.fromkeys(name for stem in stems for name in (stem, stem + "_")))


def _distance(source: Statement, fact: Fact, at: Statement, link: Node) -> float | None:
    """How far a fact is from a link, or None if it does not reach it."""
    gap = at.number - source.number
    if fact.kind in ("shape", "rank"):
        return _weighted(gap, source, at)
    same_block = source.part.section == at.part.section and source.part.block in (0, at.part.block)
    if fact.kind in ("hypothesis", "bound") or (fact.kind == "definition" and _is_special_case(fact)):
        reach = 0 if fact.kind == "definition" else 3 if fact.kind == "hypothesis" and not at.part.block else 1000
        if not same_block or not 0 <= at.sentence - source.sentence <= reach + 1:
            return None
    elif (not 0 <= gap < MAX_GAP or source.part.block or key(fact.subject) in ("f", "g", "h")) and not same_block:
        return None
    is_later = gap < 0 and (source.sentence != at.sentence or source.display)
    if fact.kind in ("definition", "law") and not fact.firm and (is_later or prose.is_being_proved(source, at)):
        return None  # A result is no evidence for the steps that lead to it.
    if is_later and fact.kind == "definition" and prose.is_choice(source):
        return None
    return None if _is_own(source, fact, at, link) else _weighted(gap, source, at)


def _weighted(gap: int, source: Statement, at: Statement) -> float:
    if source.sentence == at.sentence:
        return abs(gap) / 100
    return gap if gap > 0 else 10 - 2 * gap


def _is_own(source: Statement, fact: Fact, at: Statement, link: Node) -> bool:
    """A link is no evidence for itself, and nor is the rest of its chain."""
    if fact.kind == "definition":
        return (
            source is at
            or {fact.subject, fact.value} == set(link.args)
            or (fact.value.is_call("sqrt") and fact.value.args[0] in link.args)
        )
    if fact.kind == "trait":
        return source is at and fact.value.text not in ("transposed", "averaged", "family")
    return source is at or fact.value == link


@lru_cache(maxsize=4096)
def _is_special_case(fact: Fact) -> bool:
    """As in "for p = 1": true only in its own sentence and the next."""
    is_alias = fact.value.op == "sym" and not fact.firm
    return (
        fact.subject.is_atom and fact.value.op != "matrix" and (is_alias or fact.value.symbols() <= {"I", "n", "e"})
    )
