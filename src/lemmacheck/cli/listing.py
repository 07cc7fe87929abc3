"""`lemmacheck list`."""

from __future__ import annotations

from itertools import groupby
from json import dumps
from operator import itemgetter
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

    found = [
        (name.rpartition(".")[0], claim)
        for name, claim in library().items()
        if all(word.casefold() in f"{name} {claim.about} {claim.cite}".casefold() for word in words)
    ]
    if not found:
        raise Refusal(f"no bundled theorem mentions {' and '.join(words)}")
    if json:
        entries = [
            {
                "id": c.name,
                "subject": subject,
                "about": c.about,
                "cite": c.cite,
                "expected": c.expected or "",
                "text": c.text,
            }
            for subject, c in found
        ]
        print(dumps({"format": JSON_FORMAT, "claims": entries}))
        return Status.AS_EXPECTED
    width = max(len(claim.name) for _, claim in found)
    for subject, group in groupby(found, itemgetter(0)):
        print(subject)
        for _, claim in group:
            mark = f"[{claim.expected}] " if claim.expected in ("refuted", "ill-formed") else ""
            print(f"  {claim.name:{width}}  {mark}{claim.headline}")
    return Status.AS_EXPECTED
