"""The audit on a folder of notes: how much is judged, how many planted errors are found, and how long it takes.

Run `python benchmarks/notes.py FOLDER [PLANTED]`. It prints every accusation, to be read against its source.
"""

import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lemmacheck import notes
from lemmacheck.checking import Result, Settings, Verdict
from lemmacheck.notes.context.links import Question
from lemmacheck.notes.context.notation import is_head
from lemmacheck.notes.formulas.tree import TWO, ZERO, Node, make
from lemmacheck.notes.judging.verdicts import judge


def timed_audit(folder: Path, settings: Settings) -> tuple[notes.Notes, list[Result], float]:
    """The audit in one worker, with the CPU seconds of that worker and of this process."""
    start = cpu_seconds()
    course = notes.read([folder])
    results = dict(notes.judge_all(course, settings, jobs=1))
    return course, [results[position] for position in sorted(results)], cpu_seconds() - start


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def coverage(folder: Path, results: list[Result]) -> None:
    counts: dict[str, Counter[Verdict]] = defaultdict(Counter)
    for result in results:
        for part in (Path(result.claim.file or "").relative_to(folder).parts[0], "all"):
            counts[part][result.verdict] += 1
    print(f"{'':24}{'links':>7}{'judged':>8}", *(f"{verdict:>13}" for verdict in Verdict))
    for part, count in sorted(counts.items(), key=lambda entry: (entry[0] == "all", entry[0])):
        judged = count[Verdict.PROVED] + count[Verdict.SURVIVED] + count[Verdict.REFUTED]
        print(f"{part:24.24}{count.total():7}{judged / count.total():8.0%}", *(f"{count[v]:13}" for v in Verdict))


def slips(node: Node) -> Iterator[tuple[str, Node]]:
    """`node` with one error: a term's sign flipped, a term doubled, or a transpose dropped."""
    if node.op in ("T", "prime"):
        yield "transpose", node.args[0]
    for at, arg in enumerate(node.args[:1] if node.op in ("either", "under") else node.args):
        changes = [] if node.op == "sub" or arg.op in ("range", "such", "apply") else list(slips(arg))
        is_term = node.op == "add" or (node.text == "=" and node.op == "rel" and not is_head(arg))
        if is_term and arg != ZERO:
            changes += [
                ("sign", arg.args[0] if arg.op == "neg" else make("neg", arg)),
                ("factor", make("mul", TWO, arg)),
            ]
        for kind, new in changes:
            yield (
                kind,
                new if node.op == "either" else node._replace(args=(*node.args[:at], new, *node.args[at + 1 :])),
            )


def planted(questions: list[Question], count: int) -> None:
    """Plant one error in each of some links that hold. One that leaves the link true is not counted."""
    rng, outcomes = random.Random(0), defaultdict[str, Counter[str]](Counter)
    for question in rng.sample(questions, min(count, len(questions))):
        by_kind = defaultdict[str, list[Node]](list)
        for kind, link in slips(question.link):
            by_kind[kind].append(link)
        if by_kind:
            link = rng.choice(by_kind[kind := rng.choice(sorted(by_kind))])
            sides = (*question.sides[: question.step], *link.args, *question.sides[question.step + 2 :])
            verdict = judge(replace(question, link=link, sides=sides), Settings(prove=False)).verdict
            for row in (kind, "all"):
                outcomes[row]["found" if verdict.is_error else "still true" if verdict.holds else "missed"] += 1
    for kind, outcome in sorted(outcomes.items()):
        share = outcome["found"] / max(outcome["found"] + outcome["missed"], 1)
        print(f"planted {kind:10} {share:4.0%}  {dict(outcome)}")


def main(folder: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as store:
        course, results, first = timed_audit(folder, Settings(store=Path(store)))
        again = timed_audit(folder, Settings(store=Path(store)))[2]
    for result in results:
        if result.verdict.is_error:
            print(f"{result.claim.file}:{result.claim.line}: {result.verdict}: {result.reason}")
    coverage(folder, results)
    print(f"{first:.1f} CPU seconds, {1000 * first / len(results):.0f} ms a link; {again:.1f} s unchanged")
    planted([q for q, result in zip(course.questions, results, strict=True) if q and result.verdict.holds], count)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 200)
