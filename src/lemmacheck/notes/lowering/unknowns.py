"""Applied names, and terms that stay unknown."""

from contextlib import suppress

from lemmacheck.notes.context.facts import atoms
from lemmacheck.notes.formulas.tree import Node, identifier, make, sym
from lemmacheck.notes.formulas.vocabulary import ORDERS
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.definitions import DENSITIES, meaning, parameters
from lemmacheck.notes.lowering.entries import entry
from lemmacheck.notes.lowering.reading import Abstract, Reading, Variable, rule
from lemmacheck.notes.lowering.values import Value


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
        if head.stem in DENSITIES and head.op == "sym" and (joint := _by_joint_densities(node)) != node:
            return reading.lower(joint, 0)
        if head.op == "prime" and len(arguments) == 1 and arguments[0].op == "sym":
            return reading.lower(make("derivative", arguments[0], make("apply", head.args[0], arguments[0])))
    return unknown(reading, node, rank)


def _by_joint_densities(density: Node) -> Node:
    """p(x | y) is p(x, y) / p(y), and the order of the arguments does not matter."""
    head, first = density.args[:2]
    joint = make("apply", head, *sorted(set(parameters(density))))
    if first.op != "given":
        return joint
    return make("div", joint, make("apply", head, *sorted(set(parameters(make("apply", head, first.args[1]))))))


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
