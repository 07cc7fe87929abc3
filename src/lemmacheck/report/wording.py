"""The phrases that every form of report shares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from lemmacheck.checking import Claim, Need, Result, Verdict, Witness

INDICES = "Indices count from 1 in typeset formulas, and from 0 in claim text."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """Text with no character that could steer a terminal, or reorder a page."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def place(claim: Claim) -> str:
    """`file:line`, as far as it is known."""
    return f"{claim.file}:{claim.line}" if claim.file and claim.line else claim.file or ""


def label(claim: Claim) -> str:
    """What to call a claim: its name, or its place if it was read from notes."""
    return (place(claim) if is_from_notes(claim) else "") or claim.name


def is_from_notes(claim: Claim) -> bool:
    return bool(claim.original) and not claim.cite


def expectation(result: Result) -> str:
    """How the verdict compares with the one that the claim names, if it names one."""
    if result.claim.expected is None:
        return ""
    return "as expected" if result.as_expected else f"but expected to be {result.claim.expected}"


def standing(result: Result, repair: str) -> str:
    """Whether a repair is proved. In notes no proof is tried, so nothing is said."""
    if is_from_notes(result.claim):
        return ""
    return "(proved)" if repair in result.proved_repairs else "(no counterexample found, but not proved)"


def necessity(need: Need) -> str:
    """What follows the hypothesis in a sentence. A counterexample completes it."""
    if need.witness:
        return "is needed. Without it the claim fails at"
    if need.is_implied:
        return "appears to follow from the other hypotheses."
    return "appears not to be needed" + (f": `{need.instead}` is enough." if need.instead else ".")


def counts(results: Iterable[Result]) -> dict[Verdict, int]:
    found = Counter(result.verdict for result in results)
    return {verdict: found[verdict] for verdict in Verdict if found[verdict]}


def summary(results: Iterable[Result]) -> str:
    """The verdicts in one line, such as `3 proved, 2 refuted (1 as expected)`."""
    results = list(results)
    foreseen = counts(result for result in results if result.as_expected and not result.verdict.holds)
    parts = [
        f"{count:,} {verdict}" + (f" ({foreseen[verdict]:,} as expected)" if verdict in foreseen else "")
        for verdict, count in counts(results).items()
    ]
    return ", ".join(parts) or "no claims"


def evidence(result: Result) -> list[str]:
    """The sentences that back a verdict."""
    sentences = [result.reason, *_search(result), *result.remarks]
    if result.claim.error and result.claim.error.message not in result.reason:
        sentences.insert(0, result.claim.error.message)
    if result.constant is not None:
        sentences.append(f"The best constant found is {result.constant:.6g}")
    return [_sentence(text) for text in sentences if text]


def cases(result: Result) -> dict[str, Witness]:
    """The points that are worth showing, by heading."""
    found = {
        "Counterexample" if result.constant is None else "Extremal case": result.witness,
        "Tightest case" if result.verdict.holds else "Closest case": result.tightest,
    }
    return {heading: witness for heading, witness in found.items() if witness}


def _search(result: Result) -> Iterable[str]:
    if result.verdict is not Verdict.SURVIVED:
        return
    spans = (
        f"{name} = {low}" if low == high else f"{name} from {low} to {high}"
        for name, (low, high) in result.sizes.items()
    )
    sizes = ", ".join(spans)
    yield f"{plural(result.cases, 'case')} met the hypotheses" + (f", with {sizes}" if sizes else "")
    if result.proved_sizes:
        yield f"Proved only at fixed sizes: {'; '.join(map(_assignment, result.proved_sizes))}"
    if result.slack == 0:
        yield "The bound is attained"
    elif result.slack is not None:
        yield f"The tightest case leaves a relative gap of {result.slack:.2g}"


def _assignment(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in sizes.items())


def _sentence(text: str) -> str:
    """With a capital and a full stop. A first word that may be a symbol keeps its case."""
    first = text.partition(" ")[0]
    is_word = first.isascii() and first.isalpha() and (len(first) > 1 or first == "a")
    return (text[0].upper() + text[1:] if is_word else text) + "." * (text[-1] not in ".?!")
