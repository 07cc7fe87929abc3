"""Saved witnesses, in a Hypothesis example database. One is only ever a suggestion: the judge checks it again."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hypothesis.database import DirectoryBasedExampleDatabase

from lemmacheck.checking.witness import Witness, point_from
from lemmacheck.evaluate import Point
from lemmacheck.language import Proposition

FORMAT = 1
_LONGEST = 1 << 24


class Store:
    def __init__(self, folder: Path, proposition: Proposition) -> None:
        self._folder, self._proposition = folder, proposition
        self._database = DirectoryBasedExampleDatabase(folder / "witnesses")
        self._key = str(proposition).encode()

    def points(self) -> Iterator[Point]:
        with suppress(OSError):
            for saved in sorted(self._database.fetch(self._key), key=len):
                with suppress(ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
                    entry = json.loads(saved[:_LONGEST])
                    if entry["format"] == FORMAT:
                        yield point_from(self._proposition, entry["witness"], abs(int(entry["choice"])))

    def save(self, witness: Witness) -> None:
        entry = {"format": FORMAT, "witness": witness.values, "choice": witness.point.choice}
        with suppress(OSError):  # a folder that cannot be written to costs only the replay
            self._database.save(self._key, json.dumps(entry).encode())
            (self._folder / ".gitignore").write_text("*\n")
