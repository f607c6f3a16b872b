"""A conversation as a test drives it: through the real job, review and outbox."""

import json
from dataclasses import dataclass

from django.core import mail
from django.utils import timezone

from core import jobs
from core.models import Job, User
from review import decisions
from support import conversations, transcript
from support.agent import journal
from support.agent.events import ToolReturned
from support.agent.history import History
from support.models import Conversation, Customer
from tests.stand_ins.model import Say

CUSTOMER = Customer(id="C-7", name="Tom Ruiz", email="tom@buyer.example", phone="+14155550123")


def search(query="service unreachable", **more):
    return "search_knowledge_base", {"query": query, "category": None, **more}


def ticket(**changes):
    fields = {"title": "Service is down", "description": "Since 9:00.", "priority": "urgent"}
    return "create_ticket", {**fields, "customer_id": None, "assigned_team": "engineering", **changes}


def notify(**changes):
    fields = {"recipient": "engineering", "channel": "email", "message": "A customer is down."}
    return "send_notification", {**fields, "ticket_id": None, **changes}


def use(*calls, **options):
    return Say(calls=list(calls), **options)


def with_the_number(template):
    """A model that repeats the last ticket number that a tool gave it."""
    return lambda request: template.format(request.text.rsplit('"ticket_number": "', 1)[1].split('"')[0])


def sent_mail():
    return [(message.to[0], message.body) for message in mail.outbox]


def let_time_pass():
    """Whatever was put off is due."""
    Job.objects.update(run_at=timezone.now())
    jobs.run_due()


@dataclass
class Talk:
    id: int
    reviewer: User

    @property
    def conversation(self):
        return Conversation.objects.get(pk=self.id)

    @property
    def status(self):
        return self.conversation.status

    @property
    def history(self):
        return History([event for _, event in journal.read(self.conversation)])

    @property
    def results(self):
        return [each.result for each in self.history.of(ToolReturned)]

    @property
    def told(self):
        return [each.text for each in transcript.messages(self.conversation) if each.author != "customer"]

    @property
    def actions(self):
        return list(self.conversation.actions.order_by("pk"))

    def write(self, message):
        conversations.add_message(self.conversation, message, actor=self.reviewer)
        jobs.run_due()

    def approve(self, position=0, **edits):
        action = self.actions[position]
        decisions.approve(action, actor=self.reviewer, version=action.version, edits=edits)
        jobs.run_due()

    def reject(self, position=0, note=""):
        action = self.actions[position]
        decisions.reject(action, actor=self.reviewer, version=action.version, reason="duplicate", note=note)
        jobs.run_due()


def offered(request, tool):
    """A tool's properties, whatever the wire format."""
    found = next(each for each in request.body["tools"] if f'"name": "{tool}"' in json.dumps(each))
    found = found.get("function", found)
    return (found.get("parameters") or found["input_schema"])["properties"]
