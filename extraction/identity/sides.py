"""Joining a call's speakers to addresses, and deciding their sides. Plain functions of values."""

import re
from collections.abc import Mapping, Sequence, Set

from extraction.checks.spelling import words
from extraction.identity import labels
from extraction.speakers import Speaker

PUBLIC_MAIL = frozenset(
    [
        "gmail.com",
        "googlemail.com",
        "outlook.com",
        "hotmail.com",
        "live.com",
        "yahoo.com",
        "icloud.com",
        "me.com",
        "aol.com",
        "proton.me",
        "qq.com",
        "foxmail.com",
        "163.com",
        "126.com",
        "139.com",
        "sina.com",
    ]
)


def is_ours(address: str, domains: Sequence[str]) -> bool:
    theirs = address.rpartition("@")[2].lower()
    return any(theirs == ours or theirs.endswith(f".{ours}") for ours in domains)


def by_domain(speakers: list[Speaker], domains: Sequence[str]) -> list[Speaker]:
    """Our domain makes a seller. Another makes a buyer, unless the call says otherwise, as of a partner."""
    return [
        each.model_copy(update={"side": "seller" if is_ours(each.email, domains) else each.side or "buyer"})
        if each.email and domains
        else each
        for each in speakers
    ]


def with_host(speakers: list[Speaker], address: str, name: str) -> list[Speaker]:
    """The host is on the call, on our side: under their address, their name or "me", or else in silence."""
    listed = [each for each in speakers if (each.email or "").lower() == address]
    name = next((each.name for each in listed if not _is_nameless(each)), name or address)
    found = [each for each in speakers if _is_host(each, address, name)]
    if not found:
        return [*speakers, Speaker(label=name, name=name, side="seller", email=address)]
    host = {"name": name, "side": "seller", "email": address}
    has_me = any(labels.means_host(each.label) for each in found)
    return [
        each.model_copy(update=host) if each in found else _as_buyer(each) if has_me else each
        for each in speakers
    ]


def joined(speakers: list[Speaker], names: Mapping[str, str]) -> list[Speaker]:
    """An invitation lists tom.ruiz@acme.example and the transcript says Tom Ruiz: they are one person.

    `names` are what the CRM calls each address. A fit counts only where it is the only one, both ways.
    """
    nameless = {each.label: each for each in speakers if _is_nameless(each)}
    unaddressed = [each for each in speakers if not each.email]
    fits = {
        label: [each for each in unaddressed if _fits(each.name, label.lower(), names.get(label.lower(), ""))]
        for label in nameless
    }
    claimed = [each.label for found in fits.values() for each in found]
    pairs = {
        found[0].label: nameless[label]
        for label, found in fits.items()
        if len(found) == 1 and claimed.count(found[0].label) == 1
    }
    people = []
    for each in speakers:
        if other := pairs.get(each.label):
            people.append(each.model_copy(update={"email": other.email, "side": each.side or other.side}))
        elif each not in pairs.values():
            known = each.label in nameless and names.get(each.label.lower())
            people.append(each.model_copy(update={"name": known}) if known else each)
    return people


def completed(speakers: list[Speaker]) -> list[Speaker]:
    """A label that was given a participant's name is that participant, with their address and side."""
    addressed: dict[str, dict[str, Speaker]] = {}
    for each in speakers:
        if each.email:
            addressed.setdefault(each.name, {})[each.email.lower()] = each
    people = []
    for each in speakers:
        namesakes = list(addressed.get(each.name, {}).values())
        is_same = not each.email and len(namesakes) == 1 and each.side in (None, namesakes[0].side)
        people.append(namesakes[0].model_copy(update={"label": each.label}) if is_same else each)
    return people


def without_doubles(speakers: list[Speaker], spoken: Set[str | None]) -> list[Speaker]:
    """Someone who was listed under their name, and spoke under another label, is one person."""
    heard = {(each.name, each.email) for each in speakers if each.label in spoken}
    return [each for each in speakers if each.label in spoken or (each.name, each.email) not in heard]


def _is_host(speaker: Speaker, address: str, name: str) -> bool:
    if speaker.email:
        return speaker.email.lower() == address
    is_namesake = speaker.side != "buyer" and labels.spelling(speaker.name) == labels.spelling(name)
    return is_namesake or labels.means_host(speaker.name)


def _as_buyer(speaker: Speaker) -> Speaker:
    is_other_end = not speaker.side and labels.means_other_end(speaker.name)
    return speaker.model_copy(update={"side": "buyer"}) if is_other_end else speaker


def _is_nameless(speaker: Speaker) -> bool:
    return speaker.name.lower() == (speaker.email or "").lower()


def _fits(name: str, address: str, known_as: str) -> bool:
    said = words(name)
    if not said:
        return False
    if known_as:
        return said == words(known_as)
    first, last = said[0], said[-1]
    mailbox = re.sub(r"[._-]", "", address.partition("@")[0])
    return mailbox in {first, "".join(said), first + last, last + first, first[0] + last}
