"""Building blocks for the plain values that pass between packages. Nothing here needs Django."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class Phrase(Value):
    """A sentence for a person, kept as template and parameters so that each reader gets their language.

    Write `phrase("Promised for %(words)s: no date set", words=...)` with a literal template:
    `make messages` collects those for translation.
    """

    template: str
    params: dict[str, str] = {}

    def __str__(self) -> str:
        return self.template % self.params


def phrase(template: str, /, **params: object) -> Phrase:
    return Phrase(template=template, params={name: str(value) for name, value in params.items()})


class Explained(Exception):
    """An error whose reason is fit to show to the person who caused it."""

    def __init__(self, reason: Phrase) -> None:
        super().__init__(reason)
        self.reason = reason
