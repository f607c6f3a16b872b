from django.http import HttpRequest
from ninja.security import HttpBearer

from core.models import ApiToken, User


class ApiRequest(HttpRequest):
    auth: User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return User.objects.filter(
            tokens__digest=ApiToken.digest_of(token), tokens__revoked_at=None, is_active=True
        ).first()
