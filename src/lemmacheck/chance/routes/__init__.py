"""Exact routes. Each one rewrites an average as an ordinary tree, so that floats and balls both evaluate it."""

from lemmacheck.chance.routes.averages import NUMERICAL, enumerated, reduced

__all__ = ["NUMERICAL", "enumerated", "reduced"]
