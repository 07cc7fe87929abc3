"""Small random edits of a claim: the near misses that a prover must not prove."""

from lemmacheck.language import IllFormed, Proposition, apply, number, parse, substitute, walk
from lemmacheck.language.tree import ONE, SYMBOLS, ZERO

KINDS = [
    ("+", "-", "*", "/", "@"),
    ("==", "<=", "<", "<<", "!="),
    ("and", "or", "implies"),
    ("inv", "pinv", "T", "sqrtm", "proj", "expm", "eigvecs", "neg"),
    ("abs", "sqrt", "exp", "log", "sin", "cos", "neg", "sign", "expect", "var"),
    ("trace", "det", "rank", "norm", "opnorm", "sum", "max", "min", "prod", "mean"),
    ("eigvals", "svdvals", "diag"),
    ("maximum", "minimum"),
    ("sum_over", "prod_over", "max_over"),
    ("all_over", "any_over"),
    ("normal", "rademacher", "uniform", "exponential"),
    ("psd", "pd", "symmetric", "diagonal", "orthogonal", "correlation"),
    ("unit", "simplex", "vector"),
    ("positive", "real"),
    ("stiefel", "design"),
    ("iid", "anylaw"),
]


def _edits(tree, others):
    """Ways to build a replacement, which may turn out ill-formed."""
    yield from ((op, *tree.args) for kind in KINDS if tree.op in kind for op in kind)
    yield tree.op, *tree.args[::-1]
    if tree.op in ("psd", "pd", "symmetric", "orthogonal"):
        yield "matrix", *tree.shape
    if tree.op in ("real", "vector", "integer"):
        yield tree.op, *tree.args[:-2]
        yield tree.op, *tree.args[:-2], number(-1), tree.args[-1]
    yield from (("not", tree), ("T", tree), ("neg", tree), ("abs", tree), ("+", tree, ONE), ("-", tree, ONE))
    yield from (("*", number(2), tree), ("**", tree, number(2)))
    yield from ((None, other) for other in (*tree.args, *others, ZERO) if other.shape == tree.shape)


def mutant(proposition, rng):
    """The proposition with one edit, or None if the edit that was drawn makes no sense."""
    plain = proposition.plain
    hypotheses = list(plain.hypotheses)
    if hypotheses and rng.random() < 0.15:
        hypotheses.remove(rng.choice(hypotheses))
        return Proposition.of(plain.goal, hypotheses, plain.symbols)
    trees = [tree for tree in walk(*hypotheses, plain.goal) if tree.op not in ("inf", "label")]
    old = rng.choice(trees)
    op, *args = rng.choice(list(_edits(old, [symbol for symbol in plain.symbols if not old.truth])))
    is_set = any(tree.op in SYMBOLS and tree.domain is old for tree in trees) or old.op in ("slice", "row")
    if is_set and (op is None or op in ("T", "neg", "abs", "+", "-", "*", "**", "not")):
        return None
    try:
        new = apply(op, *args) if op else args[0]
        if new.truth != old.truth or not new.free <= old.free | set(plain.symbols):
            return None
        if is_set or rng.random() < 0.3:
            edited = plain.map(lambda tree: substitute(tree, {old: new}))
        else:
            sides = list(plain.goal.args)
            side = rng.randrange(len(sides))
            sides[side] = substitute(sides[side], {old: new})
            goal = new if old is plain.goal else apply(plain.goal.op, *sides)
            edited = Proposition.of(goal, hypotheses, plain.symbols)
        return parse(str(edited)) if edited != plain else None
    except (IllFormed, TypeError, ValueError, AttributeError, KeyError):
        return None
