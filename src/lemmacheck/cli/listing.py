"""`lemmacheck list`."""

from __future__ import annotations

from json import dumps
from typing import Annotated

from cyclopts import Parameter

from lemmacheck.cli.options import Refusal, Status


def list_theorems(*words: str, json: Annotated[bool, Parameter(negative=())] = False) -> Status:
    """List the bundled theorems. `lemmacheck check NAME` checks one, or a whole subject.

    Parameters
    ----------
    words
        List only those with all of these in their name, subject, description or citation.
    json
        Print the list as JSON, with the text of each claim.
    """
    from lemmacheck.checking.loading import library
    from lemmacheck.checking.result import JSON_FORMAT

    entries = [
        {"id": c.name, "subject": name.rpartition(".")[0], "about": c.about, "cite": c.cite}
        | {"expected": c.expected or "", "text": c.text}
        for name, c in library().items()
        if all(word.casefold() in f"{name} {c.about} {c.cite}".casefold() for word in words)
    ]
    if not entries:
        raise Refusal(f"no bundled theorem mentions {' and '.join(words)}")
    if json:
        print(dumps({"format": JSON_FORMAT, "claims": entries}))
        return Status.AS_EXPECTED
    width, subject = max(len(entry["id"]) for entry in entries), ""
    for entry in entries:
        if entry["subject"] != subject:
            print(subject := entry["subject"])
        mark = f"[{entry['expected']}] " if entry["expected"] in ("refuted", "ill-formed") else ""
        about = " ".join(entry["about"].partition("\n\n")[0].split())
        print(f"  {entry['id']:{width}}  {mark}{about}")
    return Status.AS_EXPECTED
