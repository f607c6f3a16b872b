"""The job that takes a conversation as far as it can go.

Each pass reads the stored steps in a transaction and does all that needs no waiting. Asking the model and
running a look-up happen outside it, and their outcome is stored before anything follows from it. So the job
can end at any point, for an approval or by a crash, and the next one goes on from the last step.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import structlog
from django.utils import timezone

from core import jobs
from core.errors import Invalid
from core.values import Phrase, phrase
from extraction.providers import ModelError
from support.agent import actions, asking, calls, handover, limits, notices
from support.agent.actions import Standing
from support.agent.events import ActionProposed, AgentStopped, CustomerWrote, ToolReturned
from support.agent.history import Call
from support.agent.journal import ADVANCE, Journal
from support.agent.workflow import WORKFLOWS, Arguments, Context, Effect, Lookup, ToolError, Workflow
from support.models import Conversation, SupportOptions

Work = Callable[[], None]

log = structlog.get_logger(__name__)


class _Silenced(Exception):
    """A person has taken the conversation over, or erased it."""


def advance(lease: jobs.Lease) -> None:
    with suppress(_Silenced), structlog.contextvars.bound_contextvars(conversation=int(lease.subject)):
        while work := _Loop(lease).next_work():
            work()


def give_up(subject: str, why: Phrase) -> None:
    """The job itself keeps failing. The customer still gets a person."""
    journal = Journal(int(subject))
    if not journal.conversation.is_closed_to_agent and not journal.history.last(AgentStopped):
        handover.begin(journal, why)
        jobs.enqueue(ADVANCE, subject)


@dataclass(frozen=True)
class _Loop:
    lease: jobs.Lease

    def next_work(self) -> Work | None:
        with self._journal() as journal:
            workflow = WORKFLOWS.get(journal.conversation.workflow)
            if workflow and not journal.history.last(AgentStopped):
                return self._run_calls(journal, workflow) or self._ask_or_rest(journal, workflow)
            return _hand_over(journal, phrase("Its workflow no longer exists."))

    @contextmanager
    def _journal(self) -> Iterator[Journal]:
        with self.lease.atomic():
            journal = Journal(int(self.lease.subject))
            if journal.conversation.is_closed_to_agent:
                raise _Silenced
            yield journal

    def _run_calls(self, journal: Journal, workflow: Workflow) -> Work | None:
        for call in journal.history.calls:
            if call.results or call.action_id:
                continue
            context = _context(journal)
            try:
                tool, arguments = calls.understand(workflow, context, call)
                if isinstance(tool, Lookup):
                    return partial(self._look_up, tool, context, call, arguments)
                _propose(journal, tool, context, call, arguments)
            except (ToolError, Invalid) as error:
                journal.add(calls.failure(call, str(error)))
                known = workflow.tool(call.request.name)  # An unknown name is the model's own text.
                log.info("tool call", tool=known and known.name, outcome="error")
        return None

    def _ask_or_rest(self, journal: Journal, workflow: Workflow) -> Work | None:
        standings = actions.standings(journal.conversation)
        _report_outcomes(journal, standings)
        history = journal.history
        if not history.unread or any(not call.results for call in history.calls):
            return _rest(journal, [each for each in standings.values() if each.phase != "settled"])
        if why := limits.before_asking(history):
            return _hand_over(journal, why)
        journal.update(status=Conversation.Status.RUNNING)
        return partial(self._ask, workflow, _context(journal))

    def _look_up(self, tool: Lookup[Any], context: Context, call: Call, arguments: Arguments) -> None:
        returned = calls.look_up(tool, context, call, arguments)
        with self._journal() as journal:
            journal.add(returned)
        outcome = "error" if returned.is_error else "done"
        log.info("tool call", tool=tool.name, outcome=outcome, tries=returned.tries)

    def _ask(self, workflow: Workflow, context: Context) -> None:
        started = time.monotonic()
        try:
            answer = asking.ask(workflow, context)
        except ModelError as error:
            with self._journal() as journal:
                wait = asking.keep_failure(journal, error, started)
            raise jobs.Postpone(wait) from None
        with self._journal() as journal:
            asking.keep(journal, answer)


def _context(journal: Journal) -> Context:
    return Context(journal.conversation, journal.history, SupportOptions.load())


def _propose(journal: Journal, tool: Effect[Any], context: Context, call: Call, arguments: Arguments) -> None:
    action = actions.propose(
        journal.conversation,
        tool.name,
        arguments.model_dump(mode="json"),
        tool.propose(context, arguments),
        urgent=tool.is_urgent(context, arguments),
    )
    journal.add(ActionProposed(call=call.ref, action_id=action.pk))
    log.info("tool call", tool=tool.name, outcome="proposed", action=action.pk)


def _report_outcomes(journal: Journal, standings: dict[int, Standing]) -> None:
    """A customer who writes again is answered, so the model then hears of what is still pending too."""
    is_asked = any(isinstance(event, CustomerWrote) for event in journal.history.unread)
    for call in journal.history.calls:
        if call.action_id is None:
            continue
        standing = standings[call.action_id]
        if standing.phase != "settled" and (call.results or not is_asked):
            continue
        result = standing.result
        if not call.results or call.results[-1].result != result:
            journal.add(ToolReturned(call=call.ref, result=result))
            log.info("tool call", tool=call.request.name, outcome=result["status"], action=call.action_id)


def _rest(journal: Journal, unsettled: list[Standing]) -> Work | None:
    if not unsettled:
        journal.update(status=Conversation.Status.ANSWERED)
    elif said := notices.of_waiting({each.phase for each in unsettled}, journal.history):
        notices.give(journal, said)
        journal.update(status=Conversation.Status.WAITING)
    return _look_again(unsettled)


def _hand_over(journal: Journal, why: Phrase) -> Work | None:
    if not journal.history.last(AgentStopped):
        handover.begin(journal, why)
    ticket = actions.standings(journal.conversation)[journal.history.of(AgentStopped)[-1].action_id]
    handover.report(journal, ticket)
    return _look_again([ticket])


def _look_again(standings: list[Standing]) -> Work | None:
    """Decisions and writes wake the job. For what only time changes, it wakes itself."""
    times = [each.until for each in standings if each.until]

    def postpone() -> None:
        raise jobs.Postpone((min(times) - timezone.now()).total_seconds())

    return postpone if times else None
