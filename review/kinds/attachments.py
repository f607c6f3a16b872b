"""Whether a message says that a file comes with it. Mail from here never carries one."""

import re

_FILE = (
    r"(?:deck|slides|presentation|pdf|file|doc|document|report|proposal|quote|quotation|contract|agreement|"
    r"invoice|brochure|spreadsheet|sheet|one-pager|white ?paper|case stud(?:y|ie)|order form|questionnaire|"
    r"redline|recording|copy|nda|msa|dpa|sow)s?"
)
_ENGLISH = (
    r"attach(?:ed|ing|ments?)?|enclos(?:e|ed|ing|ures?)|pfa|please find|herewith",
    rf"here(?:'s| is| are) (?:[\w-]+ ){{0,5}}{_FILE}",
    rf"(?:i|we)(?:'ve| have|'m| am|'re| are)? (?:also )?includ(?:ed|ing) (?:[\w-]+ ){{0,5}}{_FILE}",
    r"(?:with|in) this (?:e-?mail|message|note),? (?:is|are|you(?:'ll| will) find)",
    r"(?:included|sent|sending|comes?) (?:[\w-]+ ){0,5}with this (?:e-?mail|message|note)",
)
_CHINESE = (
    r"附[件上档檔表图圖后後]",
    r"[随隨][附函信]|[随隨](?:此|本)?[邮郵]件",
    r"[见見后後另现現已内內兹茲]附(?![近加带帶属屬和])",
    r"(?:[请請烦煩望您])(?:注意)?查收",
)
_PROMISE = re.compile(
    "|".join([rf"(?<![a-z])(?:{'|'.join(_ENGLISH)})(?![a-z])", *_CHINESE]),
    re.IGNORECASE,
)
_OTHER_MEANINGS = re.compile(
    r"(?:no strings|emotionally|too|not|nothing(?: is)?) attached|attach rate|"
    r"(?:no|without(?: an| any)?) attachments?|"
    r"(?:[无無]|[没沒]有|不[含带帶])附件",
    re.IGNORECASE,
)


def promises_attachment(text: str) -> bool:
    plain = " ".join(text.replace("’", "'").split())
    return bool(_PROMISE.search(_OTHER_MEANINGS.sub("", plain)))
