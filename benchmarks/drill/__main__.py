"""python -m benchmarks.drill [--crm NAME] [--writes N] [--no-look-up]. A missed target exits with 1."""

import argparse
import json
import os
import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

import django

from benchmarks.drill.faults import Saboteur
from benchmarks.servers import Postgres, Redis
from core.environment import Environment
from tests.stand_ins.crm import desks


def main() -> int:
    options = _options()
    with ExitStack() as stack:
        desk = _crm(options.crm, stack)
        if options.key_field:
            desk.server.add_key_field()
        saboteur = stack.enter_context(Saboteur(desk.url, options.seed, options.timeout))
        _configure(options, desk, saboteur, stack)
        django.setup()
        from benchmarks.drill import running  # Only now are there settings for its models.

        tally = running.run(desk, saboteur, options)
    print(json.dumps({**vars(options), **asdict(tally), "passed": tally.passed}, indent=2))
    return 0 if tally.passed else 1


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drill")
    crms = ["hubspot", "salesforce", "bottlecrm", "real-bottlecrm"]
    parser.add_argument("--crm", choices=crms, default="hubspot", help="a stand-in, except for the last")
    parser.add_argument("--writes", type=int, default=1000, help="in whole twenties")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--timeout", type=float, default=2, help="of a request; the other waits follow it")
    parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL and Redis")
    parser.add_argument(
        "--key-field", action="store_true", help="give HubSpot or Salesforce the unique field"
    )
    parser.add_argument("--no-look-up", action="store_true", help="resend blindly, to see the drill fail")
    options = parser.parse_args()
    if options.key_field and "bottlecrm" in options.crm:
        parser.error("BottleCRM has no unique field")
    return options


def _crm(name: str, stack: ExitStack) -> Any:
    if name != "real-bottlecrm":
        desk = stack.enter_context(desks.stand_in(name))
        if name == "hubspot":
            desk.server.search_lag = 2
        return desk
    from tests.live import local_crm

    if not local_crm.install():
        raise SystemExit("BottleCRM needs Python 3.12 or newer, or micromamba to install it.")
    return desks.BottleDesk(*stack.enter_context(local_crm.serving()))


def _configure(options: argparse.Namespace, desk: Any, saboteur: Saboteur, stack: ExitStack) -> None:
    """An installation of its own, whatever the environment and `.env` say. The workers inherit it."""
    for name in list(os.environ):
        if name.startswith(("COUNTERSIGN_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
            del os.environ[name]
    Environment.model_config["env_file"] = None
    settings = {
        **desk.options,
        "data_dir": stack.enter_context(tempfile.TemporaryDirectory()),
        "crm_url": saboteur.url,
        "crm_timeout_seconds": options.timeout,
        "crm_settle_seconds": 3 * options.timeout,
        "lease_seconds": 2 * options.timeout,
        "log_level": "ERROR",
    }
    os.environ.update({f"COUNTERSIGN_{name.upper()}": str(value) for name, value in settings.items()})
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if not options.sqlite:
        broker = stack.enter_context(Redis())
        os.environ.update(DATABASE_URL=stack.enter_context(Postgres()).url(), REDIS_URL=broker.url())
        saboteur.empty_broker = broker.flush


if __name__ == "__main__":
    raise SystemExit(main())
