"""The BPR model from which a simulated site ranks its items."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from reshelf.lab import extra


def fit_bpr(
    histories: Sequence[Sequence[int]], items: int, seed: int = 0
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """User and item factors by BPR. The last column is the bias for items, and 1 for users."""
    columns = np.fromiter(chain(*histories), dtype=np.int32)
    rows = np.repeat(np.arange(len(histories)), [len(history) for history in histories])
    liked = csr_matrix(
        (np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=(len(histories), items)
    )
    # One thread, as several would make the result differ from run to run.
    model = extra("implicit.cpu.bpr").BayesianPersonalizedRanking(num_threads=1, random_state=seed)
    model.fit(liked, show_progress=False)
    return model.user_factors, model.item_factors
