"""What the speakers call a number: "the code is …", "what's your account number?", "order …"."""

import re
from typing import NamedTuple

from extraction.redaction.spans import BREAK, Kind, whole_words


class Label(NamedTuple):
    kind: Kind | None
    """None for a number that the CRM may need."""
    lengths: range
    words: str


PASSWORD = r"pass ?(?:word|phrase|code)|passwd|pwd|pw|密码|密碼|口令"
ONE_TIME_CODE = (
    r"(?:verification|verify|security|one[- ]time|auth\w{0,11}|log-?in|sign-?in|access|sms|2fa|mfa"
    r"|two[- ]factor|backup|recovery|reset|digit) code|t?otp|验证码|驗證碼|校验码|动态码|短信码|安全码"
)
LEAD_IN = (
    r"[ ,:=#\"'*`(…-]|it'?s|(?:it|that|this) (?:is|was|says|reads|should be|would be)|that's|that'd be"
    r"|mine is|yes|yeah|yep|sure|ok(?:ay)?|so|well|oh|u[hm]|erm?|right|alright|of course"
    r"|i (?:think|got|have|see)|got it|here(?: it is| you go)?|let me (?:see|check)|try|好的?|[嗯呃哦啊对是]"
    r"|就是|应该是|收到了?|我看一?[下看]|稍等|有了"
)

# Where two begin at one place, the first wins.
_LABELS = (
    Label(
        None,
        range(99),
        r"(?:order|invoice|tracking|ticket|case|reference|ref|serial|po|quote|contract|part|model|sku|imei"
        r"|booking|transaction|shipment|awb)(?: (?:number|no|id|code))?|(?:account|customer|meeting) id"
        r"|confirmation number|(?:zip|post|postal|pin|area|country|promo|promotion|discount|coupon|voucher"
        r"|error|status|product|item|source|tax|billing|deal|campaign|project|hs|naics|bar|qr|dress) code"
        r"|(?:security )?code (?:freeze|review|base|name|coverage)|price|cost|budget|amount|total|balance"
        r"|limit|fee|revenue|extension|ending|ends (?:in|with)|expir\w{1,5}|订单号?|訂單號?|单号|编号"
        r"|发票号?|合同号?|工单|流水号|序列号|型号|邮编|尾号|金额|价格|报价|预算|余额|额度|有效期",
    ),
    Label(
        Kind.CODE,
        range(3, 5),
        r"cv[vc]2?|security code|(?:digits|numbers?|code) on the back|安全码|[后後]三位",
    ),
    Label(Kind.CODE, range(4, 10), rf"{ONE_TIME_CODE}|code|pin(?! cod)|2fa|mfa|authenticator"),
    Label(Kind.PASSWORD, range(4, 99), PASSWORD),
    Label(
        Kind.ID,
        range(4, 99),
        r"ssn|social security|(?:my|your|his|her|their) social(?! (?:media|network))|itin"
        r"|(?:national|resident) id(?: card)?|id card|身份证|身份證|身分證|证件号",
    ),
    Label(Kind.ID, range(15, 19), r"id number"),
    Label(
        Kind.BANK,
        range(6, 99),
        r"(?:bank|checking|savings) account|(?:account|acct\.?|a/c) ?(?:number|no|#)|routing|aba|sort code"
        r"|bsb|iban|(?:银行|銀行|对公|收款|公司)[账帐賬帳][号户號戶]",
    ),
    Label(Kind.BANK, range(8, 99), r"account|acct|a/c|[账帐賬帳][号户號戶]"),
    Label(Kind.CARD, range(12, 99), r"card|visa|mastercard|amex|(?:信用|银行|銀行|储蓄|借记)卡"),
    Label(Kind.CARD, range(4, 99), r"card (?:number|no)|卡号|卡號"),
    Label(
        Kind.PHONE,
        range(7, 31),
        r"(?:my|your|his|her|direct|contact|best|phone|mobile|cell|fax) (?:number|line)"
        r"|(?:call|reach|text) (?:me|us)(?: at| on)?|(?<!my )(?<!your )phone|(?:my|your) phone(?= is)|mobile"
        r"|cell|tel|whatsapp|电话|電話|手机号|手機號|手机(?=是)|座机|联系方式",
    ),
)
_PATTERNS = [(whole_words(label.words), label) for label in _LABELS]
_ANY = whole_words("|".join(label.words for label in _LABELS))

_REACH = 200
_IN_A_SENTENCE = 90
_TURNS_BACK = 3
_SUFFIX = r"(?: ?(?:number|no\.?|号码?|號碼?|码))?"
_NEXT_TO = re.compile(rf"{_SUFFIX}(?:{LEAD_IN}|is|was|are|'s|为|為|\+)*")
_STATED = re.compile(
    rf"[^.!?。\n{BREAK}]{{0,60}}(?:\b(?:is|was|are|be|reads|says|shows)|'s|[:是为為]"
    rf"|(?:set|changed?) (?:it )?to|改成了?)(?:{LEAD_IN}|\+)*|{_SUFFIX} to "
)
_ANSWER = re.compile(rf"(?:[.!?。\n{BREAK}]|\bit'?s|\bit is)(?:{LEAD_IN}|the number is|\+){{0,20}}$")
_ANOTHER_QUESTION = re.compile(rf"[.!?。{BREAK}][^.!?。{BREAK}]*\b(?:what|which|when)\b")
_QUANTITY = whole_words(r"how (?:many|much|long)|(?:what|which) year|多少[钱个人]|几[个位]|哪一?年")
_NAMED_AFTER = re.compile(r",? ?(?:(?:is|was|that's) (?:the|my|your|our) (?P<whose>\w+ )?|就?是[我您你]?的?)")


def label_of(text: str, start: int, end: int, length: int) -> Label | None:
    """The label of the number at this place in lower-case text, if it has one that suits its length."""
    opens_sentence = _ANSWER.search(text, max(start - _IN_A_SENTENCE, 0), start)
    reach = max(start - (_REACH if opens_sentence else _IN_A_SENTENCE), 0)
    for name in reversed(list(_ANY.finditer(text, reach, start))):
        gap = text[name.end() : start]
        if gap.count(BREAK) > _TURNS_BACK:
            break
        question = text[max(text.rfind(BREAK, reach, name.start()), reach) : start]
        stated = _NEXT_TO.fullmatch(gap) or _STATED.fullmatch(gap)
        if (stated or _answers(question, gap)) and (label := _fitting(text, name.start(), length)):
            return label
        if any(map(str.isdigit, gap)):  # The name was an earlier number's.
            break
    if not (after := _NAMED_AFTER.match(text, end)):
        return None
    labels = (_fitting(text, at, length) for at in (after.end() - len(after["whose"] or ""), after.end()))
    return next((label for label in labels if label and label.kind), None)


def is_next_to_label(text: str, start: int) -> bool:
    names = list(_ANY.finditer(text, max(start - 50, 0), start))
    return bool(names and BREAK not in (gap := text[names[-1].end() : start]) and _NEXT_TO.fullmatch(gap))


def _answers(question: str, gap: str) -> bool:
    if any(map(str.isdigit, gap)) or _QUANTITY.search(question) or _ANOTHER_QUESTION.search(gap):
        return False
    return bool(_ANSWER.search(gap))


def _fitting(text: str, at: int, length: int) -> Label | None:
    return next(
        (label for words, label in _PATTERNS if length in label.lengths and words.match(text, at)), None
    )
