"""What shot files and set files share: TOML with options and file names, and errors that name the key."""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..motion import (
    MOST_SMALL_BYTES,
    Clip,
    FileError,
    MotionError,
    Settings,
    options_of,
    suggestion,
    time_range,
)
from .reading import Reading, ReadSettings
from .text import read_text

_SomeSettings = TypeVar("_SomeSettings", bound=Settings)


class TomlReader:
    """The base of one kind of file's reader. It notes all that is read."""

    _top_keys: Collection[str] = ()

    def __init__(self, path: Path, reading: ReadSettings) -> None:
        self._path, self._reading = path, reading
        self._readings, self._files = list[Reading](), [path]

    def _table(self, kind: str, version: int) -> dict[str, Any]:
        try:
            table = tomllib.loads(read_text(self._path, MOST_SMALL_BYTES))
        except (ValueError, RecursionError) as fault:
            raise FileError(f"{self._path.name} is not valid TOML: {fault}.") from None
        with self._at("version"):
            if (found := table.get("version", version)) != version or isinstance(found, bool):
                raise MotionError(f"This release reads {kind} files of version {version}, not {found!r:.30}.")
        return table

    @contextmanager
    def _at(self, key: str) -> Iterator[None]:
        try:
            yield
        except MotionError as fault:
            raise FileError(f"{self._path.name}, {key}: {fault}") from None

    def _entries(self, table: dict[str, Any], key: str) -> list[tuple[dict[str, Any], str]]:
        """Each table of a list, with the words that place it in a message."""
        entries = table.get(key, [])
        with self._at(key):
            if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
                raise MotionError(f"Begin each of them with a line [[{key}]].")
        return [(entry, f"[[{key}]] {number}, ") for number, entry in enumerate(entries, 1)]

    def _check_keys(self, table: dict[str, Any], known: Collection[str], where: str, needed: Collection[str]) -> None:
        for key in table:
            with self._at(f"{where}{key!r:.40}"):
                if key not in known:
                    misplaced = " Put it above the first line in double brackets." * bool(
                        where and key in self._top_keys
                    )
                    raise MotionError(f"There is no such key here.{misplaced or suggestion(key, known)}")
        for key in needed:
            with self._at(where + key):
                if key not in table:
                    raise MotionError("This key is needed, and is missing.")

    def _settings(
        self, table: dict[str, Any], kind: type[_SomeSettings], others: Collection[str], where: str, needed: list[str]
    ) -> _SomeSettings:
        options, values = options_of(kind), {}
        self._check_keys(table, [*others, *options], where, needed)
        for key in table.keys() & options.keys():
            with self._at(where + key):
                value, declared = table[key], options[key]
                if isinstance(value, bool) != (declared.kind == "flag"):
                    raise MotionError(f"It must {'not ' * isinstance(value, bool)}be true or false, without quotes.")
                if declared.kind == "choice" and not isinstance(value, str):
                    raise MotionError(f"It must be one of {', '.join(declared.choices)}, in quotes.")
                if declared.kind == "text" and not isinstance(value, str | list | dict):
                    raise MotionError("It must be a text in quotes, or a list.")
                values[key] = time_range(value) if declared.kind == "range" and isinstance(value, str) else value
                declared.check("It", values[key])
        with self._at(where.rstrip(", ") or "its options"):
            return kind(**values)

    def _file(self, name: Any) -> Path:
        if not isinstance(name, str) or not name or "\0" in name:
            raise MotionError(f"Name a file in quotes, not {name!r:.60}.")
        return self._path.parent / Path(name.replace("\\", "/")).expanduser()

    def _noted(self, name: Any) -> Path:
        self._files.append(self._file(name))
        return self._files[-1]

    def _for_another(self) -> ReadSettings:
        return replace(ReadSettings(), encoding=self._reading.encoding, fill_gaps=self._reading.fill_gaps)

    def _kept(self, reading: Reading) -> Clip:
        self._readings.append(reading)
        self._files += reading.files
        return reading.clip
