from django.http import Http404
from ninja import Router, Schema
from pydantic import ConfigDict, Field

from core.api import ApiRequest, TokenAuth
from core.models import Role
from crm_sync.writes import DealField
from review import policies
from review.kinds.base import ACTION_KINDS
from review.models import Policy

router = Router(tags=["policy"])


class PolicyIn(Schema):
    """What is left out keeps its value."""

    model_config = ConfigDict(extra="forbid")

    mode: str
    threshold: float = Field(0.8, ge=0, le=1)
    spot_check: float = Field(0.05, ge=0, le=1)
    target_error: float = Field(0.05, ge=0.001, le=0.5)
    fields: list[DealField] | None = None
    largest_change: int | None = Field(None, ge=0, le=100_000)
    sellers_decide: bool = Field(False, description="Whether a call's seller may decide this type")


class PolicyOut(Schema):
    action_type: str
    version: int
    mode: str
    threshold: float
    spot_check: float
    target_error: float
    pipeline_version: str
    fields: list[str] | None
    largest_change: int | None
    sellers_decide: bool

    @staticmethod
    def resolve_sellers_decide(policy: Policy) -> bool:
        return policy.is_for_sellers


@router.get("/policy/{action_type}", response=PolicyOut)
def get_policy(request: ApiRequest, action_type: str) -> Policy:
    return Policy.of(_known(action_type))


@router.put("/policy/{action_type}", response=PolicyOut, auth=TokenAuth(role=Role.ADMIN))
def put_policy(request: ApiRequest, action_type: str, body: PolicyIn) -> Policy:
    """Admins only. `auto` for `send_follow_up` sends e-mail that nobody has read and none can recall."""
    return policies.set_policy(_known(action_type), actor=request.auth, **body.model_dump(exclude_unset=True))


def _known(action_type: str) -> str:
    if action_type not in ACTION_KINDS or not ACTION_KINDS[action_type].modes:
        raise Http404
    return action_type
