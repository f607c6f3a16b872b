"""The one message that Celery carries: "this queue may have work".

It names no row, so the job is chosen by priority when a thread is free, and a backlog that was
announced first cannot get ahead of today's calls. It may be lost or come twice.
"""

import threading

import structlog
from celery import current_app
from django.conf import settings
from kombu.exceptions import OperationalError

DRAIN_TASK = "countersign.drain"

log = structlog.get_logger(__name__)

worker_in_process = threading.Event()


def nudge(queue: str) -> None:
    if settings.BROKER_URL == "memory://" and not worker_in_process.is_set():
        return  # That broker reaches no other process; the worker's sweep will find the row.
    try:
        current_app.send_task(DRAIN_TASK, args=[queue], queue=queue)
    except OperationalError:
        log.warning("broker unreachable", queue=queue)
