"""What a symbol or an applied name stands for: a definition in the notes, or a convention."""

from collections.abc import Iterator

from lemmacheck.notes.context.conventions import conventional, law_name, mirrored
from lemmacheck.notes.context.declarations import mentioned
from lemmacheck.notes.context.facts import ANY_INDEX, INDICES, SIZES, Fact, atoms, is_generic
from lemmacheck.notes.formulas.tree import MOMENTS, TWO, Node, call, make, sym
from lemmacheck.notes.lowering.choices import Key, Misfit
from lemmacheck.notes.lowering.reading import Reading
from lemmacheck.notes.lowering.values import Value

DENSITIES = {"p", "q", "P", "pi"}  # p(x) and p(y) are different functions
_MOMENT_NAMES = {sym("mu"): "expect", sym("sigma"): "sd", make("pow", sym("sigma"), TWO): "var"}
MAX_NESTING = 5  # of definitions


def meaning(reading: Reading, node: Node, rank: int | None) -> Value | None:
    """What `node` is defined to be, if this reading uses a definition of it."""
    if node in reading.undefined or len(reading.expanding) >= MAX_NESTING:
        return None
    if node in reading.expanded and reading.name(node) in reading.definitions and not reading.bound:
        return reading.definitions[reading.name(node)].saying(reading.name(node))
    options = list(dict.fromkeys(_bodies(reading, node)))
    choice: Key = ("definition", node)
    if not options or (body := reading.choices.pick(choice, [*options, None], len(options))) is None:
        return None
    if reading.name(node) in reading.variables and not reading.bound:
        return None  # It is in use already, as a free variable.
    reading.expanding.append(node)
    try:
        value = reading.lower(body, rank).blaming(choice)
    except Misfit as error:
        raise error.blaming(choice) from None
    finally:
        reading.expanding.pop()
    reading.expanded.add(node)
    name, loops = reading.name(node), {n for bound in reading.bound.values() for n in mentioned(bound.value.text)}
    if mentioned(value.text) & loops or name in reading.variables:
        return value
    known = reading.definitions.setdefault(name, value)
    if known is not value and known.rank == value.rank:
        reading.sizes.merge(known.rows, value.rows, value)
        reading.sizes.merge(known.cols, value.cols, value)
    return known.saying(name)


def _bodies(reading: Reading, node: Node) -> Iterator[Node]:
    facts = [] if reading.bare else reading.scope.about("definition", node)
    usual = conventional(node) if node.op == "apply" else []
    facts = [*usual, *facts] if node.args and law_name(node.args[0]) else [*facts, *usual]
    busy = {node, *reading.expanding}
    is_recursive = node.op == "sub" and any(
        other.op == "sub" and other.stem == node.stem for other in reading.expanding
    )
    for fact in facts:
        if is_recursive and fact.subject != node:
            continue
        if (body := _instance(fact, node)) is not None and not busy.intersection(body.walk()):
            yield body
    if not facts and (moment := _usual_moment(reading, node)):
        yield moment
    other = mirrored(node) if node.stem.startswith("Sigma") else None
    if other and other < node and any(other in tree.walk() for tree in reading.trees):
        yield make("T", other)  # A covariance is symmetric.
    if node.op == "sym" and node.text.endswith("_bar"):
        base = sym(node.text.removesuffix("_bar"))
        if (
            "family" in reading.scope.traits(base)
            or reading.scope.traits(make("sub", base, ANY_INDEX))
            or _has_members(reading, base)
        ):
            yield call("mean", base)


def _usual_moment(reading: Reading, node: Node) -> Node | None:
    """Beside a random X of no stated law, mu may be its mean and sigma its standard deviation."""
    if node not in _MOMENT_NAMES:
        return None
    averaged = (part for part in reading.trees[0].walk() if part.is_call(*MOMENTS))
    randoms = {atom for part in averaged for atom in atoms(part) if atom.stem[0].isupper()}
    if len(randoms) != 1 or reading.scope.about("law", random := randoms.pop()) or random.stem not in "XYZ":
        return None
    if node != sym("mu") and any(fact.value.text != "0" for fact in reading.scope.about("rank", random)):
        return None  # The spread of a vector is no number.
    return (
        call(_MOMENT_NAMES[node], random) if reading.choices.pick(("notation", "moments"), [False, True]) else None
    )


def _instance(fact: Fact, node: Node) -> Node | None:
    """The body of a definition, if `node` is its head with other arguments or indices."""
    head = fact.subject
    if head == node:
        return fact.value
    patterns, given = parameters(head), parameters(node)
    if head.op != node.op or head.args[:1] != node.args[:1] or len(patterns) != len(given):
        return None
    if not (is_generic(head) or (head.op == "apply" and head.args[0].stem not in DENSITIES)):
        return None
    values = {}
    for pattern, value in zip(patterns, given, strict=True):
        if pattern.op == "pow" and pattern.args[0].is_atom:  # f(s^2) = ...
            root = value.args[0] if value.op == "pow" and value.args[1] == pattern.args[1] else call("sqrt", value)
            values[pattern.args[0]] = root
        elif not pattern.is_atom and pattern != value:
            return None
        values[pattern] = value
    changed = {old: new for old, new in values.items() if old != new}
    body = fact.value.substitute(changed)
    # As in H(P) = -sum p(x) log p(x), a body may depend on an argument that it does not name.
    if head.op == "apply":
        return body if changed and all(old.symbols() & fact.value.symbols() for old in changed) else None
    # If a_l does not depend on l, then a_u is another name and no member of a family.
    return None if body == fact.value and make("tuple", *given).symbols() - {*INDICES, *SIZES} else body


def parameters(node: Node) -> list[Node]:
    def flat(part: Node) -> list[Node]:
        return [leaf for arg in part.args for leaf in flat(arg)] if part.op in ("given", "tuple") else [part]

    return [leaf for arg in node.args[1:] for leaf in flat(arg)]


def _has_members(reading: Reading, base: Node) -> bool:
    return any(atom.args[:1] == (base,) and is_generic(atom) for tree in reading.trees for atom in atoms(tree))
