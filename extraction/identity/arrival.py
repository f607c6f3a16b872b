"""Everything that can be said of a call's people before anyone has looked at it."""

from extraction.identity import hosts, sides
from extraction.speakers import Speaker


def identified(speakers: list[Speaker], host: str, domains: list[str]) -> list[Speaker]:
    addresses = [each.email for each in speakers if each.email and each.email.lower() == each.name.lower()]
    names = hosts.names_of(filter(None, [host, *addresses]))
    speakers = sides.joined(speakers, names)
    if host:
        speakers = sides.with_host(speakers, host, names.get(host, ""))
    return settled(speakers, domains)


def settled(speakers: list[Speaker], domains: list[str]) -> list[Speaker]:
    return sides.completed(sides.by_domain(speakers, domains))
