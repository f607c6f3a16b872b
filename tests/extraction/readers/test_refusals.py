import zipfile
from contextlib import suppress
from io import BytesIO
from random import Random

import pytest

from extraction.readers import MAX_FILE_BYTES, Unreadable, read_transcript, read_transcripts
from extraction.readers.limits import MAX_LINES, MAX_UNPACKED_BYTES
from tests.extraction.readers.layouts import LAYOUTS, word_file


def archive(name, content):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr(name, content)
    return file.getvalue()


REFUSED = {
    "nothing": (lambda: b"", "empty"),
    "blank lines": (lambda: b"\xef\xbb\xbf \r\n", "empty"),
    "no cues": (lambda: b"WEBVTT\n", "empty"),
    "no rows": (lambda: b"speaker,text\n", "empty"),
    "a null transcript": (lambda: b'{"transcript": null}', "empty"),
    "noise": (lambda: Random(0).randbytes(5000), "binary"),
    "a picture": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
    "a PDF": (lambda: b"%PDF-1.7", "PDF"),
    "a workbook": (lambda: archive("xl/workbook.xml", "<a/>"), "workbook"),
    "half a Word file": (lambda: word_file("Ana: Hello.")[:2000], "damaged"),
    "prose": (lambda: b"Our prices rise in May.\n\nWrite to us with any questions.", "No transcript"),
    "notes alone": (
        lambda: b"Summary\nThey met.\n\nDetails\nVolume Discount: Ana will give it.\nSecurity: Tom agreed.",
        "No transcript",
    ),
    "a web page": (lambda: b"<html>\n<style>\np {\ncolor: red;\n}\n</style>\n</html>", "No transcript"),
    "settings": (lambda: b"name: app\nport: 8000\ndebug: false\n", "No transcript"),
    "a price list": (lambda: b"item,price\nchair,40\n", "No transcript"),
    "other JSON": (lambda: b'{"name": "app"}', "no transcript"),
    "cut JSON": (lambda: b'{"segments": [\n{"text": "Hel', "line 2"),
    "deep JSON": (lambda: b"[" * 100_000, "nested"),
    "a wrong value": (lambda: b'{"turns": [{"text": null}]}', "turns.0.text"),
    "a failed job": (lambda: b'{"audio_url": "a.mp3", "status": "error"}', "error"),
    "an open quote": (lambda: b'speaker,text\nAna,"Hello\nTom,Hi\n', "line 2"),
    "two calls": (lambda: b"call id,speaker,text\n1,Ana,Hi\n2,Tom,Hi\n", "2 calls"),
    "too large": (lambda: b"a" * (MAX_FILE_BYTES + 1), "20 MB"),
    "too large unpacked": (lambda: archive("word/document.xml", bytes(MAX_UNPACKED_BYTES + 1)), "unpacks"),
    "too many lines": (lambda: b"Ana: Hi.\n" * (MAX_LINES + 1), "lines"),
    "too much text": (lambda: b"Ana: " + b"I agree. " * 400_000, "characters"),
    "too long": (lambda: b"[00:00:01] Ana: Hello.\n[12:30:00] Tom: Bye.", "12 hours"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(case):
    make, cause = REFUSED[case]
    with pytest.raises(Unreadable, match=cause):
        read_transcript(make())


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_damaged_file_is_read_or_refused_with_a_reason(name):
    random, content = Random(name), LAYOUTS[name][0]
    for _ in range(30):
        at = random.randrange(len(content))
        insert = random.choice(["", "\n", ":", '"', " ", "null", "9" * 30, "\0", "()", "[", "²", ","])
        damaged = content[:at] + insert + content[at + random.choice([0, 1, 5, 40, 9999]) :]
        with suppress(Unreadable):
            assert all(call.turns for call in read_transcripts(damaged.encode()))
