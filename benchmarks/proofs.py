"""What the prover proves, beside SymPy's `simplify` alone, and that it proves nothing false.

Run `python benchmarks/proofs.py [MUTANTS]`. Times are CPU seconds.
"""

import operator
import random
import signal
import statistics
import sys
import time
import tomllib
from pathlib import Path

import sympy

from lemmacheck.checking import Claim, Verdict
from lemmacheck.language import DEFINITIONS, definition, parse, plain
from lemmacheck.prove import prove, prove_at_sizes

PATIENCE = 5  # seconds that `simplify` gets for one identity
HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))


def corpus(name):
    (entries,) = tomllib.loads((HERE / "corpus" / f"{name}.toml").read_text()).values()
    return entries


def filled(x, tree):
    """A scalar as an array of a tree's shape. A vector is a column."""
    if isinstance(x, sympy.MatrixExpr) or not tree.shape:
        return x
    return x * sympy.OneMatrix(*[*map(to_sympy, tree.shape), 1][:2])


def total(x):
    return sympy.Trace(sympy.OneMatrix(x.cols, x.rows) * x)


def product(tree, a, b):
    if len(tree.args[0].shape) == 2:
        return a * b
    return b.T * a if tree.shape else sympy.Trace(a.T * b)


def variable(tree):
    if not tree.shape:
        return sympy.Symbol(tree.data, **{"real" if tree.domain.op == "real" else "positive": True})
    return sympy.MatrixSymbol(tree.data, *[*map(to_sympy, tree.shape), 1][:2])


# From the tree and the SymPy forms of its arguments.
SYMPY = {
    "+": lambda t, a, b: filled(a, t) + filled(b, t),
    "-": lambda t, a, b: filled(a, t) - filled(b, t),
    "*": lambda t, a, b: sympy.hadamard_product(a, b) if all(x.shape for x in t.args) else a * b,
    "**": lambda t, a, b: sympy.HadamardPower(a, b) if t.shape else a**b,
    "@": product,
    "T": lambda t, a: a.T,
    "outer": lambda t, x, y: x * y.T,
    "norm": lambda t, x: sympy.sqrt(sympy.Trace(x.T * x)),
    "diag": lambda t, x: sympy.DiagMatrix(x),
    "row": lambda t, *cells: list(cells),
    "block": lambda t, *rows: sympy.BlockMatrix(rows),
    "pinv": lambda t, a: a.pinv(),
    **{
        op: lambda t, *args, function=function: function(*args)
        for op, function in {
            "/": operator.truediv,
            "neg": operator.neg,
            "matrix_power": operator.pow,
            "sum": total,
            "trace": sympy.Trace,
            "det": sympy.Determinant,
            "inv": sympy.Inverse,
            "kron": sympy.KroneckerProduct,
            "eye": sympy.Identity,
            "zeros": sympy.ZeroMatrix,
            "exp": sympy.exp,
            "expm": sympy.exp,
        }.items()
    },
}


def to_sympy(tree):
    if tree.op == "number":
        return sympy.Rational(tree.data)
    if tree.op == "variable":
        return variable(tree)
    if tree.op not in SYMPY and tree.op in DEFINITIONS:
        return to_sympy(plain(definition(tree)))
    return SYMPY[tree.op](tree, *map(to_sympy, tree.args))


def give_up(*_):
    raise TimeoutError


def by_simplify(proposition):
    """Whether `simplify` takes the difference of the sides to zero; None if they are no matrix expressions."""
    try:
        left, right = map(to_sympy, proposition.plain.goal.args)
    except (KeyError, AttributeError, TypeError):
        return None
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        rest = sympy.simplify(left - right)
    except (TypeError, ValueError, NotImplementedError, TimeoutError):
        return False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return rest == 0 or bool(getattr(rest, "is_ZeroMatrix", False))


def timed(function, argument):
    start = time.process_time()
    return function(argument), time.process_time() - start


def identities(title, claims):
    propositions = {claim["id"]: parse(claim["text"]) for claim in claims}
    ours = {name: timed(prove, proposition) for name, proposition in propositions.items()}
    theirs = [by_simplify(proposition) for proposition in propositions.values()]
    times, missed = [seconds for _, seconds in ours.values()], [name for name in ours if not ours[name][0]]
    print(f"{title}: {len(ours) - len(missed)} of {len(ours)} proved", *missed)
    print(f"  median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")
    print(
        f"  simplify proves {theirs.count(True)} of the {len(theirs) - theirs.count(None)} that it could be given"
    )


def failures(texts):
    runs = [timed(lambda p: prove(p) or prove_at_sizes(p), parse(text)) for text in texts]
    times = [seconds for found, seconds in runs if isinstance(found, tuple)]
    print(f"other true claims: {len(runs) - len(times)} of {len(runs)} proved")
    print(f"  giving up, with small sizes: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")


def is_refuted(text):
    return Claim.from_text(text).check(prove=False, cases=500).verdict is Verdict.REFUTED


def mutants(texts, count):
    from prove.mutations import mutant

    rng, seen = random.Random(1), {}
    claims = [proposition for proposition in map(parse, texts) if prove(proposition)]
    while len(seen) < count:
        if (proposition := mutant(rng.choice(claims), rng)) and str(proposition) not in seen:
            seen[str(proposition)] = prove(proposition) is not None
    proved = [text for text in seen if seen[text]]
    wrong = [text for text in proved if is_refuted(text)]
    print(f"mutants: {len(proved)} of {count} proved, and the hunt refutes {len(wrong)} of those", *wrong, sep="\n")
    return wrong


def main(count=300):
    claims, errata = corpus("deterministic") + corpus("probabilistic"), corpus("errata")
    identities("corpus identities", [claim for claim in claims if claim.get("identity")])
    identities("handbook identities", corpus("handbook"))
    mended = [f"{erratum['given']}\n{erratum['right']}" for erratum in errata]
    failures([claim["text"] for claim in claims if claim["truth"] and not claim.get("identity")] + mended)

    false = [claim["text"] for claim in claims if not claim["truth"]]
    false += [f"{erratum['given']}\n{erratum['wrong']}" for erratum in errata]
    wrong = [text for text in false if prove(parse(text))]
    print(f"false claims: {len(wrong)} of {len(false)} proved", *wrong, sep="\n")

    tested = (HERE.parent / "tests" / "prove" / "true.txt").read_text().splitlines()
    true = [claim["text"] for claim in claims + corpus("handbook") if claim["truth"]] + mended
    wrong += mutants(true + [line for line in tested if line and not line.startswith("#")], count)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
