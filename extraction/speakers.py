from extraction.call import Call, Participant
from extraction.checks.people import People


class Speaker(Participant):
    """A participant, with the label that the file gave them. The label stays when they are renamed."""

    label: str


def speakers_of(call: Call) -> list[Speaker]:
    return [Speaker(label=person.name, **person.model_dump()) for person in everyone_on(call)]


def everyone_on(call: Call) -> list[Participant]:
    """Its participants, and each speaker who is none of them, as a call in JSON need not list any."""
    names = {person.name for person in call.participants}
    labels = dict.fromkeys(turn.speaker for turn in call.turns if turn.speaker and turn.speaker not in names)
    if not labels:
        return call.participants
    listed = People(call.model_copy(update={"turns": []}))
    return [*call.participants, *(Participant(name=label) for label in labels if not listed.named(label))]


def with_sides(people: list[Participant], sellers: list[str]) -> list[Participant]:
    """Those whom `sellers` name are ours and the rest are buyers, unless it names none of these people."""
    ours = [person for name in sellers if (person := _named(people, name))]
    if not ours:
        return people
    return [
        person.model_copy(update={"side": "seller" if person in ours else person.side or "buyer"})
        for person in people
    ]


def _named(people: list[Participant], name: str) -> Participant | None:
    """By full name or address, or else by a first name that only one of them has."""
    words = name.casefold().split()
    exact = [
        each for each in people if words in (each.name.casefold().split(), [(each.email or "").casefold()])
    ]
    found = exact or [each for each in people if each.name.casefold().split()[:1] == words]
    return found[0] if words and len(found) == 1 else None
