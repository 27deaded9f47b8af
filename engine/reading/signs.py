"""A sign that a column's numbers share, such as a £ that was decoded as ｣ or Ł."""

import re
from collections import Counter
from dataclasses import replace

import pyarrow.compute as pc

from .arrays import Texts, pick, spread
from .cells import ANY_SIGN, match_number
from .grid import Grid

SAMPLED_CELLS = 60

_signed = re.compile(r"[-(]?([^\x00-\x7f]{1,3}) ?(-?\d[\d.,' ]*)\)?")


def with_known_signs(grid: Grid) -> Grid:
    """The grid with each such sign replaced by one that is read as a currency."""
    return replace(grid, columns=[_with_known_sign(cells) for cells in grid.columns])


def _with_known_sign(cells: Texts) -> Texts:
    sample = pick(cells, spread(len(cells), SAMPLED_CELLS))
    if "".join(sample[1:]).isascii():
        return cells
    numbers = [cell.strip() for cell in sample if re.search(r"\d", cell)]
    signed = [found for cell in numbers if (found := _signed.fullmatch(cell))]
    signs = Counter(found[1] for found in signed if not match_number(found[0]))
    if len(signs) != 1 or signs.total() <= max(1, len(numbers) / 2):
        return cells
    (sign,) = signs
    numbered = any(found[2].lstrip("0") == "1" for found in signed)
    is_label = sign.isalpha() and (len(sign) > 1 or numbered)  # 学生7, or 店1, 店2
    pattern = rf"^( *[-(]?){sign}( *[-\d])"
    return cells if is_label else pc.replace_substring_regex(cells, pattern, rf"\1{ANY_SIGN}\2")
