from extraction.call import Call, Turn

PROMISE = "I'll send the SOC 2 report by Friday."
ENGLISH = (
    "We went through item {} of the rollout plan, and the team had a few thoughts about how it works today."
)
CHINESE = "我们刚才看了上线计划的第{}项，团队对目前的使用情况有一些自己的想法和体会。"


def call_of(*texts, **facts):
    turns = [
        Turn(speaker=["Maya Chen", "Tom Ruiz"][index % 2], text=text) for index, text in enumerate(texts)
    ]
    return Call(turns=turns, **facts)


def talk(turns, sentence=ENGLISH):
    return [sentence.format(number) for number in range(turns)]


def task(quote=PROMISE, **fields):
    common = {"action_type": "create_task", "evidence": [quote], "reason": "Promised.", "confidence": 0.9}
    return (
        common | {"title": "Send the SOC 2 report", "owner": "Maya Chen", "due_phrase": "by Friday"} | fields
    )


def nothing(quote="Thanks."):
    return {"action_type": "no_action", "evidence": [quote], "reason": "Only talk.", "confidence": 0.9}


def answer(*actions):
    return {"actions": list(actions)}
