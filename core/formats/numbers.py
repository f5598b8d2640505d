"""Numbers as capture files spell them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..motion import Array, FileError, blocks

_NOT_FINITE = re.compile(r"[+-]?(1\.#\w+|nan\(\w*\))", re.I)  # as old and new Windows compilers print them
_JOINED = re.compile(r"(?<=[\d.])-")
_ABSURD = 1e12


def numbers_in(text: str) -> list[float] | None:
    """The numbers of a line, or None if it holds anything else. Takes decimal commas and numbers joined by a minus."""
    try:
        return [float(word) for word in text.split()]
    except ValueError:
        text = _NOT_FINITE.sub("nan", text).replace("\N{MINUS SIGN}", "-")
        text = text.replace(",", " " if "." in text or ", " in text else ".")
    try:
        return [float(word) for word in _JOINED.sub(" -", text).split()]
    except ValueError:
        return None


def finite_numbers(words: Sequence[str], count: int) -> list[float] | None:
    """Exactly this many ordinary numbers, or None."""
    values = numbers_in(" ".join(words))
    return values if values is not None and len(values) == count and all(abs(v) < _ABSURD for v in values) else None


def without_gaps(
    path: Path, rows: Array, joints: Sequence[str], turns: Sequence[float], fill: bool, warnings: list[str]
) -> Array:
    """Rows with no NaN or infinity: refused, or filled in place from the neighbouring frames.

    `joints` names each column's joint. `turns` gives a full turn in the column's unit, or 0 where it is no angle.
    """
    if -_ABSURD < rows.min(initial=0) <= rows.max(initial=0) < _ABSURD:
        return rows
    missing = ~((rows > -_ABSURD) & (rows < _ABSURD))
    frame, column = divmod(int(missing.argmax()), rows.shape[1])
    where = f"frame {frame + 1}, joint {joints[column]}"
    if not fill:
        raise FileError(f"{path.name}, {where}: a value is missing or not finite. Turn on Fill Gaps (--fill-gaps).")
    frames = np.arange(len(rows))
    for column in np.flatnonzero(missing.any(axis=0)):
        known = ~missing[:, column]
        if not known.any():
            raise FileError(f"{path.name}: joint {joints[column]} has a channel with no value in any frame.")
        values = np.unwrap(rows[known, column], period=turns[column]) if turns[column] else rows[known, column]
        rows[:, column] = np.interp(frames, frames[known], values)
    warnings.append(f"Filled {missing.sum()} missing values from their neighbours; the first is at {where}.")
    return rows


def spelled(values: Array | Sequence[float]) -> str:
    return " ".join(f"{value:z.6f}" for value in np.ravel(values).tolist())


def spelled_rows(rows: Array) -> list[str]:
    layout = " ".join(["%.6f"] * rows.shape[1])
    rounded = (np.round(rows[block], 6) + 0.0 for block in blocks(*rows.shape))  # adding zero clears a negative zero
    return [layout % tuple(row) for some in rounded for row in some.tolist()]
