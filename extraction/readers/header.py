"""What the lines above the first turn say about the call: its title, its date and who was there."""

import re
from datetime import datetime

from extraction.call import Participant, Side
from extraction.readers import vocabulary as words
from extraction.readers.dates import find_moment, starts_with_date
from extraction.readers.draft import Draft
from extraction.readers.limits import MAX_NAME
from extraction.readers.speakers import LABEL, could_be_name, looks_like_name

EMAIL = re.compile(r"(?<![\w.+-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")

_DECORATION = re.compile(r"^\W+")
_MAX_LINES = 1_000
_TEAMS_TITLE = re.compile(r"-\d{8}_\d{6}(?:UTC)?-[^-]{1,40}$")
_TINGWU_DAY = re.compile(r"(?<!\d)([01]\d[0-3]\d)(?!\d).*_原文$")
_RECORDED = re.compile(r"recorded (?:on|at) ", re.IGNORECASE)
# The day of the export is not the day of the call.
_EXPORTED = re.compile(r"(?:export|download|generat|print)ed\b|export date|导出|下载", re.IGNORECASE)
_PERSON = re.compile(r"(?:[(（<][^()（）<>]{0,200}[)）>]|[^,;，；、])+")
_PERSON_WITH_COMMAS = re.compile(r"[^;；]+")
_AFTER_NAME = re.compile(r"[(（<]| [-–—] ")
_SIDES: dict[str, Side] = {"seller": "seller", "internal": "seller", "销售": "seller", "卖方": "seller"}
_SIDES |= {"buyer": "buyer", "external": "buyer", "customer": "buyer", "客户": "buyer", "买方": "buyer"}


def side_of(role: str | None) -> Side | None:
    return _SIDES.get((role or "").strip().casefold())


def heading_of(line: str) -> str:
    """A line without what marks it as a heading: `## 📖 Transcript:` is "Transcript"."""
    return _DECORATION.sub("", line, count=1).rstrip(":：】]=-* ") if len(line) < 60 else ""


def describe(draft: Draft, lines: list[str]) -> Draft:
    lines = [line.strip("#* \t")[:2000] for line in lines[:_MAX_LINES]]
    fields = [(match["name"], match["text"].strip('"')) for line in lines if (match := LABEL.match(line))]
    first = next((line for line in lines if line), "")
    first = next((line for line in lines if line.endswith(" - Transcript")), first)  # Below Gemini's notes.
    title = next((value for key, value in fields if words.TITLE_KEY.fullmatch(key)), None) or _as_title(first)
    draft.title = title and _TEAMS_TITLE.sub("", title).removesuffix("_原文").removesuffix(" - Transcript")
    draft.started_at = _moment(title or "", lines, fields)
    draft.people = _merged(draft, _people(lines, {cue.speaker for cue in draft.cues if cue.speaker}))
    return draft


def _as_title(line: str) -> str | None:
    key = match["name"] if (match := LABEL.match(line)) else heading_of(line)
    keys = (words.DATE_KEY, words.PEOPLE_KEY, words.OTHER_KEY, words.TRANSCRIPT_HEADING, words.TOPIC_HEADING)
    if any(pattern.fullmatch(key) for pattern in keys) or _RECORDED.match(line) or _EXPORTED.match(line):
        return None
    return None if starts_with_date(line) and not line.endswith("_原文") else line


def _moment(title: str, lines: list[str], fields: list[tuple[str, str]]) -> datetime | None:
    titled = find_moment(title)
    # Teams' date line is in a zone that it does not name, and Tingwu's may be the time of export.
    if titled and (_TEAMS_TITLE.search(title) or title.endswith("_原文")):
        return titled
    stated = " ".join(value for key, value in fields if words.DATE_KEY.fullmatch(key))
    dated = [line for line in lines if starts_with_date(line) or _RECORDED.match(line)]
    moment = next(filter(None, map(find_moment, [stated, *dated])), None)
    if moment and (day := _TINGWU_DAY.search(title)) and day[1] != f"{moment:%m%d}":
        return None
    if moment and titled and moment.date() == titled.date() and not (moment.hour or moment.minute):
        return titled
    return moment or titled


def _people(lines: list[str], speakers: set[str]) -> list[Participant]:
    entries: list[str] = []
    for index, line in enumerate(lines):
        if (match := LABEL.match(line)) and match["text"] and words.PEOPLE_KEY.fullmatch(match["name"]):
            entries += _split(match["text"])
        elif words.PEOPLE_KEY.fullmatch(heading_of(line)) and not entries:
            entries += _listed_below(lines[index + 1 :], speakers)
    # Splitting "Ruiz, Ana" at its comma makes two people of one.
    halves = {half.strip() for speaker in speakers if "," in speaker for half in speaker.split(",")}
    return [person for entry in entries if (person := _person(entry)) and person.name not in halves]


def _split(text: str) -> list[str]:
    text = re.sub(r",? and ", "; " if ";" in text else ", ", text)
    if re.fullmatch(r"[\u3400-\u9fff]{2,4}(?: [\u3400-\u9fff]{2,4})+", text):
        return text.split()
    return (_PERSON_WITH_COMMAS if re.search("[;；]", text) else _PERSON).findall(text)


def _listed_below(lines: list[str], speakers: set[str]) -> list[str]:
    """Meet and Otter list names on one line. Gong gives "Name, Title" lines under each company's name."""
    block = []
    for line in filter(None, lines):
        if words.TRANSCRIPT_HEADING.fullmatch(heading_of(line)) or LABEL.match(line):
            break
        block.append(line)
    if len(block) == 1:
        return _split(block[0].lstrip("-• "))
    first_names = {speaker.split()[0] for speaker in speakers}
    return [
        line.lstrip("-• ") if "(" in line.partition(",")[0] else line.lstrip("-• ").partition(",")[0]
        for line in block
        if line[0] in "-•" or "," in line or line.split()[0] in first_names
    ]


def _person(entry: str) -> Participant | None:
    email = match[0] if (match := EMAIL.search(entry)) else None
    name, *details = _AFTER_NAME.split(entry.strip(' ."[]'), maxsplit=1)
    if name.strip() != email:
        name = EMAIL.sub("", name)
    name = name.strip()
    if not name or len(name) > MAX_NAME or not (email or (could_be_name(name) and looks_like_name(name))):
        return None
    sides = {side for word in re.findall(r"\w+", EMAIL.sub("", "".join(details))) if (side := side_of(word))}
    # "Customer Success" is a job, not a side.
    stated = len(sides) == 1 and not re.search(
        r"(?i)(?:customer|internal|external) \w|(?:客户|销售)\w", entry
    )
    return Participant(name=name, email=email, side=sides.pop() if stated else None)


def _merged(draft: Draft, listed: list[Participant]) -> list[Participant]:
    people: dict[str, Participant] = {}
    for person in draft.people + listed:
        people.setdefault(person.name, person)
    return list(people.values())
