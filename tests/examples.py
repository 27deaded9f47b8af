"""Small problems, and a naive reference to hold the engine against."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

import engine
from engine.descent.methods import METHODS
from engine.descent.shuffling import shuffled_epochs
from engine.model.scaling import SCALINGS
from pages.state.samples import SHIPPED

PENGUIN_FEATURES = ["flipper_length_mm", "bill_depth_mm"]


def sample(name):
    return engine.read_table(SHIPPED / f"{name}.csv").frame


def ames(**options):
    return engine.Problem(sample("ames"), "SalePrice", ["GrLivArea"], **options)


def penguins(**options):
    return engine.Problem(
        sample("penguins"), "body_mass_g", PENGUIN_FEATURES, scaling="standard", **options
    )


def three_points():
    return engine.Problem(sample("three-points"), "y", ["x"], intercept=False)


def problem_of(X, y, **options):
    frame = pd.DataFrame(np.reshape(X, (len(y), -1))).add_prefix("x")
    return engine.Problem(frame.assign(y=y), "y", list(frame), **options)


def random_frame(rng):
    """Columns of wild sizes and offsets; now and then constant, dependent, exact or too few."""
    rows, width = int(rng.choice([2, 3, 6, 40, 150])), int(rng.integers(1, 5))
    X = rng.normal(rng.choice([0, 1, 50], width), 1, (rows, width))
    X *= 10.0 ** rng.integers(-3, 5, width)
    quirk = rng.integers(10)
    if quirk < 2:
        X[:, -1] = [7.0, 3 * X[:, 0]][quirk]
    y = X @ (rng.normal(size=width) / abs(X).mean(axis=0)) + rng.normal(
        3, rng.choice([0, 0.3]), rows
    )
    y = np.full(rows, rng.choice([0.0, 4.0])) if quirk == 2 else y * 10.0 ** rng.integers(-2, 6)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def random_settings(rng):
    """For a problem, and for a run without its rate."""
    optimizer = str(rng.choice(list(METHODS)))
    shape = {
        "intercept": bool(rng.random() < 0.8),
        "degree": int(rng.choice([1, 1, 1, 2])),
        "scaling": str(rng.choice([*SCALINGS, "standard"])),
        "scale_target": bool(rng.random() < 0.3),
        "holdout": float(rng.choice([0, 0, 0.3])),
    }
    return shape, {
        "optimizer": optimizer,
        "steps": int(rng.choice([1, 7, 200, 3000])),
        "batch_size": [None, None, 1, 4][rng.integers(4)]
        if METHODS[optimizer].takes_batches
        else None,
        "shuffle": bool(rng.random() < 0.7),
        "loss": str(rng.choice(["mse", "half_mse", "sse", "half_sse"])),
        "schedule": str(rng.choice(["constant", "constant", "inverse", "cosine"])),
        "start": str(rng.choice(["zeros", "random"])),
        "tolerance": [None, None, None, 1e-3][rng.integers(4)],
    }


def penguin_rows():
    """X and y of `penguins()`, read and scaled by pandas and scikit-learn alone."""
    frame = pd.read_csv(SHIPPED / "penguins.csv")[[*PENGUIN_FEATURES, "body_mass_g"]].dropna()
    scaled = StandardScaler().fit_transform(frame[PENGUIN_FEATURES])
    return np.c_[np.ones(len(frame)), scaled], frame["body_mass_g"].to_numpy(float)


def reference(rows, rate, steps, optimizer="gd", batch_size=None, shuffle=True, loss="mse"):
    """Working weights at every step, and each batch's MSE, straight from the papers' formulas."""
    X, y = rows
    n, batch = len(y), batch_size or len(y)
    w, m, v = np.zeros((3, X.shape[1]))
    path, losses, queue, epoch = [w], [], [], 0
    for t in range(1, steps + 1):
        if not len(queue):
            queue = shuffled_epochs(0, n, epoch, 1) if shuffle and batch < n else np.arange(n)
            epoch += 1
        now, queue = queue[:batch], queue[batch:]
        errors = X[now] @ w - y[now]
        each = 2 * errors[:, None] * X[now]
        if optimizer == "waterfall":
            for row in each:
                if abs(row).min() > abs(w).max() > 0:
                    row *= abs(w).max() / (10 * abs(row).min())
        g = each.sum(axis=0) / (len(now) if "mse" in loss else 1) / (2 if "half" in loss else 1)
        if optimizer in ("momentum", "nesterov"):
            m = 0.9 * m + g
            g = m if optimizer == "momentum" else g + 0.9 * m
        elif optimizer == "adagrad":
            v = v + g**2
            g = g / (v**0.5 + 1e-10)
        elif optimizer == "rmsprop":
            v = 0.99 * v + 0.01 * g**2
            g = g / (v**0.5 + 1e-8)
        elif optimizer == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            g = m / (1 - 0.9**t) / ((v / (1 - 0.999**t)) ** 0.5 + 1e-8)
        elif optimizer in ("line_search", "cg"):
            m, v = g + (g @ g / v if optimizer == "cg" and t > 1 else 0) * m, g @ g
            g = g @ m / (2 / n * ((X @ m) ** 2).sum()) * m
        elif optimizer == "newton":
            g = np.linalg.solve(X.T @ X, X.T @ errors)
        w = w - np.asarray(rate) * g
        path.append(w)
        losses.append(np.mean(errors**2))
    return np.array(path), np.array(losses)
