"""Invented articles, and customers' messages that the real agent then answers."""

import json
from pathlib import Path

from support import conversations
from support.knowledge import articles, files
from support.models import Article, Conversation, Customer
from support.workflows.support import SUPPORT

FOLDER = Path(__file__).parent


def load() -> None:
    if Article.objects.exists() or Conversation.objects.exists():
        return
    batch = files.read_all(files.files_in(FOLDER / "articles"), Article.Category.PRODUCT_USE)
    articles.import_all(batch.drafts, actor=None)
    for each in json.loads((FOLDER / "conversations.json").read_bytes()):
        conversations.start(SUPPORT, each["message"], Customer(**each["customer"]), actor=None)
