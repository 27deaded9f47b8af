import gc
import weakref

import numpy as np

from pages.state.changes import restore
from pages.state.workspace import SAMPLE_CACHE_BYTES

SWEEP_BYTES = 85_000_000  # of seven features at degree 20


def test_large_results_for_a_sample_do_not_pile_up():
    workspace, kept = restore({}).workspace, []
    table, problem = workspace.table, workspace.problem
    for steps in range(20):
        result = workspace.remember(("large", steps), lambda: np.empty(SWEEP_BYTES, np.uint8))
        kept.append(weakref.ref(result))
        assert workspace.problem is problem
    gc.collect()
    assert 2 <= sum(each() is not None for each in kept) <= 2 + SAMPLE_CACHE_BYTES // SWEEP_BYTES
    assert workspace.table is table
