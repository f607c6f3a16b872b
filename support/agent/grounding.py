"""Whether words for a customer rest on what the tools returned. No database, clock or network."""

import json
import re
import unicodedata

from core.values import Phrase, phrase
from support.agent.events import Source, ToolReturned
from support.agent.history import History

LONGEST_REPLY = 8000

CITATION = re.compile(r"[\[【] ?(?:kb|article) ?[:：] ?([^\]】\n]{1,200}?) ?[\]】]", re.IGNORECASE)

_FLAGS = re.IGNORECASE | re.ASCII  # So that a Chinese character ends a word.
_ID = r"(?=[A-Z-]{0,20}\d)[A-Z\d]+(?:-[A-Z\d]+)*"
_AMOUNT = r"[\w-]|[.,:]\d|\s?(?:%|(?:business|working|minute|hour|day|week)s?\b|个|分钟|小时|天|号[前之])"
_TICKET = r"(?:\bticket|工单|单号|\b(?:case|incident|reference|tracking)(?= ?(?:#|number|no\b|id\b|is\b)))"
_LEAD_IN = r"(?:[\s:#*`(\"'“]|number\b|no\b\.?|id\b|is\b|reference\b|编号|号码?|为|是){0,12}"
_TICKET_NUMBER = re.compile(rf"{_TICKET}{_LEAD_IN}({_ID})(?!{_AMOUNT})", _FLAGS)
_LIKE_A_TICKET = re.compile(r"\b((?:T|TK|TKT|TICKET|CASE|INC|SR|REQ)-\d[\w-]*)", _FLAGS)
_BESIDE_A_TICKET = re.compile(r"\b([A-Z]{1,8}-?\d{2,}[\w-]*|\d{5,})\b|#(\d+)", re.ASCII)
_SENTENCE = re.compile(r"[^。!?\n]+?(?:[。!?\n]|\.\s|$)")
_TICKET_CLAIM = re.compile(
    r"\b(?:I|we)(?:'ve| have)? (?:(?:just|now|also|already) )*"
    r"(?:opened|created|filed|raised|logged|submitted) (?:[\w-]+ ){0,4}ticket"
    r"|\b(?:an?|your|the) (?:[\w-]+ ){0,2}ticket (?:has been|was|is) (?:now )?(?:open|created|filed|raised)"
    r"|已经?(?:[为帮给][您你])?(?:创建|提交|建立|开)[^,。\n]{0,8}工单|工单已经?(?:创建|提交|建立)",
    _FLAGS,
)
_NAMED_ARTICLES = [
    re.compile(
        r"(?:\b(?:article|guide)(?: titled| called)?|文章)[\s:*]{0,4}[\"“「]([^\"”」\n]{1,200})", _FLAGS
    ),
    re.compile(r"《([^》\n]{1,200})》"),
    re.compile(r"\b(KB-?\d+)", _FLAGS),
    re.compile(r"\barticle[\s:#]{1,3}(\d+|[a-z\d]+(?:-[a-z\d]+)+)", _FLAGS),
]
_LINK = re.compile(r"(?:https?://|\bwww\.)[^\s<>()\[\]\"'*`\u3000-\u9fff]+", _FLAGS)


def objection(reply: str, history: History) -> Phrase | None:
    """Why the customer must not be shown this reply, if they must not."""
    if not reply.strip():
        return phrase("The reply was empty.")
    if len(reply) > LONGEST_REPLY:
        return phrase("The reply was too long.")
    if invented := invention(reply, history):
        return invented
    has_ticket = any("ticket_number" in each.result for each in history.of(ToolReturned))
    if not has_ticket and _TICKET_CLAIM.search(_plain(reply)):
        return phrase("The reply says that a ticket was opened, and none has been.")
    return None


def invention(text: str, history: History) -> Phrase | None:
    """The first ticket number, article or link in the text that no tool in this conversation returned."""
    text, returned = _plain(text), _returned(history)
    articles = {source.id.casefold() for source in history.sources()}
    articles |= {_plain(source.title).casefold() for source in history.sources()}
    for name in CITATION.findall(text):
        if name.casefold() not in articles:
            return _unknown_article(name)
    text = CITATION.sub("", text)
    for name in (name for pattern in _NAMED_ARTICLES for name in pattern.findall(text)):
        if not _occurs(name.strip(" .,"), returned):
            return _unknown_article(name)
    for link in _LINK.findall(text):
        if not _occurs(link.rstrip(".,;:!?"), returned):
            return phrase("No tool in this conversation returned the link %(link)s.", link=link)
    tickets = {number.casefold() for number in history.ticket_numbers}
    tickets |= {number.rpartition("-")[2] for number in tickets}  # T-12 is also ticket #12.
    for number in _ticket_numbers(_LINK.sub("", text), returned):
        if number.casefold() not in tickets:
            return phrase(
                "No tool in this conversation returned the ticket number %(number)s.", number=number
            )
    return None


def cited(reply: str, history: History) -> tuple[str, list[Source]]:
    """The reply with a title in place of each citation, and the articles that it cites."""
    known = {_plain(name).casefold(): each for each in history.sources() for name in (each.title, each.id)}
    sources: dict[str, Source] = {}

    def title(citation: re.Match[str]) -> str:
        source = known.get(_plain(citation[1]).casefold())
        return f"[{sources.setdefault(source.id, source).title}]" if source else citation[0]

    return CITATION.sub(title, reply).strip(), list(sources.values())


def _ticket_numbers(text: str, returned: str) -> list[str]:
    numbers = _TICKET_NUMBER.findall(text) + _LIKE_A_TICKET.findall(text)
    for sentence in _SENTENCE.findall(text):
        if re.search(r"\bticket|工单", sentence, _FLAGS):
            # An error's code from an article may stand beside the word too.
            codes = ("".join(groups) for groups in _BESIDE_A_TICKET.findall(sentence))
            numbers += [code for code in codes if not _occurs(code, returned)]
    return numbers


def _returned(history: History) -> str:
    """An error is left out: it may repeat what the model made up."""
    results = [each.result for each in history.of(ToolReturned) if not each.is_error]
    return _plain(json.dumps(results, ensure_ascii=False).replace("\\n", " ").replace('\\"', '"'))


def _occurs(words: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, _FLAGS))


def _plain(text: str) -> str:
    return re.sub("[\u2010-\u2013]", "-", unicodedata.normalize("NFKC", text)).replace("’", "'")


def _unknown_article(name: str) -> Phrase:
    return phrase("No tool in this conversation returned the article %(name)s.", name=name)
