import pytest

from core import jobs
from review import policies
from support import conversations
from support.knowledge import articles
from support.knowledge.articles import Draft
from support.models import SupportOptions
from support.workflows.support import SUPPORT
from tests.stand_ins.model import WIRES
from tests.support.talk import CUSTOMER, Talk

ARTICLES = {
    "outage": (
        "The service is unreachable",
        "troubleshooting",
        "Switch the app to offline mode. Error E-502.",
    ),
    "export": ("Export jobs", "product_use", "Open Jobs and choose Export. See https://help.example/export."),
    "sso": ("Set up single sign-on", "configuration", "Paste your SAML metadata under Settings."),
    "mima": ("重置密码", "product_use", "在登录页点击「忘记密码」，链接一小时内有效。"),
}


@pytest.fixture
def knowledge(db):
    drafts = [(slug, Draft(title=t, category=c, body=b)) for slug, (t, c, b) in ARTICLES.items()]
    articles.import_all(drafts, actor=None)


@pytest.fixture
def teams(db):
    stored = [
        {"name": name, "email": f"{name}@vendor.example"} for name in ("support", "engineering", "finance")
    ]
    stored[1]["phone"] = "+14155550199"
    SupportOptions.objects.create(pk=1, stored_teams=stored)


@pytest.fixture
def talk(knowledge, teams, reviewer):
    """`talk(message)` starts a conversation, and runs it as far as it goes."""

    def start(message="My service is suddenly unreachable, urgent!", customer=CUSTOMER, workflow=SUPPORT):
        conversation = conversations.start(workflow, message, customer, actor=reviewer)
        jobs.run_due()
        return Talk(conversation.pk, reviewer)

    return start


@pytest.fixture(params=WIRES)
def any_model(request, db, settings, model_server):
    """The scripted model on each wire format, which also checks each request against that format's rules."""
    settings.MODEL = model_server.settings(request.param)
    yield model_server
    assert model_server.refusals == []


@pytest.fixture
def set_mode(admin):
    return lambda action_type, mode: policies.set_policy(action_type, actor=admin, mode=mode)
