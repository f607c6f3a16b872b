"""python -m benchmarks.load NAME. The last line is the result, as JSON."""

import argparse
import json
import os
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from benchmarks.queue import scratch_installation
from benchmarks.servers import Postgres, Redis


def main() -> None:
    options = _options()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        postgres = redis = None
        if not options.sqlite:
            postgres = stack.enter_context(Postgres(kept_in=options.keep and folder / "postgres"))
            redis = stack.enter_context(Redis())
        stack.enter_context(scratch_installation(str(folder), postgres.url() if postgres else None))
        from benchmarks.load.site import Site  # Only now are there settings for the models.

        site = stack.enter_context(Site(postgres, redis, options))
        load_before = os.getloadavg()[0]
        result = import_module(f"benchmarks.load.{options.name}").run(site, options)
    print(json.dumps({**result, "load_average_before": round(load_before, 1)}))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load")
    names = parser.add_subparsers(dest="name", required=True)

    def add(name: str, purpose: str, **defaults: float) -> argparse.ArgumentParser:
        one = names.add_parser(name, help=purpose, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        one.add_argument("--actions", type=int, default=0, help="stored beforehand, over a year")
        one.add_argument("--keep", type=_folder, help="a folder in which the database is kept, to use again")
        one.add_argument("--workers", type=int, default=2, help="worker processes")
        one.add_argument("--in-flight", type=int, default=32, help="model requests, over all workers")
        one.add_argument("--model-seconds", type=float, default=0, help="how long the model takes")
        if name != "chaos":
            one.add_argument("--sqlite", action="store_true", help="`serve` alone, with no other server")
        if "calls" in defaults:
            one.add_argument("--calls", type=int, help="how many are sent")
        one.set_defaults(sqlite=False, **defaults)
        return one

    add("calls", "calls a second, from the API to the queue", calls=1440, model_seconds=4)
    reviewers = add("reviewers", "decisions while calls arrive", calls=120, model_seconds=4, actions=10**6)
    reviewers.add_argument("--reviewers", type=int, default=20, help="each decides every 2 s")
    pages = add("pages", "every list, search and chart page", actions=10**6)
    pages.add_argument("--times", type=int, default=20, help="how often each is asked for")
    pages.add_argument("--only", default="", help="a regular expression for the addresses to time")
    add("memory", "the memory of each process, idle and as calls go by", calls=10_000, in_flight=4)
    add("chaos", "calls and writes while workers and servers are killed", calls=2000, in_flight=8)
    return parser.parse_args()


def _folder(name: str) -> Path:
    return Path(name).resolve()


if __name__ == "__main__":
    main()
