"""Slack's and Feishu's incoming webhooks, as their documentation describes them. Neither has been met."""

import base64
import hashlib
import hmac
import time

from tests.stand_ins.crm.loopback import Reply, Server


class _Webhook(Server):
    def __init__(self):
        super().__init__()
        self.posted, self.replies = [], []

    def admit(self, request):
        if self.replies:
            raise self.replies.pop(0)


class Slack(_Webhook):
    service, path, secret = "slack", "/services/T01/B02/xyz", ""

    def _post(self, request):
        texts = [block["text"]["text"] for block in request.json.get("blocks", [])]
        if not (request.json.get("text") or texts):
            return Reply(400, b"no_text")
        if not all(0 < len(text) <= 3000 for text in texts):
            return Reply(400, b"invalid_blocks")
        self.posted.append(request.json)
        return Reply(200, b"ok")

    routes = [("POST", path, _post)]


class Feishu(_Webhook):
    service, path, secret = "feishu", "/open-apis/bot/v2/hook/xyz", "feishu-secret"

    def _post(self, request):
        body = request.json
        if len(request.content) > 20_000 or not body["content"]["post"].keys() <= {"zh_cn", "en_us"}:
            return {"code": 9499, "msg": "Bad Request"}
        timestamp = body.get("timestamp", "0")
        digest = hmac.new(f"{timestamp}\n{self.secret}".encode(), digestmod=hashlib.sha256).digest()
        if body.get("sign") != base64.b64encode(digest).decode() or abs(time.time() - int(timestamp)) > 3600:
            return {
                "code": 19021,
                "msg": "sign match fail or timestamp is not within one hour from current time",
            }
        self.posted.append(body)
        return {"code": 0, "msg": "success", "data": {}}

    routes = [("POST", path, _post)]
