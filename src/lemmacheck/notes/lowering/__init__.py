"""From a link and its scope to claim text. Each ambiguity is a choice, and shapes decide between choices."""

# Importing these registers their rules.
from lemmacheck.notes.lowering import algebra, arrays, binders, functions, relations, subscripts, symbols, unknowns

__all__ = ["algebra", "arrays", "binders", "functions", "relations", "subscripts", "symbols", "unknowns"]
