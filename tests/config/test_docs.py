"""The docs' links lead somewhere, their examples run, and they name every setting."""

import json
import re
from pathlib import Path

import pytest

from core.environment import Environment
from evaluation.measures.examples import Example
from extraction.verifying import verify_line

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def json_in(name):
    return [json.loads(block) for block in re.findall(r"```json\n(.*?)```", read(ROOT / name), re.DOTALL)]


def read(page):
    return page.read_text(encoding="utf-8")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read(PAGES[0])] == []


def test_every_setting_is_named():
    names = {
        str(field.validation_alias or f"COUNTERSIGN_{name.upper()}")
        for kind in Environment.__subclasses__()
        for name, field in kind.model_fields.items()
    }
    assert len(names) > 20
    assert names - set(re.findall(r"[A-Z_]{6,}", "".join(map(read, PAGES)))) == set()


def test_the_verify_example_gives_what_it_shows():
    call, response, shown = json_in("docs/api.md")
    [action] = verify_line(json.dumps({"call": call, "response": response}).encode())["actions"]
    assert shown["actions"][0].items() <= action.items()


def test_the_sample_example_is_a_sample():
    [sample] = json_in("docs/evaluation.md")
    assert Example.model_validate(sample).located().expected[0].spans
