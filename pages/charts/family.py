"""The rate's slider, and the finished runs that let it answer a drag at once."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine import Diagnosis, Verdict
from engine.analysis import RateSurvey, sweep_rates
from engine.descent import RATE
from engine.support import format_exact, format_number, report, rounded

from ..stage.scene import Dial, Family, Scene
from ..state.settings import SCREEN_SETTINGS, Experiment
from .lab import heading_of, lab_scene
from .plane import units_of
from .style import VERDICT_COLORS

DIGITS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8.5)  # the stops in each power of ten
NEAR_THE_LIMIT = (0.8, 0.9, 0.95, 0.98, 0.995, 1.01, 1.05, 1.15)
PAST_THE_LIMIT = 25  # times it
FAMILY_COST = 600_000_000  # of all its runs; a costlier run is asked for at each stop instead
TRACK_STRIDE = 4  # every so many stops are run for the track's colours alone
FAMILY_FRAMES = 60
MOST_WEIGHTS = 12  # with more, the scenes would outgrow a megabyte or two


def stops(survey: RateSurvey) -> list[float]:
    """Round rates from far too small to far too large, closer together near the limit."""
    (low, high), limit = survey.theory.rate_range, survey.theory.full_batch_limit
    high *= 1 if survey.setup.method.is_adaptive else PAST_THE_LIMIT
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    rates = {float(f"{digit}e{power}") for power in powers for digit in DIGITS}
    if limit and survey.setup.full_batch:
        rates |= {rounded(limit * part, 3) for part in NEAR_THE_LIMIT}
    return sorted(rate for rate in rates if max(low, RATE.low) <= rate <= min(high, RATE.high))


def family_id(survey: RateSurvey, experiment: Experiment) -> str:
    """Changes with anything but the rate that changes the picture."""
    looks = tuple(getattr(experiment, name) for name in SCREEN_SETTINGS)
    return f"{units_of(survey.problem)}:{hash((survey.setup, looks))}"


def dial_of(diagnosis: Diagnosis, experiment: Experiment) -> Dial:
    """With a rate for each weight, it stands for the largest, and the rest keep in proportion."""
    plan, rates = diagnosis.run.plan, stops(diagnosis.survey)
    one_rate = not isinstance(plan.rate, tuple)
    return Dial(
        family_id(diagnosis.survey, experiment) if one_rate else "",
        np.array(rates),
        list(map(format_exact, rates)),
        plan.largest_rate,
        format_number(plan.largest_rate),
        can_change_midway=one_rate,
        changes=[(after, rate, format_number(rate)) for after, rate in plan.changes],
    )


def is_affordable(survey: RateSurvey) -> bool:
    """Whether a run at every stop is within the budget."""
    return survey.setup.cost * len(stops(survey)) <= FAMILY_COST


def outcomes(survey: RateSurvey) -> list[Verdict]:
    """The verdict at each stop. Between two runs that agree, the stops are taken to agree too."""
    rates = stops(survey)
    known = sorted({*range(0, len(rates), TRACK_STRIDE), len(rates) - 1})

    def verdicts_at(places: Sequence[int]) -> dict[int, Verdict]:
        trials = sweep_rates(survey, [rates[place] for place in places])
        return {place: trial.verdict for place, trial in zip(places, trials, strict=True)}

    found = verdicts_at(known)
    found |= verdicts_at(
        [k for a, b in pairwise(known) if found[a] != found[b] for k in range(a + 1, b)]
    )
    return [found[max(k for k in found if k <= place)] for place in range(len(rates))]


def track_of(survey: RateSurvey, experiment: Experiment, verdicts: Sequence[Verdict]) -> Family:
    """Only the colours and words of the slider's track."""
    colors = [VERDICT_COLORS[verdict] for verdict in verdicts]
    return Family(family_id(survey, experiment), list(map(str, verdicts)), colors)


def family_of(survey: RateSurvey, experiment: Experiment) -> Family:
    """A real run at each stop, and its scene."""
    return family_from(runs_at(survey, stops(survey)), experiment)


def runs_at(survey: RateSurvey, rates: Sequence[float]) -> list[Diagnosis]:
    """A real run at each of these rates."""
    return [Diagnosis(trial, survey) for trial in sweep_rates(survey, rates)]


def family_from(
    diagnoses: Sequence[Diagnosis],
    experiment: Experiment,
    frames: int = FAMILY_FRAMES,
    can_drag: bool = True,
) -> Family:
    """The scenes and the track of runs that differ only in their rate."""
    scenes: list[Scene] = []
    for each in diagnoses:
        report(len(scenes) / len(diagnoses))
        scene = lab_scene(each, experiment, can_drag=can_drag, most_frames=frames)
        scenes.append(replace(scene, id=f"{scene.id}~", heading=heading_of(each)))
    verdicts = [each.verdict for each in diagnoses]
    return replace(track_of(diagnoses[0].survey, experiment, verdicts), scenes=scenes)
