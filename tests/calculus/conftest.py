from fractions import Fraction

import numpy as np
import pytest
from flint import ctx, fmpq

from lemmacheck.evaluate import Exact, Floats
from lemmacheck.language import parse


def _meanings(text, **point):
    """Both meanings at a point, and the plain goal."""
    proposition = parse(text).plain
    named = {symbol.data: symbol for symbol in proposition.symbols}
    sizes = {named[name]: value for name, value in point.items() if named[name].domain.op == "integer"}
    given = {
        named[name]: np.array(value, object)[..., None] for name, value in point.items() if named[name] not in sizes
    }
    rational = np.frompyfunc(lambda x: fmpq(*Fraction(x).as_integer_ratio()), 1, 1)
    exact = {symbol: rational(value) for symbol, value in given.items()}
    return (
        Floats(sizes, {s: value.astype(float) for s, value in exact.items()}),
        Exact(sizes, exact),
        proposition.goal,
    )


@pytest.fixture
def meanings():
    with ctx.workprec(128), np.errstate(all="ignore"):
        yield _meanings
