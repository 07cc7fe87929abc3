"""Where an integrand jumps. Quadrature converges only if it cuts the interval there."""

from __future__ import annotations

from lemmacheck import math as m
from lemmacheck.language import Node, Term, apply, transform, walk
from lemmacheck.language.calculus.forms import degrees


def two_sided(tree: Node) -> Node:
    """A bound on a size or a square, as two bounds on the thing itself."""

    def rule(part: Node) -> Node:
        for k, side in enumerate(part.args if part.op in ("<", "<=") else ()):
            if not side.shape and (side.op == "abs" or (side.op == "*" and side.args[0] is side.args[1])):
                end = Term(part.args[1 - k])
                end = end if side.op == "abs" else m.sign(end) * m.sqrt(abs(end))
                pairs = [(y, end.node)[:: -1 if k else 1] for y in (side.args[0], apply("neg", side.args[0]))]
                return apply("or" if k else "and", *(apply(part.op, *pair) for pair in pairs))
        return part

    return transform(tree, rule)


def has_unseen_jumps(tree: Node, at: Node) -> bool:
    """Quadrature finds a jump only where a line crosses a threshold."""
    moving = [part for part in walk(tree) if at in part.free]
    sides = (side for part in moving if part.op in ("<", "<=", "sign") for side in part.args)
    return any(part.op == "floor" for part in moving) or any(max(degrees(side, at) or [2]) > 1 for side in sides)
