from datetime import timedelta

from core import jobs
from crm_sync import outbox
from crm_sync.models import Delivery
from review.decisions import on_decision
from review.models import Decision
from support import erasure
from support.agent import loop
from support.agent.journal import ADVANCE
from support.models import Conversation

# In the queue whose threads are the limit on requests to the model.
jobs.job(ADVANCE, queue="extraction", max_attempts=4, on_dead=loop.give_up)(loop.advance)


@jobs.job("erase_expired_conversations", queue="background", every=timedelta(hours=1))
def erase_expired_conversations(lease: jobs.Lease) -> None:
    erasure.erase_expired()


@on_decision
def _wake_on_decision(decision: Decision) -> None:
    _wake(decision.action.scope)


@outbox.on_settled
def _wake_on_write(delivery: Delivery) -> None:
    _wake(delivery.scope)


def _wake(scope: str) -> None:
    if conversation_id := Conversation.id_in(scope):
        jobs.enqueue(ADVANCE, conversation_id)
