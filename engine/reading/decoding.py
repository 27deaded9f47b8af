"""Bytes in any supported encoding → UTF-8."""

from codecs import BOM_UTF8

from charset_normalizer import from_bytes

from ..errors import InputError

# Each is the Windows superset of the encoding that its label names.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows-1252",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp932": "Shift-JIS",
    "cp1251": "Cyrillic",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp949": "Korean",
}
DETECTED = ("utf_8", "utf_16", "cp1252", "gb18030", "cp950", "cp932")  # the rest fit too much
ANY_MESS = 100  # a limit on charset_normalizer's "mess ratio" that no text reaches


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it came in."""
    allowed = [encoding] if encoding else list(DETECTED)
    # A table is not prose, so untidiness rules no encoding out; valid UTF-8 is no accident.
    matches = from_bytes(data, cp_isolation=allowed, threshold=ANY_MESS, preemptive_behaviour=False)
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        labels = " or ".join(ENCODINGS[name] for name in allowed)
        raise InputError(f"The file is not text in {labels}.")
    if match.encoding == "utf_8":
        return data.removeprefix(BOM_UTF8), match.encoding
    return str(match).encode(), match.encoding
