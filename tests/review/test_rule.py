from decimal import Decimal

import pytest

from core.values import phrase
from review.rule import Facts, Rule, is_spot_checked, reason, route

AUTO = Rule(mode="auto", pipeline_version="v1", spot_check=0, largest_change=Decimal(25))
FIRM = Facts(key="k", verdict="clean", confidence=0.8, pipeline_version="v1")


@pytest.mark.parametrize(
    ("facts", "rule", "destination", "code"),
    [
        ({}, {}, "automatic", "automatic"),
        ({}, {"mode": "review"}, "review", "policy"),
        ({}, {"mode": "off"}, "off", "off"),
        ({}, {"spot_check": 1}, "review", "spot_check"),
        ({"confidence": 0.79}, {}, "review", "threshold"),
        ({"verdict": "doubtful", "confidence": 1}, {"threshold": 0}, "review", "finding"),
        ({"verdict": "refused"}, {}, "refused", "refused"),
        ({"pipeline_version": "v2"}, {}, "review", "version"),
        ({"cautions": [reason("stale", phrase("Old."))]}, {}, "review", "stale"),
        ({"field": "stage"}, {"fields": ["amount"]}, "off", "off"),
        ({"amounts": (100, 125)}, {}, "automatic", "automatic"),
        ({"amounts": (100, 74)}, {}, "review", "amount"),
        ({"amounts": (None, 1)}, {}, "review", "amount"),
        ({"amounts": (None, 1)}, {"largest_change": None}, "automatic", "automatic"),
    ],
)
def test_where_an_action_goes(facts, rule, destination, code):
    result = route(FIRM.model_copy(update=facts), AUTO.model_copy(update=rule))
    assert (result.to, [each.code for each in result.reasons]) == (destination, [code])


def test_the_spot_check_takes_its_share():
    assert 450 < sum(is_spot_checked(str(key), 0.05) for key in range(10_000)) < 550
