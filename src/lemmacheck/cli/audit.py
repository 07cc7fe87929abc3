"""`lemmacheck audit`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from lemmacheck.cli.options import HOME, Options, Status


def audit(*paths: Path, options: Options | None = None) -> Status:
    """Check every step in lecture notes, as they were typed.

    Parameters
    ----------
    paths
        LaTeX or Markdown files, or folders of them. With none, the bundled Lecture 21 is audited.
    """
    options = options or Options()
    if paths:
        from lemmacheck.cli.audit_notes import audit_notes

        return audit_notes(paths, options)

    from lemmacheck.checking.loading import bundled
    from lemmacheck.cli.running import run

    options = replace(options, html=options.html or HOME / "lecture-21.html")
    return run(bundled("lecture_21"), options, title="Lecture 21")
