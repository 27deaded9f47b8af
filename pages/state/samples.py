"""The data that a visitor can pick: what we ship, a generator, and a lecturer's own folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine import Table

SHIPPED = Path(__file__).parents[2] / "sample_data"
FOLDER_VARIABLE = "DESCENT_LAB_FOLDER"
DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".xlsx")
GENERATOR = "generator"
GENERATED_ROWS = 200


class Sample(NamedTuple):
    """A table that can be picked from the list. The generator has no `path`."""

    label: str
    about: str
    path: Path | None
    settings: Mapping[str, Any]  # that make its point; none means "suggest some"


_SAMPLES = {
    "ames": Sample(
        "Ames house prices",
        "De Cock's house sales in Ames, Iowa. Kaggle's train.csv is a subset with another optimum.",
        SHIPPED / "ames.csv",
        {"target": "SalePrice", "features": ("GrLivArea",), "rate": 1e-7, "steps": 300_000},
    ),
    "penguins": Sample(
        "Palmer penguins",
        "Antarctic penguins' sizes. Standardized, even correlated features converge quickly.",
        SHIPPED / "penguins.csv",
        {
            "target": "body_mass_g",
            "features": ("flipper_length_mm", "bill_depth_mm"),
            "scaling": "standard",
            "rate": 0.1,
            "steps": 200,
            "pair": (1, 2),
        },
    ),
    "longley": Sample(
        "Longley's economy",
        "US figures for 1947–62, so nearly copies of each other that scaling is not enough.",
        SHIPPED / "longley.csv",
        {
            "target": "Employed",
            "features": ("GNP.deflator", "GNP", "Unemployed", "Armed.Forces", "Population", "Year"),
            "scaling": "standard",
            "rate": 0.1,
            "steps": 5000,
            "pair": (2, 6),
        },
    ),
    "three-points": Sample(
        "Three points",
        "(1, 2), (2, 4) and (3, 6), with one weight: small enough to follow by hand.",
        SHIPPED / "three-points.csv",
        {"target": "y", "features": ("x",), "intercept": False, "start": (1.0,), "steps": 100},
    ),
    "prices": Sample(
        "Six prices (generated)",
        "Six generated rows with three features, for the waterfall method.",
        SHIPPED / "prices.csv",
        {
            "target": "price",
            "features": ("size", "quality", "location"),
            "optimizer": "waterfall",
            "rate": (0.04, 0.02, 0.03, 0.02),
            "start": (0.5, 0.5, 0.5, 0.5),
            "steps": 5000,
            "pair": (1, 2),
        },
    ),
    GENERATOR: Sample(
        "Generator",
        "Generated rows. Scale, offset and correlation each narrow the valley in their own way.",
        None,
        {"target": "y", "features": ("x1", "x2"), "rate": 0.009, "steps": 100, "pair": (1, 2)},
    ),
}


def own_files(*suffixes: str) -> list[Path]:
    """The files with these suffixes in the folder that was named at start-up."""
    folder = os.environ.get(FOLDER_VARIABLE)
    paths = sorted(Path(folder).glob("[!.~]*")) if folder else []
    return [path for path in paths if path.suffix.lower() in suffixes and path.is_file()]


def samples() -> dict[str, Sample]:
    """All that can be picked, by the name that links use. It looks in the folder each time."""
    about = "From this server's own folder."
    return _SAMPLES | {
        path.name: Sample(path.name, about, path, {}) for path in own_files(*DATA_SUFFIXES)
    }


def generate(scale: float, offset: float, correlation: float, noise: float) -> Table:
    """y = 5 + 3·z1 + 2·x2 + noise, where x1 = offset + scale·z1. The moments are exact."""
    draws = np.random.RandomState(0).standard_normal((GENERATED_ROWS, 3))  # frozen by NumPy
    basis, triangle = np.linalg.qr(draws - draws.mean(axis=0))
    z1, other, errors = (basis * np.sign(np.diag(triangle)) * np.sqrt(GENERATED_ROWS)).T
    x2 = correlation * z1 + np.sqrt(1 - correlation**2) * other
    columns = {"x1": offset + scale * z1, "x2": x2, "y": 5 + 3 * z1 + 2 * x2 + noise * errors}
    return Table(pd.DataFrame(columns, index=range(1, GENERATED_ROWS + 1)))
