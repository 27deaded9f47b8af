"""What a student's final weights show, in sentences."""

from typing import NamedTuple

from ..analysis import Comparison, Matches, NotFinite, Slipped, Unexplained
from ..descent import LOSSES, Run
from ..support import count, format_numbers, listing

CONDITIONS = {
    "intercept-last": "the intercept is printed last",
    "step-fewer": "your loop takes one step fewer",
    "step-more": "your loop takes one step more",
    "sample-deviation": (
        "you divide by the sample deviation (n − 1, as pandas does), not the population's"
    ),
    "no-intercept": "your model has no intercept",
    "sequential": "you update one weight, then compute the next one's gradient from the new value",
}


class Answer(NamedTuple):
    """A word or two, and then the whole of it."""

    lead: str
    sentence: str


def comparison_answer(run: Run, comparison: Comparison, divergence: str = "") -> Answer:
    """`divergence` is the run's headline, if it diverged."""
    match comparison:
        case Matches(single_precision=True):
            return Answer("A match.", "Your weights match these settings, to single precision.")
        case Matches():
            return Answer("A match.", "Your weights match these settings.")
        case Slipped():
            return Answer("Found it.", _slipped(run, comparison))
        case NotFinite():
            return _not_finite(run, comparison, divergence)
        case Unexplained():
            return Answer("No match.", _unexplained(run, comparison))


def _condition(run: Run, slip: str) -> str:
    if slip in LOSSES:
        return f"your loss is “{LOSSES[slip].label}”, not “{LOSSES[run.plan.loss].label}”"
    return CONDITIONS[slip]


def _slipped(run: Run, slipped: Slipped) -> str:
    if not slipped.slip:
        return "We get your weights if they are left in scaled units; convert them back to compare."
    condition = _condition(run, slipped.slip)
    if slipped.left_scaled:
        return f"We get your weights if {condition}, and they are left in scaled units."
    return f"We get your weights if {condition}."


def _unexplained(run: Run, unexplained: Unexplained) -> str:
    ours = format_numbers(run.weights, 6)
    if unexplained.are_the_optimum:
        return (
            f"Those are the least-squares weights. These settings only reach {ours}, so your code "
            "must scale the columns, run longer or solve directly."
        )
    sentences = [
        f"These settings give {ours}, and none of the usual mistakes gives your weights.",
        "Check the start, the rate and which rows you train on.",
    ]
    if run.plan.shuffled:
        sentences.append("Your code shuffles in its own order, so try both without.")
    return " ".join(sentences)


def _not_finite(run: Run, found: NotFinite, divergence: str) -> Answer:
    reasons = []
    if blanks := sum(found.blank_cells.values()):
        reasons.append(
            f"{count(blanks, 'blank cell')} in {listing(list(found.blank_cells))} "
            f"{'gives' if blanks == 1 else 'give'} NaN at any rate. Remove those rows, as we do."
        )
    if found.constant_column:
        reasons.append(f"{found.constant_column} is constant, so scaling it divides by zero.")
    if divergence:
        reasons.append(divergence)
    if not reasons and (other := found.overflow_with):
        reasons.append(
            f"These settings stay finite, but the MSE is too large to compute at step "
            f"{other.steps:,} if {_condition(run, other.plan.loss)}."
        )
    if reasons:
        return Answer("The cause.", " ".join(reasons))
    return Answer(
        "No match.",
        "These settings stay finite, and no cell is blank. Check the sign of your update, "
        "and that your code scales the columns as these settings do.",
    )
