"""Plain symbols, and the shape that each is taken to have."""

from contextlib import suppress

from lemmacheck.notes.context.facts import ANY_INDEX, INDICES, SIZES, key
from lemmacheck.notes.formulas.tree import ONE, ZERO, Node, make
from lemmacheck.notes.lowering.choices import Key
from lemmacheck.notes.lowering.definitions import meaning
from lemmacheck.notes.lowering.reading import Abstract, Reading, Variable, rule
from lemmacheck.notes.lowering.values import Size, Value, placeholder

SQUARE = {"psd", "pd", "projector", "orthogonal", "diagonal", "symmetric", "square"}


@rule("sym")
def _symbol(reading: Reading, node: Node, rank: int | None) -> Value:
    if node.text not in reading.declared.shapes:
        is_named = reading.scope.about("rank", node) or reading.scope.about("definition", node)
        is_constant = node.text == "pi" or (node.text == "e" and not is_named)
        if is_constant and reading.choices.pick(("constant", node), [True, False], 1 + (node.text == "e")):
            return Value("pi" if node.text == "pi" else "exp(1)", blame=frozenset({("constant", node)}))
        is_taken = node.text == "I" and bool(reading.scope.about("definition", node))
        if node.text in ("I", "ones") and (not is_taken or reading.choices.pick(("constant", node), [False, True])):
            return constant(node, reading.sizes.new())
    return symbol(reading, node, rank)


def constant(base: Node, size: int) -> Value:
    if base.text == "I":
        return Value(f"eye({placeholder(size)})", size, size)
    return Value(f"{'zeros' if base == ZERO else 'ones'}({placeholder(size)})", size)


def symbol(reading: Reading, atom: Node, rank: int | None) -> Value:
    """An atom as one name: declared, defined, or else a variable."""
    name = reading.name(atom)
    if (shape := reading.declared.shapes.get(name)) is not None:
        rows, cols, *_ = [*map(reading.sizes.new, shape), None, None]
        return Value(name, rows, cols)
    if (value := meaning(reading, atom, rank)) is not None:
        return value
    if name in reading.definitions:
        return reading.definitions[name].saying(name)
    if name not in reading.variables:
        value = _shaped(reading, atom, name, rank)
        of_entries = (
            reading.scope.traits(make("sub", atom, ANY_INDEX)) if value.rank == 1 and atom.op == "sym" else []
        )
        declare(reading, Variable(value, atom, reading.scope.traits(atom) + of_entries))
    return used(reading, name)


def used(reading: Reading, name: str) -> Value:
    variable = reading.variables[name]
    if reading.averaging and variable.atom.stem in reading.random:
        variable.traits.append("drawn")
    return variable.value


def declare(reading: Reading, variable: Variable) -> None:
    reading.variables[variable.value.text] = variable
    if variable.value.rank == 2 and SQUARE.intersection(variable.traits) and variable.atom.op == "sym":
        reading.sizes.square(variable.value)


def _shaped(reading: Reading, atom: Node, name: str, expected: int | None) -> Value:
    shapes = reading.scope.about("shape", atom)
    choice: Key = ("shape", atom)
    if shapes and atom not in reading.undefined and reading.choices.pick(choice, [True, False], 1):
        with suppress(Abstract):
            sizes = [size_of(reading, size, choice) for size in shapes[0].value.args] + [None, None]
            return Value(name, sizes[0], sizes[1], frozenset({choice}))
    hints = {digit for fact in reading.scope.about("rank", atom) if fact.near for digit in fact.value.text}
    axes = reading.choices.pick(("rank", key(atom)), ranks(reading, atom, expected), len(hints) or None)
    rows, cols = (reading.sizes.new() if axes > n else None for n in (0, 1))
    return Value(name, rows, cols, frozenset({("rank", key(atom))}))


def size_of(reading: Reading, node: Node, *blame: Key) -> Size:
    return None if node == ONE else reading.sizes.new(reading.count(node).text, *blame)


def ranks(reading: Reading, atom: Node, expected: int | None) -> list[int]:
    """The numbers of axes that `atom` may have, the likeliest first."""
    if atom in reading.undefined and atom.stem in (*SIZES, *INDICES):
        return [0]
    shapes = [len(fact.value.args) for fact in reading.scope.about("shape", atom)]
    facts = sorted(reading.scope.about("rank", atom), key=lambda fact: (not fact.near, len(fact.value.text)))
    suggested = [*shapes[:1], *(int(digit) for fact in facts for digit in fact.value.text)]
    traits = reading.scope.traits(atom)
    if SQUARE.intersection(traits) or "orthonormal" in traits:
        suggested.insert(0, 2)
    if suggested[:1] != [0] and any(fact.firm and fact.near and fact.value.text != "0" for fact in facts):
        return list(dict.fromkeys([*filter(None, suggested), *([2] if atom.stem[0].isupper() else [1])]))
    is_capital = atom.stem[0].isupper() and len(atom.stem.partition("_")[0]) not in (3, 4)
    has_arrays = "matrices" in reading.scope.topics or any(
        fact.near and fact.kind == "rank" and fact.value.text != "0" for fact in reading.scope.facts
    )
    is_matrix = is_capital and has_arrays and not {"random", "averaged"} & set(traits)
    is_matrix &= atom.op == "sym" and not reading.scope.about("bound", atom)
    usual = [expected] if expected is not None else [2] if is_matrix else []
    if any(fact.near for fact in facts) or shapes:
        return list(dict.fromkeys([*suggested, *usual, 0, 1, *([2] if is_capital else [])]))
    return list(dict.fromkeys([*usual, *(suggested if is_capital else []), 0, 1, *([2] if is_capital else [])]))
