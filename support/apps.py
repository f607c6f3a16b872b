import pkgutil
from importlib import import_module

from django.apps import AppConfig


class SupportConfig(AppConfig):
    name = "support"

    def ready(self) -> None:
        from support import workflows

        for module in pkgutil.iter_modules(workflows.__path__):
            import_module(f"{workflows.__name__}.{module.name}")
