import numpy as np
import pytest

import engine
from tests.examples import ames, penguins, three_points


def check_run(run, text):
    return engine.diagnose(run).check_weights(text)


def students_code(factor=2, steps=40, ddof=0, ones=1, in_turn=False, convert=True):
    raw = penguins().design.train
    mean, deviation = raw[:, 1:-1].mean(axis=0), raw[:, 1:-1].std(axis=0, ddof=ddof)
    X, y = np.c_[np.full(len(raw), ones), (raw[:, 1:-1] - mean) / deviation], raw[:, -1]
    w = np.zeros(3)
    for _ in range(steps):
        for part in [0, 1, 2] if in_turn else [slice(None)]:
            w[part] -= 0.02 * factor * (X.T @ (X @ w - y) / len(y))[part]
    return np.r_[w[0] - w[1:] @ (mean / deviation), w[1:] / deviation] if convert else w


@pytest.mark.parametrize(
    ("weights", "lead", "words"),
    [
        (students_code(), "A match.", "match"),
        (students_code().round(2), "A match.", "match"),
        (students_code() * (1 + 2e-5), "A match.", "single precision"),
        (students_code(factor=1), "Found it.", "Half MSE"),
        (students_code(convert=False), "Found it.", "scaled units"),
        (students_code(factor=1, convert=False), "Found it.", "Half MSE.*scaled units"),
        (students_code(ddof=1), "Found it.", "sample deviation"),
        (students_code(ones=0, convert=False)[1:], "Found it.", "no intercept"),
        (students_code(in_turn=True), "Found it.", "update one weight"),
        (students_code(steps=41), "Found it.", "one step more"),
        (students_code(steps=39), "Found it.", "one step fewer"),
        (np.roll(students_code(), -1), "Found it.", "printed last"),
        (penguins().optimum, "No match.", "least-squares weights"),
        (students_code() * 1.3, "No match.", "none of the usual mistakes"),
    ],
)
def test_slips_are_named(weights, lead, words):
    finding = check_run(engine.descend(penguins(), 0.02, 40), repr(weights.tolist()))
    assert finding.lead == lead
    assert all(part in finding.sentence for part in words.split(".*"))


@pytest.mark.parametrize(
    "text",
    [
        "81.15, 119.6",
        "array([[ 81.15], [119.6 ]])",
        "theta[0] = 81.15 theta[1] = 1.196e2",
        "w0=np.float64(81.15), w1=119.6",
    ],
)
def test_weights_are_read_as_code_prints_them(text):
    assert check_run(engine.descend(ames(), 1e-7, 300_000), text).lead == "A match."


def test_nan_gets_its_cause():
    def sentence(run):
        return check_run(run, "[nan inf]").sentence

    assert "6 blank cells" in sentence(engine.descend(penguins(), 0.01, 5))
    exploding = engine.descend(ames(), 1e-4, 500)
    assert f"too large to compute at step {exploding.steps}" in sentence(exploding)
    assert "Sum of squares" in sentence(engine.descend(ames(), 1e-7, 500))
    assert "stay finite" in sentence(engine.descend(three_points(), 0.001, 5))


@pytest.mark.parametrize(("text", "named"), [("my weights", "as numbers"), ("1 2 3", "3 numbers")])
def test_unreadable_weights(text, named):
    with pytest.raises(engine.InputError, match=named):
        check_run(engine.descend(ames(), 1e-7, 5), text)
