from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from django_stubs_ext import StrOrPromise
from pydantic import ConfigDict

from core.models import User
from core.values import Value
from crm_sync.writes import Write
from review.rule import Reason

if TYPE_CHECKING:
    from review.models import CandidateAction

Fields = dict[str, Any]


class Payload(Value):
    """An action's fields, as they must be before it can be approved."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)


P = TypeVar("P", bound=Payload)


class ActionKind(ABC, Generic[P]):
    """All that review needs to know about one type of action."""

    name: ClassVar[str]
    label: ClassVar[StrOrPromise]
    payload: type[P]
    position: ClassVar[int] = 100
    """Its place wherever the kinds are listed, which must not depend on the order of imports."""
    editable: ClassVar[tuple[str, ...]] = ()
    modes: ClassVar[tuple[str, ...]] = ("off", "review", "auto")
    from_pipeline: ClassVar[bool] = False
    """Whether it comes with a confidence and a pipeline version, which policy then weighs."""
    sellers_decide: ClassVar[bool | None] = None
    """Whether a call's sellers decide it, until an admin says otherwise. None: they never can."""
    automation_warning: ClassVar[StrOrPromise] = ""
    """What an admin must accept before making it automatic."""
    edit_form: ClassVar[str] = "review.queue.forms.ActionForm"
    """The dotted path of an `ActionForm` with a field for each of `editable`."""
    details_template: ClassVar[str] = "review/queue/details/form.html"
    """The body of its card in the queue, inside a <form>. Takes `action`, `form` and `fields`."""
    evidence_template: ClassVar[str] = "review/queue/evidence/quotes.html"
    """The pane beside the card, which scrolls to the first <mark>. Takes `action` and `evidence_context`."""

    @abstractmethod
    def summary(self, fields: Fields) -> str:
        """One line for a list."""

    @abstractmethod
    def write(self, action: "CandidateAction", payload: P) -> Write | None:
        """What approving sends, or None if it sends nothing."""

    def is_for_sellers(self, chosen: bool | None) -> bool:
        """`chosen` is what a version of the policy says."""
        return self.sellers_decide is not None and (self.sellers_decide if chosen is None else chosen)

    def editable_in(self, fields: Fields) -> list[str]:
        """Only a merged task has a checklist to edit."""
        return [name for name in self.editable if name in fields]

    def source_label(self, action: "CandidateAction") -> str:
        """Where it came from, in a few words. Every row of the queue asks, so make no query."""
        return str(action.deal or action.transcript or "")

    def evidence_context(self, action: "CandidateAction", *, whole: bool) -> dict[str, Any]:
        """What `evidence_template` shows: the part of the source that matters, or the whole of it."""
        return {}

    def amend(self, action: "CandidateAction", fields: Fields, edits: Fields, actor: User | None) -> Fields:
        """The fields with a person's edits and all that follows from them. Raises if they are not allowed."""
        return fields | edits

    def rebind(self, action: "CandidateAction", fields: Fields) -> Fields:
        """The fields, with what they take from the CRM as it is now."""
        return fields

    def cautions(self, action: "CandidateAction", fields: Fields) -> list[Reason]:
        """What a person should know first, as of now. Any of these rules out automatic approval."""
        return []

    def check_undo(self, action: "CandidateAction") -> None:
        """Raises if something outside review has already acted on the decision."""
        return


ACTION_KINDS: dict[str, ActionKind[Any]] = {}

K = TypeVar("K", bound=type[ActionKind[Any]])


def register(kind: K) -> K:
    ACTION_KINDS[kind.name] = kind()
    for name in sorted(ACTION_KINDS, key=lambda name: ACTION_KINDS[name].position):
        ACTION_KINDS[name] = ACTION_KINDS.pop(name)
    return kind
