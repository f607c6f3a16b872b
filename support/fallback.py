"""What answers when no model is set up: the best articles, or else a proposed ticket. It says what it is."""

import json

from django.utils.translation import gettext

from extraction.providers import Completion, ToolCall
from review.kinds.call import one_line
from support import kinds, wording
from support.agent.events import CustomerWrote, ModelAnswered, Source, ToolReturned
from support.agent.history import Call, History
from support.knowledge import terms
from support.models import SupportOptions
from support.tools.search import LONGEST_QUERY, SearchKnowledgeBase

_FOR_A_PERSON = (wording.sounds_urgent, wording.wants_person, wording.is_about_billing)


def answer(history: History) -> Completion:
    start = history.after_last(CustomerWrote)
    said = [each.text for each in history.of(CustomerWrote)]
    tickets = [call for call in history.calls if call.request.name == kinds.CreateTicket.name]
    fresh = history.of(ToolReturned, history.after_last(ModelAnswered))
    news = [call for call in tickets if call.results[-1] in fresh and _status(call) != "pending"]
    if news:
        return _say(*map(_outcome, news))

    needs_person = any(is_so(said[-1]) for is_so in _FOR_A_PERSON)
    if not needs_person and not terms.asked(said[-1]):
        return _say(gettext("Describe what you need in a sentence, and I will look for an article."))
    if not history.calls_since(start):
        return _call(SearchKnowledgeBase.name, query=_subject(said)[:LONGEST_QUERY])
    sources = history.sources(start)
    if sources and not needs_person:
        return _say(*_offer(*sources))
    status = _status(tickets[-1]) if tickets else None
    has_worsened = wording.sounds_urgent(said[-1]) and not any(map(wording.sounds_urgent, said[:-1]))
    if status == "pending" and not has_worsened:
        return _say(_outcome(tickets[-1]))
    if status == "done" and not needs_person:
        return _say(_outcome(tickets[-1]), gettext("For another matter, write “open a ticket”."))
    return _ticket(said)


def _subject(said: list[str]) -> str:
    """The latest message about a problem. "That did not help" is about the one before it."""
    problems = (text for text in reversed(said) if terms.asked(text) and not wording.wants_person(text))
    return next(problems, said[-1])


def _ticket(said: list[str]) -> Completion:
    options, everything = SupportOptions.load(), "\n\n".join(said)
    is_urgent = wording.sounds_urgent(everything)
    wanted = "finance" if wording.is_about_billing(everything) else "engineering" if is_urgent else ""
    return _call(
        kinds.CreateTicket.name,
        title=one_line(_subject(said), 100),
        description=everything[-kinds.LONGEST_DESCRIPTION :],
        priority="urgent" if is_urgent else "medium",
        assigned_team=(options.team(wanted) or options.teams[0]).name,
    )


def _offer(best: Source, *others: Source) -> list[str]:
    text = best.text.replace("**", "")  # A reply is plain text.
    lines = [gettext("This article may help:") + f" [kb:{best.id}]", "", text, ""]
    if others:
        lines.append(" ".join([gettext("See also:"), *(f"[kb:{source.id}]" for source in others)]))
    return [*lines, gettext("If that does not answer it, write “open a ticket”.")]


def _status(call: Call) -> str:
    return str(call.results[-1].result.get("status"))


def _outcome(call: Call) -> str:
    match call.results[-1].result:
        case {"status": "done", "ticket_number": str(number)}:
            return gettext("Your ticket is %(number)s.") % {"number": number}
        case {"status": "done"}:
            return gettext("Your ticket has been filed.")
        case {"status": "pending"}:
            return gettext("Your ticket has not been filed yet.")
        case {"status": "unknown"}:
            return gettext("Your ticket may not have been filed. Our staff will check.")
    return gettext("No ticket was filed.")


def _say(*lines: str) -> Completion:
    return Completion(text="\n".join([gettext("Automatic reply, made without a language model."), *lines]))


def _call(tool: str, **arguments: str) -> Completion:
    call = ToolCall(id="fallback", name=tool, arguments=json.dumps(arguments, ensure_ascii=False))
    return Completion(tool_calls=[call])
