"""Edits to an ill-formed claim, at the spot of its mistake."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lemmacheck.explain.mending import slips
from lemmacheck.explain.mending.drafts import Draft
from lemmacheck.explain.mending.edits import SPELLING, Edit
from lemmacheck.explain.syntax import Line, Splice, first_statement
from lemmacheck.language import IllFormed

_ELSEWHERE = 0.5  # the surcharge on an edit to something that the spot only mentions
_SUGGESTION = re.compile(r"did you mean `([^`]+)`")
_DECLARATION = re.compile(r"add a line such as `([^`]+)`")


def edits(draft: Draft) -> Iterator[Edit]:
    if (place := _place(draft)) is None or draft.claim.error is None:
        return
    start, end = place
    yield from _of_spelling(draft.text, start, end, draft.claim.error.message)
    with suppress(IllFormed):
        mentioned = set(re.findall(r"\w+", draft.text[start:end]))
        sources = [line for line in draft.lines if mentioned.intersection(line.names)]
        for edit in slips.edits(draft.lines, is_misfit=True):
            if any(splice.start < end and start < splice.end for splice in edit.splices):
                yield edit
            elif any(line.start <= edit.splices[0].start < line.piece.end for line in sources):
                yield replace(edit, cost=edit.cost + _ELSEWHERE)
        for line in sources:
            yield from _of_shape(line)


def gets_further(draft: Draft, variant: Draft) -> bool:
    """Whether an edit has mended one mistake, so that the reading stops at another, further on."""
    before, after = _place(draft), _place(variant)
    if before is None or after is None:
        return False
    return len(variant.text) - after[1] < len(draft.text) - before[1]


def _place(draft: Draft) -> tuple[int, int] | None:
    if not (spot := draft.claim.error and draft.claim.error.spot):
        return None
    offset = sum(len(line) + 1 for line in draft.text.split("\n")[: spot.line - 1])
    return offset + spot.start, offset + spot.end


def _of_spelling(text: str, start: int, end: int, message: str) -> Iterator[Edit]:
    """What the parser suggests, an operator left out, and a sign from another notation."""
    word = re.match(r"\w*", text[start:end])
    if word and (meant := _SUGGESTION.search(message)):
        same = re.finditer(rf"(?<![\w.]){word[0]}\b", text)
        yield Edit(SPELLING, tuple(Splice(*match.span(), meant[1]) for match in same))
    if declaration := _DECLARATION.search(message):
        yield Edit(SPELLING, (first_statement(text, declaration[1]),))
    if "missing" in message and word:
        at = start + word.end() * text[start + word.end() :].startswith("(") * ("here" not in message)
        gap = len(text[:at].rstrip())
        yield from (Edit(SPELLING, (Splice(gap, at, f" {sign} "),)) for sign in "*@")
    if text[start:end] in ("=", "'", "’", "′"):
        yield Edit(SPELLING, (Splice(start, end, "==" if text[start] == "=" else ".T"),))
    elif "`==`" in message and (sign := text.rfind("=", 0, start)) >= 0:
        yield Edit(SPELLING, (Splice(sign, sign, "="),))


def _of_shape(line: Line) -> Iterator[Edit]:
    """A matrix that was meant to have its sizes the other way round, or to be square."""
    if line.kind == "declare" and line.piece.name in ("matrix", "design") and len(line.piece.parts) >= 2:
        rows, columns = line.piece.parts[:2]
        yield Edit(1.8, (rows.becomes(columns), columns.becomes(rows)))
        yield from (Edit(1.9, (one.becomes(other),)) for one, other in ((rows, columns), (columns, rows)))
