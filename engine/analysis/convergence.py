"""Whether a run is close at its end, and stays so when it is carried on."""

from ..descent import Run

LAST_FRACTION = 0.01  # of a run on batches, through which it must be close
SHORTEST_TAIL = 20  # steps


def with_tail(steps: int) -> int:
    """The step up to which a run of this length must stay close: a tenth as many again."""
    return steps + max(SHORTEST_TAIL, steps // 10)


def ends_close(run: Run) -> bool:
    """At its last step or, with batches, through its last steps."""
    if not run.problem.is_close(run.working_weights):
        return False  # which saves making a ledger
    first = run.steps if run.plan.full_batch else int(run.steps * (1 - LAST_FRACTION))
    return run.ledger.last_miss < first


def later_miss(run: Run, last: int) -> int | None:
    """Carry the run on to step `last`, where its schedule allows. The last miss in those steps."""
    if not run.plan.can_carry_on:
        return None
    miss = run.carried_on(last).ledger.last_miss
    return miss if miss >= run.steps else None


def converged_at(run: Run) -> int | None:
    """The step after its last miss, or None unless it converged. This runs the tail."""
    if not ends_close(run) or later_miss(run, with_tail(run.steps)) is not None:
        return None
    return run.ledger.last_miss + 1
