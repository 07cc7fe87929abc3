"""What all commands share: their options and their exit statuses."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

from lemmacheck.discovery import NOTES, REPORT_MARK, holds_claims

if TYPE_CHECKING:
    from lemmacheck.checking import Settings

HOME = Path(".lemmacheck")

_SEARCH = Parameter(group=Group("Search", sort_key=1))
_WORKERS = Parameter(group=Group("Workers", sort_key=2))
_OUTPUT = Parameter(group=Group("Output", sort_key=3), negative=())


class Status(IntEnum):
    AS_EXPECTED = 0
    FAILED = 1
    UNREADABLE = 2
    INCONCLUSIVE = 3
    INTERRUPTED = 130  # as a shell reports the signals
    BROKEN_PIPE = 141


class Refusal(Exception):
    """The command, or a file, cannot be read. The message names the place and the cause."""


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    cases: Annotated[int | None, _SEARCH] = None
    """Cases to try for each claim. The default is a fixed amount of work, so that a run repeats exactly."""
    seconds: Annotated[float | None, _SEARCH] = None
    """Search each claim for this long, or until it is settled."""
    seed: Annotated[int, _SEARCH] = 0
    """Where the search starts."""
    store: Annotated[bool, _SEARCH] = True
    """Save counterexamples in `.lemmacheck/`, and try them first next time."""
    repairs: Annotated[bool, _SEARCH] = True
    """Look for small changes that mend a claim that fails."""
    jobs: Annotated[int | None, _WORKERS, Parameter(alias="-j")] = None
    """Worker processes, each on one thread. The default is one for every core."""
    scheduler: Annotated[str | None, _WORKERS] = None
    """The address of a Dask scheduler to work on."""
    timeout: Annotated[float | None, _WORKERS] = None
    """Seconds after which a claim counts as hung. The default is two minutes more than its budget explains."""
    verbose: Annotated[bool, _OUTPUT, Parameter(alias="-v")] = False
    """Show every result in full, with its proof or its tightest case."""
    json: Annotated[bool, _OUTPUT] = False
    """Print the result as JSON, and nothing else."""
    html: Annotated[Path | None, _OUTPUT] = None
    """Write a report as one HTML page."""
    markdown: Annotated[Path | None, _OUTPUT] = None
    """Write a report in Markdown."""

    def __post_init__(self) -> None:
        for name in ("cases", "seconds", "jobs", "timeout"):
            if (value := getattr(self, name)) is not None and not 0 < value < 1e15:
                raise Refusal(f"--{name} must be a positive number below 1e15, not {value}")
        if self.seed < 0:
            raise Refusal(f"--seed must not be negative, but is {self.seed}")
        for report in filter(None, (self.html, self.markdown)):
            if os.path.isdir(report):
                raise Refusal(f"{report} is a folder, and a report needs the name of a file")
            if os.path.isfile(report) and (holds_claims(report) or _holds_formulas(report)):
                raise Refusal(f"the report would overwrite {report}, which is not one; give it another name")

    @property
    def settings(self) -> Settings:
        from lemmacheck.checking import Settings

        store = HOME.absolute() if self.store and not HOME.is_symlink() else None  # a course may bring a link
        return Settings(cases=self.cases, seconds=self.seconds, seed=self.seed, store=store)

    @property
    def workers(self) -> dict[str, Any]:
        """The keywords of `check_all` and `run_all`."""
        return {"jobs": self.jobs, "scheduler": self.scheduler, "timeout": self.timeout}


def _holds_formulas(path: Path) -> bool:
    """Whether a file is someone's notes, as when `--markdown notes.md` is taken to name the input."""
    if path.suffix.lower() not in NOTES or not os.access(path, os.R_OK):
        return False
    text = path.read_bytes()
    return bool(re.search(rb"\$|\\[a-z(\[]", text)) and REPORT_MARK.encode() not in text
