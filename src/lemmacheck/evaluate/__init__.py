"""The numerical meanings of a tree. Floats propose, and exact arithmetic decides."""

from lemmacheck.evaluate.certify import Judgement, Outcome, Point, certify
from lemmacheck.evaluate.exact import Exact
from lemmacheck.evaluate.exact.scalars import Undecided
from lemmacheck.evaluate.floats import Floats
from lemmacheck.evaluate.interpreter import Array
from lemmacheck.evaluate.meaning import Meaning

__all__ = ["Array", "Exact", "Floats", "Judgement", "Meaning", "Outcome", "Point", "Undecided", "certify"]
