from extraction.call import Call, Participant


class Speaker(Participant):
    """A participant, with the label that the file gave them. The label stays when they are renamed."""

    label: str


def speakers_of(call: Call) -> list[Speaker]:
    return [Speaker(label=person.name, **person.model_dump()) for person in call.participants]
