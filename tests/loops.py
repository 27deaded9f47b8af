"""Students' loops, written out row by row with nothing of the engine, and their ways to print."""

import numpy as np


def students_loop(X, y, slip, rate, steps, start, factor=1, rule="gd"):
    """The weights after each step, from step 0. X holds the ones."""
    n, w = len(y), np.array(start, float)
    m, v, path = np.zeros_like(w), np.zeros_like(w), [w]
    stale = factor * X.T @ (X @ w - y) / n
    for t in range(1, steps + 1):
        errors = X @ w - y
        g = factor * X.T @ errors / n
        if slip == "sign":
            g = -g
        elif slip == "broadcast":
            g = factor * (X.T @ ((X @ w)[:, None] - y)).mean(axis=1) / n
        elif slip == "never-zeroed":
            g = m = m + g
        elif slip == "divisor":
            g = g / n
        elif slip == "frozen":
            g = 0 * g
        elif slip == "missing-x":
            g = np.full_like(w, factor * errors.mean())
        elif slip == "summed-gradient":
            g = np.full_like(w, g.sum())
        elif slip == "swapped":
            g = g[::-1]
        elif slip == "missing-intercept":
            g = factor * X.T @ (errors - w[0]) / n
        elif slip == "uneven":
            g[0] *= 2
        elif slip == "last-row":
            g = factor * errors[-1] * X[-1] / n
        elif slip == "skipped-row":
            g = factor * X[1:].T @ errors[1:] / n
        elif slip == "stale-gradient":
            g = stale
        elif slip == "cubed":
            g = factor * X.T @ (errors * (1 + 0.02 * abs(errors))) / n
        elif slip == "penalty":
            g = g + 0.3 * w

        if slip == "sequential":
            w = w.copy()
            for j in range(len(w)):
                w[j] -= rate * factor * X[:, j] @ (X @ w - y) / n
        elif slip == "wrong-index":
            w = np.r_[w[0], w[0], w[2:]] - rate * g
        elif rule == "rows":
            for i in range(n):
                w = w - rate * factor * (X[i] @ w - y[i]) * X[i]
        elif rule in ("momentum", "nesterov"):
            m = 0.85 * m + g
            w = w - rate * (m if rule == "momentum" else g + 0.85 * m)
        elif rule == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            w = w - rate * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        elif rule == "adagrad":
            v = v + g**2
            w = w - rate * g / (np.sqrt(v) + 1e-10)
        elif rule == "rmsprop":
            v = 0.99 * v + 0.01 * g**2
            w = w - rate * g / (np.sqrt(v) + 1e-8)
        else:
            w = w - rate * g
        path.append(w)
    return np.array(path)


def _numbers(values, form, between=" "):
    return between.join(format(value, form) for value in values)


# Each takes the step, the weights, their MSE and their gradient.
FORMATS = {
    "bare": lambda t, w, mse, g: f"{t} {np.array2string(w, max_line_width=200)}",
    "csv": lambda t, w, mse, g: f"{t},{_numbers([*w[1:], w[0], mse], '.10g', ',')}",
    "course": lambda t, w, mse, g: (
        f"Iteration {t - 1:4}: Cost {mse / 2:0.2e}  dj_dw: {_numbers(g[1:], ' .3e')}, "
        f"dj_db: {g[0]: .3e}  w: {_numbers(w[1:], ' .5e')}, b:{w[0]: .5e}"
    ),
    "torch": lambda t, w, mse, g: (
        f"Epoch [{t}/5000], Loss: {mse:.4f}, w = tensor([[{_numbers(w[1:], '.6f', ', ')}]], "
        f"device='cuda:0', requires_grad=True), b = tensor([{w[0]:.6f}], grad_fn=<SubBackward0>)"
    ),
    "column": lambda t, w, mse, g: f"第{t}次迭代\n参数: {w[:, None]}\n损失: {mse}",
    "octave": lambda t, w, mse, g: f"iter = {t}\ntheta =\n\n   {_numbers(w, '.6f', chr(10))}\n",
    "r": lambda t, w, mse, g: f"[1] {t}.000000 {_numbers(w, '.6f')}",
    "indexed": lambda t, w, mse, g: (
        f"Schritt {t}: " + "; ".join(f"theta[{j}] = {x:.7f}" for j, x in enumerate(w))
    ).replace(".", ","),
}


def printed(X, y, path, form, every=1, lines=8):
    steps = range(every, every * lines + 1, every)
    errors = [X @ path[t] - y for t in steps]
    return "\n".join(
        FORMATS[form](t, path[t], np.mean(e**2), X.T @ e / len(y))
        for t, e in zip(steps, errors, strict=True)
    )


def random_class(rng):
    """X with its ones, y, and a stable rate for the full batch."""
    rows, features = int(rng.integers(8, 40)), int(rng.integers(1, 4))
    X = np.c_[
        np.ones(rows), (rng.uniform(0.1, 1, (rows, features)) * rng.choice([1, 3, 10])).round(2)
    ]
    y = (X @ rng.uniform(1, 5, features + 1) + rng.normal(size=rows)).round(2)
    return X, y, 1 / np.linalg.eigvalsh(X.T @ X / rows)[-1]
