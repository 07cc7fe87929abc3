"""Audit Lecture 21 and rewrite the reports in this folder: `python reports/regenerate.py`."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from lemmacheck import report
from lemmacheck.checking import Result, Settings, to_json
from lemmacheck.checking.parallel import check_all
from lemmacheck.explain import explain
from lemmacheck_theorems.lecture_21 import CLAIMS, SOURCE, TITLE
from lemmacheck_theorems.lecture_21.figures import figures

FOLDER = Path(__file__).resolve().parent


def explained(result: Result) -> Result:
    """A claim that fails and has no correction is false on purpose, and needs no repair."""
    is_erratum = any(claim.corrects == result.claim.name for claim in CLAIMS)
    return explain(result, Settings(), needs=True) if is_erratum or result.verdict.holds else result


def main() -> None:
    claims = [replace(claim, file=Path(str(claim.file)).relative_to(FOLDER.parent).as_posix()) for claim in CLAIMS]
    found = dict(check_all(claims, Settings(), then=explained))
    results = [found[position] for position in sorted(found)]
    if surprises := [result for result in results if not result.as_expected]:
        sys.exit("\n\n".join([*map(report.to_plain_text, surprises), "The reports were left as they were."]))
    data = to_json(results)
    for entry in data["claims"]:
        del entry["seconds"]  # it would change on every run
    texts = {
        "html": report.to_html(results, title=TITLE, subtitle=SOURCE, figures=figures()),
        "md": report.to_markdown(results, title=TITLE, subtitle=SOURCE),
        "json": json.dumps(data, indent=1) + "\n",
    }
    for suffix, text in texts.items():
        report.write_report(FOLDER / f"lecture-21.{suffix}", text)
    print(report.summary(results))


if __name__ == "__main__":
    main()
