"""The grammar of operators, and how far each one reaches: fractions, functions, sums, integrals, derivatives."""

import re
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from lemmacheck.notes.formulas import vocabulary as known
from lemmacheck.notes.formulas.cursor import Cursor, Unparsed, letter
from lemmacheck.notes.formulas.scripts import scripted
from lemmacheck.notes.formulas.tree import MOMENTS, NOTHING, ONE, TWO, Node, call, joined, make, sym

if TYPE_CHECKING:
    from lemmacheck.notes.formulas.grammar import Parser

DIFFERENTIALS = (*known.STRAIGHT, "\\partial")
_BRACKETS = ("(", "[", "\\{")
_EXTREMES = {"max": "sup", "min": "inf"}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}
_SPECTRA = {"lam_max", "lam_min", "sigma_max", "sigma_min"}


def operator(parser: "Parser", text: str) -> Node | None:
    """The expression that the token `text` begins, if it is an operator."""
    if rule := _OPERATORS.get(text):
        return rule(parser)
    name = _subscripted_moment(parser, text) or _function_name(text)
    if text == "E" in parser.functions and (parser.at_factor() or parser.peek() == "_"):
        name = "expect"
    if name == "arg" and _function_name(parser.peek()) in _EXTREMES:
        name += _function_name(parser.take()) or ""
    if name in ("sup", "inf", "lim", "argmax", "argmin") or (name in _EXTREMES and parser.peek() == "_"):
        return _binder(parser, _EXTREMES.get(name, name))
    return _function(parser, name) if name else None


def _subscripted_moment(parser: "Parser", text: str) -> str | None:
    """E_t[...] is a mean, and P_t(X > 0) a probability."""
    if text not in ("E", "P") or parser.peek() != "_":
        return None
    ahead = Cursor(parser.texts[parser.position + 1 :], parser.depth)
    ahead.argument()
    if text == "E":
        return "expect" if ahead.peek() == "[" else None
    return "prob" if ahead.peek() in _BRACKETS and known.ALL_RELATIONS & set(ahead.bracketed()) else None


def named_function(head: Node, arguments: list[Node], opener: str) -> Node | None:
    """A plain letter that is a known function when a bracket follows it."""
    first, single = arguments[0], len(arguments) == 1
    if head.op == "sub" and head.stem in ("lam", "sigma") and single and re.match("[A-Z]", first.stem):
        return call("eigenvalue" if head.stem == "lam" else "singular", first, head.args[1])
    if head.op != "sym":
        return None
    if head.text in ("I", "ones") and single and (first.op in ("rel", "and") or (opener == "[" and first.is_atom)):
        return call("indicator", first)
    if head.text in _SPECTRA and single:
        return call(head.text, first)
    if head.text == "E" and single and (opener == "[" or first.is_atom):
        return _moment("expect", first, None, opener)
    if head.text == "P" and ((single and _is_event(first)) or any(part.op == "rel" for part in first.walk())):
        return call("prob", *arguments)
    return call("gamma", first) if head.text == "Gamma" and single else None


def _is_event(node: Node) -> bool:
    """A, or A given B; X and Y would be random variables, and P(X) their law."""
    return node.op in ("union", "meet", "without") or all(
        name[0] in "ABCEF" for name in node.symbols() - set("cij") or "x"
    )


def _function_name(text: str) -> str | None:
    if text in known.STYLED_FUNCTIONS:
        return known.STYLED_FUNCTIONS[text]
    match = re.fullmatch(r"\\(?:mathrm\{(\w+)\}|(\w+))", text)
    return known.FUNCTIONS.get((match[1] or match[2]).lower()) if match else None


def _at_operator(parser: "Parser") -> bool:
    return (
        bool(_function_name(parser.peek()))
        or parser.peek() == "E" in parser.functions
        or parser.peek() in ("\\sum", "\\prod", "\\int")
    )


def _function(parser: "Parser", name: str) -> Node:
    below, above = _limits(parser)

    def applied(*arguments: Node) -> Node:
        return _with_scripts(name, call(name, *arguments), below, above)

    opener = parser.peek()
    if opener in (*_BRACKETS, "{"):
        arguments = parser.items(parser.bracketed())
    else:
        reaches_on = name in ("expect", "var", "trace")
        argument = parser.juxtaposed(
            lambda: _at_operator(parser) or (parser.peek() in _BRACKETS and not reaches_on)
        )
        if name == "log" and (parser.peek() in _BRACKETS or _function_name(parser.peek()) == "exp"):  # log c exp(x)
            rest = parser.juxtaposed()
            return make("either", make("mul", applied(argument), rest), applied(make("mul", argument, rest)))
        if argument.op == "mul" and not reaches_on:  # log x y
            return make("either", applied(argument), make("mul", applied(argument.args[0]), *argument.args[1:]))
        arguments = [argument]
    if name in ("expect", "var", "log", "det") and len(arguments) == 1 and parser.peek() in ("^", "'"):
        return _with_scripts(
            name, _moment(name, arguments[0], scripted(parser, arguments[0]), opener), below, above
        )
    return applied(*(arguments[0].args if arguments[0].op in ("tuple", "set") else arguments))


def _with_scripts(name: str, node: Node, below: Node, above: Node) -> Node:
    """A function's value, given what is written under and over its name."""
    if name in _RECIPROCALS:
        node = make("div", ONE, node._replace(text=_RECIPROCALS[name]))
    if name == "log" and below != NOTHING:
        node = make("div", node, call("log", below))
    elif below != NOTHING:
        node = averaged(node, below) if name in MOMENTS else Node("opaque", (below, node), name)
    if above == make("neg", ONE):
        return Node("opaque", (node,), "inverse")
    return node if above == NOTHING else make("pow", node, above)


def averaged(moment: Node, below: Node) -> Node:
    """A moment with what is written under it: its random variable, or a law."""
    return moment if below == NOTHING else make("under", moment, below)


def _moment(name: str, argument: Node, raised: Node | None, opener: str) -> Node:
    """E(X - m)^2 is usually the mean of a square, and E[X]^2 the square of a mean."""
    if raised is None:
        return call(name, argument)
    inside, outside = call(name, raised), raised.substitute({argument: call(name, argument)})
    if opener == "(" and argument.op == "add":
        return make("either", inside, outside)
    return make("either", outside, inside) if opener == "(" or name == "log" else outside


def _fraction(parser: "Parser") -> Node:
    above, below = parser.argument(), parser.argument()
    if (
        above[0] in DIFFERENTIALS
        and below[0] in DIFFERENTIALS
        and len(below) > 1
        and _is_differential(above, below)
    ):
        return _derivative(parser, above, below)
    return make("div", parser.within(above).whole(), parser.within(below).whole())


def _is_differential(above: list[str], below: list[str]) -> bool:
    return above[0] != "d" or not {"+", "-"} & {*below, *above[1:2]}


def _derivative(parser: "Parser", above: list[str], below: list[str]) -> Node:
    top, bottom = parser.within(above[1:]), parser.within(below)
    order = top.script("^")
    is_operator = not top.peek()
    body = parser.juxtaposed() if is_operator else top.whole()
    variables: list[Node] = []
    while bottom.accept(*DIFFERENTIALS):
        variables.append(scripted(bottom, bottom.primary()))
    bottom.expect("")
    if order == TWO and len(variables) == 1 and variables[0].op == "pow":
        variables = [variables[0].args[0]] * 2
    if len(variables) != (1 if order == NOTHING else 2 if order == TWO else 0):
        return Node("opaque", (order, *variables, body), "derivative")

    def derived(node: Node) -> Node:
        return reduce(lambda inner, variable: make("derivative", variable, inner), variables, node)

    if body.is_atom and not is_operator and parser.peek() == "(":
        point = Cursor(parser.texts[parser.position :]).bracketed()
        if not {"+", "-"} & set(point) or body.stem in parser.functions:  # df/dx (a) is no product.
            arguments = parser.items(parser.bracketed())
            if set(variables) <= set(arguments):
                return derived(make("apply", body, *arguments))
            return make("apply", derived(body), *arguments)
    if is_operator and parser.accept("\\cdot"):
        rest = parser.signed(parser.juxtaposed)
        return make("either", make("dot", derived(body), rest), derived(make("dot", body, rest)))
    return derived(body)


def _partial(parser: "Parser") -> Node:
    """A derivative with its variable as a subscript, or with a slash."""
    if (variable := parser.script("_")) != NOTHING:
        return make("derivative", variable, parser.factor())
    body = parser.factor()
    if not (parser.accept("/") and parser.accept("\\partial")):
        raise Unparsed("cannot read \\partial")
    return make("derivative", parser.factor(), body)


def _gradient(parser: "Parser") -> Node:
    variable, order = parser.script("_"), parser.script("^")
    if variable == NOTHING:
        variable = parser.script("_")
    start, body = parser.position, parser.factor()
    if parser.texts[start] not in _BRACKETS or body.op in ("T", "prime"):  # A row alone has no gradient.
        body = parser.juxtaposed(first=body)
    if body.op == "mul" and body.args[0].op in ("apply", "T"):  # The gradient of f(x), times what follows.
        first, rest = body.args[0], body.args[1:]
    else:
        first, rest = body, ()
    transposed = first.op == "T" and first.args[0].op == "apply"
    if first.op == "T" and not transposed:
        first, rest = body, ()
    node = Node("gradient", (variable, first.args[0] if transposed else first), "" if order == NOTHING else "twice")
    return joined("mul", [make("T", node) if transposed else node, *rest])


def _root(parser: "Parser") -> Node:
    degree = parser.within(parser.bracketed()).whole() if parser.peek() == "[" else None
    body = parser.within(parser.argument()).whole()
    return make("pow", body, make("div", ONE, degree)) if degree else call("sqrt", body)


def _limits(parser: "Parser") -> tuple[Node, Node]:
    below, above = parser.script("_"), parser.script("^")
    return parser.script("_") if below == NOTHING else below, above


def _bound(below: Node, above: Node) -> list[tuple[Node, Node]]:
    """The variables that stand under an operator, each with its domain."""
    if below.op == "rel" and below.text == "=" and above != NOTHING:
        return [(below.args[0], make("range", below.args[1], above))]
    if below.op == "and" and [link.text for link in below.args] == ["\\le", "\\le"]:
        return [(below.args[0].args[1], make("range", below.args[0].args[0], below.args[1].args[1]))]
    if below.op == "tuple" and all(part.op == "sym" for part in below.args[:-1]):
        last = _bound(below.args[-1], above)
        return [(part, last[0][1]) for part in below.args[:-1]] + last
    if below.op == "mul" and below.symbols() <= set("ijkl"):
        return [(part, NOTHING) for part in below.args]
    if below.op == "num" and above != NOTHING:
        return [(NOTHING, make("range", below, above))]
    if below.is_atom or below == NOTHING:
        return [(below, NOTHING if above == NOTHING else make("range", ONE, above))]
    if below.op == "rel" and below.text == "\\in":
        return [(below.args[0], below.args[1])]
    variable = next((part for part in below.walk() if part.op == "sym"), NOTHING)
    return [(variable, make("such", below.substitute({variable: NOTHING})))]


def _binder(parser: "Parser", op: str) -> Node:
    """A sum, a supremum or the like. It reaches over the terms that use its variable."""
    bound = _bound(*_limits(parser))
    if op == "prod" and len(bound) == 1:
        return _product(parser, *bound[0])
    terms = [parser.signed(parser.term)]
    if bound[0][0] == NOTHING:  # With no index written, it is the one in the subscripts.
        indices = {index for part in terms[0].walk() if part.op == "sub" for index in part.args[1:]}
        indices = {index for index in indices if index.op != "num"}
        indices = indices or set(map(sym, terms[0].symbols() & set("ijkr")))
        if len(indices) != 1:
            raise Unparsed(f"a {op} has no variable")
        bound = [(indices.pop(), bound[0][1])]
    names = {name for variable, _ in bound for name in variable.symbols()}
    while parser.peek() in ("+", "-") and names & {letter(text) for text in parser.next_term()}:
        position, following = parser.position, parser.signed(parser.term)
        if not names & following.symbols():
            parser.position = position
            break
        terms.append(following)
    body = joined("add", terms)
    for variable, domain in reversed(bound):
        body = make(op, variable, domain, body)
    return body


def _product(parser: "Parser", variable: Node, domain: Node) -> Node:
    """A product sign stops at the next one, and at a dot after which its index is not used."""

    def stretch() -> Node:
        return parser.juxtaposed(lambda: parser.peek() in ("\\prod", "\\sum"))

    body = stretch()
    while parser.peek() in ("\\cdot", "\\times", "/"):
        position, sign = parser.position, parser.take()
        if variable.text not in (following := stretch()).symbols() and sign != "/":
            parser.position = position
            break
        body = make("div" if sign == "/" else "dot", body, following)
    wide = make("prod", variable, domain, body)
    uses = [at for at, factor in enumerate(body.args) if body.op == "mul" and variable.text in factor.symbols()]
    if not uses or uses[-1] == len(body.args) - 1:
        return wide
    inside, after = list(body.args[: uses[-1] + 1]), body.args[uses[-1] + 1 :]
    return make("either", make("mul", make("prod", variable, domain, joined("mul", inside)), *after), wide)


def _integral(parser: "Parser") -> Node:
    below, above = _limits(parser)
    parser.integrals += 1
    body = ONE if parser.at_differential() else parser.sum()
    if not parser.at_differential():
        raise Unparsed("an integral has no differential")
    parser.integrals -= 1
    parser.take()
    variable = parser.factor()
    return make("integral", variable, below if above == NOTHING else make("range", below, above), body)


_OPERATORS: dict[str, Callable[["Parser"], Node]] = {
    "\\frac": _fraction,
    "\\sqrt": _root,
    "\\binom": lambda parser: call("comb", *(parser.within(parser.argument()).whole() for _ in range(2))),
    "\\sum": lambda parser: _binder(parser, "sum"),
    "\\prod": lambda parser: _binder(parser, "prod"),
    "\\int": _integral,
    "\\nabla": _gradient,
    "\\partial": _partial,
}
