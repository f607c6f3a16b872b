"""An OpenID Connect provider on loopback: the authorization code flow with PKCE."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "countersign", secrets.token_urlsafe()


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self.person, self.audience, self.grants = {}, CLIENT_ID, {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, provider = urlsplit(self.path), self.server
        query = dict(parse_qsl(url.query))
        if url.path == "/.well-known/openid-configuration":
            endpoints = {f"{name}_endpoint": f"{provider.url}/{name}" for name in ("authorization", "token")}
            self._reply(
                200,
                issuer=provider.url,
                jwks_uri=f"{provider.url}/keys",
                userinfo_endpoint=f"{provider.url}/userinfo",
                **endpoints,
            )
        elif url.path == "/authorization" and query["client_id"] == CLIENT_ID and "openid" in query["scope"]:
            provider.grants[code := secrets.token_urlsafe()] = query
            self.send_response(302)
            answer = urlencode({"code": code, "state": query["state"]})
            self.send_header("Location", f"{query['redirect_uri']}?{answer}")
            self.end_headers()
        elif url.path == "/userinfo" and self.headers["Authorization"] == "Bearer access":
            self._reply(200, **provider.person)
        else:
            self._reply(400, error="invalid_request")

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        grant = provider.grants.pop(form["code"], {})
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proof = (base64.urlsafe_b64encode(digest).decode().rstrip("="), form["redirect_uri"], CLIENT_SECRET)
        if proof != (grant.get("code_challenge"), grant.get("redirect_uri"), form["client_secret"]):
            return self._reply(400, error="invalid_grant")
        now = int(time.time())
        claims = {
            "iss": provider.url,
            "aud": provider.audience,
            "iat": now,
            "exp": now + 60,
            **provider.person,
        }
        id_token = jwt.encode(claims, provider.key, "RS256")
        return self._reply(200, access_token="access", token_type="Bearer", id_token=id_token)

    def _reply(self, status, **body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
