from importlib import import_module

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.module_loading import autodiscover_modules


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import triggers

        pre_migrate.connect(triggers.before_migrating, sender=self)
        post_migrate.connect(triggers.after_migrating, sender=self)
        connection_created.connect(_without_jit)
        autodiscover_modules("jobs")
        import_module("core.passwords")  # This package's own job.


def _without_jit(connection: BaseDatabaseWrapper, **signal: object) -> None:
    """On large tables PostgreSQL would compile a page's query, which takes longer than running it."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
