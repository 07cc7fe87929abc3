"""Random quantities: exact routes where the tree shows one, and sampling with valid tests elsewhere."""

from lemmacheck.chance.judge import Chance
from lemmacheck.language import Proposition

__all__ = ["Chance", "meaning"]


def meaning(proposition: Proposition, seed: int = 0) -> Chance:
    """The meaning of a plain proposition. Its own `proposition` has for-all variables alone."""
    return Chance(proposition, seed)
