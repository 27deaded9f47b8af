"""What a student's log shows, in sentences."""

from collections.abc import Sequence

from ..analysis import (
    BlowUp,
    Departure,
    FinalWeights,
    Glance,
    LoopFindings,
    Losses,
    NoNumbers,
    Verdict,
    is_sharp,
)
from ..descent import LOSSES
from ..model import SCALINGS, Problem
from ..support import count, format_distinct, format_number, format_numbers, listing
from .slip_table import NEVER_MOVED, SLIP_WORDS, SlipWords

PLAIN_TO_SEE = ("frozen", "integer", "stale-gradient", "printed-loss")  # even with few digits
MOST_SPELLED_OUT = 3  # of the other explanations
PRINT_MORE = "Print the step's number and every weight in each of the first 10 steps."


def words_for(found: LoopFindings) -> SlipWords | None:
    """Of the first candidate, if it is a named mistake."""
    if found.candidates[0] == "uneven" and found.fit and found.fit.layout.has_still_weight:
        return NEVER_MOVED
    return SLIP_WORDS.get(found.candidates[0])


def _shows_nothing(found: LoopFindings) -> bool:
    return found.candidates[0] == "none" and found.fit is not None and not found.fit.layout.moves


def loop_lead(found: LoopFindings) -> str:
    """The answer in one sentence."""
    slip, *others = found.candidates
    if _shows_nothing(found):
        return "The weights never change in these lines, so they cannot show what the loop does."
    if slip == "unknown":
        explodes = "The weights explode, and no" if found.blow_up else "No"
        return f"{explodes} loop that we know prints these numbers."
    if slip == "none" and others:
        return "These lines fit a right loop, but cannot exclude every mistake."
    if slip == "none":
        return "Your loop is right."
    does = (words_for(found) or SLIP_WORDS[slip]).does
    is_sure = not others and found.fit and (is_sharp(found.fit.layout) or slip in PLAIN_TO_SEE)
    return f"Your loop {does}." if is_sure else f"These lines fit a loop that {does}."


def loop_details(found: LoopFindings) -> list[str]:
    """What it does, where it first goes wrong, and what else the digits allow."""
    slip, sentences = found.candidates[0], []
    if _shows_nothing(found):
        return [
            "Give your learning rate, and check that you store a copy of the weights.",
            PRINT_MORE,
        ]
    if slip in ("none", "printed-loss"):
        sentences.append(_method(found))
    if slip == "divisor" and found.fit and found.stated_rate:
        times = format_number(found.fit.rate / found.stated_rate, 3)
        sentences.append(
            f"It steps by {times} times the rate times the mean of error × x, where 1 or 2 is "
            f"right. The table has {count(found.right.rows, 'row')}."
        )
    if found.departure:
        sentences.append(_departure(found, found.departure))
    if wrong := found.wrong_loss:
        printed, mse = format_distinct(wrong.printed, wrong.mse)
        sentences.append(
            f"At step {wrong.step:,} it prints a loss of {printed}, where the MSE is {mse}; "
            "no half, sum or root of it gives that."
        )
    if words := words_for(found):
        sentences.append(words.mend)
    if slip == "unknown":
        sentences += _remarks(found)
    return sentences + _other_explanations(found.candidates)


def _method(found: LoopFindings) -> str:
    plan, problem = found.right, found.path.problem
    method = plan.method.label
    if "momentum" in plan.method.rule.hyper:
        method += f" with β = {format_number(plan.hyper_values[0], 3)}"
    rows = "all rows in each step"
    if not plan.full_batch:
        rows = f"{count(plan.batch, 'row')} at a time, in file order"
    columns = "raw columns"
    if not problem.scaler.changes_nothing:
        columns = f"{SCALINGS[problem.scaling].lower()} scaling"
    settings = [
        method,
        f"rate {format_number(plan.largest_rate)} for “{LOSSES[plan.loss].label}”",
        rows,
        columns,
    ]
    if found.start_is_known:
        settings.append(f"from {format_numbers(plan.start_weights)}")
    return f"It follows these settings: {'; '.join(settings)}."


def _departure(found: LoopFindings, departure: Departure) -> str:
    weight = found.path.problem.design.label(departure.weight)
    moved, wanted = format_distinct(departure.moved, departure.should_have)
    rate = format_number(found.right.largest_rate)
    rows = " that takes all rows at once," if found.candidates[0] == "unknown" else ""
    return (
        f"Between its lines for steps {departure.first:,} and {departure.last:,}, it moved "
        f"{weight} by {moved}. "
        f"A right loop{rows} at rate {rate} moves it by {wanted}."
    )


def _remarks(found: LoopFindings) -> list[str]:
    problem = found.path.problem
    if found.fit and found.fit.constant:
        penalty = format_number(found.fit.constant, 3)
        return [
            f"A penalty would explain them: they fit a loop that adds {penalty} × w to the "
            "mean of error × x."
        ]
    remarks = _blow_up(found.blow_up) if found.blow_up else []
    if problem.design.target_is_binary:
        remarks.append(
            f"{problem.design.target} is only 0 or 1. If your loop has a sigmoid, it is logistic "
            "regression, and this checks straight-line fits only."
        )
    if found.jitters:
        remarks.append(
            "The path goes downhill but is noisy, as with batches. We cannot repeat a shuffle, "
            "and we name mistakes only in loops that take all rows at once. Try that, and paste "
            "again."
        )
    return remarks or [
        "Check that this is the table, and these are the columns, that your loop uses.",
        PRINT_MORE,
    ]


def _other_explanations(candidates: Sequence[str]) -> list[str]:
    others = [SLIP_WORDS[slip] for slip in candidates[1:] if slip in SLIP_WORDS]
    if not others:
        return []
    sentences = [
        f"The same digits fit a loop that {words.does}." for words in others[:MOST_SPELLED_OUT]
    ]
    if len(others) > MOST_SPELLED_OUT:
        sentences.append(f"They fit {count(len(others) - MOST_SPELLED_OUT, 'other mistake')} too.")
    tells = dict.fromkeys(words.tell for words in others[:MOST_SPELLED_OUT])
    return [*sentences, f"To find out which it is, print {'; and '.join(tells)}."]


def settings_lead(found: LoopFindings, verdict: Verdict) -> str:
    """What comes before the usual verdict on the right loop's run."""
    steps = count(found.right.steps, "step")
    if found.candidates[0] in ("none", "printed-loss"):
        return f"After the {steps} in this log, the verdict is “{verdict}”."
    if verdict is Verdict.CONVERGED:
        return f"Once it is corrected, the same settings converge within these {steps}."
    return (
        f"The settings need a change too: once the loop is corrected, after {steps} the run is "
        f"{verdict}."
    )


def glance_sentences(glance: Glance, problem: Problem) -> list[str]:
    """The first is the answer."""
    match glance:
        case NoNumbers():
            return [
                "The numbers are NaN or infinite from the first line.",
                *_blanks(problem),
                PRINT_MORE,
            ]
        case BlowUp():
            return ["The weights explode, too fast to follow.", *_blow_up(glance)]
        case FinalWeights(optimum_in=None):
            mse, floor = format_distinct(glance.mse, problem.floor)
            return [
                "Final weights alone cannot show whether the loop or its settings are wrong.",
                f"Read in the order printed, their MSE is {mse}. Least squares has {floor}, "
                f"at {format_numbers(problem.optimum)}.",
                PRINT_MORE,
            ]
        case FinalWeights(optimum_in=layout):
            scaled = layout is not None and not layout.problem.scaler.changes_nothing
            lead = "These are the least-squares weights."
            if scaled:
                lead = "These are the least-squares weights for scaled columns."
            return [lead, "Some faulty loops end there too.", PRINT_MORE]
        case Losses():
            return [
                _losses(glance, problem),
                "Losses alone cannot show what the loop does.",
                PRINT_MORE,
            ]


def _blow_up(blow_up: BlowUp) -> list[str]:
    half, whole = (format_number(blow_up.limit / times, 3) for times in (1, 2))
    limits = (
        f"A right loop on these columns explodes above rate {whole}, or {half} with half the MSE."
    )
    if blow_up.stated_rate and blow_up.stated_rate < blow_up.limit / 2:
        return [limits, "Your rate is under that, so check the sign of your update.", PRINT_MORE]
    return [limits, "Lower the rate or standardize the columns, and paste again."]


def _blanks(problem: Problem) -> list[str]:
    if not problem.design.blank_lines:
        return []
    columns = listing(list(problem.design.blank_lines))
    return [
        f"There are blank cells in {columns}, and one is enough to give NaN at any rate. Remove "
        "those rows."
    ]


def _losses(losses: Losses, problem: Problem) -> str:
    first, last = format_distinct(losses.first, losses.last)
    if losses.rises:
        return f"The loss grows from {first} to {last}: the rate is too large, or a sign is wrong."
    if losses.floor_of:
        return f"The loss ends at {last}, the least possible for “{LOSSES[losses.floor_of].label}”."
    floor = format_number(problem.floor)
    trend = "stops falling at" if losses.level else "has fallen to"
    return f"The loss {trend} {last}. The least possible MSE is {floor}."
