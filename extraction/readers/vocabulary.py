"""The words by which a transcript's frame is told from its speech, in English and Chinese."""

import re


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(f"(?:{words})", re.IGNORECASE)


DATE_KEY = _any_of(
    r"(?:(?:call|meeting|recording|start) )?(?:date|time|date ?(?:/|&|and) ?time)|recorded(?: on| at)?"
    r"|started(?:[ _]at)?|start|when|(?:会议|會議|通话|录音|录制|开始|拜访)?(?:日期|时间|時間)"
)
TITLE_KEY = _any_of(
    r"(?:(?:call|meeting) )?(?:title|subject|topic)|meeting(?: name)?|call|(?:会议)?(?:主题|标题|名称)|会议"
)
PEOPLE_KEY = _any_of(
    r"participants?|attendees?|speakers|present|invited|invitees|参会人员?|参会者|参与人员?|参与者|与会人员?"
    r"|出席人员?"
)
OTHER_KEY = _any_of(
    r"duration|length|location|venue|language|kind|source|platform|recording|link|url|file|status|type|tags"
    r"|(?:call|meeting) (?:id|type|link|duration)|account|company|deal|opportunity|stage|organi[sz]er|author"
    r"|from|to|cc|sent|version|licen[cs]e|copyright|description|time ?zone|end(?: time)?|close date"
    r"|attachments|(?:会议|通话)?(?:时长|地点|链接)|会议号|公司|客户名称|项目|记录人|结束时间"
)
TRANSCRIPT_HEADING = _any_of(
    r"(?:(?:full|call|meeting) )?transcript(?:ion)?|conversation|文字记录|文字記錄|转写(?:内容|原文|记录)?"
    r"|逐字稿|原文|对话记录"
)
NOTES_HEADING = _any_of(
    r"(?:(?:ai|ai-generated|meeting|call|executive|quick|auto) )?(?:summary|recap|overview|highlights"
    r"|insights)|(?:ai|ai-generated|meeting) notes|notes by \w+|(?:(?:ai|suggested) )?action items?"
    r"|suggested next steps|key (?:points|takeaways)|takeaways|(?:summary )?keywords|to-?dos?|follow-ups"
    r"|(?:ai ?|智能|会议|全文)?(?:纪要|总结|摘要|概要)|待办(?:事项)?|行动项|关键词|章节速览|要点回顾"
)
# These head notes too, but may as well name a part of the conversation.
TOPIC_HEADING = _any_of(r"notes?|next steps?|agenda|details|decisions|outline|备注|注|下一步|议程")
# What a speaker may say before a colon, at the start of a line.
LEAD_IN = _any_of(
    r"(?:option|step|phase|plan|tier|item|part|point|number|week|day|year|q)\b ?\w{0,5}|q[1-4]|p\.?s\.?"
    r"|n\.?b\.?|fyi|first|second|third|finally|also|plus|again|example|warning|important|reminder|update"
    r"|problem|reason|result|price|pricing|total|cost|budget|amount|discount|deadline|timeline|e-?mail|phone"
    r"|address|password|code|pin|otp|cv[vc]|ssn|iban|passcode|token|(?:api|secret) key"
    r"|(?:card|account|routing) number|\w+ code|密码|验证码|卡号|账号|身份证号?|电话|手机号?|邮箱"
    r"|bottom line|ok(?:ay)?|yes|no|well|right|look|say|maybe|about|around|at|by|until|before|after"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|https?|mailto"
    r"|第.{1,3}|方案.{0,2}|(?:周|星期).{1,3}|[今明后]天.{0,2}|[上下]午|注意|比如|例如|另外|首先|其次|最后"
    r"|价格|报价|总价|预算|原因|结论"
)
SPEAKER_NUMBER = _any_of(
    r"(?:speaker|spk|participant|guest|说话人|說話人|发言人|發言人|讲话人)[ _]?\w{1,3}|我|我方|[qa]"
)
# Words that make a clause of a label. Capitalised, some are names (An, So, Will), so case counts.
CLAUSE = re.compile(
    r"\b(?:is|are|was|were|be|been|have|has|had|will|would|can|could|should|said|says|say|that|this|these|it"
    r"|we|you|they|my|our|your|to|if|so|but|like|about|things?|follows)\b|\w['’](?:ll|re|ve|m|t)\b"
    r"|^(?:I|We|You|They|It|This|That|These|Here|There|What|How|Let|My|Our|Your|If|But|And|See)(?:['’]s)? "
    r"|[?!。？！，；;=“”\"{}]|[是了吗呢吧就这們们你您我]|[两几三]点|如下|说$"
)
SPOKEN = _any_of(
    r"\b(?:i|we|you|me|my|our|your|let['’]s|hi|hello|hey|thanks|yes|yeah|no|ok|okay|sure|right|great|good|bye"
    r"|um|uh|will|can|please|so|sorry|morning)\b|[我你您咱好嗯吗呢吧啊了喂对]|可以|谢谢|[.!?…。！？][\"”’)]?$"
)
ADDRESSED = _any_of(r"\b(?:I|we|you)\b|[我你您]")
# What tools write between and around the turns.
NOTICE = _any_of(
    r"transcribed by (?:https?://)?\S{1,40}|this (?:editable )?transcript was (?:computer"
    r"|auto\w*)[ -]generated.*|[^:：]{1,120}+(?:(?<= started transcription)|(?<= stopped transcription))"
    r"|[^:：]{1,120}+(?:(?<=(?:开始|停止)[听转]录)|(?<=(?:开始|停止)了[听转]录))"
    r"|[\[(]?(?:end|start|beginning) of (?:the )?(?:transcript|call|recording|meeting)[\])]?\.?"
    r"|[\[(](?:call|recording|meeting) (?:ends|ended|begins|started)[\])]|view recording\b.*https?://.*"
    r"|(?:generated|powered|transcribed) (?:by|with) (?:ai|otter|fireflies|fathom|gong|gemini|notta|rev)\S*"
    r"|[^:：.,]{1,60}+(?:(?<= joined the meeting)|(?<= left the meeting))"
    r"|page \d+ of \d+|(?:以上|本)(?:内容|文档?)由.{1,20}生成.{0,20}|[-=_*—]{3,}"
)
MEET_FOOTER = _any_of(r"(?:transcription|meeting) ended after \d[\d:]+.{0,4}")
