"""The steps of a scripted model."""

from dataclasses import dataclass, field


@dataclass
class Say:
    """An answer. `finish` is `stop`, `length`, `refusal`, or a wire format's own word."""

    text: str | dict = ""
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments: a dict, or raw text."""
    finish: str = "stop"
    thinking: str = ""
    """Sent as the wire format's reasoning, which the server then demands back beside the tool calls."""
    input_tokens: int | None = None
    """By default, about what a real tokenizer counts."""
    output_tokens: int = 20
    cached_tokens: int = 0
    reports_usage: bool = True


class Use(Say):
    """An answer that calls one tool."""

    def __init__(self, name, arguments, **options):
        super().__init__(calls=[(name, arguments)], **options)


@dataclass
class Fail:
    """An error, in the shape of the wire format that was asked."""

    status: int
    code: str | None = None
    message: str = "Something went wrong."
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Exactly this body: text as it is, anything else as JSON."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Hang:
    """Silence, then a dropped connection."""

    seconds: float = 0
