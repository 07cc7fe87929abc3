"""The command line. A command imports its machinery only when it runs, so that `--help` is instant."""

from __future__ import annotations

import gc
import os
import sys
from importlib.metadata import version
from io import TextIOWrapper

from cyclopts import App, CycloptsError, Parameter

from lemmacheck.cli.audit import audit
from lemmacheck.cli.check import check
from lemmacheck.cli.listing import list_theorems
from lemmacheck.cli.options import Refusal, Status

app = App(
    name="lemmacheck",
    help="Hunt for counterexamples to mathematical claims, confirm them exactly, and try for proofs.",
    version=lambda: version("lemmacheck"),
    default_parameter=Parameter(negative_iterable=()),
)
app.command(check)
app.command(audit)
app.command(list_theorems, name="list")
app.command(
    "lemmacheck.cli.sharpen:sharpen", name="sharpen", help="Find the best value of a free constant in a claim."
)


def main(arguments: list[str] | None = None) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads: processes, not threads, use the cores
    gc.set_threshold(50_000)  # Trees are many and have no cycles, so frequent collections only cost time.
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", f"{cache}/lemmacheck")  # or it is the current folder
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has a sign such as ≈
    try:
        command, bound, _ = app.parse_args(arguments, print_error=True, exit_on_error=False)
        status = command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except CycloptsError:
        status = Status.UNREADABLE
    except Refusal as refusal:
        print(f"lemmacheck: {refusal}", file=sys.stderr)
        status = Status.UNREADABLE
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains once more as it exits
        status = Status.BROKEN_PIPE
    sys.exit(status)
