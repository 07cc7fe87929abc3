"""Results as Markdown, with mathematics in the form that GitHub typesets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lemmacheck.checking import Result
from lemmacheck.discovery import REPORT_MARK
from lemmacheck.report import typeset, wording
from lemmacheck.report.outline import Entry, Outline
from lemmacheck.report.text import to_plain_text


def to_markdown(results: Iterable[Result], *, title: str = "Audit", subtitle: str = "") -> str:
    """The findings and errata in full, and then a table of every result by section."""
    return "\n\n".join(filter(None, _blocks(Outline(results), title, subtitle))) + "\n"


def _blocks(outline: Outline, title: str, subtitle: str) -> Iterator[str]:
    yield from (f"# {_escaped(title)}", _escaped(subtitle), outline.lead)
    yield f"Verdicts: {wording.summary(outline.results)}. {wording.INDICES}"
    for heading, entries in (("Findings", outline.findings), ("Errata", outline.errata)):
        if entries:
            yield f"## {heading}"
        for number, entry in enumerate(entries, 1):
            yield f"### {number}. {_escaped(entry.title)}"
            yield from _statement(entry)
            yield _fenced(to_plain_text(entry.result), "text")
            for correction in outline.corrections(entry):
                yield f"**Correction ({correction.result.verdict}).** {_escaped(correction.title)}"
                yield _formula(correction)
                yield _fenced(wording.printable(correction.claim.text), "text")
    if outline.unread:
        yield "## Why some relations were not read"
        yield _table(
            ("relations", "reason"), ((f"{count:,}", _escaped(reason)) for reason, count in outline.unread)
        )
    yield "## Every statement"
    for section, entries in outline.sections.items():
        yield f"### {_escaped(section)}"
        yield _table(("statement", "verdict", "claim text", "evidence"), map(_row, entries))
    yield REPORT_MARK


def _statement(entry: Entry) -> Iterator[str]:
    yield _escaped(" ".join(filter(None, (entry.where and f"{entry.where}.", entry.remark))))
    yield _formula(entry)


def _formula(entry: Entry) -> str:
    """Only LaTeX that was printed from a tree is typeset: an author's own may hold links or macros."""
    proposition = entry.claim.proposition
    return _fenced(" ".join(typeset.pieces(proposition.goal)), "math") if proposition else ""


def _row(entry: Entry) -> tuple[str, ...]:
    result = entry.result
    verdict = ", ".join(filter(None, (result.verdict, wording.expectation(result))))
    text = re.sub(r"\s*\n\s*", "; ", result.claim.text.strip()) or result.claim.original
    evidence = " ".join([*wording.evidence(result), *result.side_conditions])
    return _escaped(entry.title), verdict, _code(text).replace("|", r"\|"), _escaped(evidence)


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ("---",) * len(heads), *rows))


def _escaped(text: str) -> str:
    """Text on one line, in which nothing is markup or a link."""
    text = " ".join(wording.printable(text).split())
    text = re.sub(r"[\\`*_\[\]<>|$&~#@]|:(?=[^\s\d])|^[-+=]|(?<=www)\.", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", text)


def _ticks(text: str, least: int) -> str:
    """More backticks than the text has in a row."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = " ".join(wording.printable(text).split())
    return f"{_ticks(text, 1)} {text} {_ticks(text, 1)}" if text else ""


def _fenced(text: str, language: str) -> str:
    return f"{_ticks(text, 3)}{language}\n{text}\n{_ticks(text, 3)}"
