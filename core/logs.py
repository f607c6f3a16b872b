import logging
import traceback

import structlog
from structlog.typing import ExcInfo


def formatter(as_json: bool) -> logging.Formatter:
    return structlog.stdlib.ProcessorFormatter(
        processors=[
            structlog.stdlib.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.processors.ExceptionRenderer(_frames_only),
            structlog.processors.JSONRenderer() if as_json else structlog.dev.ConsoleRenderer(colors=False),
        ]
    )


def _frames_only(exc_info: ExcInfo) -> str:
    """Where it failed, and with what kind of error. An error's message can quote a call."""
    kind, _, frames = exc_info
    return f"{''.join(traceback.format_tb(frames))}{kind.__module__}.{kind.__qualname__}"
