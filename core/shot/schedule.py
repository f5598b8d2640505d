"""From marks and their times to what the character does when: walks, and steps on the spot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..graph import AHEAD, OutOfReach
from ..motion import Array, Ground, SettingError, along, runs, wrapped
from ..sequence import turning_time
from .marks import Mark
from .path import Path
from .repertoire import Repertoire

ABSORBED = np.radians(50)
"""The most that the first or the last steps of a walk turn the body off its path."""
PAUSE = 0.2
"""Seconds with both feet down between a walk and a turn on the spot."""
HURRIED = 1.3
"""Of a gait's own speed: beyond this, it shows."""

_SLOWEST, _FASTEST = 0.35, 1.55  # likewise
_BRISK = 1.9  # m/s for a usual adult: no walk is hurried further than to this
_TURNING = (0.75, 2.0)  # of the usual time of steps on the spot
_SAME_PLACE = 0.01  # metres
_A_FEW_STEPS = 0.7  # metres for a usual adult: a mark that is nearer is stepped to without turning towards it
_A_STEP = 0.5  # likewise
_HAIRPIN = np.radians(125)  # at a sharper corner the character stops and turns
_UNSEEN = np.radians(3)
_LAG, _LAG_BY_SPEED = 0.2, 0.15  # seconds that a start or a stop loses, and more for each m/s


class OffSchedule(OutOfReach):
    """A time that the clips cannot keep, with the nearest that they can."""

    def __init__(self, problem: str, nearest: float, is_too_soon: bool) -> None:
        self.problem, self.nearest, self.is_too_soon = problem, nearest, is_too_soon
        self.remedy = "Earliest arrival" if is_too_soon else "Latest arrival"
        super().__init__(f"{problem} {self.remedy}: {(np.ceil if is_too_soon else np.floor)(10 * nearest) / 10:g} s.")


@dataclass(frozen=True, eq=False)
class Move:
    """Steps from one stand to the next: a walk along a path, or else a turn on the spot."""

    places: tuple[complex, complex]
    facings: tuple[float, float]
    path: Path | None = None
    ways: Array | None = None
    """The metres along the path at which the times hold."""
    times: tuple[float, ...] = ()
    """Of the first lift, of timed marks on the way, and of the last landing."""
    speeds: tuple[float, ...] = ()
    """Between those, in m/s for a usual adult."""


@dataclass(frozen=True)
class _Span:
    """A part of a move, or a pause. It takes `seconds`, and longer to go `metres` and to start or stop `ends` times."""

    move: int | None = None
    seconds: float = 0.0
    metres: float = 0.0
    ends: int = 0
    mark: int = 0
    """That it ends on, if any."""
    until: float | None = None
    """The time at which it has to end."""

    def lasts(self, speeds: Array) -> Array:
        return self.seconds + self.metres / speeds + self.ends * (_LAG + _LAG_BY_SPEED * speeds)


def scheduled(
    repertoire: Repertoire, marks: Sequence[Mark], depart: float, ground: Ground | None
) -> tuple[list[Move], Array]:
    """The moves, and the second at which each mark is reached. The character starts on the first."""
    moves, spans = _moves(marks, repertoire.graph.size, ground)
    now, due, reached = depart, list[_Span](), {0: depart}
    for count, span in enumerate(spans, 1):
        due.append(span)
        if span.until is None and count < len(spans):
            continue
        speed, stretch = _pace(repertoire, due, now, ground is not None)
        for each in due:
            then = now + (1 if each.move is None else stretch) * float(each.lasts(np.array(speed)))
            if each.move is not None:
                move = moves[each.move]
                moves[each.move] = replace(move, times=(*(move.times or [now]), then), speeds=(*move.speeds, speed))
            now = then if each.until is None else each.until
            reached.setdefault(each.mark, now)
        due = []
    ways, times = along(np.array([mark.place for mark in marks])), np.zeros(len(marks))
    for one, other in pairwise(reached):
        between = slice(one + 1, other + 1)
        times[between] = np.interp(ways[between], ways[[one, other]], [reached[one] + marks[one].wait, reached[other]])
    times[list(reached)] = list(reached.values())
    return moves, times


def _apart(marks: Sequence[Mark]) -> list[int]:
    """All but the plain points that repeat the place of a neighbour."""
    kept = [0]
    for at, mark in enumerate(marks[1:], 1):
        while kept[-1] and marks[kept[-1]].is_plain and abs(mark.place - marks[kept[-1]].place) <= _SAME_PLACE:
            if mark.is_plain and at < len(marks) - 1:
                break
            kept.pop()
        if abs(mark.place - marks[kept[-1]].place) > _SAME_PLACE or not mark.is_plain or at == len(marks) - 1:
            kept.append(at)
    return kept


def _moves(route: Sequence[Mark], size: float, ground: Ground | None) -> tuple[list[Move], list[_Span]]:
    numbers = _apart(route)
    marks, places = [route[at] for at in numbers], np.array([route[at].place for at in numbers])
    chords, halts = np.abs(np.diff(places)), _hairpins(places, size)
    halts[1:-1] |= np.minimum(chords[1:], chords[:-1]) <= _SAME_PLACE
    halts |= [bool(mark.wait) or mark.facing is not None for mark in marks]
    halts[[0, -1]] = True
    moves, spans, facing = list[Move](), list[_Span](), marks[0].facing

    def step(here: complex, there: complex, was: float, wanted: float) -> float:
        turn = float(wrapped(np.array(wanted - was)))
        spans.append(_Span(len(moves), turning_time(turn, abs(there - here) / size)))
        moves.append(Move((here, there), (was, was + turn)))
        return was + turn

    for first, last in pairwise(np.flatnonzero(halts)):
        here, there, goal = places[first], places[last], marks[last]
        if chords[first:last].sum() < _A_FEW_STEPS * size:
            if facing is None:
                onward = places[first:][np.abs(places[first:] - here) > _SAME_PLACE]
                facing = float(np.angle((onward[0] - here) / AHEAD)) if len(onward) else 0.0
            wanted = facing if goal.facing is None else goal.facing
            if abs(there - here) > _SAME_PLACE or abs(wrapped(np.array(wanted - facing))) > _UNSEEN:
                facing = step(here, there, facing, wanted)
        else:
            path = Path.through(places[first : last + 1], ground, size)
            sets_out, comes_in = path.facings[[0, -1]]
            if abs(off := wrapped((facing := sets_out if facing is None else facing) - sets_out)) > ABSORBED:
                facing = step(here, here, facing, sets_out + _absorbed(off))
                spans.append(_Span(seconds=PAUSE))
            timed = [first, *(at for at in range(first + 1, last) if marks[at].time is not None), last]
            ways = path.corners[np.array(timed) - first]
            for (one, other), metres in zip(pairwise(timed), np.diff(ways) / size, strict=True):
                spans.append(_Span(len(moves), 0, metres, int(one == first) + int(other == last)))
                spans += [_Span(mark=numbers[other], until=marks[other].time)] * int(other != last)
            off = wrapped((comes_in if goal.facing is None else goal.facing) - comes_in)
            moves.append(Move((here, there), (facing, facing := comes_in + _absorbed(off)), path, ways))
            if abs(off) > ABSORBED:
                spans.append(_Span(seconds=PAUSE))
                facing = step(there, there, facing, comes_in + off)
        spans.append(_Span(mark=numbers[last], until=goal.time))
        goes_on = bool(moves) and (
            chords[last:].sum() > _SAME_PLACE or any(m.facing is not None for m in marks[last + 1 :])
        )
        spans += [_Span(seconds=max(goal.wait, PAUSE * goes_on))] * int(last < len(marks) - 1)
    if not moves:
        raise SettingError("The route goes nowhere. Give it two places that are apart, or a direction to turn to.")
    return moves, spans


def _absorbed(turn: Any) -> float:
    """The part that a walk's first or last steps take. Where steps on the spot follow, they leave those the most."""
    return turn if abs(turn) <= ABSORBED else np.sign(turn) * min(abs(turn) / 3, ABSORBED)


def _hairpins(places: Array, size: float) -> Array:
    """Where the line doubles back. It is judged a step to either side, so that a shaky line has none."""
    ways = along(places)
    before, after = (np.interp(ways + side * _A_STEP * size, ways, places) for side in (-1, 1))
    turns, hairpins = np.abs(np.angle((after - places) * (places - before).conj())), np.zeros(len(places), bool)
    for run in runs(turns > _HAIRPIN):
        hairpins[run.start + turns[run].argmax()] = True
    return hairpins


def _pace(repertoire: Repertoire, spans: list[_Span], now: float, climbs: bool) -> tuple[float, float]:
    """The one speed at which these end on time. With it, the factor by which steps on the spot are slowed."""
    gaits, size, until = repertoire.gaits, repertoire.graph.size, spans[-1].until
    metres = sum(span.metres for span in spans)
    speeds = np.geomspace(_SLOWEST * gaits[0, 0], np.clip(_BRISK, HURRIED * gaits[-1, 2], _FASTEST * gaits[-1, 2]), 200)
    lasts = np.sum([span.lasts(speeds) for span in spans], axis=0)
    speeds, lasts = speeds[: lasts.argmin() + 1], lasts[: lasts.argmin() + 1]
    if until is None:
        return min(gaits[0, 1], speeds[-1]) if metres else 1.0, 1.0
    allowed, pauses = until - now, sum(span.seconds for span in spans if span.move is None)
    least, most = (lasts[-1], lasts[0]) if metres else pauses + (lasts[0] - pauses) * np.array(_TURNING)
    if least <= allowed + 1e-6 and (allowed <= most + 1e-6 or all(span.move is None for span in spans)):
        speed = float(np.interp(-allowed, -lasts, speeds))
        return speed, (allowed - pauses) / max(sum(float(span.lasts(np.array(speed))) for span in spans) - pauses, 1e-9)
    way, reach = (
        f"{metres * size:.1f} m{' (climbs count for more)' * climbs} in {allowed:.1f} s",
        size * np.array([speeds[0], speeds[-1]]),
    )
    moving = allowed - sum(float(replace(span, metres=0).lasts(speeds[-1])) for span in spans)
    if allowed > most:
        problem = f"{way} is slower than these clips walk, {reach[0]:.1f} m/s. Depart later, or wait on a mark."
        problem = problem if metres else f"{allowed:.1f} s is too long for steps on the spot."
        raise OffSchedule(problem, now + float(most), is_too_soon=False)
    if not metres or moving < 0.1:
        problem = f"{max(allowed, 0):.1f} s is too short to start, turn, wait and stop as asked."
    else:
        way += ", with its turns and waits," * any(span.seconds for span in spans)
        problem = f"{way} needs {metres * size / moving:.1f} m/s once under way; these clips reach {reach[1]:.1f}."
    raise OffSchedule(problem, now + float(least), is_too_soon=True)
