"""Testing numerical code against a claim: inputs that meet its hypotheses, and an assertion on float results."""

from lemmacheck.checking.testing.assertion import assert_holds
from lemmacheck.checking.testing.strategy import examples

__all__ = ["assert_holds", "examples"]
