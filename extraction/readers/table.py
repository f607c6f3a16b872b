"""CSV and other tables with a speaker column and a text column, matched by name."""

import csv
import re
from collections.abc import Iterator
from datetime import datetime

from core.values import phrase
from extraction.call import Participant
from extraction.readers.dates import CLOCK, find_moment, from_epoch, seconds, time_of_day
from extraction.readers.draft import Cue, Cut, Draft, run_on
from extraction.readers.header import EMAIL, describe, side_of
from extraction.readers.limits import MAX_FILE_BYTES, Unreadable, check_call_count
from extraction.readers.speakers import numbered

# Each column's names, the likeliest first, without case, spaces or punctuation.
_COLUMNS = {
    "speaker": "speakername speaker speakerlabel participant participantname who name person speakerid role"
    " 说话人 发言人 讲话人 說話人 發言人 发言者 姓名 角色",
    "text": "text sentence transcript utterance speech dialogue content message words said transcription"
    " 发言内容 内容 內容 文本 文字 原文",
    "start": "start starttime starts startsec startseconds starttimes startms starttimems timestamp"
    " time timecode offset begin 开始时间 时间 時間 时间戳",
    "date": "date calldate meetingdate startedat 日期",
    "call": "callid meetingid conversationid transcriptid",
    "email": "email speakeremail emailaddress 邮箱",
    "side": "side affiliation role 角色",
}
_SPEECH_ONLY = re.compile(
    "speaker|participant|who|[说說]话?話?人|[发發]言|讲话|sentence|transcript|utterance|speech|dialogue"
)
_DELIMITERS = ",;\t|，"
_HEADER_WITHIN = 30
_TIME = re.compile(rf"\[?({CLOCK})(?: ?([AaPp])[Mm])?(?: ?[-–].*|\])?")
_NUMBER = re.compile(r"\d{1,15}(?:[.,]\d{1,20})?")

Row = dict[str, str]

csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))


def read(lines: list[str]) -> list[Draft]:
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            if delimiter not in line or len(line) > 5_000:
                continue
            names = [re.sub(r"[\W_]", "", cell).casefold() for cell in _cells(line, delimiter)]
            if columns := _columns(names):
                rows = list(_rows(lines, index, delimiter, names, columns))
                above = [
                    run_on(_cells(line, delimiter)) for line in lines[:index] if not line.startswith("sep=")
                ]
                unit = 1000 if "start" in columns and names[columns["start"]].endswith("ms") else 1
                return [_draft(key, call, above, unit) for key, call in _calls(rows).items()]
    return []


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _columns(names: list[str]) -> dict[str, int] | None:
    columns = {}
    for column, spellings in _COLUMNS.items():
        if name := next((spelling for spelling in spellings.split() if spelling in names), None):
            columns[column] = names.index(name)
    if "text" not in columns or not columns.keys() & {"speaker", "start"}:
        return None
    # "name,message" may as well be a contact form, and "time,message" a log.
    telling = any(_SPEECH_ONLY.match(name) for name in names)
    timed_text = "start" in columns and ("speaker" in columns or names[columns["text"]] == "text")
    return columns if telling or timed_text or (len(names) == 2 and "text" in names) else None


def _rows(
    lines: list[str], header: int, delimiter: str, names: list[str], columns: dict[str, int]
) -> Iterator[Row]:
    # Only CSV proper quotes its cells. Elsewhere a quotation mark is the speaker's.
    quoted = delimiter in ",;，" or (delimiter == "\t" and _is_quoted(lines))
    reader = csv.reader(
        (f"{line}\n" for line in lines[header + 1 :]),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    width = max(index for index, name in enumerate(names) if name) + 1
    read_to = 0
    for cells in reader:
        number, read_to = header + read_to + 2, reader.line_num
        if header + read_to + 1 > number:
            _check_quotes(lines[number - 1 : header + read_to + 1], number)
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        if len(cells) > max(width, len(names)) and columns["text"] != width - 1:
            raise Unreadable(
                phrase("Line %(line)s has more cells than the header. Put its text in quotes.", line=number)
            )
        if columns["text"] == width - 1:  # Typed by hand, with no quotes around the commas.
            cells[width - 1 :] = [(", " if delimiter == "," else delimiter).join(cells[width - 1 :])]
        row = {column: cells[at].strip() if at < len(cells) else "" for column, at in columns.items()}
        if (
            row["text"].strip("-: ")
            and re.sub(r"[\W_]", "", row["text"]).casefold() != names[columns["text"]]
        ):
            yield row


def _is_quoted(lines: list[str]) -> bool:
    """Whether tab-separated cells are quoted as a spreadsheet does it, rather than `"Yes," he said`."""
    cells = (cell.strip() for line in lines if '"' in line for cell in line.split("\t"))
    return not any(cell.startswith('"') and '"' in cell[1:].replace('""', "")[:-1] for cell in cells)


def _check_quotes(lines: list[str], number: int) -> None:
    """An unclosed quote would give all the rows below it to one speaker."""
    text = "\n".join(lines).replace('""', "")
    if text.count('"') % 2 or re.search(r'[^,;\t，\s]"[^,;\t，\s]|\n[^"\n]*[,;\t，]"\w', text):
        raise Unreadable(phrase("A quotation mark on line %(line)s is never closed.", line=number))


def _calls(rows: list[Row]) -> dict[str, list[Row]]:
    calls: dict[str, list[Row]] = {}
    key = ""
    for row in rows:
        key = row.get("call") or key  # A sheet may state it on a call's first row only.
        calls.setdefault(key, []).append(row)
    check_call_count(len(calls))
    return calls or {"": []}


def _draft(key: str, rows: list[Row], above: list[str], unit: int) -> Draft:
    starts, began = _starts([row.get("start", "") for row in rows], unit)
    cues = [
        Cue(numbered(row.get("speaker")), run_on(row["text"].splitlines()), at)
        for row, at in zip(rows, starts, strict=True)
    ]
    people: dict[str, Participant] = {}
    for row, cue in zip(rows, cues, strict=True):
        if cue.speaker and cue.speaker not in people:
            email = match[0] if (match := EMAIL.search(row.get("email", ""))) else None
            name = " ".join(cue.speaker.split())
            people[cue.speaker] = Participant(name=name, side=side_of(row.get("side")), email=email)
    draft = describe(Draft(cues, Cut.AT_TURNS, id=key, people=list(people.values())), above)
    draft.started_at = began or (find_moment(rows[0].get("date", "")) if rows else None) or draft.started_at
    return draft


def _starts(cells: list[str], unit: int) -> tuple[list[float | None], datetime | None]:
    """Offsets, and the call's beginning where the column holds whole dates."""
    moments = [_moment(cell) for cell in cells]
    if first := next(filter(None, moments), None):
        comparable = [each if each and bool(each.tzinfo) == bool(first.tzinfo) else None for each in moments]
        return [(each - first).total_seconds() if each else None for each in comparable], first
    starts = [_offset(cell, unit) for cell in cells]
    known = [start for start in starts if start is not None]
    # Whisper's tables count milliseconds without saying so, and no call's rows are 10 minutes apart.
    if (
        unit == 1
        and len(known) > 1
        and all(map(str.isdecimal, cells))
        and known[-1] - known[0] > 600 * len(known)
    ):
        return _starts(cells, 1000)
    return starts, None


def _moment(cell: str) -> datetime | None:
    if len(cell) < 10 or _TIME.fullmatch(cell):
        return None
    return from_epoch(float(cell.replace(",", "."))) if _NUMBER.fullmatch(cell) else find_moment(cell)


def _offset(cell: str, unit: int) -> float | None:
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", ".")) / unit
    if time := _TIME.fullmatch(cell):
        return time_of_day(time[1], time[2]) if time[2] else seconds(time[1])
    return None
