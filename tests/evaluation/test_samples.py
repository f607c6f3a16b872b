import json
from datetime import date

import pytest

from core import jobs
from core.errors import Conflict, Invalid
from core.models import Erasable
from crm_sync.models import Deal, Task
from evaluation import sets, trials
from evaluation.models import FrozenSet, Sample
from evaluation.samples import editing, exchange
from extraction.verdicts import Span
from review import corrections, decisions
from review.calls import additions, erasure
from tests.review.factories import MAYA, PROMISE, TOM, call_json, no_action, task

DEMO = "I'll book the demo room."


def exported():
    return [line.encode() for line in exchange.export(Sample.objects.all())]


def line_of(call_id="elsewhere", text=PROMISE, **changes):
    expected = [{"action_type": "create_task", "title": "Send the report", "evidence": [PROMISE]}]
    call = {"id": call_id, "turns": [{"speaker": MAYA, "text": text}]}
    return json.dumps({"call": call, "expected": expected} | changes).encode()


def test_a_sample_holds_the_call_the_deal_as_it_was_the_proposal_the_answer_and_who_gave_it(one_task, decide):
    decide(one_task(), due_date="2031-05-06")
    Deal.objects.update(amount=99)
    example = Sample.objects.get().example()
    assert (example.outcome, example.labelled_by, example.call.opportunity.amount) == (
        "edited",
        "dana",
        40000,
    )
    assert (example.call.turns[1].speaker, example.call.turns[1].text) == (MAYA, PROMISE)
    assert example.proposal.due_date != example.expected[0].due_date == date(2031, 5, 6)


@pytest.mark.parametrize(
    ("reason", "outcome"),
    [
        (None, "right"),
        ("not_agreed", "wrong"),
        ("already_done", "moot"),
        ("too_old", "moot"),
        ("other", "wrong"),
    ],
)
def test_each_decision_has_its_outcome(one_task, decide, reason, outcome):
    decide(one_task(), reason)
    assert Sample.objects.get().outcome == outcome


def test_an_undone_decision_is_no_sample(one_task, decide, reviewer):
    decide(action := one_task(), "not_agreed")
    decisions.undo(action, actor=reviewer, version=action.version)
    assert not Sample.objects.exists()
    decide(action)
    assert Sample.objects.get().outcome == "right"


def test_an_added_action_was_missed_and_overturns_the_no_action(propose, decide, reviewer, admin):
    [nothing] = propose(no_action())
    words = [Span(turn=1, start=0, end=len(PROMISE))]
    decide(additions.add_action(nothing.transcript, "create_task", words, actor=reviewer))
    assert sorted(Sample.objects.values_list("outcome", flat=True)) == ["missed", "wrong"]
    [member] = sets.freeze("week", Sample.objects.all(), actor=admin).members.all()
    assert [item.owner for item in member.example.expected] == [MAYA]


def test_an_automatic_approval_is_no_label_until_a_manager_says_it_was_wrong(automate, one_task, manager):
    automate(spot_check=0)
    action = one_task()
    assert (action.state, Sample.objects.count()) == ("approved", 0)

    def edit(reason, **changes):
        fields = Task.objects.get().fields().model_copy(update=changes)
        corrections.edit_task(action, fields, actor=manager, version=action.version, reason=reason)
        jobs.run_due()

    edit("plans_changed", due_date=date(2031, 1, 1))
    assert not Sample.objects.exists()
    edit("wrong_details", title="Send the bridge letter")
    sample = Sample.objects.get()
    [answer] = sample.answer.expected
    assert (sample.outcome, sample.is_unbiased, answer.title) == ("edited", False, "Send the bridge letter")
    assert answer.due_date == sample.answer.proposal.due_date

    corrections.cancel_task(action, actor=manager, version=action.version, reason="not_agreed")
    assert (Sample.objects.get().outcome, Sample.objects.get().labelled_by) == ("wrong", "morgan")


def test_a_set_does_not_judge_the_actions_that_nobody_has_decided(propose, decide, admin):
    call = call_json((MAYA, PROMISE), (TOM, "Great, thanks."), (MAYA, DEMO))
    report, _ = propose(task(), task(DEMO, "Book the demo room", due_phrase=None), call=call)
    decide(report)
    example = sets.freeze("week", Sample.objects.all(), actor=admin).members.get().example
    assert ([each.evidence for each in example.expected], example.unjudged[0].title) == (
        [report.current.text.quotes],
        "Book the demo room",
    )


def test_a_correction_changes_later_sets_only(one_task, decide, admin, manager):
    decide(one_task())
    first = sets.freeze("first", Sample.objects.all(), actor=admin)
    editing.correct(Sample.objects.get(), [], is_moot=False, actor=manager)
    assert Sample.objects.get().outcome == "wrong"
    assert sets.freeze("second", Sample.objects.all(), actor=admin).digest != first.digest
    assert first.members.get().example.expected
    with pytest.raises(Conflict, match="already a set"):
        sets.freeze("first", Sample.objects.all(), actor=admin)


def test_an_export_makes_the_same_set_and_is_not_imported_twice(one_task, decide, admin, manager):
    decide(one_task())
    decide(one_task(), "too_old")
    editing.set_tags(Sample.objects.first(), ["中文"], actor=manager)
    from_file = sets.of_examples("file", exchange.read(exported(), exchange.Redactor()))
    assert from_file.digest == sets.freeze("week", Sample.objects.all(), actor=admin).digest
    assert exchange.import_lines(exported(), actor=admin) == (0, 2)


def test_an_import_is_redacted_and_survives_a_windows_editor(admin):
    line = line_of(text=f"{PROMISE} The card is 4111 1111 1111 1111.", tags=[" Long Call"])
    assert exchange.import_lines([b"\xef\xbb\xbf" + line + b"\r\n", b"\r\n", line], actor=admin) == (1, 1)
    assert b"4111" not in exported()[0]
    assert Sample.objects.get().example().tags == ["long-call"]

    editing.erase_imported(Sample.objects.get(), actor=admin)
    assert not Erasable.objects.filter(data__isnull=False).exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{", "Line 2: This is not JSON"),
        (b"\xff\xfe\x00", "Line 2: This is not JSON"),
        (b'{"call": {"turns": []}}', "Line 2: .*expected"),
        (line_of(text="Hello there."), "Line 2: These words are not in the call"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(admin, line, message):
    with pytest.raises(Invalid, match=message):
        exchange.import_lines([line_of(), line], actor=admin)
    assert not Sample.objects.exists()


def test_erasing_a_call_retires_its_sets_and_takes_its_text_from_them(one_task, decide, admin, model):
    erased, kept = one_task(title="Send the Zanzibar report"), one_task()
    decide(erased), decide(kept)
    lines, frozen = exported(), sets.freeze("week", Sample.objects.all(), actor=admin)
    model.default = {"actions": [task()]}
    model.script({"actions": [task(title="Send the Zanzibar report")]})
    trial = trials.begin(frozen, trials.Candidate().pipeline(), actor=admin)
    trials.hand_to_workers(trial, actor=admin)
    jobs.run_due()

    erasure.erase(erased.transcript, actor=admin)
    assert "Zanzibar" not in str(list(Erasable.objects.values_list("data")))
    successor = sets.find("week")
    assert (FrozenSet.objects.get(pk=frozen.pk).successor, successor.size) == (successor, 1)
    assert successor.digest != frozen.digest
    with pytest.raises(Conflict, match="retired"):
        sets.find(frozen.digest)
    assert trial.report().samples == 2
    assert exchange.import_lines(lines, actor=admin) == (0, 2)
