"""What real models and the rest of the pipeline rely on the checks for."""

import json

import pytest

from extraction import offline
from extraction.call import Call
from tests.extraction.checks.calls import checked


@pytest.mark.parametrize(
    ("dialogue", "proposed"),
    [
        ("T: «We agreed the amount is $55,000.» / M: Yes, $55,000.", "amount = $55,000"),
        ("M: With the extra seats it goes up. / T: «Agreed, $55,000 it is.» / M: Great.", "amount = $55,000"),
        (
            "M: «I'll send the report {tomorrow}.» / T: We went through item four at length.",
            "Send the report",
        ),
    ],
)
def test_plain_statements_are_clean(dialogue, proposed):
    assert checked(dialogue, proposed).findings == []


def test_an_e_mail_that_only_repeats_its_subject_is_not_clean():
    dialogue = "M: «I'll send the SOC 2 report tomorrow.» / T: Great, thanks."
    assert checked(dialogue, "mail T: SOC 2 Report; SOC 2 Report").verdict == "doubtful"


def test_the_offline_extractor_keeps_a_speakers_label_for_a_person_to_name_later():
    call = Call(turns=[{"speaker": "Speaker 1", "text": "I'll send the quote tomorrow."}])
    [action] = json.loads(offline.propose(call))["actions"]
    assert action["owner"] == "Speaker 1"
