"""Cards, national ids, bank accounts, codes and phone numbers: known by their form, or by their label."""

import re
from collections.abc import Iterator
from itertools import pairwise

import phonenumbers
from stdnum import iban, luhn
from stdnum.iso7064 import mod_11_2

from extraction.redaction.digits import Run, digits_of, runs
from extraction.redaction.labels import is_next_to_label, label_of
from extraction.redaction.spans import BREAK, Kind, Span

_CARD = re.compile(
    r"4\d{12}|3[0689]\d{12}|3[47]\d{13}|(?:2[2-7]|3[0-9]|[4-6]\d)\d{14}|(?:4\d|6\d|9[45])\d{15,17}"
)
_CARD_GROUPS = {(4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 4, 3)}
_RESIDENT_ID = re.compile(r"[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])\d{3,4}")
_CHECK_LETTER = re.compile(r"[ ,-]?(?:x(?![a-z])|叉)")
# It starts at the check digits and looks back, since digits are rarer than letters.
_IBAN = re.compile(
    r"[0-9][0-9](?:(?<=(?<![a-z\d])(?P<country>[a-z]{2})..)|(?<=(?<![a-z\d])(?P<spaced>[a-z]{2}) ..))"
    r"(?=(?P<rest>(?:[ -]?[a-z\d]){11,30}))"
)
_ROUND = re.compile(r"[1-9]\d{0,5}000|(?:19|20)\d\d")
_PHONE_REGIONS = ("US", "CN", "GB")
_TURN_END = re.compile(BREAK)
_CLAUSE_END = re.compile(rf"[{BREAK},\n]|\. ")
_LONGEST = 19


def numbers(text: str, *, phones: bool) -> Iterator[Span]:
    """In lower-case text."""
    yield from _ibans(text)
    secrets: dict[str, Kind] = {}
    others = []
    for run in runs(text):
        found = list(_classified(run, text, phones))
        if not found:
            others.append(run)
        for part, kind in found:
            secrets[digits_of(part)] = kind
            yield from _spans(part, kind, text)
    for run in others:  # A number that is read back has no label of its own.
        if (
            (repeated := secrets.get(digits := digits_of(run)))
            and len(digits) > 3
            and not _ROUND.fullmatch(digits)
        ):
            yield from _spans(run, repeated, text)


def _classified(run: Run, text: str, phones: bool) -> Iterator[tuple[Run, Kind]]:
    start, end, digits = run[0].start, run[-1].end, digits_of(run)
    formed = list(_well_formed(run, text))
    label = label_of(text, start, end, len(digits))
    # Too long for its label, it may be a code and then something else: "482913, 5000 is the price".
    head = _split(run, text, _CLAUSE_END)[0]
    if not (label or formed) and head != run and (label := label_of(text, start, end, len(digits_of(head)))):
        run = head
    if label is None:
        yield from formed
        if phones and not formed:
            yield from ((part, Kind.PHONE) for part in _phones(run, text))
    elif label.kind is None:
        # One long order number in ten passes a card's check. It is a card's only if grouped as one.
        if len(run) > 1 or not is_next_to_label(text, start):
            yield from formed
    elif formed:
        yield run, formed[0][1]
    elif (phones or label.kind is not Kind.PHONE) and not _is_quantity(run, label.kind, text):
        yield run, label.kind


def _is_quantity(run: Run, kind: Kind, text: str) -> bool:
    """ "Our code was 5000 then", "the bank account is 1,250,400". A code, though, may be written 482,913."""
    if len(run) > 1:
        return False
    if "," in text[run[0].start : run[0].end] and kind not in (Kind.CODE, Kind.PASSWORD):
        return True
    if _ROUND.fullmatch(digits := run[0].digits):
        return digits.endswith("00000") or not is_next_to_label(text, run[0].start)
    return False


def _well_formed(run: Run, text: str) -> Iterator[tuple[Run, Kind]]:
    """A card's number may run straight on into its expiry date, so parts of the run are tried too."""
    first = 0
    while first < len(run):
        length, longest = 0, None
        for last in range(first, min(first + _LONGEST, len(run))):
            if (length := length + len(run[last].digits)) > _LONGEST:
                break
            part = run[first : last + 1]
            if length >= 9 and (kind := _form(part, text, opens=first == 0, closes=last == len(run) - 1)):
                longest = part, kind
        if longest:
            yield longest
        first += len(longest[0]) if longest else 1


def _form(run: Run, text: str, *, opens: bool, closes: bool) -> Kind | None:
    sizes = tuple(len(group.digits) for group in run)
    if sizes == (3, 2, 4):
        gaps = {text[before.end : after.start] for before, after in pairwise(run)}
        return Kind.ID if gaps == {"-"} or (opens and closes and ", " not in gaps) else None
    if not (len(run) == 1 or sizes in _CARD_GROUPS or (opens and (closes or max(sizes) <= 2))):
        return None
    digits = digits_of(run)
    if _RESIDENT_ID.fullmatch(digits):
        # A misheard digit spoils the check, so eighteen digits with a birthday inside are enough.
        lettered = _CHECK_LETTER.match(text, run[-1].end) or mod_11_2.is_valid(f"{digits}X")
        if len(digits) == 18 or lettered:
            return Kind.ID
    if not _CARD.fullmatch(digits) or all(_is_amount_or_year(group.digits) for group in run):
        return None
    return Kind.CARD if luhn.is_valid(digits) or (sizes == (4, 4, 4, 4) and opens and closes) else None


def _is_amount_or_year(digits: str) -> bool:
    return len(digits) < 8 and bool(re.fullmatch(r"[1-9]\d*0|20\d\d", digits))


def _ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text):
        start = text.rfind(match["country"] or match["spaced"], 0, match.start())
        # The pattern runs on into the next words, so each place where one ends is tried.
        for word in re.finditer(r"[a-z\d]+", match["rest"]):
            end = match.end() + word.end()
            if end - start >= 15 and _is_iban(text[start:end]):
                yield Span(start, end, Kind.BANK)
                break


def _is_iban(text: str) -> bool:
    """One phrase in 97 passes the check, as "by 30 June …" may. An account is mostly digits."""
    return sum(map(str.isdigit, text)) >= 8 and iban.is_valid(text, check_country=False)


def _phones(run: Run, text: str) -> list[Run]:
    if _is_phone(run, text):
        return [run]
    parts = _split(run, text, _CLAUSE_END)
    return [part for part in parts if len(parts) > 1 and _is_phone(part, text)]


def _is_phone(run: Run, text: str) -> bool:
    digits, sizes = digits_of(run), tuple(len(group.digits) for group in run)
    if not 8 <= len(digits) <= 15 or all(_is_amount_or_year(group.digits) for group in run):
        return False
    if text.endswith(("+", "plus "), 0, run[0].start) or sizes in ((3, 3, 4), (1, 3, 3, 4)):
        return True
    counting = len(run) > 5 and "456789" in digits
    return len(digits) >= 10 and not counting and _is_in_service(digits)


def _is_in_service(digits: str) -> bool:
    try:
        return any(phonenumbers.is_valid_number(phonenumbers.parse(digits, each)) for each in _PHONE_REGIONS)
    except phonenumbers.NumberParseException:
        return False


def _split(run: Run, text: str, at: re.Pattern[str]) -> list[Run]:
    parts = [run[:1]]
    for before, group in pairwise(run):
        if at.search(text, before.end, group.start):
            parts.append([])
        parts[-1].append(group)
    return parts


def _spans(run: Run, kind: Kind, text: str) -> Iterator[Span]:
    for part in _split(run, text, _TURN_END):
        start, end = part[0].start, part[-1].end
        if kind is Kind.ID and (letter := _CHECK_LETTER.match(text, end)):
            end = letter.end()
        if text.endswith("+", 0, start) or (text.endswith("(", 0, start) and ")" in text[start:end]):
            start -= 1
        yield Span(start, end, kind)
