"""The text of a Word document, a line for each paragraph or table row."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from core.values import phrase
from extraction.readers.limits import MAX_UNPACKED_BYTES, Unreadable

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}
# Formatting, text that a tracked change took away, and pictures with their text boxes.
_UNSEEN = {f"{_W}{tag}" for tag in ("pPr", "rPr", "del", "moveFrom", "drawing", "pict")}
# lxml's parse error is a SyntaxError, and an encrypted member raises RuntimeError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, RuntimeError, OSError)


def text_of(data: bytes) -> str:
    import docx  # Takes longer to import than most transcripts take to read.

    try:
        _check_archive(data)
        return "\n".join(_blocks(docx.Document(BytesIO(data)).element.body))
    except (*_DAMAGE, AttributeError, TypeError):
        raise Unreadable(phrase("The Word file is damaged. Download or save it again.")) from None


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(member.filename.startswith("word/") for member in members):
        raise Unreadable(
            phrase("The file is a workbook or an archive. Save the sheet as .csv, or unpack the transcripts.")
        )
    # zipfile yields no more than a member declares, so the declared sizes can be trusted.
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Unreadable(
            phrase("The Word file unpacks to more than %(limit)s MB.", limit=MAX_UNPACKED_BYTES // 2**20)
        )


def _blocks(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag == f"{_W}p":
            yield _marker(element) + "".join(_runs(element))
        elif element.tag == f"{_W}tr":
            cells = ["\n".join(_blocks(cell)) for cell in element.iterchildren(f"{_W}tc")]
            yield cells[0] if len(cells) == 1 else "\t".join(" ".join(cell.split()) for cell in cells)
        elif element.tag not in _UNSEEN:
            yield from _blocks(element)


def _marker(paragraph: Any) -> str:
    """List items are marked as in Markdown, which is how notes are told from turns."""
    properties = paragraph.find(f"{_W}pPr")
    return "- " if properties is not None and properties.find(f"{_W}numPr") is not None else ""


def _runs(parent: Any) -> Iterator[str]:
    """python-docx's own `paragraph.text` leaves out tracked insertions and smart tags."""
    for element in parent:
        tag = element.tag
        if tag == f"{_W}t":
            yield element.text or ""
        elif tag in _MARKS:
            yield _MARKS[tag]
        elif tag not in _UNSEEN:
            yield from _runs(element)
