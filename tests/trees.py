"""Random well-shaped expressions, as claim text, and exact points for their variables."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from lemmacheck.checking.witness import point_from
from lemmacheck.language import parse

DECLARATIONS = "s, t: real(); x, y: vector(n); A, B: matrix(n, n); S: symmetric(n); P: pd(n); M: matrix(n, m)\n"

# In each pattern, a, v and Q stand for any scalar, vector and square matrix.
RATIONAL = {
    "a": "s|t|n|2|0.3|{a} + {a}|{a} - {a}|{a} * {a}|{a} / {a}|-{a}|{a}**2|{v} @ {v}|trace({Q})|det({Q})|sum({v})"
    "|prod({v})|mean({Q})|{v}[0]|{v}[-1]|{Q}[n - 1, 0]|sum({v}[i] * i for i in range(n))|norm({v})**2"
    "|prod({Q}[i, j] for i in range(n) for j in range(i))|sum(kron({v}, {v}))|vec({Q})[-1]"
    "|det(block([[{Q}, M], [M.T, eye(m)]]))|sum({v}[1:])",
    "v": "x|y|ones(n)|{v} + {v}|{a} * {v}|{v} * {v}|{Q} @ {v}|{v} @ {Q}|diag({Q})|{Q}[:, 0]|cumsum({v})"
    "|cumprod({v})|{v}[::-1]|[{v}[k] + k for k in range(n)]|M[:, -1]",
    "Q": "A|B|S|P|eye(n)|zeros(n, n)|M @ M.T|{Q} + {Q}|{Q} - {a}|{Q} @ {Q}|{Q} * {Q}|{Q}.T|inv({Q})|diag({v})"
    "|outer({v}, {v})|matrix_power({Q}, 3)|matrix_power(P, -2)",
}
ANALYTIC = {
    "a": "pi|abs({a})|sqrt({a})|exp({a})|log({a})|sin({a})|cos({a})|arctan({a})|tanh({a})|max({v})|min({Q})"
    "|max({a}, {a})|norm({Q})|norm({v}, 1)|norm({v}, 3)|norm({v}, inf)|opnorm({Q})|nucnorm(M)|logdet(P)|rank(M)"
    "|spectral_radius({Q})|xlogy({a}, {a})|abs({a})**0.7|comb(n + 2, 2)|factorial(n)|where(s < t, {a}, {a})"
    "|max({v}[i] - x[j] for i in range(n) for j in range(i))|floor(s)|sign(t)",
    "v": "sort({v})|softmax({v})|eigvals(S)|eigvals({Q})|svdvals({Q})|minimum({v}, {v})|eigvals(sqrtm(P) + S)",
    "Q": "expm({Q})|expm(S)|logm(P)|sqrtm(P)|powm(P, s)|absm({Q})|proj(M)|pinv(M @ M.T)|logm(sqrtm(P))"
    "|sqrtm(sqrtm(P))|eigvecs(S) @ diag(eigvals(S)) @ eigvecs(S).T",
}


@st.composite
def expressions(draw, kind="a", depth=3, tables=(RATIONAL, ANALYTIC)):
    patterns = [pattern for table in tables for pattern in table[kind].split("|")]
    head, *holes = draw(st.sampled_from([p for p in patterns if depth or "{" not in p])).split("{")
    parts = (f"({draw(expressions(hole[0], depth - 1, tables))}){hole[2:]}" for hole in holes)
    return head + "".join(parts)


def proposition_of(expression):
    """A proposition whose goal has the expression on its left."""
    return parse(f"{DECLARATIONS}{expression} == 0")


def point(proposition, seed, n, m=2):
    """A point with small fractions that are unlikely to tie."""
    rng = np.random.default_rng(seed)

    def fractions(*shape):
        return np.array(rng.integers(-200, 201, shape), object) * Fraction(1, 101) + Fraction(1, 997)

    G, H = fractions(n, n), fractions(n, n)
    values = {"n": n, "m": m, "s": fractions(1)[0], "t": fractions(1)[0], "x": fractions(n), "y": fractions(n)}
    values |= {"A": fractions(n, n), "B": fractions(n, n), "M": fractions(n, m)}
    return point_from(proposition, values | {"S": G + G.T, "P": H @ H.T + np.eye(n, dtype=int).astype(object)})
