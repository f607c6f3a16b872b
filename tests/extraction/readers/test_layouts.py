import pytest

from extraction.readers import read_transcript
from tests.extraction.readers.layouts import CHINESE, ENGLISH, LAYOUTS, TEXT, word_file

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gbk": lambda text: text.encode("gbk", "ignore"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
}


def said(data):
    call = read_transcript(data if isinstance(data, bytes) else data.encode())
    return [(turn.speaker, turn.text) for turn in call.turns]


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_word_goes_to_its_speaker_and_nothing_else_is_speech(name):
    content, (first, second) = LAYOUTS[name]
    texts = CHINESE if CHINESE[0] in content else ENGLISH
    assert said(content) == list(zip([first, second, first], texts, strict=True))


@pytest.mark.parametrize(
    "name", sorted(LAYOUTS.keys() - {"plain.txt", "plain.md", "chinese.txt", "meet.txt", "meet.md"})
)
def test_turns_start_in_seconds(name):
    starts = [turn.start for turn in read_transcript(LAYOUTS[name][0].encode()).turns]
    assert starts == ([0, 10, 20] if name == "zoom-captions.txt" else [5, 15, 25])


@pytest.mark.parametrize("name", LAYOUTS)
def test_how_a_file_was_saved_changes_nothing(name):
    content = LAYOUTS[name][0]
    clean = read_transcript(content.encode())
    assert {way: read_transcript(save(content)) for way, save in SAVED_AS.items()} == dict.fromkeys(
        SAVED_AS, clean
    )


@pytest.mark.parametrize(
    ("name", "between"),
    [("teams.txt", "\n\n"), ("teams-old.txt", "\n"), ("meet.txt", "\n"), ("tingwu.txt", "\n")],
)
def test_a_word_file_reads_as_its_text(name, between):
    content = TEXT[name][0]
    assert said(word_file(*content.split(between))) == said(content)


@pytest.mark.parametrize("delimiter", ";\t")
def test_a_sheet_may_have_a_title_and_another_delimiter(delimiter):
    content = "Acme call;\n;\nText;Speaker\nHello, Tom.;Ana\nHi.;Tom\n".replace(";", delimiter)
    assert said(content) == [("Ana", "Hello, Tom."), ("Tom", "Hi.")]


def captions(*cues):
    blocks = (f"{n}\n00:00:{n:02}.000 --> 00:00:{n:02}.900\n{cue}\n" for n, cue in enumerate(cues, start=1))
    return "WEBVTT\n\n" + "\n".join(blocks)


def teams(*cues):
    return "WEBVTT\n\n" + "\n".join(
        f"0a1b2c3d-11/{part}\n00:00:01.000 --> 00:00:02.000\n{cue}\n" for part, cue in cues
    )


CASES = {
    "a sentence over two cues": (
        captions("Ana: I'll send", "Ana: the quote Friday.", "Tom: Good."),
        [("Ana", "I'll send the quote Friday."), ("Tom", "Good.")],
    ),
    "a Chinese sentence over two cues": (
        captions("王伟：我周五", "王伟：发报价。"),
        [("王伟", "我周五发报价。")],
    ),
    "a cue with no name is nobody's": (
        captions("Ana: Can you sign?", "I'll sign today.", "Ana: Good."),
        [("Ana", "Can you sign?"), (None, "I'll sign today."), ("Ana", "Good.")],
    ),
    "angle brackets and entities": (
        captions("<v Ana>Under <50k but >20k for R&amp;D.</v>"),
        [("Ana", "Under <50k but >20k for R&D.")],
    ),
    "two voices in a cue": (
        captions("<v Ana>Friday?</v> <v Tom>No.</v>"),
        [("Ana", "Friday?"), ("Tom", "No.")],
    ),
    "a blank line inside a cue": (
        captions("Ana: One.\n\nAnd two.", "Tom: Yes."),
        [("Ana", "One. And two."), ("Tom", "Yes.")],
    ),
    "a spoken number is no cue id": (
        captions("Ana: How many?", "Tom: We need\n3", "Ana: Fine."),
        [("Ana", "How many?"), ("Tom", "We need 3"), ("Ana", "Fine.")],
    ),
    "a comment": (
        captions("Ana: Hello.\n\nNOTE Ana will sign", "Tom: Hi."),
        [("Ana", "Hello."), ("Tom", "Hi.")],
    ),
    "interleaved parts": (
        teams(
            ("150-0", "<v Ana>I'll send the</v>"),
            ("119-0", "<v Tom>Right.</v>"),
            ("150-1", "<v Ana>quote.</v>"),
        ),
        [("Ana", "I'll send the quote."), ("Tom", "Right.")],
    ),
    "Graph's form without speakers": (
        "00:00:01.000 --> 00:00:02.000\n\nHello there.\n\n00:00:03.000 --> 00:00:04.000\n\nI'll send it.\n",
        [(None, "Hello there."), (None, "I'll send it.")],
    ),
    "Meet's overlapping speech": (
        "Ana: I'll send the\nTom: Mhm.\nAna: quote Friday.\nTranscription ended after 00:01:00",
        [("Ana", "I'll send the quote Friday."), ("Tom", "Mhm.")],
    ),
    "Otter without names": (
        "0:05  \nHello there.\n\n1:02:09  \nI'll send it.\n",
        [(None, "Hello there."), (None, "I'll send it.")],
    ),
    "colons in speech": (
        "Ana: Two things.\nThe plan is this: we meet at 10:30.\nPrice: 5000.\nTom: Fine.\nAna: Good.",
        [
            ("Ana", "Two things. The plan is this: we meet at 10:30. Price: 5000."),
            ("Tom", "Fine."),
            ("Ana", "Good."),
        ],
    ),
    "a secret keeps its label": (
        "Ana: Here you go.\nPIN: 4821\n验证码：482913\nTom: Thanks.\nAna: Bye.",
        [("Ana", "Here you go. PIN: 4821 验证码：482913"), ("Tom", "Thanks."), ("Ana", "Bye.")],
    ),
    "speech that ends in a time": (
        "Ana Ruiz  0:05\nLet's meet at 3:30\n\nTom Lee  0:09\nFine.\n",
        [("Ana Ruiz", "Let's meet at 3:30"), ("Tom Lee", "Fine.")],
    ),
    "Chinese speech that ends in a time": (
        "王伟 00:05\n我们约在 10:30\n\n李娜 00:09\n好的\n",
        [("王伟", "我们约在 10:30"), ("李娜", "好的")],
    ),
    "a first turn with no full stop": (
        "Sam: Quote goes out Friday\nAna: Thanks, Sam.\nTom: Good.\nAna: Bye.",
        [("Sam", "Quote goes out Friday"), ("Ana", "Thanks, Sam."), ("Tom", "Good."), ("Ana", "Bye.")],
    ),
    "accents from a Mac": (
        "José: Hello.\nAna: Hi.\nJose\u0301: Bye.",
        [("José", "Hello."), ("Ana", "Hi."), ("José", "Bye.")],
    ),
    "colours from a terminal": ("\x1b[32mAna: Hello.\x1b[0m\nTom: Hi.", [("Ana", "Hello."), ("Tom", "Hi.")]),
    "words before the first name": (
        "and I'll send the deck.\nTom: Thanks.\nAna: Bye.",
        [(None, "and I'll send the deck."), ("Tom", "Thanks."), ("Ana", "Bye.")],
    ),
    "someone joins": (
        "Ana   0:04\nHello.\n\nTom joined the meeting\n\nTom   0:09\nHi.",
        [("Ana", "Hello."), ("Tom", "Hi.")],
    ),
    "UTF-8 that is valid GBK too": ("Ana: Ask Gaë Vôfî-Nuçlôlî.", [("Ana", "Ask Gaë Vôfî-Nuçlôlî.")]),
    "one turn": ("Ana: I'll send the quote Friday.", [("Ana", "I'll send the quote Friday.")]),
    "a speaker called Will": (
        "Will: I can do it.\nAn Li: Thanks.",
        [("Will", "I can do it."), ("An Li", "Thanks.")],
    ),
    "someone says 'summary'": (
        "Ana  0:05\nSummary\n\nTom  0:09\nAction items: I'll send the quote.\n",
        [("Ana", "Summary"), ("Tom", "Action items: I'll send the quote.")],
    ),
    "notes below the call": (
        "王伟：我周五发报价。\n李娜：好的。\n\n智能纪要\n王伟：下周签合同\n",
        [("王伟", "我周五发报价。"), ("李娜", "好的。")],
    ),
    "notes above the call": (
        "Summary\nThey agreed a price.\n\nAction items\nAna: I will sign.\n\nTranscript\nAna: Hello.\n"
        "Tom: Hi.",
        [("Ana", "Hello."), ("Tom", "Hi.")],
    ),
    "a cell of several lines": (
        'speaker,text\nAna,"One,\n""two""."\nTom,Yes, fine.\n',
        [("Ana", 'One, "two".'), ("Tom", "Yes, fine.")],
    ),
    "an unknown header field": (
        "Region: North America\n\nAna: Hello.\nTom: Hi.",
        [("Ana", "Hello."), ("Tom", "Hi.")],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_awkward_speech(case):
    content, expected = CASES[case]
    assert said(content) == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("王伟：好的\n李娜：谢谢", "gbk"),
        ("王偉：我週五發報價給您。\n李娜：好的，謝謝。", "big5"),
        ("José: I’ll pay €500.\nZoë: Très bien.", "cp1252"),
    ],
)
def test_a_short_file_in_a_legacy_encoding(text, encoding):
    assert said(text.encode(encoding)) == said(text)


def test_participants_come_with_their_sides_and_addresses():
    gong = read_transcript(LAYOUTS["gong.json"][0].encode()).participants
    assert [(each.name, each.side) for each in gong] == [
        ("Tom Lee", "buyer"),
        ("Ana Ruiz", "seller"),
        ("Sam Silent", None),
    ]
    fathom = read_transcript(LAYOUTS["fathom.txt"][0].encode()).participants
    assert [each.email for each in fathom] == [None, "ana@vendor.example"]
