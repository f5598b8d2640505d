"""An option's default, range and help, declared once for the panel, the command line and Python."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal

from .errors import SettingError
from .limits import MOST_SECONDS

TimeRange = tuple[float | None, float | None]
"""First and last second. None leaves that end open."""

Kind = Literal["flag", "choice", "share", "seconds", "number", "count", "range", "path", "text"]


@dataclass(frozen=True)
class Option:
    kind: Kind
    default: Any
    """None means "work it out"."""
    label: str
    help: str
    low: float = 0.0
    high: float = math.inf
    choices: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Each value's label and help."""
    key: str = ""
    """What a recipe stores it under, if its field has been renamed since a release."""

    def check(self, name: str, value: Any) -> None:
        if value is None and self.default is None:
            return
        if self.kind == "choice" and value not in self.choices:
            raise SettingError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}.")
        limits = f"{self.low:g} or more" if self.high == math.inf else f"from {self.low:g} to {self.high:g}"
        if isinstance(value, Integral) and int(value).bit_length() > 64:
            raise SettingError(f"{name} is too large a number.")
        if self.kind in ("share", "seconds", "number") and not (_is_number(value) and self.low <= value <= self.high):
            raise SettingError(f"{name} must be a number, {limits}, not {value!r}.")
        if self.kind == "count" and not (isinstance(value, Integral) and self.low <= int(value) <= self.high):
            raise SettingError(f"{name} must be a whole number, {limits}, not {value!r}.")
        if self.kind == "range":
            _check_range(name, value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _check_range(name: str, value: Any) -> None:
    if not (
        isinstance(value, tuple | list) and len(value) == 2 and all(end is None or _is_number(end) for end in value)
    ):
        raise SettingError(f"{name} must be a first and a last second, either of which may be None, not {value!r}.")
    first, last = value
    if first is not None and last is not None and last <= first:
        raise SettingError(f"{name} {first:g}:{last:g} is empty: its end must come after its start.")


def option(kind: Kind, default: Any, label: str, help: str, **details: Any) -> Any:
    """A field of a settings dataclass."""
    if kind == "seconds":
        details.setdefault("high", MOST_SECONDS)
    return field(default=default, metadata={"option": Option(kind, default, label, help, **details)})


def options_of(settings: Any) -> dict[str, Option]:
    """The options of a settings dataclass, by field name."""
    return {entry.name: entry.metadata["option"] for entry in fields(settings)}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A set of options that checks itself when it is made."""

    def __post_init__(self) -> None:
        for name, declared in options_of(self).items():
            declared.check(name.replace("_", " ").capitalize(), getattr(self, name))


def time_range(text: str) -> TimeRange:
    try:
        first, last = (float(end) if end.strip() else None for end in text.split(":"))
    except ValueError:
        raise SettingError(f"{text!r:.40} is no range of seconds; write A:B, A: or :B.") from None
    return first, last
