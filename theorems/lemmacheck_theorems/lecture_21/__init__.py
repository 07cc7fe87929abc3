"""An audit of one lecture, statement by statement, restated in our own words.

The source is A. Rinaldo, 36-710 Advanced Statistical Theory, Carnegie Mellon University, Lecture 21 (4 April 2019),
scribed by M. Rubinstein. Each erratum appears as printed, expected to fail, and as corrected. A claim that is
expected to fail and has no correction marks the limit of a true statement.
"""

from lemmacheck import Claim
from lemmacheck_theorems.lecture_21 import oracle_inequality, oracle_proof, pca, perturbation

__all__ = ["CLAIMS", "SOURCE", "TITLE"]

TITLE = "Lecture 21: oracle inequalities and principal components"
SOURCE = (
    "A. Rinaldo, 36-710 Advanced Statistical Theory, Carnegie Mellon University, 4 April 2019; "
    "scribed by M. Rubinstein. The statements are restated here, and cited by section. "
    "Those put as questions are not the lecture's: they mark the limits of its true statements."
)
CLAIMS: tuple[Claim, ...] = tuple(
    value
    for section in (oracle_inequality, oracle_proof, pca, perturbation)
    for value in vars(section).values()
    if isinstance(value, Claim)
)
