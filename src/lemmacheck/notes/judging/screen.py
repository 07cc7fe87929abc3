"""A quick look at a reading. It only decides which readings are worth a full check."""

from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.notes.lowering.claims import Lowered

_BUDGET = Budget(cases=150, work=8e6)
_FEWEST_CASES = 0.1  # as a share of those tried


class Screen:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.outcomes: dict[str, bool | None] = {}

    def __call__(self, lowered: Lowered) -> bool | None:
        """Whether the reading seems to hold; None if too few cases could be evaluated."""
        if lowered.text not in self.outcomes:
            self.outcomes[lowered.text] = self._look(lowered)
        return self.outcomes[lowered.text]

    def holds(self, lowered: Lowered | None) -> bool:
        return lowered is not None and bool(self(lowered))

    def _look(self, lowered: Lowered) -> bool | None:
        if lowered.is_free:
            return False
        search = Search(meaning_of(lowered.proposition, self.seed), self.seed, METHODS)
        search.run(_BUDGET)
        if search.referee.counterexample or search.referee.unconfirmed:
            return False
        return True if len(search.tally.cases) > _FEWEST_CASES * search.tried else None
