"""Each slip in words, with a wrong and a right line of NumPy. X holds a column of ones."""

from typing import NamedTuple

RIGHT_GRADIENT = "g = X.T @ (X @ w - y) / len(y)"
RIGHT_UPDATE = "w = w - rate * g"


class SlipWords(NamedTuple):
    """`does` completes "Your loop …". `tell` is what to print to confirm it or rule it out."""

    does: str
    mend: str
    wrong: str
    right: str
    tell: str = "the weights after each of the first 10 steps, with 12 digits"


NEVER_MOVED = SlipWords(
    "never moves one of its weights",
    "Update every weight in each step.",
    "w[1:] = w[1:] - rate * g[1:]",
    RIGHT_UPDATE,
)
SLIP_WORDS = {
    "sign": SlipWords(
        "adds the gradient, so it goes uphill",
        "Subtract it, and check that the error is prediction minus target.",
        "w = w + rate * g",
        RIGHT_UPDATE,
    ),
    "broadcast": SlipWords(
        "subtracts a flat array from a column, which makes an n × n table of errors",
        "Give the predictions and the targets the same shape.",
        "errors = X @ w - y  # (n, 1) - (n,)",
        "errors = (X @ w).ravel() - y.ravel()",
        "the shape of the errors",
    ),
    "never-zeroed": SlipWords(
        "keeps adding each new gradient to the old ones",
        "Set the gradient to zero in each step; in PyTorch, call zero_grad().",
        "g += X.T @ (X @ w - y) / len(y)",
        RIGHT_GRADIENT,
    ),
    "divisor": SlipWords(
        "moves in the right direction, but not by the rate that you gave",
        "Divide the sum over the rows by their number, exactly once.",
        "g = X.T @ (X @ w - y) / X.shape[1]  # or a plain sum, or divided twice",
        RIGHT_GRADIENT,
        "the first gradient, and the number that you divide by",
    ),
    "frozen": SlipWords(
        "never changes the weights, though this rate should",
        "Store the result of the update in the weights that you print.",
        "w_new = w - rate * g",
        RIGHT_UPDATE,
        "the gradient",
    ),
    "integer": SlipWords(
        "keeps its weights as whole numbers, so each update loses its decimals",
        "Start from floats.",
        "w = np.array([0, 0])",
        "w = np.array([0.0, 0.0])",
        "w.dtype",
    ),
    "missing-x": SlipWords(
        "gives every weight the intercept's gradient",
        "Multiply each error by that weight's own column before you take the mean.",
        "g[j] = np.mean(errors)",
        "g[j] = np.mean(errors * X[:, j])",
        "the first gradient",
    ),
    "summed-gradient": SlipWords(
        "adds all the gradients into one number, and moves every weight by that",
        "Sum over the rows only.",
        "g = np.sum(X.T @ errors) / len(y)",
        "g = X.T @ errors / len(y)",
        "the first gradient",
    ),
    "swapped": SlipWords(
        "moves weights by each other's gradients",
        "Return and unpack the gradients in the same order as the weights.",
        "b, w = b - rate * dw, w - rate * db",
        "b, w = b - rate * db, w - rate * dw",
        "the first gradient",
    ),
    "missing-intercept": SlipWords(
        "leaves the intercept out of the prediction",
        "Add it before you compute the errors.",
        "errors = w * x - y",
        "errors = w * x + b - y",
        "the intercept, and the first row's prediction",
    ),
    "uneven": SlipWords(
        "moves one weight twice as fast as another",
        "Update each weight exactly once in a step, with the same factor.",
        "w = w - rate * g; w[0] -= rate * g[0]",
        RIGHT_UPDATE,
    ),
    "last-row": SlipWords(
        "uses only the last row",
        "Add each row's part to the gradient.",
        "for i in range(n): g = errors[i] * X[i]",
        "for i in range(n): g += errors[i] * X[i]",
        "the first gradient",
    ),
    "skipped-row": SlipWords(
        "misses a row at one end of the table",
        "Loop over every row, and check that no row was read as the header.",
        "for i in range(1, n):",
        "for i in range(n):",
        "how many rows you sum over",
    ),
    "stale-gradient": SlipWords(
        "computes the gradient once, and then keeps using it",
        "Compute the predictions and the gradient inside the loop.",
        "g = gradient(w)\nfor step in range(steps): w = w - rate * g",
        "for step in range(steps): w = w - rate * gradient(w)",
        "the gradient in each step",
    ),
    "sequential": SlipWords(
        "moves one weight, and then computes the next gradient from its new value",
        "Compute all the gradients first, and then move all the weights.",
        "for j in range(len(w)): w[j] -= rate * gradient(w)[j]",
        "w = w - rate * gradient(w)",
        "the first 10 steps on columns that are not centred, with 12 digits",
    ),
    "wrong-index": SlipWords(
        "updates a weight from its neighbour's value",
        "Use the same index on both sides of the update.",
        "w[1] = w[0] - rate * g[1]",
        "w[1] = w[1] - rate * g[1]",
    ),
    "printed-loss": SlipWords(
        "moves the weights correctly, but prints a loss that is not theirs",
        "Square each error before you take the mean, and give both arrays the same shape.",
        "loss = np.mean(X @ w - y) ** 2  # for example",
        "loss = np.mean((X @ w - y) ** 2)",
        "the errors, and their shape",
    ),
}
