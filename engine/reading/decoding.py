"""Bytes in any supported encoding → UTF-8."""

import re
from codecs import BOM_UTF8
from itertools import filterfalse
from mmap import mmap
from typing import TypeAlias

from charset_normalizer import from_bytes

from ..errors import InputError

Bytes: TypeAlias = bytes | mmap

# Each is the Windows superset of the encoding that its label names.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows-1252",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp932": "Shift-JIS",
}
BLOCK_BYTES = 2**16
STEPS, CHUNK_BYTES = 16, 1024


def decode(data: Bytes, encoding: str | None) -> tuple[Bytes, str]:
    """The text as UTF-8, and the encoding that it came in."""
    if encoding is None:
        match = from_bytes(
            _excerpt(data),
            steps=STEPS,
            chunk_size=CHUNK_BYTES,
            threshold=float("inf"),  # a table is not prose: untidiness rules nothing out
            cp_isolation=["ascii", *ENCODINGS],
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise InputError(f"The file is not text in any of {', '.join(ENCODINGS.values())}.")
        encoding = match.encoding
    if encoding == "ascii":
        return data, "utf_8"
    try:
        return str(data, encoding).encode().removeprefix(BOM_UTF8), encoding
    except UnicodeError:
        label = ENCODINGS[encoding]
        raise InputError(f"The file is not {label} text. Choose another encoding.") from None


def _excerpt(data: Bytes) -> bytes:
    """The first names and labels, without the digits that drown them. Cuts keep UTF-16's pairs."""
    blocks = (data[at : at + BLOCK_BYTES] for at in range(0, len(data), BLOCK_BYTES))
    block = next(filterfalse(bytes.isascii, blocks), b" ")
    words = re.sub(rb"(?<=[\0-\x7f]{4})(?:[\0-\x7f]{16})+", b"", block)
    words *= 1 + 256 // len(words)  # the library passes no judgement on a few letters
    whole_letters: bytes = re.findall(rb"(?s)\A.{256}(?:..)*?(?:.[\0-/]|.?\Z)", words)[0]
    # Among plain words, valid UTF-8 is tidy enough for the library to take it outright.
    return whole_letters + b" a" * STEPS * CHUNK_BYTES
