"""An article's text: as a page, and cut down to what bears on a question."""

import textwrap

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from support.knowledge import terms

GAP = "[…]"

# No raw HTML and no script links. A picture would be fetched from another site, so it becomes a link.
_markdown = MarkdownIt("js-default").disable("image")


def as_html(body: str) -> SafeString:
    return SafeString(_markdown.render(body))


def excerpt(body: str, question: str, room: int) -> str:
    """The whole text if it fits, or else the part around the paragraph that best matches the question."""
    if len(body) <= room:
        return body
    pieces = [
        piece
        for paragraph in body.split("\n\n")
        for piece in textwrap.wrap(paragraph, room // 2, replace_whitespace=False)
    ] or [""]
    asked = set(terms.asked(question))
    best = max(range(len(pieces)), key=lambda at: len(asked & terms.counted(pieces[at]).keys()))
    start, end, left = best, best + 1, room - len(pieces[best])
    while end < len(pieces) and len(pieces[end]) + 2 <= left:
        left, end = left - len(pieces[end]) - 2, end + 1
    while start and len(pieces[start - 1]) + 2 <= left:
        left, start = left - len(pieces[start - 1]) - 2, start - 1
    return "\n\n".join([*[GAP][:start], *pieces[start:end], *[GAP][: len(pieces) - end]])
