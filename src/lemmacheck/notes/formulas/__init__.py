"""From the tokens of a formula to chains of relations between trees, ambiguities included."""
