"""From claims to their results, with a progress bar, and as far as Ctrl-C allows."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from lemmacheck.checking import Claim, Result, Settings, Verdict
from lemmacheck.checking.parallel import check_all
from lemmacheck.checking.workers import Unavailable
from lemmacheck.cli.options import Options, Refusal, Status
from lemmacheck.cli.publishing import INTERRUPTED, publish

_BAR = 30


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
    results = [Result(claim=claim, verdict=Verdict.INCONCLUSIVE, reason=INTERRUPTED) for claim in claims]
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


def _progress(done: int, total: int) -> None:
    """A bar that is wiped when full. That of rich would draw from a thread, which is not safe beside a fork."""
    if sys.stderr.isatty() and total > 1:
        bar = f"[{'=' * (_BAR * done // total):{_BAR}}] {done} of {total}"
        print(bar if done < total else " " * len(bar), end="\r", file=sys.stderr, flush=True)
