"""The knowledge base's search beside plain BM25 on real support questions, and its speed at scale.

The questions are HINT3's (Haptik, ODbL): NAME_train.csv and NAME_test.csv, with `sentence` and `label`.
An intent's training phrasings are its article, under the intent's name.
"""

import argparse
import csv
import logging
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path

import bm25s
from django.core.management import call_command
from django.db import transaction

from benchmarks.queue import scratch_installation
from benchmarks.servers import Postgres

OUT_OF_SCOPE = "NO_NODES_DETECTED"
WORDS_IN_AN_ARTICLE = 200
RARE_WORDS = 50_000

Search = Callable[[str], list[str]]
Articles = dict[str, tuple[str, str]]
"""Title and text, by label."""


def main() -> None:
    logging.getLogger("bm25s").setLevel(logging.WARNING)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--articles", type=int, default=10_000, help="how many the timed search has; 0 skips it"
    )
    parser.add_argument("--postgres", action="store_true", help="use a scratch PostgreSQL, not SQLite")
    options = parser.parse_args()
    sets = {
        path.name.removesuffix("_train.csv"): (
            rows(path),
            rows(path.with_name(path.name.replace("_train", "_test"))),
        )
        for path in sorted(options.folder.glob("*_train.csv"))
    }
    if not sets:
        parser.error(f"{options.folder} has no *_train.csv")

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="countersign-knowledge-"))
        database = stack.enter_context(Postgres()).url() if options.postgres else None
        stack.enter_context(scratch_installation(folder, database))
        call_command("migrate", verbosity=0)
        print("| Set | Search | Top-1 | Top-3 | Out of scope rejected |\n| --- | --- | --- | --- | --- |")
        for name, (train, test) in sets.items():
            articles = articles_of(train)
            print(f"| {name} | plain BM25 | {quality(plain_bm25(articles), test)} |")
            with countersign(articles) as search:
                print(f"| {name} | Countersign | {quality(search, test)} |")
        if options.articles:
            phrasings = [sentence for train, _ in sets.values() for sentence, _label in train]
            questions = [sentence for _, test in sets.values() for sentence, _label in test]
            speed(made_up(options.articles, phrasings), questions)


def rows(path: Path) -> list[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [(row["sentence"], row["label"]) for row in csv.DictReader(file)]


def articles_of(train: list[tuple[str, str]]) -> Articles:
    phrasings = defaultdict(list)
    for sentence, label in train:
        phrasings[label].append(sentence)
    return {label: (label.replace("_", " "), "\n".join(lines)) for label, lines in phrasings.items()}


def plain_bm25(articles: Articles) -> Search:
    """bm25s with its defaults. It returns nothing only where no word matches."""
    labels, index = list(articles), bm25s.BM25()
    texts = ["\n".join(article) for article in articles.values()]
    index.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)

    def search(question: str) -> list[str]:
        [words] = bm25s.tokenize(question, return_ids=False, show_progress=False)
        scores = Counter(dict(zip(labels, index.get_scores(words), strict=True))) if words else Counter()
        return [label for label, score in scores.most_common(3) if score > 0]

    return search


@contextmanager
def countersign(articles: Articles) -> Iterator[Search]:
    """The product's own search, over articles that are gone again afterwards."""
    from support.knowledge import index
    from support.knowledge.articles import Draft, import_all

    drafts = [(label, Draft(title=t, category="product_use", body=b)) for label, (t, b) in articles.items()]
    with transaction.atomic():
        import_all(drafts, actor=None)
        yield lambda question: [article.slug for article in index.search(question)]
        transaction.set_rollback(True)


def quality(search: Search, test: list[tuple[str, str]]) -> str:
    """A question in scope that gets nothing counts as a miss."""
    answers = [(search(question), label) for question, label in test]
    inside = [(found, label) for found, label in answers if label != OUT_OF_SCOPE]
    shares = [
        [found[:1] == [label] for found, label in inside],
        [label in found for found, label in inside],
        [not found for found, label in answers if label == OUT_OF_SCOPE],
    ]
    return " | ".join(f"{statistics.mean(hits):.1%} of {len(hits)}" for hits in shares)


def made_up(count: int, phrasings: list[str]) -> Articles:
    """Words drawn by Zipf's law. The commonest are the questions' own, which is the hard case."""
    draw = random.Random(0)
    words = [word for word, _ in Counter(" ".join(phrasings).lower().split()).most_common()]
    words += [
        "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=draw.randint(5, 10))) for _ in range(RARE_WORDS)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def text(length: int) -> str:
        return " ".join(draw.choices(words, cum_weights=weights, k=length))

    return {f"article-{number}": (text(6), text(WORDS_IN_AN_ARTICLE)) for number in range(count)}


def speed(articles: Articles, questions: list[str]) -> None:
    started = time.perf_counter()
    with countersign(articles) as search:
        print(f"\nImported {len(articles):,} articles in {time.perf_counter() - started:.1f} s.")
        times: dict[str, list[float]] = {"Elapsed": [], "This process's CPU": []}
        for question in questions:
            before = time.perf_counter(), time.process_time()
            search(question)
            after = time.perf_counter(), time.process_time()
            for taken, start, end in zip(times.values(), before, after, strict=True):
                taken.append((end - start) * 1000)
    for clock, taken in times.items():
        cuts = statistics.quantiles(taken, n=100, method="inclusive")
        print(
            f"{clock}, {len(taken):,} searches: p50 {cuts[49]:.1f} ms, p95 {cuts[94]:.1f}, p99 {cuts[98]:.1f}"
        )


if __name__ == "__main__":
    main()
