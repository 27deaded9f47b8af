"""What one cell's text looks like. The patterns suit both `re` and Arrow's RE2."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from .memory import remembered

BLANKS = " \t\r\n\u00a0\u202f\u3000\u200b\ufeff\x1a"
WRITTEN = f"(?s:.*[^{BLANKS}].*)"
LONGEST_VALUE = 100  # characters; a longer cell is text
VISIBLE_ASCII = 94  # from ! to ~, each with a full-width form

MISSING = (
    r"[-–—－―_.…:?*/\\]*|[+-]?nan|na[t_]?|<na>|n[./] ?[adc]\.?|nd|null|\(null\)|none|nil|\\n"
    r"|missing|unknown|no data|not available|not applicable|k\. ?a\.|\[[a-z]\]|\((?:na|[dsxz])\)"
    r"|#[a-z/0¡¿]+[!?]|#n/?[adv]|#+|[-+]?∞|无|無|缺失|暂无|不明|なし"
)
INFINITE = r"[-+]?(?:inf|infinity)"

ANY_SIGN = "¤"
CURRENCY = r"(?:[A-Z]{0,2}\$|[¤€£¥￥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CNY|RMB|kr\.?|Rs\.?)"
# Excel's accounting formats write zero as a dash: beside the currency, or padded in this way.
ACCOUNTING_ZERO = f" *{CURRENCY} *- *| *- +{CURRENCY} *| -   "
DIGITS = {  # by decimal mark
    ".": r"(?:\d+|[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[ ']\d{3})+))(?:\.\d*)?|\.\d+",
    ",": r"(?:\d+|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,\d+)?|,\d+",
}
NUMBER = (
    rf"(?P<before>[-+(△▲]? ?{CURRENCY}? ?[-+(]? ?)"
    rf"(?P<digits>{DIGITS['.']}|{DIGITS[',']})(?P<exponent>(?:[eE][-+]?\d+)?)"
    rf"(?P<after>\)? ?{CURRENCY}?)"
    r"(?P<unit>(?:[^-+\d\s.,;:|()*†\[][^-+\d\s,;:|()*†\[]{0,7}[23]?)?)"
    r"(?P<end>[-)]?) ?(?:[*†]+|\[\w+\]|\([a-z]{1,4}\.?\))?"
)
# Typographic and full-width forms. Superscripts stay as they are: 10² is not 102.
LOOKALIKES = str.maketrans("−–\u00a0\u2009\u202f’", "--   '") | {
    ord("！") + at: ord("!") + at for at in range(VISIBLE_ASCII)
}

MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
DATE = (
    r"(?:[A-Z][a-z]{2,8},? )??(?P<date>"
    r"\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?日?|\d{4}[-/年M]\d\d?月?|\d{4}[- ]?Q[1-4]"
    r"|\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d|\d\d?/\d{4}"
    rf"|\d\d?[- /]{MONTH}[- /]\d\d(?:\d\d)?|{MONTH}[- ](?:\d\d?,?[- ])?\d{{4}}|\d{{4}}[- ]{MONTH})"
    r"(?:(?:T|,? +)(?P<time>[0-2]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
    r" ?(?:[AaPp][Mm])? ?(?:Z|UTC|[-+]\d\d:?(?:\d\d)?)?))?"
)


class CellKind(Enum):
    """What a cell seems to hold. Markers of a missing value, such as NA, count as empty."""

    EMPTY = auto()
    NUMBER = auto()
    MEASURE = auto()  # a number with a unit, which above plain numbers is a name: 2017年, 25%
    DATE = auto()
    WORD = auto()


VALUES = (CellKind.NUMBER, CellKind.MEASURE, CellKind.DATE)

_missing = re.compile(f"{MISSING}|{INFINITE}", re.IGNORECASE)
_number = re.compile(NUMBER)
_date = re.compile(DATE)
_zero = re.compile(ACCOUNTING_ZERO)
_amount = re.compile(rf"[-(]?[$€£¥]?(?:{DIGITS['.']}|{DIGITS[',']})(?: ?[€%])?\)?")
_ONES = bytes.maketrans(b"23456789", b"11111111")


def match_number(cell: str) -> re.Match[str] | None:
    """The named parts of `NUMBER` in a cell such as $1,200 or 5 kg, or None for other text."""
    if len(cell) > LONGEST_VALUE:
        return None
    return _number.fullmatch(cell if cell.isascii() else cell.translate(LOOKALIKES))


@remembered
def kind_of(cell: str) -> CellKind:
    """Classify one stripped cell, whichever the decimal mark is."""
    if cell.replace(".", "", 1).isdecimal() or _zero.fullmatch(cell):
        return CellKind.NUMBER
    if _missing.fullmatch(cell):
        return CellKind.EMPTY
    if _date.fullmatch(cell):
        return CellKind.DATE
    if number := match_number(cell):
        return CellKind.MEASURE if number["unit"] else CellKind.NUMBER
    return CellKind.WORD


def simplified(cells: Sequence[str]) -> list[str]:
    """With the digits 2 to 9 as 1 in plain amounts, which then repeat and are judged only once."""
    forms = "\0".join(cells).encode().translate(_ONES).split(b"\0")
    if len(forms) != len(cells):
        return list(cells)
    return [form or cell for form, cell in zip(map(_as_amount, forms), cells, strict=True)]


@remembered
def _as_amount(form: bytes) -> str:
    return form.decode() if _amount.fullmatch(form.decode()) else ""


def kinds_of(cells: Sequence[str]) -> list[CellKind]:
    """The kind of each cell."""
    return list(map(kind_of, simplified(cells)))


def missing_mark(cells: Sequence[str], kinds: Sequence[CellKind]) -> str | None:
    """The one word, such as NR, that is repeated among a column's numbers."""
    if kinds.count(CellKind.WORD) <= 1:
        return None
    words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind is CellKind.WORD]
    if len(set(words)) > 1 or re.search(r"\d", words[0]):
        return None
    values = {cell for cell, kind in zip(cells, kinds, strict=True) if kind in VALUES}
    return words[0] if len(values) > 1 else None
