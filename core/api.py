from typing import cast

from django.http import HttpRequest
from ninja.security import HttpBearer

from core.access import require
from core.errors import Forbidden
from core.models import ApiToken, Role, User
from core.values import phrase


class ApiRequest(HttpRequest):
    auth: User
    token_kind: str


class TokenAuth(HttpBearer):
    """Admits a token with full access, and one of the narrower kinds that the route names.

    Its user needs `role`, which is checked before the request's body is read.
    """

    def __init__(self, *also: ApiToken.Kind, role: Role = Role.REVIEWER) -> None:
        super().__init__()
        self.kinds, self.role = {ApiToken.Kind.FULL, *also}, role

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        valid = ApiToken.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
        found = valid.filter(digest=ApiToken.digest_of(token)).first()
        if found and found.kind not in self.kinds:
            raise Forbidden(phrase("This kind of token does not allow this."))
        if found:
            require(found.user, self.role)
        cast(ApiRequest, request).token_kind = found.kind if found else ""
        return found.user if found else None
