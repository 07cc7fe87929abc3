"""Where a small change that makes a link true would be a coincidence, and no evidence of a slip."""

import re
from collections import Counter
from itertools import pairwise

from lemmacheck.language import sizes
from lemmacheck.notes.context.conventions import law_name
from lemmacheck.notes.context.facts import SIZES, atoms
from lemmacheck.notes.context.notation import EQUALS, equates, is_head, is_number
from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import ZERO, Node, identifier, sym
from lemmacheck.notes.judging.edits import ORDER, POWER, SIGN, SYMBOL, TRANSPOSE, Edit, changed_parts
from lemmacheck.notes.judging.readings import Attempt
from lemmacheck.notes.lowering.claims import Lowered
from lemmacheck.notes.lowering.goals import rests_on

SHORTEST, LONG = 5, 20  # nodes in a line


def may_mean_more(link: Node) -> bool:
    """Whether it has notation that the reader takes in one way, and authors often mean in another."""
    pairs, parts = set(factor_pairs(link)), list(link.walk())
    has_operator = any(sum(first == sym(name) for first, _ in pairs) > 1 for name in ("delta", "Delta", "d", "D"))
    has_operator |= any(part.op == "div" and all(_begins_with_delta(arg) for arg in part.args) for part in parts)
    has_numbered_name = any(a.op == "sym" and a.text.isupper() and b.op == "num" for a, b in pairs)  # T1
    has_own_product = any(part.op == "inner" and part.args[0].op == "matrix" for part in parts)
    doubts = (_may_be_complex, _may_be_summed, _may_be_crossed, _may_be_cycles)
    return has_operator or has_numbered_name or has_own_product or any(doubt(link) for doubt in doubts)


def _begins_with_delta(node: Node) -> bool:
    return (node.args[0] if node.op == "mul" else node) == sym("delta")


def _may_be_crossed(link: Node) -> bool:
    """Whether it has a cross between symbols, and a dot or a second cross in it, as products of vectors do."""
    products = [part for part in link.walk() if part.op == "dot" and all(arg.symbols() for arg in part.args)]
    crosses = [part for part in products if part.text == "x"]
    return 0 < len(crosses) < len(products) or any(
        inner in part.args[1].walk() for part in crosses for inner in crosses
    )


def _may_be_cycles(link: Node) -> bool:
    """Whether it only puts brackets around rows of small letters, as a product of permutations does."""
    products = [part for side in link.args for part in side.walk() if part.op == "mul"]
    is_bare = all(
        arg.op in ("mul", "prod") or (arg.is_atom and arg.stem.islower()) for part in products for arg in part.args
    )
    return is_bare and len(products) > 2 and all(side.op == "mul" for side in link.args)


def _may_be_complex(link: Node) -> bool:
    """A factor i or j may be imaginary. That matters in a modulus, a conjugate or a root, or if an i drops out."""
    factors = {factor.text for pair in factor_pairs(link) for factor in pair} & link.symbols() & {"i", "j"}
    parts = list(link.walk())
    has_root = any(part.op == "pow" and part.args[1].op == "div" for part in parts)
    if factors and (has_root or any(part.op in ("bars", "T") for part in parts)):
        return True
    is_turned = any(part.is_call("sin", "cos") for part in parts)
    return "i" in factors and (is_turned or any("i" not in side.symbols() for side in link.args))


def _may_be_summed(link: Node) -> bool:
    """Whether an index that one side has twice, and the other lacks, may be summed over."""
    left, right = map(_indices, link.args)
    uses = Counter(index.text for atom in atoms(link) if len(atom.args) > 2 for index in atom.args[1:])
    return any(uses[index] > 1 for index in left ^ right)


def factor_pairs(link: Node) -> list[tuple[Node, Node]]:
    return [pair for node in link.walk() if node.op == "mul" for pair in pairwise(node.args)]


def _indices(side: Node) -> set[str]:
    """The free indices of a side that has several."""
    found = {index.text for atom in atoms(side) for index in atom.args[1:]} & side.symbols() & set("ijkl")
    return found if len(found) > 1 else set()


def is_suspect(question: Question, attempt: Attempt) -> bool:
    """Whether a failing reading is worth a search for a slip."""
    link, lowered = question.link, attempt.lowered
    if link.text == "\\ne" or lowered.is_free or link.size() < SHORTEST:
        return False
    if any(tree.is_random for tree in lowered.proposition.hypotheses):
        return False  # Few samples meet it, so each change is slow to try and tells little.
    if any(tree.op == "**" and sizes.constant(tree.args[1]) in (0, 1) for tree in lowered.proposition.nodes):
        return False  # Much is true by accident where a label is read as a power.
    thresholds = (
        part.args[1]
        for event in link.walk()
        if event.is_call("prob")
        for part in event.walk()
        if part.op == "rel" and part.text != "="
    )
    if lowered.uses("anylaw") and any(is_number(end) and end != ZERO for end in thresholds):
        return False  # It speaks of a particular law, which the reading does not know.
    if any(is_head(side) and is_number(other) for side, other in (link.args, link.args[::-1])):
        return False  # a special case
    premise = attempt.premise
    if not equates(link) and not is_rounded(link, lowered):
        # A bound may rest on several lines, and many changes would make it follow from one.
        fewer, more = sorted((lowered.left, lowered.right), key=len)
        return premise is None and set() < fewer <= more and not _has_constant(lowered)
    if premise and not (
        premise.text in EQUALS and len(premise.symbols() & link.symbols()) >= min(2, len(premise.symbols()))
    ):
        return False
    return _may_cancel(lowered)


def is_rounded(link: Node, lowered: Lowered) -> bool:
    """Whether an equation is read as true only to the digits that it shows."""
    return link.text in (*EQUALS, "\\approx") and lowered.proposition.goal.op == "<"


def is_plausible(edit: Edit, question: Question, attempt: Attempt) -> bool:
    """Whether an edit may undo a slip of the author's."""
    lowered, topics = attempt.lowered, question.scope.topics
    if edit.what == SIGN and not equates(question.link) and lowered.left != lowered.right:
        return False  # Many a sign makes a bound true of anything.
    if edit.what == SIGN and lowered.peeled:  # A function may be even.
        return all(part.op != "apply" for part in changed_parts(question.link, edit.link)[-2:-1])
    if edit.what == SIGN and lowered.uses("anylaw"):  # A law may be symmetric.
        return all(part.op != "rel" for part in changed_parts(question.link, edit.link)[1:][-2:-1])
    if edit.what in (POWER, SYMBOL) and any(a == b and a.op == "sub" for a, b in factor_pairs(question.link)):
        return False  # Who writes w_i w_i and no square may be about to use that w_i is 0 or 1.
    if edit.what == SYMBOL:  # A definition from another case is often off by one, and so is a misread operator.
        is_whole = not (attempt.premise or lowered.peeled or lowered.defined) and lowered.left == lowered.right
        link = question.link
        return is_whole and equates(link) and link.size() >= LONG and not any(map(is_head, link.args))
    if edit.what not in (TRANSPOSE, ORDER):
        return True
    may_commute = "commuting" in topics or bool(lowered.opaque)  # as p(A) does with A
    is_real_algebra = "complex" not in topics and not (edit.what == ORDER and may_commute)
    return is_real_algebra and bool(lowered.uses("@", "T", "outer", "inv"))


def is_telling(repair: Lowered, question: Question, failing: Lowered) -> bool:
    """Whether a repair that holds speaks of the same things as the link, and says something of them."""
    powers = {reading.uses("matrix_power") for reading in (failing, repair)}
    if "projections" in question.scope.topics and len(powers) > 1:
        return False  # The matrix may be its own square.
    forgets_much = any(side.op in ("argmin", "argmax", "lim") for side in question.link.args)
    if failing.peeled and (forgets_much or len(set(repair.proposition.plain.goal.args)) == 1):
        return False  # Different things may have the same integral, minimiser or limit.
    return _symbols(repair) == _symbols(failing)


def _has_constant(lowered: Lowered) -> bool:
    """A c that follows no b is a constant, which may grow from one side of a bound to the other."""
    return {"b", "c"} & {variable.atom.stem.lower() for variable in lowered.variables} == {"c"}


def _may_cancel(lowered: Lowered) -> bool:
    """Whether what stands on one side only could drop out. A free symbol that occurs just once cannot."""
    proposition = lowered.proposition
    tied = {name for tree in proposition.hypotheses if tree.op == "==" for name in rests_on(tree)}
    if len(tied - lowered.left - lowered.right) > 2:
        return False  # The equations that it assumes are mostly about something else.
    tied |= {
        tree.data
        for tree in proposition.variables
        if tree.domain.op in ("unit", "simplex", "orthogonal", "stiefel")
    }
    uses = Counter[str]()
    for line in reversed(lowered.text.split("\n")):
        name, is_definition, body = line.partition(" = ")
        for word in re.findall(r"\w+", body if is_definition else line) if ": " not in line else ():
            uses[word] += uses[name] if is_definition else 1
    # A variance or an integral loses a shift, and a derivative its constant terms.
    spare = 2 if proposition.randoms or "grad" in uses else bool({"zeros", "0", "integral"} & uses.keys())
    return sum(uses[name] < 2 for name in (lowered.left ^ lowered.right) - tied) <= spare


def _symbols(lowered: Lowered) -> set[tuple[str, int | None]]:
    """The variables of a reading with their ranks, and the symbols that it takes as defined."""
    variables = {
        (v.value.text, v.value.rank)
        for v in lowered.variables
        if "count" not in v.traits and v.value.text not in SIZES
    }
    return {
        *variables,
        *((identifier(head), None) for head in lowered.defined if not (head.args and law_name(head.args[0]))),
    }
