"""CSV downloads that Excel opens as they are meant: UTF-8, with no cell run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from itertools import islice

from django.http import StreamingHttpResponse
from django.utils import timezone, translation
from django.utils.http import content_disposition_header

Row = Sequence[object]

_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads the file in the system's own code page.
_ROWS_PER_CHUNK = 500

# Where the list separator is a semicolon, Excel also starts a cell in the middle of ours.
_CELL_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=(?:[^\S\t\r\n]|")*+[=+\-@＝＋－＠])""")


def download(name: str, header: Row, rows: Iterable[Row]) -> StreamingHttpResponse:
    """Streams `rows` as they are produced, in the language and time zone of this request."""
    chunks = _chunks(header, iter(rows), translation.get_language(), timezone.get_current_timezone())
    response = StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8")
    filename = f"{name}-{timezone.localdate()}.csv"
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M:%S}"
    if isinstance(value, bool):
        return translation.gettext("Yes") if value else translation.gettext("No")
    return "" if value is None else _CELL_START.sub("'", str(value))


def _chunks(header: Row, rows: Iterator[Row], language: str, zone: tzinfo) -> Iterator[str]:
    def in_readers_terms(some: Iterable[Row]) -> str:
        text = io.StringIO()
        with translation.override(language), timezone.override(zone):  # The middleware has returned by now.
            csv.writer(text).writerows(map(cell, row) for row in some)
        return text.getvalue()

    yield _BYTE_ORDER_MARK + in_readers_terms([header])
    while chunk := in_readers_terms(islice(rows, _ROWS_PER_CHUNK)):
        yield chunk
