"""Exact routes. Each one rewrites an average as an ordinary tree, so that floats and balls both evaluate it."""

from lemmacheck.chance.routes.averages import enumerated, reduced

__all__ = ["enumerated", "reduced"]
