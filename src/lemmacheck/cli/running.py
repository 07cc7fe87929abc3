"""From claims to what the user sees: progress, results, reports and the exit status."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial

from lemmacheck.checking import Claim, Result, Settings, Verdict, to_json
from lemmacheck.checking.parallel import check_all
from lemmacheck.checking.workers import Unavailable
from lemmacheck.cli.options import Options, Refusal, Status

_INTERRUPTED = "The run was interrupted before this claim was checked."


def run(claims: Sequence[Claim], options: Options, *, needs: bool = False, title: str = "Claims") -> Status:
    """Check claims and publish their results."""
    wanted = options.repairs or needs
    then = partial(_explained, settings=options.settings, repairs=options.repairs, needs=needs) if wanted else None
    results = gather(claims, check_all(claims, options.settings, then=then, **options.workers))
    status = publish(results, options, title=title)
    undecided = any(r.verdict == Verdict.INCONCLUSIVE and not r.as_expected for r in results)
    return Status.INCONCLUSIVE if undecided and status == Status.AS_EXPECTED else status


def _explained(result: Result, settings: Settings, repairs: bool, needs: bool) -> Result:
    if not (repairs if result.verdict.is_error else needs):
        return result
    from lemmacheck.explain import explain

    return explain(result, settings, needs=needs)


def gather(claims: Sequence[Claim], finished: Iterable[tuple[int, Result]]) -> list[Result]:
    """The results in the order of their claims. After Ctrl-C, those that are missing are inconclusive."""
    results = [Result(claim=claim, verdict=Verdict.INCONCLUSIVE, reason=_INTERRUPTED) for claim in claims]
    try:
        with redirect_stdout(sys.stderr):
            for done, (position, result) in enumerate(finished, 1):
                results[position] = result
                _progress(f"{done} of {len(claims)} checked")
    except KeyboardInterrupt:
        pass
    except Unavailable as error:
        raise Refusal(error) from None
    finally:
        _progress("")
    return results


def _progress(message: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{message:30}\r", end="", file=sys.stderr, flush=True)


def publish(results: Sequence[Result], options: Options, *, title: str = "Claims") -> Status:
    """Print the results and write the reports. To the status, an inconclusive claim makes no difference."""
    from lemmacheck import report

    finished = [result for result in results if result.reason != _INTERRUPTED]
    if options.json:
        print(json.dumps(to_json(results)))
    else:
        report.print_results(finished)
    for path, render in ((options.html, report.to_html), (options.markdown, report.to_markdown)):
        if path:
            try:
                report.write(path, render(results, title=title))
            except OSError as error:
                raise Refusal(f"{path}: {error.strerror}") from None
            print(f"Report: {path.absolute()}", file=sys.stderr if options.json else sys.stdout)
    if len(finished) < len(results):
        print(f"Interrupted, with {len(finished)} of {len(results)} claims checked.", file=sys.stderr)
        return Status.INTERRUPTED
    decided = (result for result in results if result.verdict.holds or result.verdict.is_error)
    return Status.AS_EXPECTED if all(result.as_expected for result in decided) else Status.FAILED
