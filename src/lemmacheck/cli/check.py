"""`lemmacheck check`."""

from __future__ import annotations

import os
import re
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from lemmacheck.cli.options import Options, Refusal, Status
from lemmacheck.discovery import CLAIMS, NOTES

if TYPE_CHECKING:
    from lemmacheck.checking import Claim

_NAME = re.compile(r"[\w./\\ -]+")  # of a theorem, or a path: every claim has some other sign in it
_LATEX = re.compile(r"[^:~#]*\\[a-zA-Z]{2}")


def check(
    *claims: str, needs: Annotated[bool, Parameter(negative=())] = False, options: Options | None = None
) -> Status:
    """Check claims, given as text, files, folders or the names of bundled theorems.

    Parameters
    ----------
    claims
        Claim text such as `'A, B: psd(n); trace(A @ B) >= 0'`, a `.claim` file, a Python module of `@claim`
        functions, a folder of either, a name from `lemmacheck list`, or `-` for text on standard input.
    needs
        Find out which hypotheses each true claim needs.
    """
    from lemmacheck.cli.running import run

    if not claims:
        raise Refusal("give a claim, a file or a folder, as in: lemmacheck check 'x: real(); x**2 >= 0'")
    options = options or Options()
    return run(claims_from(*claims), replace(options, verbose=options.verbose or needs), needs=needs)


def claims_from(*arguments: str) -> list[Claim]:
    from lemmacheck.checking.loading import Unreadable

    try:
        with redirect_stdout(sys.stderr):  # a module may print as it is imported
            return [claim for k, argument in enumerate(arguments) for claim in _claims(argument, k, len(arguments))]
    except Unreadable as error:
        raise Refusal(error) from None


def _claims(argument: str, position: int, count: int) -> list[Claim]:
    from lemmacheck.checking.loading import bundled, from_text, load
    from lemmacheck.language import limits

    if argument == "-":
        argument = sys.stdin.buffer.read(limits.TEXT_LENGTH * 4).decode("utf-8-sig", errors="replace")
    elif os.path.exists(argument) or (argument.lower().endswith(CLAIMS + NOTES) and "#" not in argument):
        return load(Path(argument))
    elif _LATEX.match(argument):
        raise Refusal("`check` takes claim text; for LaTeX, put it between `$` signs in a file, and `audit` that")
    elif argument.strip() and _NAME.fullmatch(argument):
        return bundled(argument)
    return [from_text(argument, name="claim" if count == 1 else f"claim-{position + 1}")]
