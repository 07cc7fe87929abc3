"""A tree as LaTeX. Indices count from 1 here, as they do on a page."""

from __future__ import annotations

import re
from collections.abc import Callable

from lemmacheck.language import sizes
from lemmacheck.language.rewrite import substitute
from lemmacheck.language.text import INFIX, UNBOUNDED, Binding, Printed, decimal
from lemmacheck.language.tree import CONDITIONAL, ONE, SYMBOLS, ZERO, Node, node, walk

Rule = Callable[[Node], Printed]

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell"
)
_GREEK = {name: "\\" + name for name in _LETTERS.split()}
_GREEK |= {"lam": r"\lambda", "Lam": r"\Lambda", "eps": r"\varepsilon"}
_SIGNS = {
    "==": "=",
    "!=": r"\ne",
    "<=": r"\le",
    ">=": r"\ge",
    "<<": r"\preceq",
    ">>": r"\succeq",
    "and": r"\;\text{ and }\;",
    "or": r"\;\text{ or }\;",
}


def to_latex(tree: Node, at_least: int = Binding.OR) -> str:
    """The LaTeX of a tree, in brackets if it binds more loosely than `at_least`."""
    text, binding = RULES.get(tree.op, _default)(tree)
    return text if binding >= at_least else _bracket(text)


def name_to_latex(name: str) -> str:
    """A name as a symbol: `Sigma_hat` gets a hat, `f_star` a star and `x1` a subscript."""
    base, *marks = re.findall(r"[^\W\d_]+|\d+", name) or ["x"]

    def word(text: str) -> str:
        return _GREEK.get(text, text if len(text) == 1 or text.isdigit() else rf"\mathrm{{{text}}}")

    words = [word(base)]
    for mark in marks:
        if mark in ("hat", "bar", "tilde"):  # on a letter if there is one, as in `MSE_theta_hat`
            at = 0 if len(base) == 1 or base in _GREEK else -1
            words[at] = rf"\{mark}{{{words[at]}}}"
        elif mark != "star":
            words.append(word(mark))
    symbol, below = words[0], ",".join(words[1:])
    above = r"\ast" * ("star" in marks) + r"\prime" * (len(name) - len(name.rstrip("_")))
    scripts = (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
    return f"{{{symbol}{scripts}}}" if scripts else symbol


def _bracket(text: str, left: str = "(", right: str = ")") -> str:
    tall = re.search(r"\\(frac|sum|prod|int|begin|binom)", text)
    if tall:  # in a group, so that it is spaced as an ordinary symbol
        return rf"{{\left{left} {text} \right{right}}}"
    return rf"\mathopen{{{left}}}{text}\mathclose{{{right}}}"


def _applied(symbol: str, *args: Node) -> Printed:
    return symbol + _bracket(", ".join(map(to_latex, args))), Binding.ATOM


def _default(tree: Node) -> Printed:
    if tree.op in SYMBOLS:
        return name_to_latex(tree.data), Binding.ATOM
    if tree.op in INFIX:
        binding, (a, b) = INFIX[tree.op], tree.args
        right = to_latex(b, Binding.ATOM if b.op == "neg" and binding == Binding.SUM else binding + 1)
        return f"{to_latex(a, binding)} {_SIGNS.get(tree.op, tree.op)} {right}", binding
    args = tree.args[:-2] if tree.args[-2:] == UNBOUNDED else tree.args
    return _applied(rf"\operatorname{{{tree.op.replace('_', r'-')}}}", *args)


def function(symbol: str) -> Rule:
    return lambda tree: _applied(symbol, *tree.args)


def fenced(left: str, right: str, before: str = "", after: str = "") -> Rule:
    return lambda tree: (before + _bracket(to_latex(tree.args[0]), left, right) + after, Binding.ATOM)


def template(pattern: str, binding: Binding = Binding.ATOM, inner: Binding = Binding.OR) -> Rule:
    """A pattern in which each `%s` is an argument."""
    return lambda tree: (pattern % tuple(to_latex(arg, inner) for arg in tree.args), binding)


def _raised(script: str | None = None) -> Rule:
    return lambda t: (
        f"{to_latex(t.args[0], Binding.ATOM)}^{{{script or _inline(t.args[1])}}}",
        Binding.POWER,
    )


def _inline(tree: Node) -> str:
    return "/".join(to_latex(arg, Binding.POWER) for arg in tree.args) if tree.op == "/" else to_latex(tree)


def _power(tree: Node) -> Printed:
    if len(tree.args[0].shape) == 2:
        return _raised(r"\circ " + _inline(tree.args[1]))(tree)
    return _raised()(tree)


def _number(tree: Node) -> Printed:
    digits, _, exponent = decimal(tree.data).partition("e")
    if not exponent:
        return digits, Binding.ATOM
    return (
        (f"10^{{{exponent}}}", Binding.POWER)
        if digits == "1"
        else (rf"{digits} \cdot 10^{{{exponent}}}", Binding.PRODUCT)
    )


def _times(tree: Node) -> Printed:
    a, b = tree.args
    left, right = (
        to_latex(a, Binding.PRODUCT),
        to_latex(b, Binding.ATOM if b.op == "neg" else Binding.PRODUCT),
    )
    sign = r"\circ" if a.shape and b.shape else r"\cdot" if re.match(r"\d|\\frac\{\d", right) else r"\,"
    return f"{left} {sign} {right}", Binding.SUM if sign == r"\circ" else Binding.PRODUCT


def _row(tree: Node) -> str:
    """A vector on the left of a product."""
    if tree.op == "T":
        return _row(tree.args[0])
    if tree.op == "@" and len(tree.args[0].shape) == 1:
        return to_latex(tree)
    if tree.op == "*" and not tree.args[0].shape:
        return rf"{to_latex(tree.args[0], Binding.PRODUCT)} \, {_row(tree.args[1])}"
    return to_latex(tree, Binding.ATOM) + r"^{\top}"


def _product(tree: Node) -> Printed:
    a, b = tree.args
    left = _row(a) if len(a.shape) == 1 else to_latex(a, Binding.PRODUCT)
    return f"{left} {to_latex(b, Binding.PRODUCT if b.op == '@' else Binding.POWER)}", Binding.PRODUCT


def _position(index: Node, length: Node) -> str:
    from_start = sizes.combine("+", index, length) if sizes.is_negative(index) else index
    return to_latex(sizes.combine("+", from_start.args[0] if from_start.op == "natural" else from_start, ONE))


def _index(tree: Node) -> Printed:
    x, *keys = tree.args

    def subscript(key: Node, length: Node) -> str:
        if key.op != "slice":
            return _position(key, length)
        whole = key.args == (ZERO, length)
        return r"\cdot" if whole else f"{_position(key.args[0], length)}:{to_latex(sizes.normal(key.args[1]))}"

    below = ",".join(map(subscript, keys, x.shape))
    if x.op in ("eigvals", "svdvals"):
        return _applied((r"\lambda" if x.op == "eigvals" else r"\sigma") + f"_{{{below}}}", *x.args)
    return f"{{{to_latex(x, Binding.ATOM)}}}_{{{below}}}", Binding.ATOM


def _matrix(tree: Node) -> Printed:
    if len(tree.shape) == 2 and len(tree.args) == 1 and tree.args[0].op not in ("stack", "row"):
        return _row(tree.args[0]), Binding.POWER
    if tree.shape == (ONE, ONE) and tree.op == tree.args[0].op == "stack":
        return to_latex(tree.args[0].args[0], Binding.ATOM), Binding.ATOM
    cells = (row.args if row.op in ("stack", "row") else (row,) for row in tree.args)
    body = r" \\ ".join(" & ".join(map(to_latex, row)) for row in cells)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}", Binding.ATOM


def _transpose(tree: Node) -> Printed:
    (x,) = tree.args
    if x.op == "stack" and len(x.args) == 1:
        return to_latex(x.args[0], Binding.ATOM), Binding.ATOM
    return _raised(r"\top")(tree)


def _loop(tree: Node) -> tuple[str, str, str, Node]:
    """The index, first and last values, and body of a binder, shifted if the index is a subscript or unused."""
    symbol, body = tree.args
    start, stop, step = symbol.domain.args
    keys = (key for part in walk(body) if part.op == "index" for key in part.args[1:])
    if (start is ZERO and symbol not in body.free) or any(symbol in key.free for key in keys):
        body, start = substitute(body, {symbol: node("-", (symbol, ONE))}), sizes.combine("+", start, ONE)
    else:
        stop = sizes.combine("-", stop, ONE)
    return name_to_latex(symbol.data), _first_values(start, step), to_latex(stop), body


def _first_values(start: Node, step: Node) -> str:
    return to_latex(start) + ("" if step is ONE else f", {to_latex(sizes.combine('+', start, step))}, \\dots")


def _over(pattern: str, binding: Binding, inner: Binding) -> Rule:
    def rule(tree: Node) -> Printed:
        index, first, last, body = _loop(tree)
        text = to_latex(body, Binding.OR if body.is_binder else inner)
        return pattern % {"j": index, "first": first, "last": last, "body": text}, binding

    return rule


def _series(tree: Node) -> Printed:
    k, body = tree.args
    first = _first_values(*k.domain.args[::2])
    return rf"\sum_{{{to_latex(k)} = {first}}}^{{\infty}} {to_latex(body, Binding.PRODUCT)}", Binding.SUM


def _integral(tree: Node) -> Printed:
    x, body = tree.args
    lo, hi = map(to_latex, x.domain.args)
    integrand = to_latex(body, Binding.OR if body.op == tree.op else Binding.PRODUCT)
    return rf"\int_{{{lo}}}^{{{hi}}} {integrand} \, \mathrm{{d}}{to_latex(x)}", Binding.SUM


def _optimum(symbol: str) -> Rule:
    def rule(tree: Node) -> Printed:
        x, body = tree.args
        below = rf"{to_latex(x)} \in {to_latex(x.domain)}"
        while body.op == "where" and body.args[2] is UNBOUNDED[symbol == "inf"]:
            below, body = rf"{below},\; {to_latex(body.args[0])}", body.args[1]
        return (
            rf"\{symbol}_{{{below}}} {to_latex(body, Binding.OR if body.is_binder else Binding.PRODUCT)}",
            Binding.SUM,
        )

    return rule


def _derivative(tree: Node) -> Printed:
    f, x, *at = tree.args
    order, inside, variable = "^{2}" * (tree.op == "hessian"), to_latex(f, Binding.ATOM), to_latex(x)
    if x.shape and tree.op != "jacobian":
        text = rf"\nabla{order}_{{{variable}}} {inside}"
    else:
        text = rf"\frac{{\partial{order}}}{{\partial {variable}{order}}} {inside}"
    return (rf"\left. {text} \right|_{{{variable} = {to_latex(at[0])}}}" if at else text), Binding.SUM


def _norm(tree: Node) -> Printed:
    x, *p = tree.args
    below = _inline(p[0]) if p else "F" if len(x.shape) == 2 else ""
    return fenced(r"\|", r"\|", after=f"_{{{below}}}" if below else "")(tree)


def _conditional(symbol: str, left: str = "(", right: str = ")") -> Rule:
    def rule(tree: Node) -> Printed:
        args, known = (", ".join(map(to_latex, part)) for part in (tree.args[: CONDITIONAL[tree.op]], tree.given))
        return symbol + _bracket(rf"{args} \mid {known}", left, right), Binding.ATOM

    return rule


def _named(tree: Node) -> Printed:
    symbol = name_to_latex(tree.data)
    return _applied(symbol, *tree.args[1:]) if tree.args[1:] else (symbol, Binding.ATOM)


_AMONG = r"%(first)s \le %(j)s \le %(last)s"
RULES: dict[str, Rule] = {
    "number": _number,
    "pi": template(r"\pi"),
    "inf": template(r"\infty"),
    "named": _named,
    "neg": template("-%s", Binding.SIGN, Binding.PRODUCT),
    "*": _times,
    "/": template(r"\frac{%s}{%s}", Binding.POWER),
    "**": _power,
    "@": _product,
    "T": _transpose,
    "inv": _raised("-1"),
    "pinv": _raised("+"),
    "sqrtm": _raised("1/2"),
    "powm": _raised(),
    "matrix_power": _raised(),
    "outer": lambda t: (f"{to_latex(t.args[0], Binding.POWER)} {_row(t.args[1])}", Binding.PRODUCT),
    "kron": template(r"%s \otimes %s", Binding.SUM, Binding.POWER),
    "index": _index,
    "stack": _matrix,
    "block": _matrix,
    "eye": template("I_{%s}"),
    "ones": lambda t: (r"\mathbf{1}", Binding.ATOM),
    "zeros": lambda t: (r"\mathbf{0}", Binding.ATOM),
    "sqrt": template(r"\sqrt{%s}"),
    "natural": template("%s", Binding.SUM),
    "factorial": template("%s!", Binding.POWER, Binding.ATOM),
    "comb": template(r"\binom{%s}{%s}"),
    "xlogy": template(r"%s \log %s", Binding.PRODUCT, Binding.POWER),
    "abs": fenced("|", "|"),
    "absm": fenced("|", "|"),
    "floor": fenced(r"\lfloor ", r"\rfloor "),
    "ceil": fenced(r"\lceil ", r"\rceil "),
    "norm": _norm,
    "opnorm": fenced(r"\|", r"\|", after=r"_{\mathrm{op}}"),
    "nucnorm": fenced(r"\|", r"\|", after=r"_{\ast}"),
    "trace": function(r"\operatorname{tr}"),
    "logdet": function(r"\log\det"),
    "eigvals": function(r"\lambda"),
    "svdvals": function(r"\sigma"),
    "spectral_radius": function(r"\rho"),
    "maximum": function(r"\max"),
    "minimum": function(r"\min"),
    "expm": function(r"\exp"),
    "logm": function(r"\log"),
    "prob": function(r"\mathbb{P}"),
    "expect": fenced("[", "]", before=r"\mathbb{E}"),
    "var": function(r"\operatorname{Var}"),
    "cov": function(r"\operatorname{Cov}"),
    **dict.fromkeys(("expect_given", "expect_on"), _conditional(r"\mathbb{E}", "[", "]")),
    "prob_given": _conditional(r"\mathbb{P}"),
    "var_given": _conditional(r"\operatorname{Var}"),
    "cov_given": _conditional(r"\operatorname{Cov}"),
    "distributed": template(r"%s \sim %s", Binding.RELATION),
    "gaussian": lambda t: _applied(r"\mathcal{N}", *t.args[:2]),
    **dict.fromkeys(
        ("anylaw", "iid"), lambda t: (r"\text{any law%s}" % (", i.i.d." * (t.op == "iid")), Binding.ATOM)
    ),
    "indicator": fenced(r"\{", r"\}", before=r"\mathbf{1}"),
    "where": lambda t: (
        r"\begin{cases} %s & \text{if } %s \\ %s & \text{otherwise} \end{cases}"  # noqa: UP031
        % tuple(to_latex(t.args[i]) for i in (1, 0, 2)),
        Binding.SUM,
    ),
    "all": template("%s", Binding.RELATION),
    "not": template(r"\text{not } %s", Binding.NOT, Binding.SUM),
    "implies": template(r"%s \implies %s", Binding.OR, Binding.AND),
    "gamma": function(r"\Gamma"),
    "lgamma": function(r"\log\Gamma"),
    "digamma": function(r"\psi"),
    "normal_cdf": function(r"\Phi"),
    **dict.fromkeys(("grad", "jacobian", "hessian"), _derivative),
    **dict.fromkeys(("provided", "around"), lambda t: (to_latex(t.args[0]), Binding.SUM)),
    **dict.fromkeys(("sup_over", "search_over"), _optimum("sup")),
    "inf_over": _optimum("inf"),
    "integral_over": _integral,
    "series_over": _series,
    "sum_over": _over(r"\sum_{%(j)s = %(first)s}^{%(last)s} \, %(body)s", Binding.SUM, Binding.PRODUCT),
    "prod_over": _over(r"\prod_{%(j)s = %(first)s}^{%(last)s} \, %(body)s", Binding.SUM, Binding.PRODUCT),
    "max_over": _over(rf"\max_{{{_AMONG}}} %(body)s", Binding.SUM, Binding.PRODUCT),
    "min_over": _over(rf"\min_{{{_AMONG}}} %(body)s", Binding.SUM, Binding.PRODUCT),
    "stack_over": _over(r"\left( %(body)s \right)_{%(j)s = %(first)s}^{%(last)s}", Binding.POWER, Binding.OR),
    "all_over": _over(rf"%(body)s \quad \text{{for all }} {_AMONG}", Binding.OR, Binding.AND),
    "any_over": _over(rf"%(body)s \quad \text{{for some }} {_AMONG}", Binding.OR, Binding.AND),
}
