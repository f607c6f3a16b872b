"""How long reading and redacting a call takes, and what redaction removes from calls that hold no secret.

python -m benchmarks.reading [--ami meetings.jsonl] [--calls FOLDER]
"""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import cycle
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

import docx

from extraction.call import Call
from extraction.readers import read_transcript
from extraction.redaction import Redactor

REDACTOR = Redactor(phones=True, emails=True, terms=[f"Project Osprey {number}" for number in range(20)])
SECONDS_A_CUE = 4
REPEATS = 5
# Ten words a cue is 150 words a minute. One cue in twenty holds a secret, far more than in a real call.
ENGLISH = [
    "Thanks for making the time today, I know it’s busy.",
    "Oh, no problem, we have one or two questions left.",
    "The security team wants to see the SOC 2 report",
    "before they sign off on the first 250 seats, okay?",
    "That comes to $55,000 a year, starting on March 20th.",
    "I’ll send the revised quote over to you by Friday.",
    "How does signing in work if someone forgets a password?",
    "They get a link, and it takes about five minutes.",
    "Right, and our last order, 4500012345, shipped a week late.",
] * 2 + [
    "So the card number is 4111 1111 1111 1111, thanks.",
    "Great, that all sounds good to me, let’s do it.",
]
CHINESE = [
    "谢谢您今天抽时间，我们先过一下方案。",
    "没问题，我们这边还有一两个问题。",
    "安全团队想先看一下你们的审计报告，",
    "第一批大概二百五十个账号，可以吗？",
    "一年是五万五，从3月20号开始算。",
    "我周五之前把新的报价发给您确认。",
    "如果有人忘了密码，应该怎么登录呢？",
    "会收到一个链接，五分钟就能弄好。",
    "上一个订单4500012345晚了一周才到。",
] * 2 + ["卡号是4111 1111 1111 1111，谢谢。", "好的，那我们就按这个方案来推进。"]


class Cue(NamedTuple):
    number: int
    speaker: str
    text: str

    @property
    def start(self) -> int:
        return self.number * SECONDS_A_CUE

    @property
    def clock(self) -> str:
        return f"{self.start // 3600:02}:{self.start // 60 % 60:02}:{self.start % 60:02}"


def cues(hours: int, texts: list[str]) -> list[Cue]:
    speakers = cycle(["Ana Ruiz", "Tom Lee", "Tom Lee", "Tom Lee", "Ana Ruiz"])
    numbered = zip(range(hours * 3600 // SECONDS_A_CUE), speakers, cycle(texts), strict=False)
    return [Cue(*cue) for cue in numbered]


def text_file(header: str, template: str) -> Callable[[list[Cue]], bytes]:
    return lambda call: (header + "".join(template.format(c=cue) for cue in call)).encode()


def word_file(call: list[Cue]) -> bytes:
    document, file = docx.Document(), BytesIO()
    end = document.add_paragraph()
    for cue in call:
        end.insert_paragraph_before(f"{cue.speaker}   {cue.clock}\n{cue.text}")
    document.save(file)
    return file.getvalue()


def deepgram(call: list[Cue]) -> bytes:
    def words(cue: Cue) -> list[dict[str, object]]:
        return [
            {
                "word": word.lower(),
                "punctuated_word": word,
                "start": cue.start,
                "end": cue.start,
                "confidence": 0.9,
            }
            for word in cue.text.split()
        ]

    utterances = [
        {"speaker": cue.speaker, "start": cue.start, "transcript": cue.text, "words": words(cue)}
        for cue in call
    ]
    channel = {"alternatives": [{"words": [word for cue in call for word in words(cue)]}]}
    return json.dumps({"results": {"channels": [channel], "utterances": utterances}}).encode()


TIMING = "{c.clock}.000 --> {c.clock}.900\n"
LAYOUTS = {
    "Zoom .vtt": (ENGLISH, text_file("WEBVTT\n\n", "{c.number}\n" + TIMING + "{c.speaker}: {c.text}\n\n")),
    "Teams .vtt": (
        ENGLISH,
        text_file("WEBVTT\n\n", "0a1b2c3d-1111/{c.number}-0\n" + TIMING + "<v {c.speaker}>{c.text}</v>\n\n"),
    ),
    "Teams .docx": (ENGLISH, word_file),
    "Otter": (ENGLISH, text_file("", "{c.speaker}  {c.clock}  \n{c.text}\n\n")),
    "plain text": (ENGLISH, text_file("", "{c.speaker}: {c.text}\n")),
    "CSV": (ENGLISH, text_file("speaker,start,text\n", '{c.speaker},{c.clock},"{c.text}"\n')),
    "Deepgram": (ENGLISH, deepgram),
    "Tencent Meeting": (CHINESE, text_file("", "{c.speaker}({c.clock}): {c.text}\n")),
}


def milliseconds(data: bytes) -> float:
    times = []
    for _ in range(REPEATS):
        began = process_time()
        call = REDACTOR.call(read_transcript(data))
        times.append(process_time() - began)
    if not any("[card number]" in turn.text for turn in call.turns):
        raise SystemExit("The call was not read and redacted.")
    return 1000 * median(times)


def report_removals(name: str, calls: Iterable[Call]) -> None:
    """Prints each changed turn, since only a reader can say whether it held a secret."""
    redactor = Redactor(phones=True, emails=True)
    pairs = [pair for call in calls for pair in zip(call.turns, redactor.call(call).turns, strict=True)]
    changed = [(before.text, after.text) for before, after in pairs if before.text != after.text]
    words = sum(len(turn.text.split()) for turn, _ in pairs)
    print(f"{name}: {len(changed)} of {len(pairs):,} turns changed ({words:,} words)")
    for before, after in changed:
        print(f"  {before} -> {after}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--ami", type=Path, help="JSON Lines of meetings")
    parser.add_argument("--calls", type=Path, help="a folder of .txt transcripts")
    options = parser.parse_args()
    print(f"{'CPU ms':<16}{'1 hour':>8}{'10 hours':>10}{'ratio':>7}")
    for name, (texts, write) in LAYOUTS.items():
        one, ten = (milliseconds(write(cues(hours, texts))) for hours in (1, 10))
        print(f"{name:<16}{one:8.0f}{ten:10.0f}{ten / one:7.1f}")
    if options.ami:
        lines = options.ami.read_text(encoding="utf-8").splitlines()
        report_removals("AMI", map(Call.model_validate_json, lines))
    if options.calls:
        files = sorted(options.calls.glob("*.txt"))
        report_removals("calls", (read_transcript(file.read_bytes()) for file in files))


if __name__ == "__main__":
    main()
