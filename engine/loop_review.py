"""What a student's own loop does, from what it printed: findings joined to their wording."""

from dataclasses import dataclass
from textwrap import indent
from typing import Any

from .analysis import Glance, LoopFindings, Verdict, examine, glance_at, log_of
from .descent import RATE, Trajectory, execute
from .diagnosis import Diagnosis, diagnose
from .errors import InputError
from .limits import MAX_REVIEWED_WEIGHTS
from .model import Problem
from .reading import read_printout
from .support import Maybe, checked_as, lazy
from .wording import glance_sentences, loop_details, loop_lead, settings_lead, words_for


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """What `review` returns. `findings` is a mere glance if the log shows no path."""

    problem: Problem
    findings: LoopFindings | Glance

    def __repr__(self) -> str:
        return f"<Review: {self.slip}. {self.lead}>"

    @property
    def candidates(self) -> tuple[str, ...]:
        """Every slip that reproduces the printed digits. "none" is a right loop."""
        return self.findings.candidates if isinstance(self.findings, LoopFindings) else ("unknown",)

    @property
    def slip(self) -> str:
        """The first of the candidates."""
        return self.candidates[0]

    @property
    def lead(self) -> str:
        """The answer in one sentence."""
        return self.about_the_loop[0]

    @lazy
    def about_the_loop(self) -> list[str]:
        """That, then what it does, where it first goes wrong, and how to mend it."""
        if isinstance(self.findings, LoopFindings):
            return [loop_lead(self.findings), *loop_details(self.findings)]
        return glance_sentences(self.findings, self.problem)

    @property
    def code(self) -> tuple[str, str] | None:
        """A wrong and a right line of NumPy, for a named slip."""
        words = words_for(self.findings) if isinstance(self.findings, LoopFindings) else None
        return (words.wrong, words.right) if words else None

    @property
    def path(self) -> Trajectory | None:
        """The printed weights, in the units that they were found to be in."""
        return self.findings.path if isinstance(self.findings, LoopFindings) else None

    @lazy
    def diagnosis(self) -> Diagnosis | None:
        """Of a right loop with the student's settings. The first use runs it."""
        if not isinstance(self.findings, LoopFindings):
            return None
        return diagnose(execute(self.findings.path.problem, self.findings.right))

    @lazy
    def about_the_settings(self) -> list[str]:
        """The usual verdict and Fix, where the settings are known."""
        found, diagnosis = self.findings, self.diagnosis
        if not (isinstance(found, LoopFindings) and diagnosis):
            return []
        if not found.stated_rate and self.slip not in ("none", "printed-loss"):
            return []  # the rate of a faulty loop is only a guess
        stands_still = found.fit is not None and not found.fit.layout.moves
        if self.slip == "unknown" or (stands_still and not found.stated_rate):
            return []
        sentences = [settings_lead(found, diagnosis.verdict)]
        if diagnosis.verdict is not Verdict.CONVERGED:
            sentences.append(diagnosis.headline)
        if diagnosis.remedy:
            sentences.append(diagnosis.remedy.sentence)
        return sentences

    @property
    def sentence(self) -> str:
        """The whole answer as plain text: the loop first, then its settings."""
        parts = [" ".join(self.about_the_loop)]
        if self.code:
            wrong, right = (indent(lines, "    ") for lines in self.code)
            parts.append(f"Wrong:\n{wrong}\nRight:\n{right}")
        if self.about_the_settings:
            parts.append(" ".join(self.about_the_settings))
        return "\n".join(parts)


def review(problem: Problem, log: Any, rate: float | None = None) -> Review:
    """`log` is what the loop printed, or its rows of weights. `rate` is the one in its code."""
    if problem.size > MAX_REVIEWED_WEIGHTS:
        raise InputError(
            f"A loop can be checked with up to {MAX_REVIEWED_WEIGHTS} weights, not {problem.size}."
        )
    rate = checked_as(Maybe(RATE), "Learning rate", rate)
    read = log_of(read_printout(log, problem.size), problem.size)
    return Review(problem, examine(problem, read, rate) or glance_at(problem, read, rate))
