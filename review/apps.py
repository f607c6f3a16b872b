from importlib import import_module

from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        for kind in ("task", "deal", "follow_up", "nothing"):
            import_module(f"review.kinds.{kind}")
