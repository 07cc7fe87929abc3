"""From a claim to its result: replay saved witnesses, hunt, certify, shrink and prove."""

from lemmacheck.checking.claim import Claim
from lemmacheck.checking.pipeline import check
from lemmacheck.checking.result import Need, Result, Verdict, to_json
from lemmacheck.checking.settings import Settings
from lemmacheck.checking.witness import Side, Witness

__all__ = ["Claim", "Need", "Result", "Settings", "Side", "Verdict", "Witness", "check", "to_json"]
