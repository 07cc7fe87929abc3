"""From results to what the user sees: the terminal, the reports and the exit status."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console

from lemmacheck import report
from lemmacheck.checking import Result, to_json
from lemmacheck.cli.options import Options, Refusal, Status
from lemmacheck.report.outline import Outline
from lemmacheck.report.text import coverage

INTERRUPTED = "The run was interrupted before this claim was checked."


def is_finished(result: Result) -> bool:
    return result.reason != INTERRUPTED


def publish(
    results: Sequence[Result],
    options: Options,
    *,
    title: str = "Claims",
    subtitle: str = "",
    figures: Iterable[report.Figure] = (),
) -> Status:
    """Print the results and write the reports. To the status, an inconclusive claim makes no difference."""
    finished = list(filter(is_finished, results))
    try:
        if options.json:
            print(json.dumps(to_json(results)))
        else:
            _show(finished, options.verbose)
    finally:  # even if the reader of the output has left
        if options.html:
            _write(options.html, report.to_html(results, title=title, subtitle=subtitle, figures=figures))
        if options.markdown:
            _write(options.markdown, report.to_markdown(results, title=title, subtitle=subtitle))
    for path in filter(None, (options.html, options.markdown)):
        print(f"Report: {path.absolute()}", file=sys.stderr if options.json else sys.stdout)
    if len(finished) < len(results):
        print(f"Interrupted, with {len(finished)} of {len(results)} claims checked.", file=sys.stderr)
        return Status.INTERRUPTED
    decided = (result for result in results if result.verdict.is_decided)
    return Status.AS_EXPECTED if all(result.as_expected for result in decided) else Status.FAILED


def _show(results: Sequence[Result], verbose: bool) -> None:
    """One result in full. Of several: a line for each, except in notes; the errata and findings; the counts."""
    console = Console(soft_wrap=True, highlight=False, markup=False)
    if len(results) == 1:
        console.print(report.to_terminal(results[0]))
        return
    outline = Outline(results)
    if results and not verbose and not outline.of_notes:
        console.print(*(report.to_terminal(result, brief=True) for result in results), sep="\n", end="\n\n")
    for entry in outline.entries if verbose else outline.errata + outline.findings:
        console.print(report.to_terminal(entry.result), end="\n\n")
    if outline.of_notes:
        console.print(*coverage(outline), sep="\n")
    console.print(report.summary(results))


def _write(path: Path, text: str) -> None:
    try:
        report.write_report(path, text)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
