"""Passwords, and codes and keys with letters in them, which only the words before them give away."""

import re
from collections.abc import Iterator

from extraction.redaction.labels import LEAD_IN, ONE_TIME_CODE, PASSWORD
from extraction.redaction.spans import BREAK, Kind, Span, whole_words

_KEY = (
    r"(?:api|secret|access|private|licen[cs]e|auth|bearer|client|app|signing)[ _-]?(?:key|token|secret)"
    r"|token|secret|bearer|密钥|秘钥|密鑰|令牌"
)
_NAME = whole_words(rf"(?P<CODE>{ONE_TIME_CODE})|(?P<PASSWORD>{PASSWORD})|(?P<KEY>{_KEY})")
_HINT = re.compile("pass|pw|bearer|code|otp|key|token|secret|码|碼|令|钥|鑰")
_IN_SENTENCE = rf"[^.!?。\n{BREAK}]"
_IS = re.compile(
    rf"(?:[\"'*]{{0,2}} ?(?P<sign>[:=])|'s|(?: (?:for|to|on|of|i|we|you|here"
    rf"|now)\b{_IN_SENTENCE}{{0,50}}?)??,?(?: u[hm],?)?"
    r" (?:is|was|will be|should be|(?:is |was |has been )?(?:set|reset|changed) to)(?: now| still| just"
    r"| actually)?\b|[\u3400-\u9fff]{0,8}?(?:[是为為]|[改设換换]成)了?)"
    rf"(?:[ ,:…{BREAK}]|like,? (?=\S{{0,40}}\d)|\.\.\.|u[hm]\b|[嗯呃])*"
)
_BESIDE = re.compile(r"(?: to| as)?[ ,-]*(?:it'?s )?")
_REQUEST = re.compile(
    r"\b(?:what(?:'s| is| was)|(?:tell|give|read) (?:me|us)|(?:i|we) (?:have|get)"
    r"|you (?:share|confirm|enter))(?: \w+){0,2} (?:the|your|that) (?:[\w-]+ ){0,2}$|\band (?:the|your) $"
)
_ASKS_FOR_IT = re.compile(r"[?.,]|$| (?:for|to|on|please|again)\b")
_REST_OF_QUESTION = re.compile(
    rf"(?P<rest>[^{BREAK}]{{0,60}}){BREAK}(?:(?:one (?:sec\w*|moment)|hold on|hang on|{LEAD_IN})(?![a-z\d])"
    rf"|[ ,.!。{BREAK}])*"
)
_QUOTED = re.compile(rf"([\"'`])(?P<value>[^\s\"'`][^\"'`\n{BREAK}]{{2,80}})\1")
_TOKEN = re.compile(r"(?![=:])[!-+\--~]+(?:,[!-+\--~]+)*")
_SECRET_LOOKING = re.compile(r"\d|[@#$%^&*_+=~|\\]|[a-z][A-Z]|!\w")
_JARGON = re.compile(
    r"(?:sha|aes|rsa|md|argon|pbkdf|oauth|fido|soc|iso|base|v)-?\d.*|[2m]fa|1password|lastpass|24/7"
    r"|\d{1,3}[+%]?|\d+(?:st|nd|rd|th|-\d+|-[a-z-]+)|https?:.*|\*+|\[.*|\$[\d,.]+k?|\d\d?(?::\d\d)?[ap]m",
    re.IGNORECASE,
)
_SPELLING = re.compile(
    r"(?:(?:[a-z]|\d+|capital|upper ?case|lower ?case|zero|one|two|three|four|five|six|seven|eight|nine|dash"
    r"|underscore|exclamation(?: mark| point)?|(?:at|dollar|pound) sign|hash|star|dot"
    r"|as in [a-z]+)(?![a-z\d'])[ ,-]{0,2}){4,}"
)
# A password in plain words ends at one of these, and does not begin with one.
_GRAMMAR = re.compile(
    r"a|an|the|and|or|but|so|if|as|at|by|for|from|in|into|of|off|on|to|up|out|over|under|with|without|about"
    r"|after|before|because|since|until|when|where|what|which|who|why|how|that|this|these|those|there|here"
    r"|then|than|like|not|no|never|nothing|none|some\w*|any\w*|every\w*|what\w+|all|both|each|i|you|he|she"
    r"|it|we|they|me|my|your|his|her|its|our|their|is|was|are|be|been|do|does|did|can|could|will|would"
    r"|should|may|might|must|have|has|\w+n't|\w+'(?:s|ll|m|re|ve|d)|too|very|quite|rather|pretty|more|most"
    r"|less|much|way|just|only|also|still|now|again|always|often|already|almost|kind|sort|please|thanks?"
    r"|sorry|let|hold|hang|wait|give|check|ask|go|yes|yeah|ok|okay|sure|right|well|hmm+|good"
)
_DESCRIPTION = re.compile(
    r"\w{3,}(?:ed|ing|ly|[ai]ble|ive|less|ous|ory|ical|ial|ient)|(?:in)?(?:correct|valid|secure)|wrong|weak"
    r"|strong(?:er)?|(?:long|short)(?:er)?|easy|easier|hard(?:er)?|simple|complex|fine|great|bad|(?:un)?safe"
    r"|same|different|new|old|blank|empty|unique|random|secret|private|optional|necessary|important"
    r"|temporary|case|reset|set|sent|kept|known|unknown|shown|hidden|written|given|taken|stolen|forgotten"
    r"|lost|broken|gone|due|used|dead|enough|ready|part|key|one|super|plain|standard|default|common"
    r"|difficult|free|auto|self|single|today|tomorrow|yesterday|last|next|somewhere|rubbish|terrible|awful"
    r"|useless|overkill|obsolete|history"
)
_POLICY = re.compile(
    r"characters?|digits?|letters?|days|months|years|minimum|policy|manager|resets?|problem|issue|factor"
)


def passwords(cased: str, text: str) -> Iterator[Span]:
    """`text` is `cased` in lower case."""
    secrets: dict[str, Kind] = {}
    for name in _names(text):
        kind = Kind[name.lastgroup or ""]
        for start, in_words in _places(name, text):
            if span := _value(cased, text, start, kind, in_words and kind is Kind.PASSWORD):
                secrets[cased[span.start : span.end]] = kind
                yield span
                break
    # Said again, it has no label. Plain words and digits may then mean something else.
    secrets = {value: kind for value, kind in secrets.items() if _looks_secret(value) and not value.isdigit()}
    for token in _TOKEN.finditer(cased if secrets else ""):
        value = _bare(token[0])
        if repeated := secrets.get(value) or secrets.get(value := value.rstrip("!")):
            yield Span(token.start(), token.start() + len(value), repeated)


def _names(text: str) -> Iterator[re.Match[str]]:
    """Trying `_NAME` at every character would take longer than all the rest."""
    position = 0
    for hint in _HINT.finditer(text):
        name = _NAME.search(text, max(position, hint.start() - 20), hint.end() + 12)
        if name and (name := _NAME.match(text, name.start())):
            position = name.end()
            yield name


def _places(name: re.Match[str], text: str) -> Iterator[tuple[int, bool]]:
    """Where the value may begin, and whether even plain words there would be it."""
    before = text[max(name.start() - 50, 0) : name.start()]
    if stated := _IS.match(text, name.end()):
        yield stated.end(), not re.search(r"\b(?:a|forgot(?: my)?) $", before)
    if beside := _BESIDE.match(text, name.end()):
        yield beside.end(), beside[0] == " to " and bool(re.search(r"\b(?:changed|set|reset) \w+ $", before))
    if answer := _REST_OF_QUESTION.match(text, name.end()):
        asked = _REQUEST.search(before) and _ASKS_FOR_IT.match(answer["rest"])
        yield answer.end(), bool(asked or re.match("是?(?:多少|什么|什麼|啥|呢)", answer["rest"]))


def _value(cased: str, text: str, start: int, kind: Kind, in_words: bool) -> Span | None:
    if (
        (quoted := _QUOTED.match(cased, start))
        and in_words
        and not _describes(quoted["value"].lower().split())
    ):
        return Span(*quoted.span("value"), kind)
    if in_words and (spelled := _SPELLING.match(text, start)):
        return Span(start, start + len(spelled[0].rstrip(" ,-")), kind)
    start += cased.startswith(('"', "'", "`"), start)
    if not (token := _TOKEN.match(cased, start)):
        return None
    value = _bare(token[0])
    if kind is Kind.KEY:  # In a link, the next parameter follows.
        value = value.partition("&")[0]
    if _looks_secret(value):
        # Digits alone are left to the finder that knows amounts and spaced groups.
        fits = re.search("[A-Za-z@#*!]", value) and len(value) >= (8 if kind is Kind.KEY else 4)
        return Span(start, start + len(value), kind) if fits else None
    return _plain_words(text, start) if in_words else None


def _plain_words(text: str, start: int) -> Span | None:
    words: list[str] = []
    position = end = start
    while len(words) < 10 and (token := _TOKEN.match(text, position)):
        word = _bare(token[0]).rstrip("!")
        if not word or _GRAMMAR.fullmatch(word):
            break
        words.append(word)
        end, position = position + len(word), token.end() + 1
        if not text.startswith(" ", end):
            break
    return None if end - start < 4 or _describes(words) else Span(start, end, Kind.PASSWORD)


def _describes(words: list[str]) -> bool:
    """Whether the words are about the password, as "stored safely" and "eight characters" are."""
    parts = [part for word in words for part in word.split("-")]
    if any(map(_POLICY.fullmatch, parts)) or _JARGON.fullmatch(words[0]) or words[0].isdigit():
        return True
    described = [bool(_DESCRIPTION.fullmatch(part) or _GRAMMAR.fullmatch(part)) for part in parts]
    return 2 * sum(described) >= len(parts) or (described[0] and parts[0].endswith(("ed", "ing", "ly")))


def _looks_secret(value: str) -> bool:
    return bool(_SECRET_LOOKING.search(value)) and not _JARGON.fullmatch(value)


def _bare(token: str) -> str:
    return token.rstrip(".?;:)}\"'`")
