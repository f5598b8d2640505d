"""The MOTION half of a BVH file."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..motion.vectors import Array
from .numbers import finite_numbers, numbers_in
from .text import error_at, quoted

_HEADING = re.compile(r"\s*(?:(frames?\s*time)|frames)\s*:?\s*(\S*)\s*", re.I)
_FRAME_TIME_DIGITS = 2e-3  # files round it, down to 0.0333


def parse_motion(path: Path, text: str, first_line: int, width: int, warnings: list[str]) -> tuple[Array, float | None]:
    """The rows, (frames, width), and the frame rate if the file gives one."""
    lines = text.split("\n")
    promised: float | None = None
    fps = None
    start = 0
    while start < len(lines) and ((heading := _HEADING.fullmatch(lines[start])) or not lines[start].strip()):
        if heading and heading[1]:
            fps = _frame_rate(heading[2])
        elif heading:
            promised = next(iter(finite_numbers([heading[2].replace(",", "")], 1) or []), None)
        start += 1
    rows = _tidy_rows(lines[start:], width)
    if rows is None:
        rows = _untidy_rows(path, lines[start:], first_line + start, width, promised, warnings)
    if promised is not None and promised != len(rows):
        warnings.append(f"The header promises {promised:.0f} frames but the file holds {len(rows)}; read those.")
    return rows, fps


def _frame_rate(word: str) -> float | None:
    """The inverse of a frame time, as the usual rate that it was rounded from where there is one."""
    (seconds,) = finite_numbers([word], 1) or [0.0]
    if seconds < 1e-6:
        return None
    digits = len(re.split("[.,]", word)[-1]) if "e" not in word.lower() else 7
    whole = max(1, round(1 / seconds))
    for usual in (whole, whole / 1.001):
        if abs(1 / usual - seconds) <= max(min(10.0**-digits, _FRAME_TIME_DIGITS * seconds), 1e-6 * seconds):
            return float(usual)
    return 1 / seconds


def _tidy_rows(lines: list[str], width: int) -> Array | None:
    if not width or not any(map(str.strip, lines)):
        return np.zeros((0, width))
    with suppress(ValueError):
        rows = np.loadtxt(lines, ndmin=2, comments=None)
        return rows if rows.shape[1] == width else None
    return None


def _untidy_rows(
    path: Path, lines: list[str], first_line: int, width: int, promised: float | None, warnings: list[str]
) -> Array:
    """Line by line. A row may span lines if it ends with one and the frames add up, so columns can never shift."""
    if_miscounted = None
    rows: list[Array] = []
    row: list[float] = []
    row_line = text_line = 0
    for number, line in enumerate(lines, first_line):
        values = [] if line.lstrip().startswith(("#", "//")) else numbers_in(line)
        if values is None:
            text_line = text_line or number
        elif text_line and len(values) == width:
            words = lines[text_line - first_line].split()
            word = next((word for word in words if numbers_in(word) is None), words[0])
            raise error_at(path, text_line, f"frame {len(rows) + 1} holds {quoted(word)}, which is not a number.")
        elif values and not text_line:
            row_line, before = (row_line, len(row)) if row else (number, 0)
            if before and not if_miscounted:
                if_miscounted = _miscounted(path, row_line, len(rows), before, width)
            row += values
            if len(row) > width:
                raise _miscounted(path, row_line, len(rows), before or len(row), width)
            if len(row) == width:
                rows.append(np.array(row))
                row = []
    if if_miscounted and promised and promised != len(rows) + bool(row):
        raise if_miscounted
    if not rows:
        raise _miscounted(path, row_line or text_line, 0, len(row), width)
    if row:
        warnings.append(f"The last row (line {row_line}) is cut short, and was left out.")
    if text_line:
        warnings.append(f"What follows the last whole row, from line {text_line} on, is not motion and was left out.")
    return np.array(rows)


def _miscounted(path: Path, line: int, frame: int, found: int, width: int) -> Exception:
    return error_at(path, line, f"frame {frame + 1} has {found} numbers, but the hierarchy has {width} channels.")
