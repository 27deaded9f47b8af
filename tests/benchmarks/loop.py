"""The compiled loop beside NumPy, optax and scikit-learn. Ratios above 1 are speed-ups."""

import jax
import numpy as np
import optax
from numpy.testing import assert_allclose
from sklearn.linear_model import SGDRegressor

import engine
from pages.state.entrants import race
from pages.state.samples import SHIPPED
from pages.state.settings import UPLOAD, Experiment
from pages.state.workspace import Upload, Workspace
from tests.benchmarks.timing import best_seconds, ms
from tests.examples import ames, problem_of

STEPS = 300_000
SGD_SIZES = [(1000, 1), (1000, 20), (10_000, 5), (100_000, 10), (1_000_000, 20)]
SGD_UPDATES = 2_000_000


def measure():
    yield from _beside_numpy()
    yield _beside_optax()
    yield from (_beside_scikit_learn(*size) for size in SGD_SIZES)


def _rows(problem):
    return problem.working_rows[:, :-1].copy(), problem.working_rows[:, -1].copy()


def _numpy_loop(problem):
    X, y = _rows(problem)
    w, history = np.zeros(2), []
    for _ in range(STEPS):
        errors = X @ w - y
        history.append(errors @ errors / len(y))
        w = w - 1e-7 * 2 / len(y) * (errors @ X)
    return w


def _usual_log(problem):
    """What that loop prints on every 10,000th step. Its run stalls, so the review needs a Fix."""
    run = engine.descend(problem, 1e-7, STEPS)
    return "\n".join(f"step {n}: w = {run.weights_at(n)}" for n in range(0, STEPS + 1, 10_000))


def _default_race():
    upload = Upload("new each time, so that nothing is cached", (SHIPPED / "ames.csv").read_bytes())
    experiment = Experiment(UPLOAD, target="SalePrice", features=("GrLivArea",), steps=STEPS)
    return race(Workspace(experiment, upload))


def _beside_numpy():
    problem, fewer = ames(), ames(holdout=2 / 3)  # as many rows as Kaggle's split trains on
    assert_allclose(_numpy_loop(problem), engine.descend(problem, 1e-7, STEPS).weights)
    log = _usual_log(problem)
    assert engine.review(problem, log, 1e-7).slip == "none"
    peer, peer_fewer, sweep, racing, reviewing = best_seconds(
        lambda: _numpy_loop(problem),
        lambda: _numpy_loop(fewer),
        lambda: engine.sweep(problem, STEPS),
        _default_race,
        lambda: engine.review(problem, log, 1e-7).sentence,
        repeats=3,
    )
    for each, loop in ((problem, peer), (fewer, peer_fewer)):
        (ours,) = best_seconds(lambda each=each: engine.descend(each, 1e-7, STEPS), repeats=20)
        what = f"Ames, {each.rows:,} rows, {STEPS:,} full-batch steps: {ms(ours)}"
        yield what, f"NumPy loop: {ms(loop)}", loop / ours, "≥ 300"
    yield f"Sweep of 100 rates: {ms(sweep)}", "NumPy loop, one rate", peer / sweep, "≥ 4"
    yield f"Default race, with tuning: {ms(racing)}", "NumPy loop, one rate", peer / racing, "≥ 2"
    yield f"Review of a loop, in words: {ms(reviewing)}", "NumPy loop", peer / reviewing, "≥ 4"


def _beside_optax():
    jax.config.update("jax_enable_x64", True)
    problem, adam = ames(), optax.adam(0.01)
    X, y = map(jax.numpy.asarray, _rows(problem))

    def step(carry, _):
        w, state = carry
        loss, gradient = jax.value_and_grad(lambda w: ((X @ w - y) ** 2).mean())(w)
        update, state = adam.update(gradient, state)
        return (optax.apply_updates(w, update), state), loss

    scan = jax.jit(lambda w: jax.lax.scan(step, (w, adam.init(w)), length=STEPS))

    def theirs():
        return jax.block_until_ready(scan(np.zeros(2)))[0][0]

    def ours():
        return engine.descend(problem, 0.01, STEPS, "adam").weights

    assert_allclose(theirs(), ours(), rtol=0.01)
    peer, own = best_seconds(theirs, ours, repeats=3)
    return f"The same with Adam: {ms(own)}", f"optax, jit and scan: {ms(peer)}", peer / own, "≥ 50"


def _beside_scikit_learn(rows, features):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    y = X.sum(axis=1) + rng.normal(size=rows)
    problem, epochs = problem_of(X, y), SGD_UPDATES // rows
    model = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=1e-4, max_iter=epochs, tol=None
    )

    def ours():
        return engine.descend(problem, 1e-4, SGD_UPDATES, batch_size=1, loss="half_mse")

    peer, own = best_seconds(lambda: model.fit(X, y), ours)
    assert_allclose(ours().weights[1:], model.coef_, atol=0.05)
    what = f"Shuffled SGD, {rows:,} × {features}: {ms(own)}"
    return what, f"SGDRegressor: {ms(peer)}", peer / own, "≥ 2.5"
