"""Articles from Markdown files. Front matter, a heading or the file's own path gives title and category."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

import yaml

from core.errors import Invalid
from core.text import storable
from core.values import Explained, Phrase, phrase
from extraction.readers.files import text_of
from support.knowledge.articles import Draft, slug_for
from support.models import Article
from support.models.knowledge import LONGEST_ARTICLE

SUFFIXES = {".md", ".markdown", ".txt"}
LARGEST_FILE = 4 * LONGEST_ARTICLE + 1

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING = re.compile(r"#(?!#)(?P<marked>.+)|(?P<underlined>.+)\n=+[ \t]*$", re.MULTILINE)
_CATEGORIES = {value: value for value in Article.Category.values} | {
    "产品使用": "product_use",
    "配置": "configuration",
    "故障排查": "troubleshooting",
    "账单": "billing",
}


@dataclass
class Batch:
    """The files that could be read, and what is wrong with each of the others."""

    drafts: list[tuple[str, Draft]] = field(default_factory=list)
    problems: list[tuple[str, Phrase]] = field(default_factory=list)


def files_in(folder: Path) -> Iterator[tuple[PurePath, bytes]]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in name.parts)
        if path.suffix.lower() in SUFFIXES and path.is_file() and not is_hidden:
            with path.open("rb") as file:
                yield name, file.read(LARGEST_FILE)


def read_all(files: Iterable[tuple[PurePath, bytes]], category: str) -> Batch:
    """`category` is for the files that name none."""
    batch, names = Batch(), dict[str, PurePath]()
    for name, data in files:
        slug = slug_for("-".join(name.with_suffix("").parts))
        try:
            if slug in names:
                raise Invalid(phrase("Its name is too like that of %(other)s.", other=names[slug]))
            batch.drafts.append((slug, read(name, data, category)))
            names[slug] = name
        except Explained as error:
            batch.problems.append((str(name), error.reason))
    return batch


def read(name: PurePath, data: bytes, category: str) -> Draft:
    if name.suffix.lower() not in SUFFIXES:
        raise Invalid(phrase("Only Markdown and text files are read."))
    if len(data) >= LARGEST_FILE or len(text := text_of(data)) > LONGEST_ARTICLE:
        raise Invalid(
            phrase("An article can have %(limit)s characters at most.", limit=f"{LONGEST_ARTICLE:,}")
        )
    stated, body = _split("\n".join(storable(text).splitlines()).strip())
    title = stated.get("title", "")
    if heading := _HEADING.match(body):
        words = (heading["marked"] or heading["underlined"]).strip().removesuffix(" #")
        if title in {"", words}:
            title, body = words, body[heading.end() :].strip()
    if not body:
        raise Invalid(phrase("The article has no text."))
    title = title or re.sub("[-_]", " ", name.stem)
    category = _category(stated.get("category", ""), name.parent) or category
    return Draft(title=" ".join(title.split())[:200], category=category, body=body)


def _split(text: str) -> tuple[dict[str, str], str]:
    block = _FRONT_MATTER.match(text)
    if block is None:
        return {}, text
    try:
        stated = yaml.load(block[1] or "{}", yaml.BaseLoader)  # Reads every value as text.
    except (yaml.YAMLError, RecursionError):
        raise Invalid(
            phrase("Its front matter is not valid YAML. A title that has a colon needs quotation marks.")
        ) from None
    if not isinstance(stated, dict):
        return {}, text
    words = {key.lower(): storable(value).strip() for key, value in stated.items() if isinstance(value, str)}
    return words, text[block.end() :].strip()


def _category(stated: str, folder: PurePath) -> str | None:
    for words in [stated] if stated else reversed(folder.parts):
        if known := _CATEGORIES.get(re.sub(r"[\s-]+", "_", words.lower())):
            return known
    if stated:
        known = ", ".join(Article.Category.values)
        raise Invalid(phrase("The category must be one of: %(categories)s.", categories=known))
    return None
