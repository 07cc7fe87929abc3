"""A quick look at a reading. It only decides which readings are worth a full check."""

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.hunt.methods.sample import sample
from lemmacheck.language import IllFormed
from lemmacheck.notes.lowering.claims import Lowered

MAX_WORK = 2e9  # modelled nanoseconds, over all the readings of one link
_SETUP = 5e6
_QUICK = Budget(cases=64, work=150e6)
_BUDGET = Budget(cases=150, work=150e6)
_FEWEST = 10  # cases
_DEFINED_SHARE = 0.15  # A reading that is undefined at most points holds only by accident.


class Screen:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.spent = 0.0
        self.outcomes: dict[str, bool | None] = {}

    def __call__(self, lowered: Lowered) -> bool | None:
        """Whether the reading seems to hold; None if that cannot be told."""
        if lowered.text not in self.outcomes:
            self.outcomes[lowered.text] = False if lowered.is_free else self._look(lowered)
        return self.outcomes[lowered.text]

    def holds(self, lowered: Lowered | None) -> bool:
        return lowered is not None and bool(self(lowered))

    def confirms(self, lowered: Lowered) -> bool:
        """Whether it also holds in a fuller check, from another seed."""
        claim = Claim(text=lowered.text, proposition=lowered.proposition)
        return check(claim, Settings(cases=600, seed=self.seed + 1, prove=False)).verdict.holds

    def _look(self, lowered: Lowered) -> bool | None:
        if self.spent > MAX_WORK:
            return None
        proposition = lowered.proposition
        is_identity = proposition.goal.op == "==" and not proposition.hypotheses
        try:
            search = Search(meaning_of(proposition, self.seed), self.seed, {sample: 1} if is_identity else METHODS)
            search.run(_QUICK if is_identity else _BUDGET)
        except IllFormed:  # It passes a limit once it is written out.
            return None
        self.spent += search.total_work + _SETUP
        referee, tally = search.referee, search.tally
        if referee.counterexample:
            return False
        is_discrete = all(variable.domain.op == "integer" for variable in search.meaning.proposition.variables)
        is_tested = len(tally.cases) > (0 if is_discrete else max(_DEFINED_SHARE * tally.met, _FEWEST))
        return True if is_tested and referee.admitted and not referee.unconfirmed else None
