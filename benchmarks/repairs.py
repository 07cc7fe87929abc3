"""How often the offered repairs include the right one, on printed errata and on slips made in true theorems.

Run `python benchmarks/repairs.py errata`, or `python benchmarks/repairs.py slips [SEED] [COUNT]`.
Times are CPU seconds for the repairs alone.
"""

import random
import re
import statistics
import sys
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.checking.loading import library
from lemmacheck.explain import repairs
from lemmacheck.explain.mending.drafts import Desk
from lemmacheck.explain.mending.substance import relations

SETTINGS = Settings(prove=False)
# Made on the text, with no regard to what the search can undo.
SLIPS = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r"\.T\b", ""),
    (r"\*\*2\b", ""),
    (r"\bsqrt\(", "("),
    (r"\binv\(", "("),
    (r"\babs\(", "("),
    (r"\b2 \* ", ""),
    (r" / \w+\b(?![(\[*])", ""),
    (r"\b\w+ \* ", ""),
    (r" @ \w+(?![\w(\[.])", ""),
    (r" [-+] 1\b", ""),
    (r"\b(\w+(?:\.T)?) @ (\w+(?:\.T)?)(?![\w(\[])", r"\2 @ \1"),
    (r" <= ", " >= "),
    (r" << ", " >> "),
    (r"\bopnorm\(", "norm("),
    (r"\bnorm\(", "opnorm("),
    (r"\[0\]", "[-1]"),
    (r"\bmax\(", "min("),
    (r"\b[2-9]\b", "1"),
    (r": pd\(|: psd\(", ": symmetric("),
    (r"assume\(.*\)\n", ""),
]


def errata() -> Iterator[tuple[str, str, str]]:
    for erratum in tomllib.loads((Path(__file__).parent / "corpus/errata.toml").read_text())["erratum"]:
        yield erratum["id"], erratum["given"] + erratum["wrong"], erratum["given"] + erratum["right"]


def slips(seed: int) -> Iterator[tuple[str, str, str]]:
    rng = random.Random(seed)
    theorems = [claim for claim in library().values() if claim.expected is None]
    for claim in rng.sample(theorems, len(theorems)):
        found = [[(match, new) for match in re.finditer(old, claim.text)] for old, new in SLIPS]
        if kinds := [kind for kind in found if kind]:
            match, new = rng.choice(rng.choice(kinds))
            yield (
                claim.name,
                claim.text[: match.start()] + match.expand(new) + claim.text[match.end() :],
                claim.text,
            )


def is_equivalent(repair: str, right: str) -> bool:
    """Whether the sides of both take the same values, up to a common factor, under the same hypotheses."""
    ours, theirs = Desk(0).draft(repair), Desk(0).draft(right)
    if ours.proposition.plain.goal is theirs.proposition.plain.goal:
        return set(ours.proposition.plain.hypotheses) == set(theirs.proposition.plain.hypotheses)
    pairs = list(zip(*(relations(draft.meaning.proposition.goal) for draft in (ours, theirs)), strict=False))
    if not (pairs and theirs.batches and theirs.shares_variables(ours)):
        return False
    for batch in theirs.batches:
        for mine, other in pairs:
            (a, b), (c, d) = batch.sides(ours.meaning, mine), batch.sides(theirs.meaning, other)
            if mine.op != other.op or a.shape != c.shape:
                return False
            if not (np.allclose(a, c) and np.allclose(b, d) if mine.op == "==" else np.allclose(a * d, b * c)):
                return False
    return True


def main(kind: str, seed: int = 0, count: int = 100) -> None:
    rows = []
    for name, wrong, right in errata() if kind == "errata" else slips(seed):
        if not (result := check(Claim.from_text(wrong), SETTINGS)).verdict.is_error:
            continue
        start = time.process_time()
        offered = [repair.claim.text for repair in repairs(result, SETTINGS)]
        seconds = time.process_time() - start
        with np.errstate(all="ignore"):
            hits = [is_equivalent(repair, right) for repair in offered]
        rows.append((bool(offered), any(hits), hits[:1] == [True], seconds))
        print(f"{name:48} {result.verdict:10} {len(offered)} offered  {'right' * any(hits):5} {seconds:5.2f} s")
        for label, text in [] if any(hits) else [("meant", right), *(("offer", repair) for repair in offered)]:
            print(f"    {label}", *(line for line in text.split("\n") if line not in wrong.split("\n")), sep="  ")
        if len(rows) == count:
            break
    some, right, first, times = zip(*rows, strict=True)
    print(f"Of {len(rows)}: {sum(some)} get a repair, {sum(right)} the right one, {sum(first)} as the first offer.")
    print(f"Median {statistics.median(times):.2f} s, at most {max(times):.2f} s.")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
