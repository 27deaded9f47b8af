"""Names for a race's entrants, made of what differs between them."""

from collections.abc import Sequence

from engine.descent import METHODS, SCHEDULES
from engine.model import SCALINGS
from engine.rules import HYPERPARAMETERS
from engine.support import format_exact

from .settings import Experiment


def traits_of(entrant: Experiment, rate: float | None) -> dict[str, str]:
    """Each thing that an entrant can choose, in words. Without a `rate`, it is tuned."""
    method, schedule = METHODS[entrant.optimizer], SCHEDULES[entrant.schedule]
    traits = {"optimizer": method.label}
    for name, default in method.rule.hyper.items():
        symbol = HYPERPARAMETERS[name].label.split()[-1]
        value = dict(entrant.hyper).get(name, default)
        traits[f"{entrant.optimizer} {name}"] = f"{symbol} {format_exact(value)}"
    return traits | {
        "batch": _batch_words(entrant.batch_size if method.takes_batches else None),
        "scaling": "raw" if entrant.scaling == "none" else SCALINGS[entrant.scaling].lower(),
        "schedule": f"{schedule.label.lower()} {'decay' if schedule.multiplier else 'rate'}",
        "rate": "tuned rate" if rate is None else f"rate {format_exact(rate)}",
    }


def names_of(field: Sequence[dict[str, str]]) -> list[str]:
    """From each entrant's traits. One that differs in nothing goes by its optimizer."""

    def differs(trait: str) -> bool:
        return len({traits[trait] for traits in field if trait in traits}) > 1

    names = [
        ", ".join(words for trait, words in traits.items() if differs(trait)) or traits["optimizer"]
        for traits in field
    ]
    # A Greek letter in capitals would be another symbol.
    return [name[0].upper() + name[1:] if name[0].isascii() else name for name in names]


def _batch_words(size: int | None) -> str:
    if size is None:
        return "full batch"
    return "one row (SGD)" if size == 1 else f"mini-batch of {size:,}"
