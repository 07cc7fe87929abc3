"""Meeting hypotheses by construction: `A << B` becomes `B = A + slack`, and an equation is solved for a name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from lemmacheck.language import Node, Proposition, Term, definition, domains, facts, plain, substitute
from lemmacheck.language.arithmetic import norm, sqrt, sum_entries
from lemmacheck.language.arrays import diag, eye, ones, outer
from lemmacheck.language.matrices import inv, pinv
from lemmacheck.language.membership import conditions
from lemmacheck.language.tree import ZERO

# Domains that a constructed value has a fair chance to lie in.
_ROOMY = frozenset({"real", "positive", "vector", "matrix", "design", "symmetric", "psd", "pd"})
_FLAT = frozenset({"vector", "matrix", "design", "symmetric"})
_LINEAR = frozenset(
    {"*", "@", "neg", "T", "index", "diag", "trace", "sum", "mean", "sum_over", "abs", "max", "min"}
)


@dataclass(frozen=True)
class Plan:
    """Some variables are computed from the others, and from slack variables that the claim never sees."""

    constructed: Mapping[Node, Node] = field(default_factory=dict)
    slacks: tuple[Node, ...] = ()
    met: frozenset[Node] = frozenset()  # the hypotheses that this takes care of


def plans(proposition: Proposition) -> list[Plan]:
    """The plan that constructs nothing, then those that construct the latest or the earliest variables."""
    variables = [v for v in proposition.variables if v not in proposition.sizes]
    found = [Plan()]
    for extra in ([], _tie_equations(proposition)):
        for order in (variables[::-1], variables):
            if (plan := _construct(proposition, order, extra)) not in found:
                found.append(plan)
    return found


def _tie_equations(proposition: Proposition) -> list[Node]:
    """Equations that give slacks of its own to a matrix such as `A + E`, if its eigenvectors are taken.

    They jump where its eigenvalues meet. A climb gets near there only if the distance is one smooth parameter.
    """
    matrices = [tree.args[0] for tree in proposition.nodes if tree.op == "eigvecs"]
    sums = [M for M in matrices if M.op in ("+", "-") and all(map(facts.is_symmetric, M.args)) and not M.is_random]
    return [
        (Term(M) == _around_a_tie(Term(M.shape[0]), k)).node
        for k, M in enumerate(sums)
        if M.free.issubset(proposition.variables)
    ]


def _around_a_tie(n: Term, k: int) -> Term:
    centre, radius = domains.real().member(f"centre {k}"), domains.positive().member(f"radius {k}")
    return centre * eye(n) + radius * domains.symmetric(n).member(f"direction {k}")


def _construct(proposition: Proposition, order: list[Node], extra: list[Node]) -> Plan:
    constructed: dict[Node, Node] = {}
    slacks: list[Node] = []
    met: set[Node] = set()

    def depends(tree: Node, variable: Node) -> bool:
        return variable in tree.free or any(
            depends(constructed[s], variable) for s in tree.free if s in constructed
        )

    in_bounds = {symbol for other in proposition.symbols for symbol in other.domain.free}
    equations = [tree for tree in proposition.hypotheses if tree.op == "=="]
    inequalities = [tree for tree in proposition.hypotheses if tree.op in ("<=", "<", "<<")]
    # Equations go first: rejection can meet an inequality, but never one of them.
    turns = [
        *product(equations, [_solutions, _rescalings]),
        *product(equations, [_projections]),
        *product([*inequalities, *extra], [_solutions]),
    ]
    for hypothesis, way in turns:
        if hypothesis in met or hypothesis.is_random:
            continue
        free = [v for v in order if v in hypothesis.free and v not in constructed and v not in in_bounds]
        if hypothesis in extra:  # it must not cost a narrower domain its members
            free = [v for v in free if v.domain.op == "symmetric"]
        name = f"slack {len(slacks)}"
        for variable, value in ((v, value) for v in free for value in way(hypothesis, v, name)):
            if not depends(value, variable):
                constructed[variable] = value
                slacks += sorted(value.free - {*proposition.symbols, *slacks}, key=repr)
                met.add(hypothesis)
                if variable.domain.op == "symmetric" and facts.is_symmetric(value):
                    met.update(conditions(variable))
                break
    return Plan(constructed, tuple(slacks), frozenset(met))


def _slack(relation: Node, name: str) -> Term | None:
    shape = tuple(map(Term, relation.args[0].shape or relation.args[1].shape))
    if relation.op == "==" or len(shape) > 2:
        return None
    if relation.op == "<<" and shape:
        return domains.psd(shape[0]).member(name)
    if not shape:
        return (domains.positive() if relation.op == "<" else domains.real(0)).member(name)
    return (domains.vector(shape[0], 0) if len(shape) == 1 else domains.matrix(shape[0], shape[1], 0)).member(name)


def _solutions(relation: Node, variable: Node, name: str) -> Iterator[Node]:
    (low, high), slack = map(Term, relation.args), _slack(relation, name)
    if relation.op != "==" and (slack is None or variable.domain.op not in _ROOMY):
        return
    targets = (high, low) if slack is None else (high - slack, low + slack)
    for side, target in zip((low, high), targets, strict=True):
        if (value := _isolate(side, variable, target)) is not None:
            yield plain(value.node)


def _rescalings(relation: Node, variable: Node, name: str) -> Iterator[Node]:
    """For a normalisation such as `trace(A) == 1`: any member of the domain, scaled to fit."""
    if relation.op != "==" or variable.domain.op not in _ROOMY or any(side.shape for side in relation.args):
        return
    x = Term(variable)
    for side, level in (relation.args, relation.args[::-1]):
        if variable in level.free or level is ZERO:
            continue
        if len(x.shape) == 1 and side in (norm(x).node, (x @ x).node, (norm(x) ** 2).node, sum_entries(x**2).node):
            radius = Term(level) if side.op == "norm" else sqrt(Term(level))
            yield (radius * domains.unit(x.shape[0]).member(name)).node  # rational, where scaling would not be
        elif _is_homogeneous(side, variable):
            free = domains.Domain(variable.domain).member(name)
            yield (free * (Term(level) / Term(substitute(side, {variable: free.node})))).node


def _projections(equation: Node, variable: Node, name: str) -> Iterator[Node]:
    """For a linear equation with many solutions, such as `u @ w == 0`: any member, moved onto them."""
    if variable.domain.op not in _FLAT:
        return
    start = domains.Domain(variable.domain).member(name)
    for side, target in (equation.args, equation.args[::-1]):
        value = _isolate(Term(side), variable, Term(target), start)
        if value is not None and (variable.domain.op != "symmetric" or facts.is_symmetric(value.node)):
            yield plain(value.node)


def _is_homogeneous(tree: Node, variable: Node) -> bool:
    """Whether scaling a variable scales a tree by as much, in rational operations."""
    inner = [arg for arg in tree.args if variable in arg.free]
    if tree is variable or not inner:
        return tree is variable
    fits = len(inner) == len(tree.args) if tree.op in ("+", "-") else len(inner) == 1 and tree.op in _LINEAR
    return (fits or (tree.op == "/" and inner == [tree.args[0]])) and all(
        _is_homogeneous(x, variable) for x in inner
    )


def _isolate(side: Term, variable: Node, target: Term, start: Term | None = None) -> Term | None:
    """The value of a variable that makes one side equal to the target, by undoing one operation at a time.

    Given a `start` for the variable, an operation that has no inverse is undone by the shortest move from there.
    """
    tree, to_zero = side.node, target.node is ZERO  # there, an inverse would give only the trivial solution
    if target.shape and target.node.shape != tree.shape:
        return None
    if tree.shape and not target.shape:
        target = target * ones(*side.shape)
    if tree is variable:
        return target
    places = [k for k, arg in enumerate(tree.args) if variable in arg.free]
    if len(places) != 1 or tree.op == "variable":
        return None
    first = places == [0]
    inner, other = Term(tree.args[places[0]]), Term(tree.args[-1 if first else 0])
    match tree.op:
        case "neg" | "T" | "inv":
            undone = -target if tree.op == "neg" else target.T if tree.op == "T" else inv(target)
        case "+" | "*":
            undone = target - other if tree.op == "+" else target / other
        case "-":
            undone = target + other if first else other - target
        case "/":
            undone = target * other if first else other / target
        case "@" if len(other.shape) == 2 and other.node.shape[0] is other.node.shape[1] and not to_zero:
            undone = target @ inv(other) if first else inv(other) @ target
        case "@" | "sum" | "diag" if start is not None:
            here, reached = (Term(substitute(part, {variable: start.node})) for part in (inner.node, tree))
            undone = here + _shortest_move(tree, first, target - reached)
        case "trace" | "mean":
            return _isolate(Term(definition(tree)), variable, target, start)
        case _:
            return None
    return _isolate(inner, variable, undone, start)


def _shortest_move(tree: Node, first: bool, gap: Term) -> Term:
    """What to add to the first or the second argument of a linear operation, to add `gap` to its value."""
    other = Term(tree.args[-1 if first else 0])
    if tree.op == "diag":
        return diag(gap)
    if tree.op == "sum":
        return gap / sum_entries(slope := ones(*other.shape)) * slope if other.shape else gap
    if len(other.shape) == 2:
        return gap @ pinv(other) if first else pinv(other) @ gap
    step = other / (other @ other)
    return gap * step if not gap.shape else outer(gap, step) if first else outer(step, gap)
