"""Limits far above real use. Past one, a claim is refused at once."""

TEXT_LENGTH = 100_000
BRACKETS = 50
DEPTH = 150
OPERATIONS = 200_000
ENTRIES = 1_000_000
AXES = 8
SYMBOLS = 500
DIGITS = 4_000
