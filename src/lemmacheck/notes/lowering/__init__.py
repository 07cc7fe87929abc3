"""From a link and its scope to claim text. Each ambiguity is a choice, and shapes decide between choices."""
