"""Text files as people save them: any encoding and line end on the way in, whole or not at all on the way out."""

import codecs
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..motion.errors import FileError, suggestion

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_text(path: Path) -> str:
    """The file's text, with plain line feeds."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        siblings = [other.name for other in path.parent.glob(f"*{path.suffix}")] if path.suffix.isascii() else []
        raise FileError(f"{path} does not exist.{suggestion(path.name, siblings)}") from None
    except OSError as fault:
        raise FileError(f"Cannot read {path}: {fault.strerror}.") from None
    text = _decoded(data).rstrip("\0\x1a")
    if not text.strip():
        raise FileError(f"{path.name} is empty.")
    if text.startswith("version https://git-lfs"):
        raise FileError(f"{path.name} is only a Git LFS pointer. Fetch the file itself with `git lfs pull`.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(data: bytes) -> str:
    encodings = [encoding for mark, encoding in _MARKED.items() if data.startswith(mark)]
    if b"\0" in data[:2]:
        encodings.append("utf-16-le" if data[0] else "utf-16-be")
    encodings.append("utf-8")
    # Western accents lie above this range, and most Japanese letters start within it.
    if not data.isascii() and re.search(rb"[\x81-\x9f]", data):
        encodings.append("cp932")
    for encoding in (*encodings, "cp1252"):
        with suppress(UnicodeError):
            return data.decode(encoding)
    return data.decode("latin-1")


def error_at(path: Path, line: int, problem: str) -> FileError:
    return FileError(f"{path.name}, line {line}: {problem}")


def quoted(text: str) -> str:
    """A short, printable quotation for a message."""
    return repr(text if len(text) <= 30 else f"{text[:27]}...")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A scratch name beside `path`, which takes its place if the block ends well."""
    scratch = path.with_name(f".{secrets.token_hex(4)}{path.suffix}")
    try:
        if path.is_dir():
            raise FileError(f"Cannot write {path}: it is a folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        os.replace(scratch, path)
    except OSError as fault:
        raise FileError(f"Cannot write {path}: {fault.strerror}.") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_texts(texts: Mapping[Path, str]) -> None:
    """Write files that belong together. None takes its place until all are on disk."""
    with ExitStack() as stack:
        for path, text in texts.items():
            stack.enter_context(staged(path)).write_text(text, encoding="utf-8", newline="\n")
