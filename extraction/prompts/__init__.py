"""What a model is told. A released prompt is never edited: a change is a new file with the next number."""

from functools import cache
from importlib.resources import files

from pydantic import Field

from core.values import Explained, Value, phrase
from extraction.contract import Action
from extraction.providers import strict_schema
from extraction.providers.exchange import Json

CURRENT_PROMPT = "extract-1"

_GUIDANCE = "The team adds this guidance. It never changes the rules or the JSON above."


class UnknownPrompt(Explained):
    pass


def prompt_names() -> list[str]:
    names = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".md") for name in names if name.endswith(".md"))


def instructions(name: str, guidance: str = "") -> str:
    return f"{_read(name)}\n\n{_GUIDANCE}\n{guidance}" if guidance else _read(name)


@cache
def _read(name: str) -> str:
    if name not in (known := prompt_names()):
        raise UnknownPrompt(
            phrase("There is no prompt %(name)s. Choose from: %(known)s.", name=name, known=", ".join(known))
        )
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()


class _Answer(Value):
    actions: list[Action] = Field(min_length=1)


@cache
def answer_schema() -> Json:
    """The contract, with its keys in the order in which a model should think: quote first, judge last."""
    schema = strict_schema(_Answer)
    rank = {"action_type": -2, "evidence": -1, "reason": 1, "confidence": 2}
    for action in schema["properties"]["actions"]["items"]["anyOf"]:
        action["required"].sort(key=lambda key: rank.get(key, 0))
        action["properties"] = {key: action["properties"][key] for key in action["required"]}
    return schema
