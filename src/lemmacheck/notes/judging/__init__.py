"""From a link to its verdict: every plausible reading is tried, and an accusation needs grounds."""
