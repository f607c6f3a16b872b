"""How long the checks take: on an hour of talk, beside LangExtract; on ten hours; and on hostile text.

python -m benchmarks.checks_speed meetings.jsonl

LangExtract comes with the `benchmark` extra. Without it, its line is left out.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from benchmarks.checks_data import AN_HOUR, STARTED_AT, read_meetings, talk, task
from extraction.call import Call, Turn
from extraction.checks import check_actions
from extraction.offline import propose

PROMISES = [
    ("send", "the revised quote for the three warehouses", "by Friday"),
    ("book", "the security review with your IT team", "tomorrow"),
    ("share", "the list of pilot users", "on Monday"),
    ("draft", "the statement of work", "by the end of the month"),
    ("email", "the SOC 2 report and the penetration test summary", "today"),
    ("set up", "a sandbox for the finance team", "within three business days"),
    ("ship", "fifteen badge readers to the Dayton office", "on Thursday"),
    ("update", "the order form with the new billing address", "by March 20th"),
    ("prepare", "a migration plan for the customer records", "in two weeks"),
    ("forward", "the case study from the hotel group", "this afternoon"),
]
MISQUOTED = 3

# Each is repeated to fill a call, a quote and a title.
HOSTILE = {
    "one word": "a",
    "one number": "9",
    "digits and commas": "1,000,",
    "digits and slashes": "3/4.",
    "number words": "one hundred and ",
    "apostrophes": "a'",
    "open brackets": "[<(",
    "dots and dashes": "...--",
    "spaces": " ",
    "tiny sentences": "Ok. ",
    "one promise, repeated": "I'll send the quote Friday. ",
    "the same, unpunctuated": "i'll send the quote friday and ",
    "conditions": "if the quote, ",
    "dates": "friday the 13th of ",
    "requests": "can you send the quote? ",
    "amounts": "the total is 55k ",
    "links": "a.b-c@",
    "Chinese promises": "我周五把报价发给您",
    "Chinese numbers": "五万五千",
}
HOSTILE_LENGTH = 20_000  # characters


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path)
    meetings = read_meetings(parser.parse_args().meetings)
    calls = [with_promises(talk(meetings, AN_HOUR, Random(seed))) for seed in range(7)]
    actions = [_task(*promise, misquoted=n < MISQUOTED) for n, promise in enumerate(PROMISES)]
    check_actions(calls[0], actions)  # loads the languages, once in a process
    hour = median(milliseconds(partial(check_actions, call, actions)) for call in calls)
    print(f"all checks, {len(actions)} actions, {MISQUOTED} misquoted, {AN_HOUR:,} words: {hour:.1f} ms")
    if find_spec("langextract"):
        aligning = median(milliseconds(aligner(call, actions), runs=1) for call in calls)
        print(f"LangExtract {version('langextract')}, locating the same quotes: {aligning:.0f} ms")
    longer = [with_promises(talk(meetings, 10 * AN_HOUR, Random(seed))) for seed in range(3)]
    day = median(milliseconds(partial(check_actions, call, actions)) for call in longer)
    print(f"all checks, {10 * AN_HOUR:,} words: {day:.0f} ms, {day / hour:.1f} times as long")
    print(f"offline extractor, {AN_HOUR:,} words: {milliseconds(partial(propose, calls[0])):.0f} ms")
    print(f"hostile text, {HOSTILE_LENGTH:,} and {10 * HOSTILE_LENGTH:,} characters, checks | offline:")
    for name, piece in HOSTILE.items():
        print(f"  {name:24}", " | ".join(growth(work, piece) for work in (_check_hostile, _propose_hostile)))


def with_promises(turns: list[Turn]) -> Call:
    """Spreads the promises evenly through other talk."""
    step = len(turns) // len(PROMISES)
    for n, promise in reversed(list(enumerate(PROMISES))):
        said = Turn(speaker="Maya Chen", text="I'll {} {} {}.".format(*promise))
        turns[n * step : n * step] = [said, Turn(speaker="Tom Ruiz", text="Great, thanks.")]
    return Call.model_validate({"started_at": STARTED_AT, "turns": turns})


def milliseconds(work: Callable[[], object], runs: int = 3) -> float:
    """Processor time, which other programs disturb less than the clock's."""
    times = []
    for _ in range(runs):
        started = process_time()
        work()
        times.append(1_000 * (process_time() - started))
    return median(times)


def aligner(call: Call, actions: list[dict[str, object]]) -> Callable[[], object]:
    from langextract.data import Extraction
    from langextract.resolver import Resolver

    text = "\n".join(turn.text for turn in call.turns)
    quotes = [action["evidence"][0] for action in actions if isinstance(action["evidence"], list)]
    return lambda: list(Resolver().align([Extraction("task", quote) for quote in quotes], text, 0, 0))


def growth(work: Callable[[str, int], object], piece: str) -> str:
    short, long = (milliseconds(partial(work, piece, n * HOSTILE_LENGTH), runs=1) for n in (1, 10))
    return f"{short:5.0f} ms, {long:5.0f} ms (x{long / short:4.1f})"


def _task(verb: str, thing: str, due: str, *, misquoted: bool) -> dict[str, object]:
    quote = f"I'll {verb} {thing.replace('the', 'our', 1) if misquoted else thing} {due}."
    return task(f"{verb} {thing}", "Maya Chen", quote, due)


def _hostile_call(piece: str, length: int) -> Call:
    text = f"I'll send the quote Friday {piece * (length // len(piece))}"
    turns = [{"speaker": "Maya Chen", "text": text}, {"speaker": "Tom Ruiz", "text": "Yes."}]
    return Call.model_validate({"started_at": STARTED_AT, "opportunity": {}, "turns": turns})


def _check_hostile(piece: str, length: int) -> object:
    line = piece * (990 // len(piece))
    actions = [
        task("Send the quote", "Maya Chen", "I'll send the quote Friday", "Friday"),
        task(line, line, line, line),
        task("Send the quote", "Maya Chen", f"{line} zzz {line}", None),
    ]
    return check_actions(_hostile_call(piece, length), actions)


def _propose_hostile(piece: str, length: int) -> object:
    return propose(_hostile_call(piece, length))


if __name__ == "__main__":
    main()
