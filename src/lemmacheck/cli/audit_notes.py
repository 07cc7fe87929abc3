"""The half of `lemmacheck audit` that reads a course."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from lemmacheck import notes
from lemmacheck.checking import Result
from lemmacheck.checking.parallel import allowance
from lemmacheck.cli.options import Options, Refusal, Status
from lemmacheck.cli.publishing import is_finished, publish
from lemmacheck.cli.running import gather
from lemmacheck.report.wording import one_line

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def audit_notes(
    paths: Sequence[Path],
    options: Options,
    *,
    root: Path | None = None,
    declarations: Path | None = None,
    accept: bool = False,
) -> Status:
    try:
        course = notes.read(paths, root, declarations)
        accepted = notes.Accepted(root or notes.course_root(paths[0]))
    except notes.UnreadableNotes as error:
        raise Refusal(one_line(str(error))) from None
    if not course.claims:
        print("warning: no relation was found between `$` signs or in a display", file=sys.stderr)
    for warning in course.warnings:
        print(f"warning: {one_line(warning)}", file=sys.stderr)
    workers = options.workers | {"timeout": options.timeout or allowance(options.settings)}
    results = gather(course.claims, notes.judge_all(course, options.settings, **workers))
    if accept and all(map(is_finished, results)):
        try:
            accepted.accept(results)
        except OSError as error:
            raise Refusal(f"{accepted.path}: {error.strerror}") from None
        print(f"Accepted findings: {accepted.path}", file=sys.stderr)
    results = [accepted.marked(result) for result in results]
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for result in results:
            if result.verdict.is_error and not result.as_expected:
                print(_annotation(result), file=sys.stderr)
    return publish(
        results, options, title="Audit of " + ", ".join(Path(os.path.abspath(path)).name for path in paths)
    )


def _annotation(result: Result) -> str:
    """A workflow command, which GitHub shows beside the line."""
    claim = result.claim
    file = os.path.relpath(claim.file or "", os.environ.get("GITHUB_WORKSPACE", "."))
    message = "\n".join(map(one_line, [claim.original, result.reason, "Read as:", *claim.text.split("\n")]))
    place = f"file={file.translate(_IN_PROPERTY)},line={claim.line},title=lemmacheck%3A {result.verdict}"
    return f"::error {place}::{message.translate(_IN_MESSAGE)}"
