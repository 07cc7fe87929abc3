"""From claims to what the user sees: progress, results, reports and the exit status."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console

from lemmacheck import report
from lemmacheck.checking import Claim, Result, Settings, Verdict, to_json
from lemmacheck.checking.parallel import check_all
from lemmacheck.checking.workers import Unavailable
from lemmacheck.cli.options import Options, Refusal, Status
from lemmacheck.report.outline import Outline
from lemmacheck.report.text import coverage

_BAR = 30
_INTERRUPTED = "The run was interrupted before this claim was checked."


def run(claims: Sequence[Claim], options: Options, *, needs: bool = False, **page: Any) -> Status:
    """Check claims and publish their results. The other keywords are those of `publish`."""
    mendable = _mendable(claims) if options.repairs else set()
    then = partial(_explained, settings=options.settings, mendable=mendable, needs=needs)
    results = gather(claims, check_all(claims, options.settings, then=then, **options.workers))
    status = publish(results, options, **page)
    undecided = any(r.verdict == Verdict.INCONCLUSIVE and not r.as_expected for r in results)
    return Status.INCONCLUSIVE if undecided and status == Status.AS_EXPECTED else status


def _mendable(claims: Sequence[Claim]) -> set[str]:
    """Among several claims, a described one that is meant to fail and has no correction is false on purpose."""
    corrected = {claim.corrects for claim in claims}
    on_purpose = (c for c in claims if c.about and c.expected == Verdict.REFUTED and c.name not in corrected)
    return {claim.name for claim in claims} - {claim.name for claim in on_purpose if len(claims) > 1}


def _explained(result: Result, settings: Settings, mendable: set[str], needs: bool) -> Result:
    if not (result.claim.name in mendable if result.verdict.is_error else needs):
        return result
    from lemmacheck.explain import explain

    return explain(result, settings, needs=needs)


def gather(claims: Sequence[Claim], finished: Iterable[tuple[int, Result]]) -> list[Result]:
    """The results in the order of their claims. After Ctrl-C, those that are missing are inconclusive."""
    results = [Result(claim=claim, verdict=Verdict.INCONCLUSIVE, reason=_INTERRUPTED) for claim in claims]
    try:
        with redirect_stdout(sys.stderr):
            _progress(0, len(claims))
            for done, (position, result) in enumerate(finished, 1):
                results[position] = result
                _progress(done, len(claims))
    except KeyboardInterrupt:
        pass
    except Unavailable as error:
        raise Refusal(error) from None
    finally:
        _progress(len(claims), len(claims))
    return results


def is_finished(result: Result) -> bool:
    return result.reason != _INTERRUPTED


def _progress(done: int, total: int) -> None:
    """A bar that is wiped when full. That of rich would draw from a thread, which is not safe beside a fork."""
    if sys.stderr.isatty() and total > 1:
        bar = f"[{'=' * (_BAR * done // total):{_BAR}}] {done} of {total}"
        print(bar if done < total else " " * len(bar), end="\r", file=sys.stderr, flush=True)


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
    decided = (result for result in results if result.verdict.holds or result.verdict.is_error)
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
