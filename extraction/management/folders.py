"""Finding transcripts in folders, and noticing new ones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

# Meeting tools put recordings and pictures beside their transcripts.
SUFFIXES = (".txt", ".text", ".md", ".vtt", ".srt", ".sbv", ".docx", ".json", ".jsonl", ".csv", ".tsv")

_NOT_THE_USERS = (".", "~$", "__MACOSX")


def listing(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and those passed over. One that is named outright is read whatever its name."""
    wanted: dict[Path, bool] = {}
    for path in paths:
        if path.is_dir():
            wanted = {file: file.suffix.lower() in SUFFIXES for file in _files_under(path)} | wanted
        else:
            wanted[path] = True
    return sorted(filter(wanted.get, wanted)), sorted(file for file in wanted if not wanted[file])


def _files_under(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(_NOT_THE_USERS) for part in path.relative_to(folder).parts)
        if not is_hidden and path.is_file():
            yield path


class Watcher:
    """Looks, rather than listens, since a network share sends no events."""

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        self._last_look: set[tuple[Path, int, int]] = set()
        self._given: set[tuple[Path, int, int]] = set()

    def settled(self) -> list[Path]:
        """New or changed files that are as they were at the last look, so that none is read half written."""
        look = set()
        for path in listing(self._paths)[0]:
            with suppress(OSError):  # Moved away since it was listed.
                status = path.stat()
                look.add((path, status.st_size, status.st_mtime_ns))
        still = look & self._last_look
        fresh = still - self._given
        self._last_look, self._given = look, still
        return sorted(path for path, _, _ in fresh)
