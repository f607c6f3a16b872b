from importlib import import_module

from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        for listening in ("samples.collecting", "sets", "replays", "suspension"):
            import_module(f"evaluation.{listening}")
