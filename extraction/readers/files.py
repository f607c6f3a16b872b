"""From a file's bytes to its text and lines."""

import re
import unicodedata
from contextlib import suppress

import charset_normalizer

from core.values import phrase
from extraction.readers import word
from extraction.readers.limits import MAX_FILE_BYTES, MAX_LINES, Unreadable

# What English and Chinese Windows, Excel and editors write. More candidates only make short files misread.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]
_OTHER_DOCUMENTS = {b"%PDF-": "PDF", b"{\\rtf": "RTF", b"\xd0\xcf\x11\xe0": ".doc/.xls"}
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\x1a]|\x1b\\[[\\d;]{0,20}m")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")


def text_of(data: bytes) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(phrase("The file is larger than %(limit)s MB.", limit=MAX_FILE_BYTES // 2**20))
    for signature, kind in _OTHER_DOCUMENTS.items():
        if data.startswith(signature):
            raise Unreadable(
                phrase("%(kind)s files are not read. Save it as .docx, .txt or .csv.", kind=kind)
            )
    text = word.text_of(data) if data.startswith(b"PK\x03\x04") else _checked(_decode(data))
    if not (text := text.strip("\ufeff\0\x1a")).strip():
        raise Unreadable(phrase("The file is empty."))
    return unicodedata.normalize("NFC", text)  # Or "José" from a Mac would be a second speaker.


def lines_of(text: str) -> list[str]:
    lines = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)).replace("\r\r\n", "\n").splitlines()
    if len(lines) > MAX_LINES:
        raise Unreadable(phrase("The file has more than %(limit)s lines.", limit=f"{MAX_LINES:,}"))
    return lines


def _decode(data: bytes) -> str | None:
    # Left to choose, the library takes UTF-8 with a few accented names for Chinese. NULs mean UTF-16.
    if b"\0" not in data[:64]:
        with suppress(UnicodeDecodeError):
            return data.decode()
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    return None if match is None else str(match)


def _checked(text: str | None) -> str:
    head = (text or "")[:4096].rstrip("\0")
    if text is None or len(_CONTROL.findall(head)) > 2 + len(head) // 50:
        raise Unreadable(
            phrase("The file is binary, or text in an unknown encoding. Export the transcript as UTF-8 text.")
        )
    return text
