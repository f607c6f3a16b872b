import logging
import traceback
from typing import TextIO

import structlog
from structlog.typing import ExcInfo


def formatter() -> logging.Formatter:
    return structlog.stdlib.ProcessorFormatter(
        processors=[
            structlog.stdlib.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.dev.ConsoleRenderer(colors=False, exception_formatter=_frames_only),
        ]
    )


def _frames_only(log: TextIO, exc_info: ExcInfo) -> None:
    """Where it failed, and with what kind of error. An error's message can quote a call."""
    kind, _, frames = exc_info
    log.write(f"\n{''.join(traceback.format_tb(frames))}{kind.__module__}.{kind.__qualname__}")
