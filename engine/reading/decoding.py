"""Bytes in any supported encoding → UTF-8."""

from codecs import BOM_UTF8

from ..errors import InputError

# Each is the Windows superset of the encoding that its label names.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows-1252",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp932": "Shift-JIS",
}


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it came in."""
    if encoding in (None, "utf_8") and data.isascii():  # nothing to convert
        return data, "utf_8"
    if encoding is None:
        from charset_normalizer import from_bytes  # slow to import, and rarely needed at start-up

        # A table is not prose, so the bar for tidiness is low, and valid UTF-8 is no accident.
        matches = from_bytes(
            data, cp_isolation=list(ENCODINGS), threshold=1, preemptive_behaviour=False
        )
        ranked = [match.encoding for match in matches]
        del matches  # each holds a copy of the text
        if not ranked:
            raise InputError(
                f"The file is not text in any of {', '.join(ENCODINGS.values())}. "
                "Choose its encoding, or save it as CSV UTF-8."
            )
        encoding = "utf_8" if "utf_8" in ranked else ranked[0]
    try:
        return data.decode(encoding).encode().removeprefix(BOM_UTF8), encoding
    except UnicodeError:
        label = ENCODINGS[encoding]
        raise InputError(f"The file is not {label} text. Choose another encoding.") from None
