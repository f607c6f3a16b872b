"""Token counts without a tokenizer: every model has its own, so these are bounds that suit them all."""

import re

from extraction.providers.exchange import Request

_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"[A-Za-z0-9]\S*")

# Up to here a prompt fits in Ollama's default context, the smallest in common use.
_PLAINLY_FITS = 2500
_COMMON_CONTEXTS = {2**power for power in range(11, 18)}


def estimate(text: str) -> int:
    """More tokens than most models need: one for 3 ASCII characters, and 1.5 for a Chinese one."""
    plain = len(text.encode("ascii", "ignore"))
    return plain // 3 + (len(text.encode(errors="replace")) - plain) // 2 + 1


def was_cut(request: Request, counted: int, context: int) -> bool:
    """Whether a server that counted so many tokens in the request must have dropped some of it."""
    if not counted:
        return False
    # Without the system prompt, which a server that has it cached may not count.
    text = "\n".join(message.text for message in request.messages)
    least = _at_least(text)
    if least > _PLAINLY_FITS and counted < least:
        return True
    # Recent releases of Ollama keep half a context and a few tokens more.
    if any(0 < counted - size // 2 <= 4 for size in {context, *_COMMON_CONTEXTS}):
        return counted < least + _at_least(request.system)
    # Older ones keep a whole context, so a small cut shows only as a count that fills one exactly.
    likely = estimate(request.system + text) * 3 // 4
    return counted == context or (counted in _COMMON_CONTEXTS and counted < likely)


def _at_least(text: str) -> int:
    """Fewer tokens than any model needs: one for a word, and 0.4 for a Chinese character."""
    return len(_WORD.findall(text)) + len(_UNSPACED.findall(text)) * 2 // 5
