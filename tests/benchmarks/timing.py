"""Each benchmark's `measure` gives rows of (what, beside which peer, ratio, target)."""

import time


def best_seconds(*jobs, repeats=5):
    """The jobs take turns, so that a busy moment slows them alike. The first turn warms up."""
    times = [[] for _ in jobs]
    for _ in range(repeats + 1):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [min(own[1:]) for own in times]


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.02 else 0}f} ms"
