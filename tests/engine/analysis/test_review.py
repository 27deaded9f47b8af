import numpy as np
import pytest

import engine
from engine.analysis.curve_fit import misfit_of
from engine.analysis.slips import SLIPS
from engine.descent.plan import Plan
from engine.descent.run import execute
from engine.support.formats import format_number
from tests.examples import ames, penguins, problem_of
from tests.loops import FORMATS, printed, random_class, students_loop

FAULTS = [slip for slip in SLIPS if slip not in ("none", "integer", "printed-loss", "unknown")]
RULES_TAUGHT = ["gd", "gd", "momentum", "nesterov", "rows", "adam", "adagrad", "rmsprop"]


def reviewed(seed, slip="none", rule="gd"):
    rng = np.random.default_rng([14, seed])
    X, y, stable = random_class(rng)
    problem = problem_of(X[:, 1:], y)
    if rng.random() < 0.25:
        X = np.c_[X[:, 0], (X - X.mean(axis=0))[:, 1:] / X[:, 1:].std(axis=0, ddof=seed % 2)]
        stable = 0.4
    every = int(rng.choice([1, 10, 100]))
    rate = stable * rng.uniform(0.05, 0.3) / every / (len(y) if rule == "rows" else 1)
    if rule in ("adam", "adagrad", "rmsprop"):
        rate = rng.uniform(0.02, 0.1) / every
    rate, start = float(f"{rate:.1g}"), rng.normal(size=X.shape[1]) * rng.integers(2)
    path = students_loop(X, y, slip, rate, 8 * every, start, int(rng.integers(1, 3)), rule)
    log = printed(X, y, path, list(FORMATS)[rng.integers(len(FORMATS))], every)
    stated = rate if slip in ("divisor", "frozen") or rng.random() < 0.6 else None
    return engine.review(problem, log, stated)


@pytest.mark.parametrize("seed", range(64))
def test_no_right_loop_is_accused(seed):
    assert reviewed(seed, rule=RULES_TAUGHT[seed % 8]).slip == "none"


@pytest.mark.parametrize("seed", range(5 * len(FAULTS)))
def test_no_faulty_loop_is_cleared(seed):
    slip = FAULTS[seed % len(FAULTS)]
    review = reviewed(seed, slip)
    assert slip in review.candidates
    assert "Your loop is right" not in review.sentence


@pytest.mark.parametrize("seed", range(4))
def test_a_slip_that_is_not_listed_is_unknown_and_still_shows_its_departure(seed):
    review = reviewed(seed, "cubed")
    assert review.slip == "unknown"
    assert "A right loop that takes all rows" in review.sentence


def ames_loop(slip, rate, steps):
    X, y = ames().design.train[:, :2], ames().design.train[:, 2]
    return X, y, students_loop(X, y, slip, rate, steps, [0, 0], 2)


def test_a_right_loop_that_stalls_gets_the_usual_verdict_and_fix():
    review = engine.review(ames(), printed(*ames_loop("none", 1e-7, 20), "csv", lines=20), 1e-7)
    assert review.lead == "Your loop is right."
    assert review.diagnosis.verdict == "stalled"
    assert "Standardize GrLivArea" in review.sentence


def test_with_both_wrong_the_loop_comes_first():
    _, _, path = ames_loop("sign", 1e-7, 8)
    sentence = engine.review(ames(), path, 1e-7).sentence
    moved = format_number(path[1, 0] - path[0, 0], 3), format_number(path[1, 1] - path[0, 1], 3)
    assert any(
        f"by {each}. A right loop at rate 1e-7 moves it by {each[1:]}" in sentence for each in moved
    )
    assert sentence.index("w = w + rate * g") < sentence.index("The settings need a change too")


def test_a_log_that_ends_in_nan_among_warnings():
    with np.errstate(all="ignore"):
        lines = printed(*ames_loop("none", 1e-4, 200), "bare", lines=200).split("\n")
    lines.insert(110, "train.py:12: RuntimeWarning: overflow encountered in matmul")
    review = engine.review(
        ames(), "\n".join(["Training on 2930 rows", *lines, "Done in 0.3 s"]), 1e-4
    )
    assert (review.slip, review.diagnosis.verdict) == ("none", "diverged")


def test_lines_without_a_counter_may_be_many_steps_apart():
    X, y, _ = random_class(np.random.default_rng(0))
    path = students_loop(X, y, "none", 0.002, 900, np.zeros(X.shape[1]))
    review = engine.review(problem_of(X[:, 1:], y), repr(path[100::100].tolist()), 0.002)
    assert (review.slip, review.diagnosis.run.steps) == ("none", 900)


def test_single_precision_is_no_slip():
    X, y, _ = (each.astype("f4") for each in random_class(np.random.default_rng(1)))
    w, path = np.zeros(X.shape[1], "f4"), []
    for _ in range(300):
        path.append(w := w - np.float32(0.001) * X.T @ (X @ w - y) / len(y))
    assert engine.review(problem_of(X[:, 1:], y), path, 0.001).slip == "none"


def test_integers_and_a_wrong_loss():
    X, y = np.c_[np.ones(4), [0.5, 1, 1.5, 2.5]], np.array([21.0, 26, 29, 41])
    w, rows = np.array([0, 0]), []
    for _ in range(6):
        w[:] = w - 0.2 * X.T @ (X @ w - y) / 4
        rows.append(str(w))
    assert engine.review(problem_of(X[:, 1], y), "\n".join(rows)).slip == "integer"
    path = students_loop(X, y, "none", 0.05, 8, [0, 0])
    log = "\n".join(f"{t} w={w} loss={np.mean(X @ w - y) ** 2}" for t, w in enumerate(path))
    assert engine.review(problem_of(X[:, 1], y), log).slip == "printed-loss"


def test_a_penalty_shuffling_and_a_logistic_model_get_their_remarks():
    assert "A penalty would explain them" in reviewed(1, "penalty").sentence
    run = engine.descend(penguins(), 0.05, 200, batch_size=4)
    assert "shuffle" in engine.review(penguins(), run.history.weights[::5]).sentence
    x, y = np.arange(6.0), np.array([0, 0, 1, 0, 1, 1.0])
    w, path = np.zeros(2), []
    for _ in range(8):
        errors = 1 / (1 + np.exp(-w[0] - w[1] * x)) - y
        path.append(w := w - 0.5 * np.array([errors.mean(), errors @ x / 6]))
    assert "logistic" in engine.review(problem_of(x, y), path).sentence


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("w = 111.694, b = 13289.6", "These are the least-squares weights."),
        ([81.15, 119.6], "cannot show whether"),
        ("loss 5e10\nloss 7e12\nloss 9e14", "grows"),
        ("[3e10, 9e9, 4e9, 3.5e9, 3.3e9, 3.2e9, 3.1928e9]", "the least possible for “MSE"),
        ("1 nan nan\n2 nan nan\n3 nan nan", "NaN"),
    ],
)
def test_final_weights_or_losses_alone_get_what_can_be_said(log, words):
    review = engine.review(ames(), log)
    assert (review.slip, review.path) == ("unknown", None)
    assert words in review.sentence


def test_a_long_log_is_answered_and_a_longer_one_refused():
    path = execute(ames(), Plan.of(2930, 2, rate=1e-7, steps=100_000), kept=100_001).history.weights
    log = "\n".join(
        f"step {t}: w = {w1:.8f}, b = {w0:.8f}" for t, (w0, w1) in enumerate(path.tolist())
    )
    assert engine.review(ames(), log).slip == "none"
    with pytest.raises(engine.InputError, match="limit"):
        engine.review(ames(), "1 2 3\n" * 200_001)


@pytest.mark.parametrize("log", ["no numbers", [], [[1, 2], [3]], [["a"]], "7"])
def test_what_is_no_log_is_refused(log):
    with pytest.raises(engine.InputError):
        engine.review(ames(), log)


def test_weights_that_never_change_are_not_called_right():
    assert "never change" in engine.review(ames(), [[1.5, 2.5]] * 8).lead


@pytest.mark.parametrize(
    "line",
    [
        "2024-03-01 12:00:0{t},071 INFO epoch {t} w={w1:.6f} b={w0:.6f} lr=0.01",
        "{percent}%|███  | {t}/12 [00:0{t}<00:09, 3.2it/s, w={w1:.6f}, b={w0:.6f}]",
        "         [,1]\n[1,] {w0:.6f}\n[2,] {w1:.6f}",
        "theta =\n\n   1.0e-01 *\n\n   {big0:.5f}\n   {big1:.5f}\n",
    ],
)
def test_what_loggers_and_other_languages_add_is_passed_over(line):
    X, y = np.c_[np.ones(5), [1, 2, 3, 5, 6]], np.array([3.0, 4, 8, 9, 14])
    for slip in ("none", "missing-x"):
        path = students_loop(X, y, slip, 0.01, 8, [0, 0])[1:]
        lines = (
            line.format(t=t, percent=8 * t, w0=w0, w1=w1, big0=10 * w0, big1=10 * w1)
            for t, (w0, w1) in enumerate(path, 1)
        )
        assert engine.review(problem_of(X[:, 1], y), "\n".join(lines), 0.01).slip == slip


def test_a_run_that_explodes_between_its_lines_is_told_so():
    sentence = engine.review(
        ames(), "0 [0.3 600.1]\n100 [1e250 2e253]\n200 [nan nan]", 1e-3
    ).sentence
    assert "explode" in sentence
    assert "3.99e-7" in sentence


def test_a_guess_that_overflows_fits_worse_than_any_poor_guess():
    poor, *exploded = misfit_of(np.array([[1e9, 1e9], [1e200, 1], [np.inf, 1], [np.nan, 1]]))
    assert poor < min(exploded)


@pytest.mark.parametrize(("seed", "every"), [(21, 10), (28, 1)])
def test_single_rows_are_recognised_though_some_guessed_rates_overflow(seed, every):
    rng = np.random.default_rng(seed)
    X, y, stable = random_class(rng)
    rate = float(f"{stable * rng.uniform(0.05, 0.5) / 3:.1g}")
    path = students_loop(X, y, "none", rate, 8 * every, np.zeros(X.shape[1]), 1, "rows")
    log = printed(X, y, path, list(FORMATS)[seed % len(FORMATS)], every)
    assert engine.review(problem_of(X[:, 1:], y), log).slip == "none"
