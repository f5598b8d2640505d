"""The places on a route, and what is asked at each."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..graph import AHEAD
from ..motion import MOST_SECONDS, TINY, SettingError, along, smoothstep

_FARTHEST = 1e5  # metres from the origin
_BULGE, _LEAST_BULGE = 3.0, 1.0  # a path bends towards a mark over so many times its distance, and so many metres


@dataclass(frozen=True)
class Mark:
    """A place on the route, as x and y in metres."""

    at: tuple[float, float]
    time: float | None = None
    """The second at which the character gets there."""
    wait: float = 0.0
    """Seconds for which it stands there."""
    facing: float | None = None
    """While it stands there: radians about Z, 0 towards -Y."""

    def __post_init__(self) -> None:
        place = _place(self.at)
        object.__setattr__(self, "at", (place.real, place.imag))
        if not (0 <= self.wait <= MOST_SECONDS and 0 <= (self.time or 0) <= MOST_SECONDS):
            raise SettingError(f"A mark's time and wait must be from 0 to {MOST_SECONDS:g} seconds.")
        if not np.isfinite(self.facing or 0):
            raise SettingError(f"A facing must be a finite number, not {self.facing}.")

    @property
    def place(self) -> complex:
        return complex(*self.at)

    @property
    def is_plain(self) -> bool:
        """Whether it only shapes the path."""
        return self.time is None and not self.wait and self.facing is None


def _place(at: Any) -> complex:
    with suppress(TypeError, ValueError, OverflowError):
        if len(at) in (2, 3) and abs(place := complex(float(at[0]), float(at[1]))) <= _FARTHEST:
            return place
    raise SettingError(
        f"A place must be x and y in metres, within {_FARTHEST / 1000:g} km of the origin, not {at!r:.60}."
    )


def facing_of(direction: Iterable[float]) -> float:
    """The facing of one who looks along this x and y."""
    if not (towards := _place(direction)):
        raise SettingError("There is no direction to face: it has no length on the level.")
    return float(np.angle(towards / AHEAD))


def route_of(path: Iterable[Any] | None, marks: Sequence[Mark]) -> list[Mark]:
    """The marks in their order; or else the path's points, with each mark where the path comes nearest to it."""
    if path is None:
        if not marks:
            raise SettingError("A shot needs a path, or marks to go from and to.")
        return list(marks) * (2 if len(marks) == 1 else 1)
    places = np.array([_place(point) for point in path])
    if not len(places):
        raise SettingError("The path has no points.")
    places = np.repeat(places, 2) if len(places) == 1 else places
    ways, chords, pinned = along(places), np.diff(places), list[tuple[float, Mark]]()
    for mark in marks:
        shares = np.clip(
            ((mark.place - places[:-1]) * chords.conj()).real / np.maximum(np.abs(chords) ** 2, TINY), 0, 1
        )
        gaps, there = mark.place - places[:-1] - shares * chords, ways[:-1] + shares * np.abs(chords)
        # Where the path passes twice, the marks keep their order.
        nearest = int((np.abs(gaps) + 0.1 * (there < (pinned[-1][0] if pinned else 0)) + 1e-6 * there).argmin())
        reach = max(_BULGE * abs(gaps[nearest]), _LEAST_BULGE)
        pull = smoothstep(1 - np.abs(ways - there[nearest]) / reach) * smoothstep(np.minimum(ways, ways[-1] - ways))
        places = places + gaps[nearest] * pull
        chords = np.diff(places)
        pinned.append((there[nearest], mark))
    clear = [all(abs(way - at) > 0.1 for at, _ in pinned) for way in ways[1:-1]]
    points = [Mark((place.real, place.imag)) for place in places]
    between = [
        *pinned,
        *((way, point) for way, point, kept in zip(ways[1:-1], points[1:-1], clear, strict=True) if kept),
    ]
    return [points[0], *(mark for _, mark in sorted(between, key=lambda pair: pair[0])), points[-1]]


def with_ends(route: list[Mark], arrive: float | None, start_facing: float | None, facing: float | None) -> list[Mark]:
    first, *between, last = route
    if first.time is not None or first.wait:
        raise SettingError("The route starts on its first mark, so that has no time or wait. Set the departure.")
    first = first if start_facing is None else replace(first, facing=start_facing)
    last = replace(last, time=last.time if arrive is None else arrive, facing=last.facing if facing is None else facing)
    return [first, *between, last]
