"""One invented exchange in every layout."""

import json
from io import BytesIO

import docx

ASK, PROMISE, THANKS = "Can you send the quote?", "Yes, I'll send it Friday.", "Great, thank you."
ENGLISH = [ASK, PROMISE, THANKS]
CHINESE = ["报价能发我吗？", "可以，我周五发报价。", "好的，谢谢。"]
NAMES = ("Tom Lee", "Ana Ruiz")


def turns(template, names=NAMES, texts=ENGLISH, between="\n"):
    return between.join(
        template.format(name=names[index % 2], text=text, n=index + 1, s=5 + 10 * index, e=9 + 10 * index)
        for index, text in enumerate(texts)
    )


def each(make, names=NAMES, texts=ENGLISH):
    return [make(names[index % 2], text, 5 + 10 * index) for index, text in enumerate(texts)]


def word_file(*paragraphs):
    document, file = docx.Document(), BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


WANG = ("李娜", "王伟")
NUMBERED = ("Speaker 0", "Speaker 1")
GUID = "0a1b2c3d-1111-2222-3333-444455556666"

# File name: (content, the two speakers as they should be read)
TEXT = {
    "zoom.vtt": ("WEBVTT\n\n" + turns("{n}\n00:00:{s:02}.000 --> 00:00:{e:02}.000\n{name}: {text}\n"), NAMES),
    "zoom-captions.txt": (turns("[{name}] 10:26:{s:02}\n{text}\n"), NAMES),
    "teams.vtt": (
        "WEBVTT\n\n"
        + turns(
            GUID + "/{n}-0\n00:00:{s:02}.000 --> 00:00:{e:02}.000\n<v {name}>{text}</v>\n",
            ("Lee, Tom", "Ruiz, Ana (Sales)"),
        ),
        ("Lee, Tom", "Ruiz, Ana (Sales)"),
    ),
    "teams-old.txt": (turns("0:0:{s}.0 --> 0:0:{e}.480\n{name}\n{text}"), NAMES),
    "teams.txt": (
        "Acme review-20260304_150000-Meeting Recording\nMarch 4, 2026, 1:00PM\n12m 3s\n\n"
        "Tom Lee started transcription\n\n"
        + turns("{name}   0:{s:02}\n{text}\n")
        + "\nTom Lee stopped transcription\n",
        NAMES,
    ),
    "meet.txt": (
        "Acme review (2026-03-04 15:00 GMT-5) - Transcript\nAttendees\nAna Ruiz, Tom Lee\nTranscript\n"
        "This editable transcript was computer generated and might contain errors.\n00:00:05\n"
        + turns("{name}: {text}")
        + "\nMeeting ended after 00:07:49 👋\n",
        NAMES,
    ),
    "meet.md": (
        "# 📝 Notes\n\nMar 4, 2026\n\n## Acme review\n\nInvited [Ana Ruiz](mailto:ana@vendor.example)\n\n"
        "### Summary\n\nAna will send a discount.\n\n### Suggested next steps\n\n"
        "- [ ] Ana Ruiz: I will sign the contract.\n\n# 📖 Transcript\n\nMar 4, 2026\n\n"
        "## Acme review \\- Transcript\n\n### 00:00:05 {#00:00:05}\n\n\xa0\n"
        + turns("**{name}:** {text}  ").replace("Friday.", "Friday\\.")
        + "\n\xa0\n\n### Transcription ended after 00:38:49\n\n"
        "*This editable transcript was computer generated and might contain errors.*\n",
        NAMES,
    ),
    "meet.sbv": (turns("0:00:{s:02}.000,0:00:{e:02}.000\n{name}: {text}\n"), NAMES),
    "otter.txt": (
        "Acme review\nWed, Mar 04, 2026 3:00PM • 30:12\n\nSUMMARY KEYWORDS\nquote, friday\n\nSPEAKERS\n"
        "Tom Lee, Ana Ruiz\n\n"
        + turns("{name}  0:{s:02}  \n{text}\n")
        + "\nTranscribed by https://otter.ai\n",
        NAMES,
    ),
    "fathom.txt": (
        "Acme review - March 04\nVIEW RECORDING - 37 mins (No highlights): https://fathom.video/share/x\n\n"
        "---\n\n"
        + turns("0:{s:02} - {name}\n  {text}\n", ("Tom Lee (Acme)", "Ana Ruiz (ana@vendor.example)")).replace(
            "Yes, ", "Yes, ACTION ITEM: Sign it - WATCH: https://fathom.video/share/x?timestamp=9.5  "
        ),
        NAMES,
    ),
    "fathom-at.txt": (turns("@0:{s:02} - {name}\n{text}\n"), NAMES),
    "gong.txt": (
        "Acme review\nRecorded on Mar 4, 2026 via Zoom, 30m\n\nParticipants\n\nVendor\n"
        "Ana Ruiz, Account Executive\n\n"
        "Acme\nTom Lee, CTO\n\nTranscript\n\n" + turns("0:{s:02} | {name}\n{text}\n", ("Tom", "Ana")),
        NAMES,
    ),
    "captions.srt": (turns("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n{name}: {text}\n"), NAMES),
    "rev.txt": (turns("{name} (00:{s:02}):\n{text}\n"), NAMES),
    "plain.txt": ("Date: 2026-03-04\nParticipants: Tom Lee, Ana Ruiz\n\n" + turns("{name}: {text}"), NAMES),
    "plain-timed.txt": (turns("{name} (00:{s:02}.00)\n{text}\n"), NAMES),
    "plain-roles.txt": (
        turns("[00:{s:02}] {name}:  {text}", ("CTO (Tom)", "AE (Ana)")),
        ("CTO (Tom)", "AE (Ana)"),
    ),
    "plain.md": (
        "# Acme review\n\n"
        + turns("**{name}:** {text}\n")
        + "\n## Action items\n\n- Ana Ruiz: sign the contract\n",
        NAMES,
    ),
    "table.csv": (
        "Speaker,Start Time,End Time,Sentence\n" + turns('{name},00:{s:02},00:{e:02},"{text}"') + "\n",
        NAMES,
    ),
    "feishu.txt": (
        "2026年3月4日 下午 2:24|1小时 8分钟 33秒\n\n关键词:\n报价、合同\n\n文字记录:\n"
        + turns("{name} 00:{s:02} \n{text}\n", ("说话人 1", "说话人 2"), CHINESE),
        ("说话人 1", "说话人 2"),
    ),
    "feishu-api.txt": (
        "2026-03-04 14:24:00 CST|24分钟 38秒\n\n关键词:\n报价、合同\n\n"
        + turns("{name} 00:00:{s:02}.000\n{text}\n", WANG, CHINESE),
        WANG,
    ),
    "tencent.txt": (turns("{name}(00:00:{s:02}): {text}\n", ("李娜 共享音频", "王伟"), CHINESE), WANG),
    "tingwu.txt": (
        "客户会议_原文\n2026年03月04日 17:24\n"
        + turns("{name}   00:{s:02}\n{text}\n", ("发言人1", "发言人2"), CHINESE),
        ("发言人1", "发言人2"),
    ),
    "chinese.txt": ("会议主题：报价\n日期：2026年3月4日\n\n" + turns("{name}：{text}", WANG, CHINESE), WANG),
    "chinese.csv": ("发言人,时间,内容\n" + turns("{name},00:{s:02},{text}", WANG, CHINESE) + "\n", WANG),
}


def _words(make, names):
    return [
        make(name, word, start + index / 10)
        for name, text, start in each(lambda *turn: turn, names)
        for index, word in enumerate(text.split())
    ]


_DEEPGRAM_WORDS = _words(
    lambda who, word, at: {"word": "x", "punctuated_word": word, "start": at, "speaker": who}, (0, 1)
)
_JSON = {
    "gong": (
        {
            "callTranscripts": [
                {
                    "callId": "1",
                    "transcript": each(
                        lambda who, text, at: {
                            "speakerId": who,
                            "sentences": [{"start": at * 1000, "text": text}],
                        },
                        "89",
                    ),
                }
            ],
            "calls": [
                {
                    "metaData": {"id": "1"},
                    "parties": [
                        {"speakerId": "8", "name": "Tom Lee", "affiliation": "External"},
                        {"speakerId": "9", "name": "Ana Ruiz", "affiliation": "Internal"},
                        {"speakerId": None, "name": "Sam Silent", "affiliation": "Unknown"},
                    ],
                }
            ],
        },
        NAMES,
    ),
    "fireflies-api": (
        {
            "data": {
                "transcript": {
                    "date": 1772636400000,
                    "sentences": each(
                        lambda who, text, at: {
                            "text": text,
                            "start_time": str(at),
                            "speaker_id": 0,
                            "speaker_name": who,
                        }
                    ),
                }
            }
        },
        NAMES,
    ),
    "fireflies": (
        each(lambda who, text, at: {"sentence": text, "startTime": f"00:{at:02}", "speaker_name": who}),
        NAMES,
    ),
    "fathom": (
        {
            "transcript": each(
                lambda who, text, at: {
                    "speaker": {"display_name": who},
                    "text": text,
                    "timestamp": f"00:00:{at:02}",
                }
            )
        },
        NAMES,
    ),
    "whisper": (
        {
            "segments": each(
                lambda who, text, at: {"start": at, "text": f" {text}", "speaker": who},
                ("SPEAKER_00", "SPEAKER_01"),
            )
        },
        ("SPEAKER_00", "SPEAKER_01"),
    ),
    "deepgram": (
        {
            "results": {
                "utterances": each(
                    lambda who, text, at: {"start": at, "transcript": text, "speaker": who}, (0, 1)
                )
            }
        },
        NUMBERED,
    ),
    "deepgram-paragraphs": (
        {
            "results": {
                "channels": [
                    {
                        "alternatives": [
                            {
                                "paragraphs": {
                                    "paragraphs": each(
                                        lambda who, text, at: {
                                            "speaker": who,
                                            "sentences": [{"text": text, "start": at}],
                                        },
                                        (0, 1),
                                    )
                                }
                            }
                        ]
                    }
                ]
            }
        },
        NUMBERED,
    ),
    "deepgram-words": ({"results": {"channels": [{"alternatives": [{"words": _DEEPGRAM_WORDS}]}]}}, NUMBERED),
    "assemblyai": (
        {
            "status": "completed",
            "audio_duration": 30,
            "utterances": each(
                lambda who, text, at: {"speaker": who, "text": text, "start": at * 1000}, "AB"
            ),
        },
        ("Speaker A", "Speaker B"),
    ),
    "aws": (
        {
            "jobName": "call",
            "results": {
                "items": _words(
                    lambda who, word, at: {"start_time": str(at), "alternatives": [{"content": word}]}, NAMES
                ),
                "speaker_labels": {
                    "segments": each(
                        lambda who, text, at: {"start_time": str(at), "speaker_label": who},
                        ("spk_0", "spk_1"),
                    )
                },
            },
        },
        ("spk_0", "spk_1"),
    ),
    "aws-analytics": (
        {
            "Transcript": each(
                lambda who, text, at: {
                    "ParticipantRole": who,
                    "Content": text,
                    "BeginOffsetMillis": at * 1000,
                },
                ("CUSTOMER", "AGENT"),
            )
        },
        ("CUSTOMER", "AGENT"),
    ),
    "rev": (
        {
            "monologues": each(
                lambda who, text, at: {
                    "speaker": who,
                    "elements": [{"value": part, "ts": at} for part in text.partition(" ")],
                },
                (0, 1),
            )
        },
        NUMBERED,
    ),
    "recall": (
        {
            "data": {
                "data": each(
                    lambda who, text, at: {
                        "participant": {"id": 1, "name": who},
                        "words": [
                            {"text": word, "start_timestamp": {"relative": at}} for word in text.split()
                        ],
                    }
                )
            }
        },
        NAMES,
    ),
    "tingwu": (
        {
            "Transcription": {
                "Paragraphs": each(
                    lambda who, text, at: {
                        "SpeakerId": who,
                        "Words": [{"Text": word, "Start": at * 1000} for word in text.split()],
                    },
                    "01",
                )
            }
        },
        NUMBERED,
    ),
    "own": ({"turns": each(lambda who, text, at: {"speaker": who, "text": text, "start": at})}, NAMES),
}
JSON = {f"{name}.json": (json.dumps(document, indent=1), names) for name, (document, names) in _JSON.items()}
LAYOUTS = TEXT | JSON
