"""How a request to another system can go wrong. Each kind says what is known of its effect.

Only a refusal quotes the other system, whose words can repeat a call's: the rest may be stored anywhere.
"""

from core.values import Explained, Phrase


class RemoteError(Explained):
    pass


class NotTaken(RemoteError):
    """It had no effect, and may succeed later: no connection, a rate limit, a locked record."""

    def __init__(self, reason: Phrase, after: float | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Throttled(NotTaken):
    """It was not even made, because a rate limit that another request met is still in force."""


class Unanswered(RemoteError):
    """It may have had its effect, or may have it yet: a timeout, a dropped reply, a 5xx."""


class Refused(RemoteError):
    """It had no effect, and would be refused again."""


class Missing(Refused):
    """The record is not there."""


class Denied(Refused):
    """The credentials lack a scope or a right."""


class SignedOut(RemoteError):
    """The CRM does not accept the credentials, so every request would fail."""
