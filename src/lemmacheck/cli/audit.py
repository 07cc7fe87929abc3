"""`lemmacheck audit`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from lemmacheck.cli.options import HOME, Options, Refusal, Status


def audit(
    *paths: Path,
    root: Path | None = None,
    declarations: Path | None = None,
    accept: Annotated[bool, Parameter(negative=())] = False,
    needs: bool = True,
    options: Options | None = None,
) -> Status:
    """Check every step in lecture notes, as they were typed.

    Parameters
    ----------
    paths
        LaTeX or Markdown files, or folders of them. With none, the bundled Lecture 21 is audited.
    root
        The only folder whose files may be read. The default is the git repository, or else the folder given.
    declarations
        A file that declares the symbols of one file of notes. The default is `NOTES.lemmacheck` beside it.
    accept
        Record today's findings in `lemmacheck-accepted.json`, so that only new ones fail.
    needs
        Of the bundled lecture, report which hypotheses each true claim needs.
    """
    options = options or Options()
    if paths:
        from lemmacheck.cli.audit_notes import audit_notes

        return audit_notes(paths, options, root=root, declarations=declarations, accept=accept)
    if root or declarations or accept:
        raise Refusal("--root, --declarations and --accept are for notes: give their file or folder")

    from lemmacheck.cli.running import run
    from lemmacheck_theorems.lecture_21 import CLAIMS, SOURCE, TITLE
    from lemmacheck_theorems.lecture_21.figures import figures

    options = replace(options, html=options.html or HOME / "lecture-21.html")
    return run(CLAIMS, options, needs=needs, title=TITLE, subtitle=SOURCE, figures=figures())
