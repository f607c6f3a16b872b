"""Everything in a text transcript that is not speech: markup, the header, notices and a tool's notes."""

import re
from collections import Counter

from extraction.readers import vocabulary as words
from extraction.readers.draft import is_finished
from extraction.readers.header import heading_of
from extraction.readers.speakers import LABEL, could_be_name
from extraction.readers.turn_lines import TIME_ALONE, Opening

_BOLD = re.compile(r"(\*\*|__)(?=\S)(.{1,300}?)\1")
_ITALIC = re.compile(r"^([*_])([^*_]{1,300})\1(?=[:：\s]|$)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_LINK = re.compile(r"\[([^\[\]]{1,100})\]\((?:https?://|mailto:|#)[^\s()]{0,500}\)| ?\{#[^{}]{1,80}\}")
_FENCE = re.compile(r"^```(?:\w{1,12}$)?|```$")
_BULLET = re.compile(r"(?:[-*+•>]|\d{1,4}[.)]) +")
_MARKDOWN_HEADING = re.compile(r"#{1,6} ")
# Fathom's marks sit inside the speech, which may go on after the link.
_FATHOM_MARK = re.compile(
    r"(?:ACTION ITEM|BOOKMARK|HIGHLIGHT|SCREEN SHARING):.{0,500}?WATCH: ?https?://[!-~]+"
    r"|^(?:ACTION ITEM|BOOKMARK|HIGHLIGHT):.*"
)
_SENTENCE = re.compile(
    r"(?: [a-z']+\b.{0,40}?){2}|[\u3400-\u9fff]{6}(?<!公司)$"
)  # Rather than a field's value.
_LONGEST_LIST = 12  # More labelled lines than this under "Action items" are the call going on.


def tidy(raw_lines: list[str]) -> list[str]:
    """The lines without Markdown, and with the tools' notices blanked."""
    lines = [line.strip() for line in raw_lines]
    if any(
        line.startswith(("**", "__", "# ", "##", "```", "- **", "> **", "*")) or "](" in line
        for line in lines
    ):
        lines = [_unmarked(line) for line in lines]
    plain = [_BULLET.sub("", line, count=1) if _BULLET.match(line) else line for line in lines]
    if plain != lines and _is_listed(lines, plain):
        lines = plain
    lines = [_FATHOM_MARK.sub("", line).strip() if ":" in line else line for line in lines]
    return ["" if not line or _is_notice(line) else line for line in lines]


def _is_listed(lines: list[str], plain: list[str]) -> bool:
    """Whether the whole conversation is a list, rather than some notes on it."""
    listed = Counter(line != bare for line, bare in zip(lines, plain, strict=True) if _is_turn(bare))
    return listed[True] > 3 * listed[False] and not any(TIME_ALONE.search(line[-12:]) for line in lines[:50])


def _unmarked(line: str) -> str:
    line = _LINK.sub(lambda link: link[1] or "", _FENCE.sub("", line))
    line = _ESCAPE.sub(r"\1", _ITALIC.sub(r"\2", _BOLD.sub(r"\2", line))).strip()
    bare = line.lstrip("# ")
    return bare if TIME_ALONE.search(bare[-12:]) or words.NOTICE.fullmatch(bare[:200]) else line


def _is_turn(line: str) -> bool:
    return bool((label := LABEL.match(line)) and could_be_name(label["name"]))


def _is_notice(line: str) -> bool:
    return len(line) < 300 and bool(words.NOTICE.fullmatch(line) or words.MEET_FOOTER.fullmatch(line))


class Page:
    """A transcript's lines, sorted into `header` (text) and `body` (indices). The rest are notes."""

    def __init__(self, lines: list[str], openings: dict[int, Opening]) -> None:
        self.lines = lines
        self.openings = dict(openings)
        self.header: list[str] = []
        self.body: list[int] = []
        self.begins_in_notes = False
        self._drop_above_heading()
        self._drop_header_fields()
        self._sort()
        self._keep_unnamed_opening()
        self._drop_footer()

    def _drop_above_heading(self) -> None:
        """Whatever stands above a "Transcript" heading is not the transcript, however much it looks it."""
        last = max(self.openings, default=0)
        notes = False
        spoken = 0
        for index, line in enumerate(self.lines[:last]):
            notes = (
                notes or self._heads(index, words.NOTES_HEADING) or self._heads(index, words.TOPIC_HEADING)
            )
            spoken += not notes and index in self.openings and self._sounds_spoken(index)
            if spoken > 1:  # The call has begun, so this would be someone saying the word.
                return
            if line and self._heads(index, words.TRANSCRIPT_HEADING):
                self.openings = {at: opening for at, opening in self.openings.items() if at > index}

    def _drop_header_fields(self) -> None:
        """ "Region: EMEA" above the first turn has the shape of a turn."""
        counts = Counter(opening.name for opening in self.openings.values())
        fields = []
        for index, opening in self.openings.items():
            if opening.time or not opening.text or self._sounds_spoken(index):
                break
            if (counts[opening.name] > 1 or _SENTENCE.search(opening.text)) and not self._beside_field(index):
                break
            fields.append(index)
        if len(fields) < len(self.openings):
            for index in fields:
                del self.openings[index]

    def _beside_field(self, index: int) -> bool:
        """Whether the line is in a short paragraph with a known field, as "Customer: Acme" may be."""
        nearby = self.lines[index : index + 8]
        if "" not in nearby:
            return False
        above = self.lines[max(index - 1, 0) : index]
        return any(LABEL.match(line) and not _is_turn(line) for line in above + nearby[: nearby.index("")])

    def _sounds_spoken(self, index: int) -> bool:
        opening = self.openings[index]
        return bool(opening.time or words.SPOKEN.search(opening.text[-300:]))

    def _heads(self, index: int, heading: re.Pattern[str]) -> bool:
        line = self.lines[index]
        if (
            not line
            or index in self.openings
            or line[-1] in ".?。？"
            or not heading.fullmatch(heading_of(line))
        ):
            return False
        # Right under a speaker's name it is what they said.
        return not ((above := self.openings.get(index - 1)) and not above.text)

    def _sort(self) -> None:
        last = max(self.openings, default=-1)
        in_notes = False
        skip_until = 0
        for index, line in enumerate(self.lines):
            if not line or index < skip_until:
                continue
            if index in self.openings or (index < last and self._is_time_mark(index)):
                self.begins_in_notes |= in_notes and not self.body
                in_notes = False
                self.body.append(index)
            elif self._opens_notes(index, last):
                in_notes, skip_until = True, self._end_of_list(index)
            elif not self.body:
                in_notes = in_notes and not self._resumes_header(index)
                self.header += [] if in_notes else [line]
            elif not in_notes and not _MARKDOWN_HEADING.match(line):
                self.body.append(index)

    def _keep_unnamed_opening(self) -> None:
        """A recording that starts late may begin with words that have no speaker, and no header."""
        above = [index for index in range(self.body[0] if self.body else 0) if self.lines[index]]
        lines = [self.lines[index] for index in above]
        if all(
            is_finished(line) and words.ADDRESSED.search(line) and not LABEL.match(line) for line in lines
        ):
            self.header, self.body = [], above + self.body

    def _is_time_mark(self, index: int) -> bool:
        return bool(TIME_ALONE.fullmatch(self.lines[index])) and any(
            at in self.openings for at in range(index + 1, index + 5)
        )

    def _opens_notes(self, index: int, last: int) -> bool:
        line = self.lines[index]
        set_off = not self.body or not self.lines[index - 1] or line.startswith("#")
        if self._heads(index, words.NOTES_HEADING) or self._heads(index, words.TOPIC_HEADING):
            return set_off or index > last or self._end_of_list(index) > last
        if ((above := self.openings.get(index - 1)) and not above.text) or not (label := LABEL.match(line)):
            return False
        closing = index > last and set_off
        if words.NOTES_HEADING.fullmatch(heading_of(label["name"])):
            return set_off or (index > last and label["name"].upper().startswith("AI"))
        return closing and bool(words.TOPIC_HEADING.fullmatch(label["name"]))

    def _resumes_header(self, index: int) -> bool:
        heading = heading_of(
            label["name"] if (label := LABEL.match(self.lines[index])) else self.lines[index]
        )
        if words.PEOPLE_KEY.fullmatch(heading) or words.TRANSCRIPT_HEADING.fullmatch(heading):
            return True
        return bool(label and words.DATE_KEY.fullmatch(heading))

    def _end_of_list(self, heading: int) -> int:
        """Where a list such as "Ana: send the quote" ends, if one stands right under this heading."""
        if not self._heads(heading, words.NOTES_HEADING):
            return heading
        items, end = 0, heading + 1
        while end < len(self.lines):
            if (opening := self.openings.get(end)) and not opening.time:
                items += 1
            elif self.lines[end] or (items and not self.body):
                break
            if items > _LONGEST_LIST:
                return heading
            end += 1
        is_whole_call = not self.body and items == len(self.openings)
        return heading if is_whole_call else end

    def _drop_footer(self) -> None:
        """Fields such as "Duration: 30 min", in a paragraph of their own below the last turn."""
        for position in reversed(range(len(self.body))):
            index = self.body[position]
            if index in self.openings:
                return
            label = LABEL.match(self.lines[index])
            is_field = label and any(
                key.fullmatch(label["name"]) for key in (words.OTHER_KEY, words.DATE_KEY)
            )
            if is_field and not self.lines[index - 1]:
                del self.body[position:]
