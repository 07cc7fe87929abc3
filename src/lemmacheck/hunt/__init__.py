"""The hunt for a counterexample: batched search in floats, with every suspect sent to the judge."""

from lemmacheck.hunt.methods import METHODS
from lemmacheck.hunt.referee import Case
from lemmacheck.hunt.search import Budget, Search
from lemmacheck.hunt.shrink import shrink

__all__ = ["METHODS", "Budget", "Case", "Search", "shrink"]
