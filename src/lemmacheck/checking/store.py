"""Saved witnesses, in Hypothesis example databases. One is only ever a suggestion: the judge checks it again."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lemmacheck.checking.files import hide_from_git
from lemmacheck.checking.witness import Witness, point_from
from lemmacheck.evaluate import Point
from lemmacheck.language import Proposition

if TYPE_CHECKING:
    from hypothesis.database import ExampleDatabase

FORMAT = 1
_LONGEST = 1 << 24


class Store:
    """Each claim has a database of its own, so that one that was never refuted does not wait for the import."""

    def __init__(self, folder: Path, proposition: Proposition) -> None:
        self._folder, self._proposition = folder, proposition
        self._key = str(proposition).encode()
        self._path = folder / "witnesses" / hashlib.sha256(self._key).hexdigest()[:16]

    def _database(self) -> ExampleDatabase:
        from hypothesis.database import DirectoryBasedExampleDatabase

        return DirectoryBasedExampleDatabase(self._path)

    def points(self) -> Iterator[Point]:
        with suppress(OSError):
            for saved in sorted(self._database().fetch(self._key), key=len) if self._path.exists() else ():
                with suppress(ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
                    entry = json.loads(saved[:_LONGEST])
                    if entry["format"] == FORMAT:
                        yield point_from(self._proposition, entry["witness"], abs(int(entry["choice"])))

    def save(self, witness: Witness) -> None:
        entry = {"format": FORMAT, "witness": witness.values, "choice": witness.point.choice}
        with suppress(OSError):  # a folder that cannot be written to costs only the replay
            self._database().save(self._key, json.dumps(entry).encode())
            hide_from_git(self._folder)
