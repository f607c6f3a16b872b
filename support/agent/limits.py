"""When the agent must stop, and leave the conversation to a person."""

from core.values import Phrase, phrase
from support.agent.events import ModelAnswered, ModelFailed
from support.agent.history import History

MOST_ITERATIONS = 10
MOST_FRUITLESS = 3
MOST_CALLS_AT_ONCE = 8
MOST_MODEL_FAILURES = 4
MOST_SECONDS_UNAVAILABLE = 120

OUT_OF_ITERATIONS = phrase("It had no answer after %(limit)s iterations.", limit=MOST_ITERATIONS)


def iterations(history: History) -> int:
    return len(history.of(ModelAnswered, history.turn_start))


def before_asking(history: History) -> Phrase | None:
    if iterations(history) >= MOST_ITERATIONS:
        return OUT_OF_ITERATIONS
    if _fruitless_run(history) >= MOST_FRUITLESS:
        return phrase("It made no progress in %(limit)s iterations.", limit=MOST_FRUITLESS)
    return None


def before_running(history: History) -> Phrase | None:
    """Judges the calls of the answer that has just arrived."""
    latest = history.after_last(ModelAnswered) - 1
    calls = history.calls_since(min(history.turn_start, latest))
    new = [call for call in calls if call.ref.answer == latest]
    if new and iterations(history) >= MOST_ITERATIONS:
        return OUT_OF_ITERATIONS
    if len(new) > MOST_CALLS_AT_ONCE:
        return phrase("It asked for more than %(limit)s tools at once.", limit=MOST_CALLS_AT_ONCE)
    earlier = {call.signature for call in calls if call.ref.answer < latest}
    if any(call.signature in earlier for call in new):
        return phrase("It repeated a tool call.")
    return None


def failures(history: History) -> list[ModelFailed]:
    return history.of(ModelFailed, history.after_last(ModelAnswered))


def stays_unavailable(history: History) -> bool:
    failed = failures(history)
    return (
        len(failed) >= MOST_MODEL_FAILURES or sum(each.seconds for each in failed) > MOST_SECONDS_UNAVAILABLE
    )


def _fruitless_run(history: History) -> int:
    """How many answers in a row have brought only errors, or results that the model already had."""
    run, known = 0, list[object]()
    for at in range(history.turn_start, len(history.events)):
        if isinstance(history.events[at], ModelAnswered):
            results = [each for call in history.calls if call.ref.answer == at for each in call.results]
            new = [each.result for each in results if not each.is_error and each.result not in known]
            run, known = 0 if new else run + 1, known + new
    return run
