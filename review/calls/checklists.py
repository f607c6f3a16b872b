"""Several checked tasks as one, with all of their evidence and all of their doubts."""

from dataclasses import replace

from django.utils.translation import gettext

from extraction.call import Call
from extraction.models import Transcript
from review.calls.checking import Checked, words_at
from review.kinds.base import Fields
from review.kinds.call import one_line


def combined(transcript: Transcript, call: Call, parts: list[Checked], title: str) -> Checked:
    """It is due when its first item is. If several people promised, it is the call's seller's."""
    tasks = [part.text.fields for part in parts]
    owners, seller = {task["owner"] for task in tasks}, transcript.seller
    findings = [finding for part in parts for finding in part.result.findings]
    evidence = sorted(
        {span for part in parts for span in part.result.evidence}, key=lambda s: (s.turn, s.start)
    )
    result = parts[0].result.model_copy(
        update={
            "verdict": "doubtful" if findings else "clean",
            "owner": next(iter(owners)) if len(owners) == 1 else seller and seller.name,
            "due_date": min((part.result.due_date for part in parts if part.result.due_date), default=None),
        }
    )
    entry = {"action_type": parts[0].kind.name, "title": title, "evidence": words_at(call, evidence)}
    fields = parts[0].kind.resolve(transcript, entry, result)
    fields["checklist"] = "\n".join(_item(task, fields["owner"]) for task in tasks)
    text = parts[0].text.model_copy(
        update={
            "fields": fields,
            "findings": [each for n, each in enumerate(findings) if each not in findings[:n]],
            "evidence": evidence,
            "quotes": entry["evidence"],
            "rationale": "",
            "date_readings": [],
        }
    )
    return replace(parts[0], entry=entry, result=result, text=text)


def title_for(transcript: Transcript) -> str:
    return one_line(gettext("Next steps from %(call)s") % {"call": transcript})


def _item(task: Fields, owner: str | None) -> str:
    facts = [task["owner"] if task["owner"] != owner else None, task["due_date"]]
    said = ", ".join(filter(None, facts))
    return f"{task['title']} ({said})" if said else str(task["title"])
