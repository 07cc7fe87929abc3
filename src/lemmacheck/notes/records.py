"""What an audit keeps between runs: the answers it has worked out, and the findings that the author accepts."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import Any

import lemmacheck
from lemmacheck.checking import Claim, Result, Settings, Verdict
from lemmacheck.checking.files import hide_from_git, write_whole
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.sources.course import Course, UnreadableNotes
from lemmacheck.prove import Proof, Step

FORMAT = 1
MAX_ANSWERS = 50_000
ACCEPTED = "lemmacheck-accepted.json"

_COPIED = ("reason", "cases", "sizes", "slack", "repeat", "proved_sizes", "side_conditions", "remarks", "repairs")


class Answers:
    """Results by question. They are kept as JSON, since a course's folder may come from anyone."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.path = settings.store / "notes.json" if settings.store else None
        self.entries: dict[str, Any] = {}
        if self.path and os.path.isfile(self.path) and not self.path.is_symlink():
            with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
                stored = json.loads(self.path.read_bytes())
                if stored["format"] == FORMAT and stored["seal"] == _seal(stored["answers"]):
                    self.entries = dict(stored["answers"])

    def key(self, question: Question) -> str:
        return hashlib.sha256(f"{self.settings.options} {question!r}".encode(errors="replace")).hexdigest()[:32]

    def get(self, key: str) -> Result | None:
        """A kept result. That of a refutation lacks its witness, which is never taken on trust."""
        with suppress(ValueError, TypeError, KeyError):
            entry = self.entries[key] = self.entries.pop(key)
            steps = tuple(Step(*step) for step in entry["proof"])
            proof = Proof(steps) if steps else None
            fields: dict[str, Any] = {
                name: tuple(v) if isinstance(v := entry[name], list) else v for name in _COPIED
            }
            return Result(claim=Claim(text=entry["text"]), verdict=Verdict(entry["verdict"]), proof=proof, **fields)
        return None

    def put(self, key: str, result: Result) -> None:
        steps = [astuple(step) for step in result.proof.steps] if result.proof else []
        self.entries[key] = {"text": result.claim.text, "verdict": result.verdict.value, "proof": steps}
        self.entries[key] |= {name: getattr(result, name) for name in _COPIED}

    def save(self) -> None:
        answers = dict(list(self.entries.items())[-MAX_ANSWERS:])
        if self.path:
            with suppress(OSError):  # A folder that cannot be written to costs only time.
                write_whole(self.path, json.dumps({"format": FORMAT, "seal": _seal(answers), "answers": answers}))
                hide_from_git(self.path.parent)


def _seal(answers: dict[str, Any]) -> str:
    """Broken by damage to the answers, and by any change to lemmacheck."""
    return hashlib.sha256((_program() + json.dumps(answers)).encode()).hexdigest()


@cache
def _program() -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(lemmacheck.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class Accepted:
    """Findings that no longer fail an audit. Each is known by its file and formula, so lines may move."""

    def __init__(self, root: Path) -> None:
        self.root, self.path = root, root / ACCEPTED
        self.findings: set[tuple[str, str]] = set()
        if os.path.exists(self.path):
            try:
                stored = json.loads(Course(root).text(self.path))
                if stored["format"] != FORMAT:
                    raise ValueError(f"its format is not {FORMAT}")
                self.findings = {(finding["file"], finding["formula"]) for finding in stored["findings"]}
            except (ValueError, TypeError, KeyError, RecursionError) as error:
                raise UnreadableNotes(f"{self.path}: not a list of accepted findings ({error})") from None

    def _key(self, claim: Claim) -> tuple[str, str]:
        file = os.path.relpath(os.path.realpath(claim.file or ""), os.path.realpath(self.root))
        return Path(file).as_posix(), claim.original

    def marked(self, result: Result) -> Result:
        """An accepted finding comes out as expected."""
        if result.verdict.is_error and self._key(result.claim) in self.findings:
            return replace(result, claim=replace(result.claim, expected=result.verdict.value))
        return result

    def accept(self, results: Iterable[Result]) -> None:
        """Make the findings among `results` the accepted ones of their files."""
        keys = [(self._key(result.claim), result.verdict.is_error) for result in results]
        audited = {file for (file, _), _ in keys}
        self.findings = {key for key in self.findings if key[0] not in audited}
        self.findings |= {key for key, is_error in keys if is_error}
        findings = [{"file": file, "formula": formula} for file, formula in sorted(self.findings)]
        write_whole(self.path, json.dumps({"format": FORMAT, "findings": findings}, indent=2) + "\n")
