import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.call import Call, Participant, Turn
from extraction.redaction import Redactor

# Each case marks what must go as «value», and is followed by what takes its place.
REMOVED = {
    "card number": [
        "The card is «4111 1111 1111 1111».",
        "Use «4111-1111-1111-1111» for the $5,000 deposit",
        "«5555555555554444»",
        "Amex «3782 822463 10005», expires 12/27",
        "It's «4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1» I think",
        "«4111, 1111, um, 1111, 1111»",
        "«4111.1111.1111.1111»",
        "«4111\u200b1111\xa01111\u20111111»",
        "«4111 1111 1111 1111» 1227",
        "A digit misheard: «4111 1111 1111 1112»",
        "my card is «1234567812345678»",
        "«four two four two four two four two four two four two four two four two» please",
        "«forty-two forty-two, forty-two forty-two, forty-two forty-two, forty-two forty-two»",
        "«four triple one, double one double one, 1111 1111»",
        "卡号是«6222021234567890128»请记一下",
        "用«４１１１　１１１１　１１１１　１１１１»付款",
        "我念一下«四幺幺幺，幺幺幺幺，幺幺幺幺，幺幺幺幺»好了",
        "For the order, use «4111111111111111».",
    ],
    "ID number": [
        "Mine is «123-45-6789».",
        "SSN: «123456789»",
        "My social is «one two three, four five, six seven eight nine».",
        "The last four of my social security number are «6789»",
        "身份证«11010519491231002X»麻烦登记",
        "他的是«110105 19491231 002x»。",
        "«110105 1949 1231 0021»",
        "身份证号码是«一一零一零五一九四九一二三一零零二叉»",
    ],
    "bank account": [
        "Wire it to «DE89 3704 0044 0532 0130 00» by Friday.",
        "汇到«GB82WEST12345698765432»就行",
        "Routing number «021000021», account «000123456789».",
        "Sort code «12-34-56» and the account number is «31926819»",
        "对公账户是«1100 6012 3456 7890 123»，金额50000元",
    ],
    "code": [
        "The verification code is «482913».",
        "Oh, the code I got was «482 913», one moment",
        "the code is «482,913»",
        "«482913» is your verification code",
        "My PIN is «four eight two one»",
        "My PIN is «1984»",
        "G-«482913» is your Google verification code.",
        "The code is «482913». 5000 is the price.",
        "the authenticator shows «482 913»",
        "the CVV is «123»",
        "The backup code is «A7K9-QP2M».",
        "验证码«４８２９１３»，五分钟内有效",
        "验证码是«四八二九幺三»一会儿过期",
    ],
    "password": [
        "The password is «hunter2».",
        "My password is «sunshine», all lower case.",
        "the password is «correct horse battery staple» if you need it",
        "The password for the staging site is «Tr0ub4dor&3» and it expires Friday.",
        "I changed the password to «Summer2026!» yesterday",
        "username ana password «p@ssw0rd»",
        'The password is "«open the door»".',
        "Password: «swordfish»",
        "my password, um, is like «Winter2026»",
        "the password is «capital S, u, n, n, y, four, two». Got it?",
        '{"password": "«s3cr3t-x»"}',
        "DB_PASSWORD=«s3cr3t»",
        "postgres://ana:«s3cret»@db.example/crm",
        "密码是«Abc12345»你试一下",
        "登录密码：«ａｂｃ＠１２３»。",
        "密码改成了«八八六六二二»",
        "The password is «Xy12abc». Yes, «Xy12abc».",
    ],
    "secret key": [
        "Use «sk-" + "proj-a1B2c3D4e5F6g7H8i9J0» for now.",
        "密钥«AKIA" + "ABCDEFGH12345678»别外传",
        "Authorization: Bearer «abcDEF123456ghiJKL»",
        "The API key is «9f8e7d6c5b4a39281706».",
        "«eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln»",
        "«q7Zp2LmX9vKc4RtB8nWd3HsY6jFa1GeU5oTi»",
        "https://crm.example/hook?token=«abc123def»&page=2",
        "«-----BEGIN PRIVATE KEY-----\nTm90IGEga2V5\n-----END PRIVATE KEY-----» there",
    ],
}
OPTIONAL = {
    "phone number": [
        "Call «(415) 555-0132» on Friday",
        "It's «+44 20 7946 0958».",
        "my number is «five five five, oh one three two»",
        "it's «415 555 0132», «415 555 0133»",
        "打«13812345678»找我",
        "手机号是«幺三八 幺二三四 五六七八»",
    ],
    "email address": [
        "Write to «ana.ruiz+crm@acme.example».",
        "It's «ana dot ruiz at acme dot com», thanks",
        "发到«wang＠acme.cn»就行",
    ],
}
KEPT = [
    "The total is $4,111,111.11, due 2026-03-13 at 10:30.",
    "We can do 55,000 dollars, or fifty-five thousand.",
    "The tiers are 3000 4000 5000 6000.",
    "Revenue for 2022 2023 2024 2025",
    "Order number 4111111111111111 has not arrived.",
    "Order 112-4567890-1234567, invoice 20260304, PO 4500012345",
    "Tracking number is 9400 1000 0000 0000 0000 00",
    "The zip code is 94107 and the promo code is 202650.",
    "It shows error code 50012.",
    "My pin code is 560034, do you deliver?",
    "We wrote the code in 2019, and the code is 50000 lines.",
    "The card ending in 4242 was charged 1299.",
    "The balance of the bank account is 1,250,400.",
    "The account is 25000000 in revenue, and the security code review is 2500.",
    "That account is worth 12000000.",
    "one two three four five six seven eight nine ten",
    "I forgot my password and the reset link is broken.",
    "The password is required, and the password is stored using bcrypt.",
    "My password is not working. The password is incorrect!",
    "The password is case-sensitive.",
    "The password is eight characters minimum.",
    "Our password policy is strict, and the password is SHA-256 hashed.",
    "A password is overkill here.",
    "I'll send the password on Friday and the API key by 3pm.",
    "The API key is available in Settings.",
    "The secret is consistency.",
    "See https://docs.example/d/q7Zp2LmX9vKc4RtB8nWd3HsY6jFa1GeU5oTi/edit",
    "Acme_Renewal_Proposal_2026_Q3_Final_v2.pdf",
    "Have a look at acme.com first.",
    "报价是五万五，合同编号20260304001，3月20号之前付款。",
    "订单号是202603041234567890，金额128000元。",
    "密码忘了，密码是必填的，验证码5分钟内有效。",
    "账户余额是12345678，二零二六年三月到期。",
]


def cases(table):
    for kind, texts in table.items():
        for text in texts:
            parts = text.replace("»", "«").split("«")
            yield "".join(parts), f"[{kind}]".join(parts[::2])


def conversation(*texts, **options):
    call = Call(turns=[Turn(speaker="AB"[index % 2], text=text) for index, text in enumerate(texts)])
    return [turn.text for turn in Redactor(**options).call(call).turns]


@pytest.mark.parametrize(("text", "expected"), list(cases(REMOVED)))
def test_a_secret_goes_and_nothing_else(text, expected):
    assert Redactor().text(text) == expected
    assert Redactor().text(expected) == expected


@pytest.mark.parametrize(("text", "expected"), list(cases(OPTIONAL)))
def test_phones_and_addresses_go_only_if_asked(text, expected):
    assert Redactor(phones=True, emails=True).text(text) == expected
    assert Redactor().text(text) == text


@pytest.mark.parametrize("text", KEPT)
def test_amounts_dates_references_and_talk_survive(text):
    assert Redactor(phones=True, emails=True).text(text) == text


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("What's the code?", "482913", "[code]"),
        ("can you read me the code we sent to your phone", "sure it's 48 29 13", "sure it's [code]"),
        ("And the three digits on the back?", "One two three.", "[code]."),
        ("Your account number, please?", "Yes, 31926819.", "Yes, [bank account]."),
        ("What's the password?", "It's bluebird.", "It's [password]."),
        ("What's the password?", "hunter2", "[password]"),
        ("验证码是多少？", "嗯，四八二九一三", "嗯，[code]"),
        ("密码是什么？", "abc123，你试试", "[password]，你试试"),
        ("What's the password?", "I don't remember.", None),
        ("Did you reset the password?", "Tuesday.", None),
        ("What's your order number?", "482913", None),
        ("How many people need a PIN?", "1250", None),
        ("I got the code. What's the new quantity?", "1250", None),
        ("Will you pay by card?", "Yes, 12500.", None),
    ],
)
def test_an_answer_is_read_with_its_question(question, answer, expected):
    assert conversation(question, answer) == [question, expected or answer]
    assert Redactor().text(answer, answering=question) == (expected or answer)


def test_an_answer_may_come_after_a_wait_and_be_read_back():
    said = conversation("What's the code?", "Hold on.", "Sure.", "482913.", "I typed 482913 and it worked.")
    assert said[3:] == ["[code].", "I typed [code] and it worked."]


def test_a_number_dictated_over_several_turns_goes_from_each():
    said = conversation("It's 4111 1111", "Mm-hmm.", "1111", "Okay.", "1111.", "500 seats, then.")
    assert said == [
        "It's [card number]",
        "Mm-hmm.",
        "[card number]",
        "Okay.",
        "[card number].",
        "500 seats, then.",
    ]


def test_terms_match_as_whole_words_however_written():
    redactor = Redactor(terms=["Project Osprey", "天鹰计划", "C++", "Ion", " "])
    text = "PROJECT-OSPREY's c++ option, 关于天鹰计划和Ｉｏｎ的事"
    assert redactor.text(text) == "[redacted]'s [redacted] option, 关于[redacted]和[redacted]的事"


def test_titles_and_private_names_go_but_participants_keep_their_addresses():
    call = Call(
        title="Osprey refund to 4111 1111 1111 1111",
        participants=[Participant(name="Ana", email="ana@acme.example"), Participant(name="+14155550132")],
        turns=[
            Turn(speaker=name, text="Hello.", start=1) for name in ("Ana", "+14155550132", "+14155550133")
        ],
    )
    redacted = Redactor(phones=True, emails=True, terms=["osprey"]).call(call)
    assert redacted.title == "[redacted] refund to [card number]"
    assert [turn.speaker for turn in redacted.turns] == ["Ana", "Unnamed 1", "Unnamed 2"]
    assert redacted.participants == [call.participants[0], Participant(name="Unnamed 1")]


PIECES = [
    "password",
    " is ",
    "code",
    "4111",
    " ",
    "1111",
    "one",
    "密码",
    "\x1e",
    "İ",
    '"',
    "a@b.co",
    "x",
    "?",
    "+",
]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=5))
def test_turns_never_shift(texts):
    said = conversation(*texts, "Goodbye, and thank you.", phones=True, emails=True, terms=["x one"])
    assert len(said) == len(texts) + 1
    assert said[-1] == "Goodbye, and thank you."
