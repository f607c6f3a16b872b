"""What `countersign doctor` says of the database, the broker and the workers."""

from collections.abc import Iterator

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from kombu.exceptions import OperationalError
from redis import RedisError

from config.celery import app
from core.commands import ensure_migrated
from core.models import Heartbeat, Job
from core.values import phrase
from crm_sync.health import Check

BROKER_SECONDS = 5


def database() -> Check:
    name, is_ready = connection.settings_dict["NAME"], False
    try:
        ensure_migrated()
    except CommandError as error:
        detail = phrase("%(problem)s", problem=error)
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        detail = (
            phrase("%(name)s cannot be opened (%(cause)s). Restore a backup.", name=name, cause=cause)
            if connection.vendor == "sqlite"
            else phrase("PostgreSQL cannot be used (%(cause)s). Start it, or mend DATABASE_URL.", cause=cause)
        )
    else:
        is_ready = True
        detail = phrase("%(kind)s is up to date: %(name)s", kind=connection.display_name, name=name)
    return Check(name="Database", ok=is_ready, detail=detail)


def broker() -> Iterator[Check]:
    if settings.BROKER_URL == "memory://":
        detail = phrase("Jobs run inside `countersign serve`. Set REDIS_URL for separate workers.")
        yield Check(name="Broker", ok=True, detail=detail)
        return
    limits = {"socket_timeout": BROKER_SECONDS, "socket_connect_timeout": BROKER_SECONDS}
    try:
        with app.connection_for_write(transport_options=limits) as redis:
            redis.ensure_connection(max_retries=0)
    except (OperationalError, RedisError):
        detail = phrase("Redis does not accept the connection. Start it, or mend REDIS_URL.")
        yield Check(name="Broker", ok=False, detail=detail)
    else:
        yield Check(name="Broker", ok=True, detail=phrase("Redis accepts the connection."))


def workers() -> Iterator[Check]:
    idle = ", ".join(queue for queue in settings.JOB_THREADS if not Heartbeat.is_alive(queue))
    is_separate = settings.BROKER_URL != "memory://"
    if not idle:
        yield Check(name="Worker", ok=True, detail=phrase("Every queue has a worker."))
    elif is_separate or Heartbeat.objects.exists() or Job.objects.exists():
        detail = phrase(
            "No worker is running for %(queues)s. Start `countersign %(command)s`.",
            queues=idle,
            command="worker" if is_separate else "serve",
        )
        yield Check(name="Worker", ok=False, detail=detail)
    else:
        detail = phrase("Not started yet, and nothing waits. `countersign serve` starts one.")
        yield Check(name="Worker", ok=True, detail=detail)
