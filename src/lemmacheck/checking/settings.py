"""How hard, and from where, to search."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Settings:
    """With neither `cases` nor `seconds`, the budget is a fixed amount of counted work, so that a run repeats."""

    cases: int | None = None
    seconds: float | None = None
    most_work: float = math.inf  # modelled nanoseconds, at which a search stops short of its `cases`
    seed: int = 0
    prove: bool = True
    shrink: bool = True  # worth its time only if someone will read the counterexample
    store: Path | None = None  # a folder where witnesses are saved, and from which they are replayed

    def __post_init__(self) -> None:
        for name, value in (("cases", self.cases), ("seconds", self.seconds)):
            if value is not None and not 0 < value < math.inf:
                raise ValueError(f"{name} must be a positive number, not {value}")
        if self.seed < 0:
            raise ValueError(f"the seed must not be negative, but is {self.seed}")

    @property
    def options(self) -> str:
        """The command-line options that repeat a run."""
        chosen = {"seed": self.seed, "cases": self.cases, "seconds": self.seconds}
        return " ".join(f"--{name} {value}" for name, value in chosen.items() if value is not None)
