"""Keys and e-mail addresses, which their form gives away, and an admin's terms."""

import re
from collections.abc import Iterator, Sequence

from extraction.redaction.spans import BREAK, Kind, Span, plain

_LONG_TOKEN = re.compile(r"(?<![!-~])[!-~]{16,}")
_KEY = re.compile(
    r"(?<![A-Za-z\d])(?:(?:sk|pk|rk|pat|key|xox[a-z]|xapp|gh[pousr]|github_pat|glpat|hf|npm|whsec|shpat)[-_]"
    r"(?=[\w-]{0,80}[A-Z\d]|live_|test_)[\w-]{14,}|A[KS]IA[A-Z\d]{16}|LTAI\w{12,}|AIza[\w-]{30,}"
    r"|(?:SG\.|ya29\.|eyJ)[\w-]{8,}[\w.-]{10,}[\w-])"
)
_IN_A_LINK = re.compile(
    r"://[^/:@]{1,100}:(?P<password>[^/]{1,200})@|[?&](?:\w{0,20}(?:token|key|secret)"
    r"|sig\w{0,6})=(?P<key>[^&#[]*[\w=])",
    re.IGNORECASE,
)
_BASE64 = re.compile(r"[\w+/-]{32,}={0,2}")
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[A-Za-z\d+/=\s]+-----END [A-Z ]{1,40}-----|[A-Za-z\d+/=\n]*)"
)

_DOT = r"(?:\.| dot | ?点 ?)"
_DOMAIN = re.compile(
    rf"(?:@|艾特) ?[a-z\d-]{{1,63}}(?:{_DOT}[a-z\d-]{{1,63}}){{0,4}}{_DOT}[a-z]{{2,24}}"
    rf"|a(?<= a)(?P<spoken>t )(?:[a-z\d-]{{1,63}}{_DOT}){{1,4}}(?:com|org|net|edu|gov|io|ai|co|cn|uk|de"
    r"|example)\b"
)
_MAILBOX = re.compile(
    r"[a-z\d][a-z\d._%+'-]{0,63}(?: ?(?:dot|underscore|dash|点) ?[a-z\d]{1,30}){0,3}(?= ?$)"
)
_NO_MAILBOX = re.compile(
    r"us|me|it|them|is|are|look\w*|work\w*|available|online|out|up|in|more|found|live|\w*site|page|\w+ed"
)

_PIECE = re.compile(r"[a-z\d]+|[^\s_-]")


def keys(cased: str) -> Iterator[Span]:
    for block in _PRIVATE_KEY.finditer(cased):
        yield Span(*block.span(), Kind.KEY)
    for token in _LONG_TOKEN.finditer(cased):
        for key in _KEY.finditer(cased, *token.span()):
            yield Span(*key.span(), Kind.KEY)
        if "://" in token[0] or "www." in token[0]:  # A document's id in a link is as random as a key.
            for part in _IN_A_LINK.finditer(cased, *token.span()):
                name = part.lastgroup or ""
                yield Span(*part.span(name), Kind[name.upper()])
        else:
            encoded = _BASE64.finditer(cased, *token.span())
            yield from (Span(*each.span(), Kind.KEY) for each in encoded if _is_random(each[0]))


def _is_random(token: str) -> bool:
    """Unlike a file's name, it keeps changing between small letters, capitals and digits."""
    changes = len(re.findall(r"[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]", token))
    return token not in (token.lower(), token.upper()) and changes > len(token) / 5


def emails(text: str) -> Iterator[Span]:
    """In lower-case text."""
    for domain in _DOMAIN.finditer(text):
        mailbox = _MAILBOX.search(text, max(domain.start() - 100, 0), domain.start())
        if mailbox and not (domain["spoken"] and _NO_MAILBOX.fullmatch(mailbox[0])):
            yield Span(mailbox.start(), domain.end(), Kind.EMAIL)


def terms(text: str, wanted: Sequence[str]) -> Iterator[Span]:
    """In lower-case text, as whole words, however they are spaced or hyphenated."""
    squeezed = "".join(text.replace("-", "").replace("_", "").split()) if wanted else ""
    for term in wanted:
        pieces = _PIECE.findall(plain(term).lower())
        if pieces and "".join(pieces) in squeezed:
            before = r"(?<![a-z\d])" if pieces[0].isascii() else ""
            after = r"(?:s?(?![a-z\d]))" if pieces[-1].isascii() else ""
            pattern = before + rf"[ \n{BREAK}_-]{{0,3}}".join(map(re.escape, pieces)) + after
            yield from (Span(*match.span(), Kind.TERM) for match in re.finditer(pattern, text))
