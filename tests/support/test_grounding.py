import pytest

from support.agent import grounding
from support.agent.events import CallRef, CustomerWrote, Source, ToolReturned
from support.agent.history import History
from tests.support.talk import search, use

CALL = CallRef(answer=0, position=0)
ARTICLE = Source(id="export", title="Export jobs", text="Error ERR-502? See https://help.example/export.")
SEARCHED = [
    CustomerWrote(text="Is ticket T-123 open?"),
    ToolReturned(call=CALL, result={"articles": [ARTICLE.model_dump()]}, sources=[ARTICLE]),
    ToolReturned(call=CALL, result={"error": "No link https://made.example/up"}, is_error=True),
]
FILED = [*SEARCHED, ToolReturned(call=CALL, result={"status": "done", "ticket_number": "T-12"})]


@pytest.mark.parametrize(
    "reply",
    [
        "Ticket T-123 is open.",
        "Ticket T-1 is open.",
        "I filed T-12 and T-13.",
        "Your ticket number is 48213.",
        "See ticket #77, please.",
        "Your ticket: **ABC-991**.",
        "Your case ID is 5566.",
        "Your reference number is ZX81.",
        "I opened a ticket for you, and its number is 884213.",
        "您的工单号是20260310001。",
        "已创建工单Ｔ－９９，请等待。",
        "Ticket T‑99 is open.",
        "Try this. [kb:restart]",
        "Try this.【kb：restart】",
        'See the article "Restart the router".',
        "请参考《重启指南》。",
        "See KB-204.",
        "See https://help.example/exp.",
        "See https://made.example/up",
        " ",
    ],
)
def test_what_no_tool_returned_is_withheld(reply):
    assert grounding.objection(reply, History(FILED))


@pytest.mark.parametrize(
    "reply",
    [
        "Your ticket is T-12.",
        "I have opened ticket #12, and mentioned ERR-502 in the ticket.",
        "已为您创建工单T-12，请等待。",
        "I opened the ticket 5 minutes ago. In that case 2 things help: use UTF-8 and SHA-256.",
        "The ticket is about the charge of $1,250.00 on 3 March.",
        "Choose Export [kb:export] or [KB: Export jobs], as the article “Export jobs” says.",
        "See https://help.example/export.",
    ],
)
def test_what_the_tools_returned_may_be_said(reply):
    assert grounding.objection(reply, History(FILED)) is None


@pytest.mark.parametrize(
    ("reply", "is_withheld"),
    [
        ("I've just opened an urgent ticket for you.", True),
        ("A support ticket has been created.", True),
        ("已为您创建紧急工单。", True),
        ("No ticket was opened.", False),
        ("I have not opened a ticket. Shall I open a ticket?", False),
        ("这次没有创建工单。", False),
    ],
)
def test_a_ticket_is_not_claimed_before_there_is_one(reply, is_withheld):
    assert bool(grounding.objection(reply, History(SEARCHED))) is is_withheld


def test_a_withheld_reply_goes_back_to_the_model_and_never_to_the_customer(any_model, talk):
    any_model.script(use(search(), text="Ticket T-5 is open."), "Ticket T-123 is open.", "Go offline.")

    assert talk().told == ["Go offline."]
    assert "returned the ticket number T-123" in any_model.requests[2].text
