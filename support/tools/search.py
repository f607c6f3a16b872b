from typing import Literal

from django.db import OperationalError, connection
from pydantic import Field

from support.agent.events import Source
from support.agent.workflow import Arguments, Context, Lookup, Result, ToolUnavailable
from support.knowledge import passages

LONGEST_QUERY = 500
LONGEST_EXCERPT = 1500


class Search(Arguments):
    query: str = Field(
        min_length=1, max_length=LONGEST_QUERY, description="A few key words, in the customer's language"
    )
    category: Literal["product_use", "configuration", "troubleshooting", "billing"] | None = Field(
        None, description="Search only this category. Null searches them all"
    )


class Found(Result):
    articles: list[Source]

    def sources(self) -> list[Source]:
        return self.articles


class SearchKnowledgeBase(Lookup[Search]):
    name = "search_knowledge_base"
    description = (
        "Search the help articles. Returns up to three that fit, best first, or none if none does. "
        "It changes nothing, and runs at once."
    )
    arguments = Search
    result = Found

    def run(self, context: Context, arguments: Search) -> Found:
        from support.knowledge import index  # Every command loads the tools, and few need NumPy.

        try:
            found = index.search(arguments.query, arguments.category)
        except OperationalError as error:
            if not connection.is_usable():
                connection.close()  # The next try connects again.
            raise ToolUnavailable from error
        texts = [passages.excerpt(article.body, arguments.query, LONGEST_EXCERPT) for article in found]
        pairs = zip(found, texts, strict=True)
        return Found(articles=[Source(id=each.slug, title=each.title, text=text) for each, text in pairs])
