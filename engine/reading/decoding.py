"""Bytes in any supported encoding → UTF-8 with plain line ends."""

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
}


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it came in."""
    if encoding is None:
        match = from_bytes(data, cp_isolation=list(ENCODINGS), preemptive_behaviour=False).best()
        if match is None:
            raise InputError(
                f"The file is not text in any of {', '.join(ENCODINGS.values())}. "
                "Choose its encoding, or save it as CSV UTF-8."
            )
        encoding = match.encoding
    try:
        text = data.decode(encoding).encode()
    except UnicodeError:
        label = ENCODINGS[encoding]
        raise InputError(f"The file is not {label} text. Choose another encoding.") from None
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.removeprefix("\ufeff".encode()).replace(b"\0", b""), encoding
