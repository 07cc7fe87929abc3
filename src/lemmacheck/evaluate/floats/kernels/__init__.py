"""Linear algebra on whole batches. A case with no answer gets NaN, and never stops the others.

Up to size 4, most of LAPACK's time goes on being called once for each case. So a large batch of small matrices
gets a method in which each step is one operation of NumPy across all the cases.
"""

from lemmacheck.evaluate.floats.kernels.batches import dot, largest
from lemmacheck.evaluate.floats.kernels.inverses import det, inv, logdet
from lemmacheck.evaluate.floats.kernels.radius import spectral_radius
from lemmacheck.evaluate.floats.kernels.spans import RANK_CUTOFF, pinv, proj, rank
from lemmacheck.evaluate.floats.kernels.spectra import eigh, eigvals, expm, opnorm, sort, spectral_function, svdvals

__all__ = [
    "RANK_CUTOFF",
    "det",
    "dot",
    "eigh",
    "eigvals",
    "expm",
    "inv",
    "largest",
    "logdet",
    "opnorm",
    "pinv",
    "proj",
    "rank",
    "sort",
    "spectral_function",
    "spectral_radius",
    "svdvals",
]
