"""Which eigenvectors `eigvecs` takes. A counterexample may use any valid choice, so the search varies it."""

from __future__ import annotations

import numpy as np

from lemmacheck.evaluate.interpreter import Array
from lemmacheck.language import Node


def reference(tree: Node, choice: int, n: int) -> Array:
    """A multiple of an orthogonal matrix, in integers. Eigenvector j is the one that leans towards column j."""
    rng = np.random.default_rng([choice, abs(tree.digest)])
    w = (rng.permutation(n) + 1) * rng.choice([-1, 1], n)
    result: Array = ((w @ w) * np.eye(n, dtype=int) - 2 * np.outer(w, w)) * rng.choice([-1, 1], n)
    return result
