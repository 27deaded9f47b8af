"""Long and wide files: progress, and the cells that differ from all the others."""

import threading

import numpy as np
import pytest

from engine import read_table, watching
from engine.reading.arrays import SHORT_ROWS


def prices(rows, columns):
    names = ",".join(f"c{at}" for at in range(columns))
    lines = (",".join([f'"${row * 7.25:,.2f}"'] * columns) for row in range(rows))
    return "\n".join([names, *lines]).encode()


def test_progress_rises_and_comes_from_the_calling_thread():
    heard = []
    with watching(lambda fraction: heard.append((fraction, threading.current_thread()))):
        read_table(prices(50, 40))
    fractions, threads = zip(*heard, strict=True)
    assert list(fractions) == sorted(fractions)
    assert 0.9 < fractions[-1] <= 1
    assert set(threads) == {threading.current_thread()}


@pytest.mark.parametrize(
    "content",
    [prices(SHORT_ROWS, 2), b"x,y\n" + b"1.5,2\n3,4.5\n" * 20_000],
    ids=["currency", "plain"],
)
def test_a_watcher_abandons_the_read(content):
    def stop(_fraction):
        raise InterruptedError

    with watching(stop), pytest.raises(InterruptedError):
        read_table(content)


def test_rare_cells_of_a_long_column_are_read_as_themselves():
    rare = {9_000: "($1,234.50)", 9_001: "$0,123", 9_002: "", 9_003: "€5", 9_004: "$ -"}
    lines = (f'{row % 7},"{rare.get(row, f"${row:,}.25")}"' for row in range(SHORT_ROWS))
    table = read_table("\n".join(["x,price", *lines]).encode())
    expected = np.arange(SHORT_ROWS) + 0.25
    expected[list(rare)] = [-1234.5, np.nan, np.nan, np.nan, 0]
    np.testing.assert_array_equal(table.frame["price"], expected)
