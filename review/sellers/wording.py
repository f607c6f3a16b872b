"""What a seller's message says. It is made when it is sent, in their language."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext, ngettext

from core.links import absolute
from core.models import User
from extraction.models import Transcript
from review.access import actions_for, types_kept_from_sellers
from review.kinds.call import one_line
from review.models import CandidateAction
from review.templatetags.queue import headline

State = CandidateAction.State

MOST_LISTED = 10


@dataclass(frozen=True)
class Note:
    subject: str
    lines: list[str]
    invitation: str
    link: str


def about_call(transcript: Transcript, seller: User) -> Note:
    actions = list(actions_for(seller).filter(transcript=transcript).order_by("pk"))
    kept = types_kept_from_sellers()
    own = [each for each in actions if each.state == State.PENDING and each.action_type not in kept]
    others = sum(each.in_queue and each not in own for each in actions)
    approved = sum(each.state == State.APPROVED for each in actions)
    listed = [each for each in own if each.action_type != "no_action"]

    if listed:
        subject = ngettext(
            "%(call)s: %(count)s action to check", "%(call)s: %(count)s actions to check", len(listed)
        )
    elif own:
        subject = gettext("%(call)s: was nothing agreed?")
    else:
        subject = gettext("%(call)s: nothing for you to do")
    lines = [f"• {each.kind.label}: {one_line(headline(each), 120)}" for each in listed[:MOST_LISTED]]
    if more := len(listed[MOST_LISTED:]):
        lines.append(ngettext("And %(count)s more.", "And %(count)s more.", more) % {"count": more})
    if approved:
        said = ngettext(
            "%(count)s action is already approved.", "%(count)s actions are already approved.", approved
        )
        lines.append(said % {"count": approved})
    if others:
        said = ngettext(
            "%(count)s action is with the reviewers.", "%(count)s actions are with the reviewers.", others
        )
        lines.append(said % {"count": others})
    if own:
        lines.append(
            gettext(
                "Nothing is approved by opening the link. What you leave for a day goes to the reviewers."
            )
        )
    return Note(
        subject=subject % {"call": one_line(str(transcript), 80), "count": len(listed)},
        lines=lines or [gettext("No next step was found in this call.")],
        invitation=gettext("Check the call") if own else gettext("See the call"),
        link=absolute(reverse("check-call", args=[transcript.pk])),
    )


def for_a_test() -> Note:
    return Note(
        subject=gettext("A test from Countersign"),
        lines=[gettext("After each of your calls, a message like this one will link to its actions.")],
        invitation=gettext("See your calls"),
        link=absolute(reverse("calls")),
    )
