"""Symbols: what they stand for, their shapes, their subscripts, and terms that stay unknown."""

from collections.abc import Iterator
from contextlib import suppress

from lemmacheck.notes.context.conventions import conventional, law_name
from lemmacheck.notes.context.declarations import mentioned
from lemmacheck.notes.context.facts import INDICES, SIZES, Fact, atoms, is_generic, key
from lemmacheck.notes.formulas.tree import ONE, ZERO, Node, call, identifier, make, sym
from lemmacheck.notes.formulas.vocabulary import ORDERS
from lemmacheck.notes.lowering.choices import Key, Misfit
from lemmacheck.notes.lowering.reading import Abstract, Reading, Variable, rule
from lemmacheck.notes.lowering.values import Binding, Size, Value, misfit, placeholder

SQUARE = {"psd", "pd", "projector", "orthogonal", "diagonal", "symmetric", "square"}
_DENSITIES = {"p", "q", "P", "pi"}  # p(x) and p(y) are different functions
MAX_NESTING = 5  # of definitions
_ANY = sym("i")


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
        raise Misfit(str(error), {*error.blamed, choice}) from None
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
    if node.op == "sym" and node.text.endswith("_bar"):
        base = sym(node.text.removesuffix("_bar"))
        if (
            "family" in reading.scope.traits(base)
            or reading.scope.traits(make("sub", base, _ANY))
            or _has_members(reading, base)
        ):
            yield call("mean", base)


def _instance(fact: Fact, node: Node) -> Node | None:
    """The body of a definition, if `node` is its head with other arguments or indices."""
    head = fact.subject
    if head == node:
        return fact.value
    patterns, given = _parameters(head), _parameters(node)
    if head.op != node.op or head.args[:1] != node.args[:1] or len(patterns) != len(given):
        return None
    if not (is_generic(head) or (head.op == "apply" and head.args[0].stem not in _DENSITIES)):
        return None
    values = {}
    for pattern, value in zip(patterns, given, strict=True):
        if pattern.op == "pow" and pattern.args[0].is_atom:  # f(s^2) = ...
            root = value.args[0] if value.op == "pow" and value.args[1] == pattern.args[1] else call("sqrt", value)
            values[pattern.args[0]] = root
        elif not pattern.is_atom and pattern != value:
            return None
        values[pattern] = value
    return fact.value.substitute({old: new for old, new in values.items() if old != new})


def _parameters(node: Node) -> list[Node]:
    def flat(part: Node) -> list[Node]:
        return [leaf for arg in part.args for leaf in flat(arg)] if part.op in ("given", "tuple") else [part]

    return [leaf for arg in node.args[1:] for leaf in flat(arg)]


def _has_members(reading: Reading, base: Node) -> bool:
    return any(atom.args[:1] == (base,) and is_generic(atom) for tree in reading.trees for atom in atoms(tree))


@rule("sym")
def _symbol(reading: Reading, node: Node, rank: int | None) -> Value:
    if node.text not in reading.declared.shapes:
        if node.text == "pi" and reading.choices.pick(("constant", node), [True, False], 1):
            return Value("pi", blame=frozenset({("constant", node)}))
        if node.text in ("I", "ones") and (node.text == "ones" or not reading.scope.about("definition", node)):
            return _constant(node, reading.sizes.new())
        if (
            node.text == "e"
            and not reading.scope.about("rank", node)
            and not reading.scope.about("definition", node)
        ):
            return Value("exp(1)")
    return symbol(reading, node, rank)


def _constant(base: Node, size: int) -> Value:
    if base.text == "I":
        return Value(f"eye({placeholder(size)})", size, size)
    return Value(f"{'zeros' if base == ZERO else 'ones'}({placeholder(size)})", size)


def symbol(reading: Reading, atom: Node, rank: int | None) -> Value:
    """An atom as one name: declared, defined, or else a variable."""
    name = reading.name(atom)
    if (shape := reading.declared.shapes.get(name)) is not None:
        return Value(name, *[reading.sizes.new(size) for size in shape][:2])  # type: ignore[arg-type]
    if (value := meaning(reading, atom, rank)) is not None:
        return value
    if name in reading.definitions:
        return reading.definitions[name].saying(name)
    if name not in reading.variables:
        value = _shaped(reading, atom, name, rank)
        of_entries = reading.scope.traits(make("sub", atom, _ANY)) if value.rank == 1 and atom.op == "sym" else []
        _declare(reading, Variable(value, atom, reading.scope.traits(atom) + of_entries))
    return _used(reading, name)


def _used(reading: Reading, name: str) -> Value:
    variable = reading.variables[name]
    if reading.averaging and variable.atom.stem in reading.random:
        variable.traits.append("drawn")
    return variable.value


def _declare(reading: Reading, variable: Variable) -> None:
    reading.variables[variable.value.text] = variable
    if variable.value.rank == 2 and SQUARE.intersection(variable.traits) and variable.atom.op == "sym":
        reading.sizes.square(variable.value)


def _shaped(reading: Reading, atom: Node, name: str, expected: int | None) -> Value:
    shapes = reading.scope.about("shape", atom)
    choice: Key = ("shape", atom)
    if shapes and atom not in reading.undefined and reading.choices.pick(choice, [True, False], 1):
        with suppress(Abstract):
            sizes = [_size(reading, size, choice) for size in shapes[0].value.args] + [None, None]
            return Value(name, sizes[0], sizes[1], frozenset({choice}))
    hints = {digit for fact in reading.scope.about("rank", atom) if fact.near for digit in fact.value.text}
    axes = reading.choices.pick(("rank", key(atom)), ranks(reading, atom, expected), len(hints) or None)
    rows, cols = (reading.sizes.new() if axes > n else None for n in (0, 1))
    return Value(name, rows, cols, frozenset({("rank", key(atom))}))


def _size(reading: Reading, node: Node, *blame: Key) -> Size:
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


@rule("sub")
def _subscripted(reading: Reading, node: Node, rank: int | None) -> Value:
    base, *indices = node.args
    if identifier(node) in reading.declared.shapes and not _is_bound(reading, node):
        return symbol(reading, node, rank)
    if (
        (base.text in ("I", "ones") or base in (ZERO, ONE))
        and len(indices) == 1
        and base.text not in reading.declared.shapes
    ):
        with suppress(Abstract):
            return _constant(base, reading.sizes.new(reading.count(indices[0]).text))
    try:
        if base.op != "sym" or base in reading.bound:
            return entry(reading, reading.lower(base, len(indices)), indices)
        if not _is_indexed(reading, node):
            return symbol(reading, node, rank)
        return meaning(reading, node, rank) or _member(reading, node, rank)
    except Abstract:
        return unknown(reading, node, rank)


def _is_bound(reading: Reading, node: Node) -> bool:
    return any(part in reading.bound for index in node.args[1:] for part in index.walk())


def _is_indexed(reading: Reading, node: Node) -> bool:
    """Whether a subscript picks an entry, as in x_i, or is part of a name, as in x_0."""
    base, *indices = node.args
    if _is_bound(reading, node):
        return True
    if ZERO in indices or not all(index.symbols() <= {*INDICES, *SIZES} for index in indices):
        return False
    if base.text in reading.declared.shapes:
        return len(reading.declared.shapes[base.text]) > 0
    used = [atom for tree in reading.trees for atom in atoms(tree)]
    summed = any(
        part.op in ("sum", "prod") and any(atom.args == (base, part.args[0]) for atom in atoms(part))
        for tree in reading.trees
        for part in tree.walk()
    )
    whole = base in used and ranks(reading, base, None)[0] > 0 and (is_generic(node) or len(indices) == 2)
    likely = summed or whole or sym(base.text + "_bar") in used or reading.name(base) in reading.variables
    return likely and reading.choices.pick(("indexed", base), [True, False])


def _member(reading: Reading, node: Node, expected: int | None) -> Value:
    """x_i as an entry, row or column of x, or else as a member of a family that has nothing to do with x."""
    base, *indices = node.args
    generic = make("sub", base, *[_ANY] * len(indices))
    if base.text in reading.declared.shapes:
        return entry(reading, symbol(reading, base, None), indices)
    name = reading.name(base)
    known = reading.variables[name].value.rank if name in reading.variables else None
    used_alone = any(base in atoms(tree) for tree in reading.trees)
    if known is None and (reading.scope.about("shape", base) or reading.scope.about("rank", base)):
        suggested = ranks(reading, base, None)[0]
        known = suggested if used_alone or suggested >= len(indices) else None
    choice: Key = ("rank", key(generic))
    likeliest = known - len(indices) if known and known >= len(indices) else expected
    options = ranks(reading, generic, likeliest) if len(indices) == 1 else [0]
    axes = reading.choices.pick(choice, options) + len(indices)
    if axes > 2:
        raise Abstract
    if known == axes or (known is None and (axes == len(indices) or not used_alone)):
        array = _array(reading, base, generic, axes) if known is None else symbol(reading, base, axes)
    else:
        array = _array(reading, sym(base.text + "s"), generic, axes)
    if array.text in reading.variables and reading.variables[array.text].atom == base:
        reading.variables[array.text].traits += reading.scope.traits(generic)
    return entry(reading, array.blaming(choice), indices)


def _array(reading: Reading, base: Node, member: Node, axes: int) -> Value:
    if (value := meaning(reading, base, axes)) is not None:
        return value
    name = reading.name(base)
    if name not in reading.variables:
        rows, cols = reading.sizes.new(), reading.sizes.new() if axes == 2 else None
        shapes = [fact.value.args for fact in reading.scope.about("shape", member) if len(member.args) == 2]
        if shapes and len(shapes[0]) == 1 and axes == 2:
            cols = _size(reading, shapes[0][0])
        _declare(reading, Variable(Value(name, rows, cols), member, [*reading.scope.traits(member), "members"]))
    return _used(reading, name)


def entry(reading: Reading, array: Value, indices: list[Node]) -> Value:
    if not 0 < len(indices) <= array.rank:
        raise misfit("a subscript does not fit", array)
    if len(indices) == array.rank:
        places = [_position(reading, index, size) for index, size in zip(indices, array.axes, strict=True)]
        return Value(f"{array.at(Binding.ATOM)}[{', '.join(places)}]", blame=array.blame)
    variable = reading.variables.get(array.text)
    choice: Key = ("column", array.text)
    if (variable and "members" in variable.traits) or not reading.choices.pick(choice, [True, False]):
        place, size = _position(reading, indices[0], array.axes[0]), array.cols
    else:
        place, size = ":, " + _position(reading, indices[0], array.axes[1]), array.rows
    return Value(f"{array.at(Binding.ATOM)}[{place}]", size, None, array.blame | {choice})


def _position(reading: Reading, index: Node, size: int) -> str:
    """An index counted from 0. Notes count from 1, unless they reach an entry 0."""
    bound = reading.bound.get(index)
    if bound and bound.position is None:
        raise Abstract
    origin = reading.choices.pick(("origin", None), [1, 0])
    if bound and bound.size is not None:
        reading.sizes.merge(bound.size, size)
    elif bound and bound.limit:
        reading.sizes.limits.append((size, bound.limit.text if origin else f"{bound.limit.text} + 1"))
    if bound and bound.position and origin and not bound.position.endswith("- 1"):
        return bound.position
    if origin and (index == ZERO or (bound and bound.position)):
        raise Misfit("an index starts at 0", [("origin", None)])
    if any(reading.bound[part].position is None for part in index.walk() if part in reading.bound):
        raise Abstract
    value = reading.count(index)
    if index.op == "num":
        return str(int(index.text) - origin)
    if index.op == "sym" and not bound:
        reading.conditions.append(f"{value.text} <= {placeholder(size)}")
        reading.sizes.limits += [(size, value.text)] * (index.text not in INDICES)
    return f"natural({value.text} - 1)" if origin else f"natural({value.text})"


@rule("apply")
def _applied(reading: Reading, node: Node, rank: int | None) -> Value:
    head, *arguments = node.args
    if head.stem in ORDERS and head.stem not in reading.declared.shapes:
        raise Misfit("it is asymptotic")
    if head.text in reading.declared.functions:
        return Value(f"{head.text}({', '.join(reading.lower(arg).text for arg in arguments)})")
    if head.text in reading.declared.shapes and len(arguments) == 1:
        return reading.lower(make("mul", head, arguments[0]), rank)
    with suppress(Abstract):
        if (value := meaning(reading, node, rank)) is not None:
            return value
        if head.stem in _DENSITIES and head.op == "sym" and (joint := _by_joint_densities(node)) != node:
            return reading.lower(joint, 0)
        if head.op == "prime" and len(arguments) == 1 and arguments[0].op == "sym":
            return reading.lower(make("derivative", arguments[0], make("apply", head.args[0], arguments[0])))
    return unknown(reading, node, rank)


def _by_joint_densities(density: Node) -> Node:
    """p(x | y) is p(x, y) / p(y), and the order of the arguments does not matter."""
    head, first = density.args[:2]
    joint = make("apply", head, *sorted(set(_parameters(density))))
    if first.op != "given":
        return joint
    return make("div", joint, make("apply", head, *sorted(set(_parameters(make("apply", head, first.args[1]))))))


@rule("opaque", "argmax", "argmin")
def unknown(reading: Reading, node: Node, rank: int | None) -> Value:
    """A term as a variable of its own. What holds for every value of it holds whatever it means."""
    names = node.symbols()
    bound = [variable for variable in reading.bound if variable.symbols() <= names]
    if len(bound) > 2 or any(reading.bound[variable].position is None for variable in bound):
        raise Abstract
    depends_on_chance = reading.averaging and names & (reading.random | reading.declared.random)
    if depends_on_chance and (
        names & reading.declared.random or any(reading.scope.about("law", a) for a in atoms(node))
    ):
        raise Abstract
    term = node.substitute({variable: sym("ij"[n]) for n, variable in enumerate(bound)})
    term = make("each", term) if bound else term
    name, choice = reading.name(term), ("rank", identifier(term))
    if name not in reading.variables:
        likeliest = 1 + bool(node.text) if node.op == "gradient" else rank or 0
        axes = len(bound) + reading.choices.pick(choice, list(dict.fromkeys([likeliest, 0, 1, 2])))
        if axes > 2:
            raise Abstract
        rows, cols = (reading.sizes.new() if axes > n else None for n in (0, 1))
        traits = ["members"] * bool(bound) + ["drawn", "dependent"] * bool(depends_on_chance)
        reading.variables[name] = Variable(Value(name, rows, cols, frozenset({choice})), term, traits, opaque=True)
    value = reading.variables[name].value
    return entry(reading, value, bound) if bound else value
