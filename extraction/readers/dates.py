"""Times within a call, and the moment when it began."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo

CLOCK = r"\d{1,3}[:：]\d{1,2}(?:[:：]\d{1,2})?(?:[.,]\d{1,9})?"

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = re.compile(_YEAR)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_STAMP = re.compile(
    r"(?P<before>GMT)?(?<!\d)(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)"
    r"(?:[-_T ]?(?P<hour>[0-2]\d)(?P<minute>[0-5]\d)(?P<second>[0-5]\d)?)?(?!\d)(?P<after>UTC|Z\b)?"
)
_DAYS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){_YEAR} ?[-/._年] ?(?P<month>\d\d?) ?[-/._月] ?(?P<day>\d\d?)(?!\d) ?[日号號]?",
        rf"(?<![a-z]){_MONTH}[ _-]{_DAY},?[ _-]{_YEAR}(?!\d)",
        rf"(?<!\d){_DAY}\.?(?: of)?[ _-]?{_MONTH},?[ _-]?{_YEAR}(?!\d)",
        rf"(?<![\d.])(?P<one>\d\d?)[-/._](?P<other>\d\d?)[-/._]{_YEAR}(?!\d)",
    )
]
_TIME = re.compile(
    r"[ ,T_|@·-]{0,4}(?:\(?(?:星期|周)\w\)? ?)?(?:at )?(?P<half>上午|下午|晚上|中午|早上"
    r"|凌晨)? ?(?P<hour>\d\d?)(?:[:._时点-](?P<minute>\d\d)分?(?:[:._-](?P<second>\d\d)(?:\.\d{1,9})?)?"
    r"|(?= ?[ap]\.?m\b))(?: ?(?P<noon>[ap])\.?m\b\.?)?"
    r"(?: ?\(?(?:GMT|UTC)?(?P<sign>[-+−])(?P<hours>\d\d?)(?:[:_]?(?P<minutes>\d\d))?(?!\d)"
    r"| ?\(?(?P<zone>[A-Z]{1,4})(?![a-z]))?",
    re.IGNORECASE,
)
# CST, IST and BST each name several zones, so they count as no zone.
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "HKT": 8, "SGT": 8, "JST": 9, "AEST": 10, "AEDT": 11}


def seconds(clock: str) -> float:
    """`1:02:03.5` or `02:03` in seconds."""
    total = 0.0
    for part in clock.replace("：", ":").replace(",", ".").split(":"):
        total = total * 60 + float(part)
    return round(total, 3)


def time_of_day(clock: str, noon: str | None) -> float:
    total = seconds(clock) * (1 if len(re.findall("[:：]", clock)) == 2 else 60)
    return total % 43_200 + (43_200 if noon.lower() == "p" else 0) if noon else total


def from_epoch(number: float) -> datetime | None:
    """Seconds or milliseconds since 1970: between 2001 and 2100 the two cannot be confused."""
    for value in (number, number / 1000):
        if 1e9 <= value < 4.1e9:
            return datetime.fromtimestamp(value, UTC)
    return None


def localise(moment: datetime | None, time_zone: tzinfo | None) -> datetime | None:
    if moment is None or time_zone is None:
        return moment
    if moment.tzinfo is None:
        return moment.replace(tzinfo=time_zone)
    return moment.astimezone(time_zone) if moment.tzinfo is UTC else moment


def find_moment(text: str) -> datetime | None:
    """The date in a header line or a file name, with its time and zone where they follow it.

    A date alone is its midnight. One with no year, or with two readings, is not guessed.
    """
    text = unicodedata.normalize("NFKC", text[-500:])
    try:
        if (stamp := _STAMP.search(text)) and stamp["hour"]:
            return _stamped(stamp)
        for pattern in _DAYS:
            if match := pattern.search(text):
                day = _day(match)
                return day and _at_time(day, text[match.end() :])
        return _stamped(stamp) if stamp else None
    except ValueError:  # The 30th of February, or 25 o'clock.
        return None


def starts_with_date(text: str) -> bool:
    if not _ANY_YEAR.search(text):
        return False
    text = re.sub(r"^[A-Za-z]{3,9}, ", "", text)
    return any(pattern.match(text) for pattern in _DAYS)


def _stamped(stamp: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = (
        int(stamp[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    zone = UTC if stamp["hour"] and (stamp["before"] or stamp["after"]) else None
    return datetime(year, month, day, hour, minute, second, tzinfo=zone)


def _day(match: re.Match[str]) -> datetime | None:
    if "one" in match.re.groupindex:
        month, day = sorted((int(match["one"]), int(match["other"])))
        if day <= 12 and day != month:
            return None
    else:
        name, day = match["month"], int(match["day"])
        month = int(name) if name.isdigit() else _MONTHS.index(name[:3].lower()) + 1
    return datetime(int(match["year"]), month, day)  # noqa: DTZ001


def _at_time(day: datetime, rest: str) -> datetime:
    if not (time := _TIME.match(rest)):
        return day
    hour, minute, second = (int(time[part] or 0) for part in ("hour", "minute", "second"))
    noon = (time["noon"] or "").lower()
    if noon == "p" or time["half"] in ("下午", "晚上") or (time["half"] == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif noon == "a" or time["half"] in ("上午", "凌晨"):
        hour %= 12
    if hour > 23 or minute > 59 or second > 59:
        return day
    return day.replace(hour=hour, minute=minute, second=second, tzinfo=_zone(time, rest))


def _zone(time: re.Match[str], rest: str) -> tzinfo | None:
    if time["sign"]:
        # "10:00-11:00" is when the meeting ended, not an offset.
        if time["sign"] == "-" and not (time["second"] or re.search("^T|GMT|UTC", time[0])):
            return None
        offset = timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
        # Naming it keeps a stated +00:00 apart from UTC, which is converted.
        return timezone(offset if time["sign"] == "+" else -offset, "stated")
    name = time["zone"] or ""
    if name in ("Z", "UTC", "GMT"):
        return UTC
    if name == "CST" and re.search("分钟|小时|秒", rest):  # Feishu's header.
        return timezone(timedelta(hours=8))
    return timezone(timedelta(hours=_ZONES[name])) if name in _ZONES else None
