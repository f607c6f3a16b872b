"""The ways in which a request to change something is turned down. Pages and the API show the reason."""

from core.values import Explained


class Invalid(Explained):
    """What was asked for makes no sense as it stands."""


class Forbidden(Explained):
    """This person's role does not allow it."""


class Conflict(Explained):
    """Someone or something else got there first."""


class TooMany(Explained):
    """A limit of rate has been reached. The same request will do later."""


def status_of(error: Explained) -> int:
    if isinstance(error, TooMany):
        return 429
    if isinstance(error, Conflict):
        return 409
    return 403 if isinstance(error, Forbidden) else 422
