"""What a visitor has entered on the Check page. It is kept on their Visit, and nowhere else."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from engine import Diagnosis, Review, review
from engine.descent import RUN_SETTINGS
from engine.wording import Answer

from .examples import example_on
from .workspace import Workspace

Value = TypeVar("Value")


@dataclass(frozen=True)
class OwnLoop:
    """The pasted output and its rate. An `example` is shown in their place, but keeps them."""

    log: str = ""
    rate: float | None = None
    example: str = ""
    # Not the workspace's cache: all visitors share that of a sample.
    _answers: dict[str, tuple[Hashable, Any]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def shown(self, workspace: Workspace) -> "OwnLoop":
        """What the boxes hold: the example's output on this data, or the visitor's own."""
        if not self.example:
            return self
        example = example_on(workspace, self.example)
        return OwnLoop(example.log, example.rate)

    def review(self, workspace: Workspace) -> Review | None:
        """None while there is nothing to check. Raises InputError for unreadable output."""
        if self.example:
            return example_on(workspace, self.example).review
        if not self.log.strip():
            return None
        problem = workspace.problem
        return self._latest("review", problem, lambda: review(problem, self.log, self.rate))

    def compared_with(self, diagnosis: Diagnosis) -> Answer:
        """The output, read as final weights, against this run's."""
        return self._latest("weights", diagnosis, lambda: diagnosis.check_weights(self.log))

    def forget_answers(self) -> None:
        """They refer to their data, which they must not keep in memory once it is closed."""
        self._answers.clear()

    def _latest(self, name: str, key: Hashable, make: Callable[[], Value]) -> Value:
        if name not in self._answers or self._answers[name][0] != key:
            self._answers[name] = key, make()
        answer: Value = self._answers[name][1]
        return answer


def lab_settings(right: Diagnosis) -> dict[str, Any]:
    """The settings that make the Lab run a review's right loop."""
    problem, plan = right.run.problem, right.run.plan
    model = {name: getattr(problem, name) for name in ("scaling", "scale_target", "ridge")}
    return {name: getattr(plan, name) for name in RUN_SETTINGS} | model | {"unit": "steps"}
