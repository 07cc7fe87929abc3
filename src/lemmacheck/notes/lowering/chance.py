"""Means, variances and probabilities: which symbols in them are random, and with what law."""

import re
from collections.abc import Iterator

from lemmacheck.notes.context.conventions import law_name
from lemmacheck.notes.context.facts import ANY_INDEX, INDICES, SIZES, atoms, is_generic
from lemmacheck.notes.formulas.tree import MOMENTS, ZERO, Node, call, make, relation, sym
from lemmacheck.notes.formulas.vocabulary import RELATIONS
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.reading import Abstract, Reading, Variable
from lemmacheck.notes.lowering.values import Binding, Value, misfit, placeholder, scalar

# Each law by the number of its parameters. Where authors differ, the commoner usage is first.
_LAWS = {
    ("bernoulli", 1): ["bernoulli({0}{shape})"],
    ("binomial", 2): ["binomial({0}, {1}{shape})"],
    ("poisson", 1): ["poisson({0}{shape})"],
    ("exponential", 1): ["gamma_law(1, {0}{shape})", "gamma_law(1, 1 / ({0}){shape})"],
    ("gamma", 2): ["gamma_law({0}, {1}{shape})", "gamma_law({0}, 1 / ({1}){shape})"],
    ("beta", 2): ["beta_law({0}, {1}{shape})"],
    ("laplace", 2): ["laplace({0}, {1}{shape})"],
}


def moment(reading: Reading, node: Node, rank: int | None) -> Value:
    name, arguments = node.text, node.args or (Node("set"),)
    if name == "sd":
        return reading.lower(call("sqrt", call("var", *arguments)))
    if name == "corr":
        return reading.lower(make("div", call("cov", *arguments), make("mul", *(call("sd", x) for x in arguments))))
    condition = None
    if arguments[0].op == "given" and name != "cov":
        arguments, condition = arguments[0].args[:1], arguments[0].args[1]
    if name == "prob":
        arguments = tuple(_named_atoms(reading, event(argument)) for argument in arguments)
        condition = condition and event(condition)
    elif len(arguments) > 1 + (name == "cov"):
        raise Abstract
    conditions = condition.args if condition and condition.op == "tuple" else ()
    if len({part.op == "rel" for part in conditions}) > 1:
        raise Abstract  # An event and a quantity cannot be given together.
    condition = condition and _named_atoms(reading, condition)
    for part in (call(name, *arguments), *filter(None, [condition])):
        reading.random |= set(_random_symbols(reading, part))
    reading.averaging += 1
    try:
        values = [reading.lower(arg, rank if name == "expect" else None) for arg in arguments]
        is_list = conditions and conditions[0].op != "rel"
        held = ", ".join(reading.lower(part).text for part in (conditions if is_list else [condition]) if part)
        given = held and f", given={f'[{held}]' if is_list else held}"
    finally:
        reading.averaging -= 1
    reading.averages += 1
    first, last = values[0], values[-1]
    if name == "prob":
        return Value(f"prob({' and '.join(value.at(Binding(len(values) > 1)) for value in values)}{given})")
    if name == "expect":
        return first.saying(f"expect({first.text}{given})")
    if first.rank == 2 or first.rank != last.rank:
        raise misfit("a variance needs numbers or vectors", *values)
    function = "var" if len(values) == 1 and not first.rank else "cov"
    text = f"{function}({', '.join(value.text for value in values)}{given})"
    rows, cols = first.axes + last.axes if first.rank else (None, None)
    return Value(text, rows, cols, first.blame | last.blame)


def event(node: Node) -> Node:
    """An event as a relation. A named one is that a random variable of its own is positive."""
    match node:
        case Node("rel" | "and"):
            return node
        case Node("sym", _, "Omega") | Node("set", ()):
            return relation("=" if node.text else "<", ZERO, ZERO)
        case Node("set", (Node("tuple"), *_)):
            raise Abstract  # These are outcomes.
        case Node("meet" | "tuple" | "mul" | "set" | "union", parts):
            return make("or" if node.op == "union" else "and", *map(event, parts))
        case Node("without", (whole, part)):
            return make("and", event(whole), make("not", event(part)))
        case Node("pow", (other, Node("sym", _, "c" | "C"))) | Node("prime", (other,)):
            return make("not", event(other))
        case Node("sym", _, name) if name.endswith("_bar"):
            return make("not", event(sym(name.removesuffix("_bar"))))
        case Node("opaque", (other,), "bar"):
            return make("not", event(other))
        case Node("opaque", _, words) if re.fullmatch(r"[-+]|\\text\{[\w -]+\}", words):
            name = {"+": "plus", "-": "minus"}.get(words) or "_".join(words[6:-1].split())
            return relation(">", sym("in_" + name), ZERO)
        case _ if node.is_atom and node.stem[0] in "ABCDEFH":
            return relation(">", node.substitute({sym(node.stem): sym("in_" + node.stem)}), ZERO)
    raise Abstract


def _named_atoms(reading: Reading, node: Node) -> Node:
    """X = x as an event about which nothing is known, if X has no law: it may have its atoms anywhere."""
    if node.op in ("and", "or", "not", "tuple"):
        return make("and" if node.op == "tuple" else node.op, *(_named_atoms(reading, arg) for arg in node.args))
    if node.op != "rel" or node.text != "=" or not node.symbols() or node.args[0].stem in reading.declared.random:
        return node
    if not reading.bare and any(reading.scope.about("law", a) for a in _with_definitions(reading, node.args[0])):
        return node
    if any(part in reading.bound for part in node.walk()):
        raise Abstract
    return relation(">", sym("in_" + reading.name(node)), ZERO)


def is_random(reading: Reading, atom: Node) -> bool:
    """Whether the notes say so."""
    members = [make("sub", atom, ANY_INDEX)] if atom.op == "sym" else []
    said = any("random" in reading.scope.traits(one) for one in (atom, *members))
    return said or atom.stem in reading.declared.random


def _random_symbols(reading: Reading, node: Node) -> Iterator[str]:
    """Those said to be random; else those averaged on their own elsewhere; else capitals; else all."""
    outside = {name for tree in reading.trees for name in _outside(tree)}
    inside = [atom for atom in _with_definitions(reading, node) if atom not in reading.bound]
    free = [
        atom
        for atom in inside
        if atom.stem not in {*outside, *INDICES, *SIZES[:5], "pi"}
        and (atom.stem != "I" or (atom.op == "sub" and "averaged" in reading.scope.traits(atom)))
        and (atom != sym("e") or reading.scope.about("rank", atom))
        and "constant" not in reading.scope.traits(atom)
    ]
    known = [
        atom for atom in inside if is_random(reading, atom) and (atom.stem not in outside or atom.stem[0].isupper())
    ]
    known += [atom for atom in free if "averaged" in reading.scope.traits(atom)]
    capitals = [atom for atom in free if atom.stem[0] in "UVWXYZ" and not reading.scope.about("rank", atom)]
    known += [atom for atom in inside if atom.stem in reading.random or atom.stem.startswith("in_")]
    for atom in known + capitals or free:
        if reading.choices.pick(("random", atom.stem), [True, False]):
            yield atom.stem


def _with_definitions(reading: Reading, node: Node) -> list[Node]:
    found = list(dict.fromkeys(atoms(node)))
    for atom in found if not reading.bare else ():
        bodies = [fact.value for fact in reading.scope.about("definition", atom)[:1]]
        if atom.stem.endswith("_bar"):
            bodies.append(make("sub", sym(atom.stem[:-4]), ANY_INDEX))
        found += [other for body in bodies for other in atoms(body) if other not in found and len(found) < 50]
    return found


def _outside(node: Node) -> Iterator[str]:
    if node.op == "sym":
        yield node.text
    elif not node.is_call(*MOMENTS) and node.op not in ("apply", "opaque"):
        for arg in node.args:
            yield from _outside(arg)


def distributed(reading: Reading, quantity: Node, law: Node) -> str:
    """The relation that a quantity, built from others, has a normal law."""
    if law.op != "apply" or law_name(law.args[0]) != "normal" or len(law.args) != 3:
        raise Misfit("it states a law")
    reading.random |= {atom.stem for atom in _with_definitions(reading, quantity) if is_random(reading, atom)}
    reading.averaging += 1
    value = reading.lower(quantity)
    reading.averaging -= 1
    reading.averages += 1
    if value.text.partition("[")[0] in reading.variables:
        raise Misfit("it states a law")
    try:
        drawn = _normal(reading, value, Node("law", law.args[1:]), of_entries=False)[0]
    except Abstract:
        raise Misfit("it states a law") from None
    return f"distributed({value.text}, {drawn.rpartition(' ~ ')[2]})"


def draw(reading: Reading, variable: Variable) -> list[str]:
    """The lines that give a random variable the law that the notes state, or none if they state none."""
    atom, value = variable.atom, variable.value
    facts = reading.scope.about("law", atom)
    if not facts and atom.op == "sym" and value.rank == 1:
        facts = reading.scope.about("law", make("sub", atom, ANY_INDEX))
    choice = ("law", atom)
    if not facts or reading.bare or not reading.choices.pick(choice, [True, False]):
        return []
    law, of_entries = facts[0].value, is_generic(facts[0].subject) and value.rank > 0
    if of_entries and law.symbols() & INDICES:
        return []
    try:
        lines = _normal(reading, value, law, of_entries) if law.text == "normal" else _named(reading, value, law)
    except (Misfit, Abstract) as error:
        raise Misfit(f"the law of {value.text} does not fit", {choice, *getattr(error, "blamed", ())}) from None
    if value.text in reading.reached(" ".join(line.partition(" ")[2] for line in lines)):
        raise Misfit(f"the law of {value.text} rests on itself", [choice])
    return lines


def _parameter(reading: Reading, node: Node, rank: int) -> Value:
    """The parameters of a law are free: "E[X] = m" does not define m."""
    reading.undefined |= {part for part in node.walk() if part.is_atom or part.op == "pow"} & {
        fact.subject for fact in reading.scope.facts if fact.kind == "definition" and _has_moment(fact.value)
    }
    if clash := reading.expanded & reading.undefined:
        raise Misfit("a parameter rests on its own law", (("definition", part) for part in clash))
    return reading.lower(node, rank)


def _has_moment(node: Node) -> bool:
    return any(part.is_call(*MOMENTS) for part in node.walk())


def _normal(reading: Reading, value: Value, law: Node, of_entries: bool) -> list[str]:
    if len(law.args) != 2 or value.rank > 1:
        raise Abstract
    rank = 0 if of_entries else value.rank
    size = value.rows if rank else None
    centre = Value(f"zeros({placeholder(size)})" if rank else "0", size)
    mean = centre if law.args[0] == ZERO else _parameter(reading, law.args[0], rank)
    spread = _parameter(reading, law.args[1], 2 * rank)
    if law.args[1].stem in ("sigma", "s") and not rank and reading.choices.pick(("notation", "sd"), [False, True]):
        spread = spread.saying(f"{spread.at(Binding.ATOM)}**2", Binding.POWER)
    for axis in (mean.rows, spread.rows, spread.cols):
        reading.sizes.merge(size, axis, value, spread, mean)
    return [f"{value.text} ~ gaussian({mean.text}, {spread.text}{', ' + _shape(value) if of_entries else ''})"]


def _named(reading: Reading, value: Value, law: Node) -> list[str]:
    parameters = [scalar(_parameter(reading, arg, 0), "a parameter") for arg in law.args]
    if law.text == "uniform" and len(parameters) == 2:
        noise, (low, high) = reading.name(make("noise", sym(value.text + "_noise"))), parameters
        reading.conditions.append(f"{low.text} < {high.text}")
        width = f"({high.text} - {low.at(Binding.PRODUCT)})"
        return [f"{noise} ~ uniform({_shape(value)})", f"{value.text} = {low.text} + {width} * {noise}"]
    if (patterns := _LAWS.get((law.text, len(parameters)))) is None:
        return []
    if law.text in ("bernoulli", "binomial"):
        reading.mark(parameters[-1], "probability")
        reading.mark(parameters[0], "count" if law.text == "binomial" else "probability")
    pattern = reading.choices.pick(("notation", law.text), patterns)
    shape = ", " + _shape(value) if value.rank else ""
    return [f"{value.text} ~ " + pattern.format(*(parameter.text for parameter in parameters), shape=shape)]


def _shape(value: Value) -> str:
    return ", ".join(map(placeholder, value.axes))


def any_law(reading: Reading, variables: list[Variable]) -> list[str]:
    """Draw variables of no stated law: jointly, unless the notes speak of independence."""
    is_spoken_of = "independence" in reading.scope.topics
    is_sample = any("iid" in variable.traits and variable.value.rank for variable in variables)
    is_said = all("independent" in variable.traits and not variable.opaque for variable in variables)
    is_possible = is_said or (is_spoken_of and not any("dependent" in variable.traits for variable in variables))
    options = [True, False] if is_sample or (is_said and is_spoken_of) else [False, True][: 1 + is_possible]
    independent = bool(variables) and reading.choices.pick(("independent", None), options)
    lines = []
    for group in [[variable] for variable in variables] if independent else [variables] if variables else []:
        first, *others = (variable.value for variable in group)
        for other in others:
            if other.rank != first.rank:
                raise Misfit("its random quantities differ in shape", [("independent", None), *first.blame])
            for a, b in zip(first.axes, other.axes, strict=True):
                reading.sizes.merge(a, b, first, other)
        law = "iid" if independent and first.rank and {"members", "iid"} & set(group[0].traits) else "anylaw"
        lines.append(f"{', '.join(variable.value.text for variable in group)} ~ {law}({_shape(first)})")
    for variable in variables if not reading.bare else ():
        name = variable.value.text
        reading.conditions += [f"expect({name}) == 0"] * ("centred" in variable.traits)
        for fact in reading.scope.about("bound", variable.atom)[:2]:
            reading.conditions.append(
                f"{name} {RELATIONS[fact.value.text]} {reading.lower(fact.value.args[1]).text}"
            )
    return lines
