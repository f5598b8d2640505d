"""Walks on a motion graph: at random, to a place, and along a path.

Places are (x, y) in metres. Facings are radians about Z, 0 towards -Y.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields, replace

import numpy as np
from numpy.typing import ArrayLike

from ..body import ground_track, shifted
from ..cleanup import fit_to_ground, foot_slide, lock_feet
from ..formats import csv_table
from ..matching import Piece, closed
from ..motion import (
    MOST_MADE_POSES,
    Array,
    Clip,
    Ground,
    MotionError,
    Progress,
    Result,
    SettingError,
    check_length,
    in_space,
    on_ground,
    smooth,
    unwatched,
)
from ..sequence import planted
from .beam_search import Route, Walkers, search
from .goals import MOST_STRAY, RADII, Destination, Trail, idleness, stance_errors, usual_speed
from .idle import idle_of
from .layout import Transition, ending_at, final_facing, laid_out, time_map_of, transitions_of
from .model import MotionGraph
from .random_tour import Wander, free_route, tour
from .settings import WalkSettings
from .stairs import unrolled

_ADVICE = "Add clips that turn, or mirrored copies, or raise Transitions or Bend."
_SEARCHING = 0.8  # of the work
_PULL_OVER, _MOST_PULL = 0.7, 0.2  # seconds and metres: how a walk is drawn onto its path
_NOTICEABLE = 0.35  # metres off a path, for a usual adult
_LEAST_WAY, _LEVEL = 0.05, 0.1  # likewise
_TRIES = 4  # tours, for a walk that must stay in or come back


class OutOfReach(MotionError):
    """The clips cannot do what was asked. The message says how close they come."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Walk(Result):
    """The sources of its time map are the graph's clips."""

    transitions: tuple[Transition, ...]
    slide: float
    """How fast planted feet slide, in m/s."""

    @property
    def figures(self) -> list[str]:
        count = len(self.transitions)
        summary = f"{self.clip.duration:.1f} s with {count} transition{'s' * (count != 1)}"
        return [summary, *self.notes, f"Feet slide {100 * self.slide:.1f} cm/s"]

    def on(self, ground: Ground | None) -> "Walk":
        """Fitted to this ground, if there is one."""
        if ground is None:
            return self
        fitted = fit_to_ground(self.clip, ground)
        notes, warnings = (*self.notes, *fitted.notes), (*self.warnings, *fitted.warnings)
        return replace(self, clip=fitted.clip, slide=fitted.slide, notes=notes, warnings=warnings)

    def table(self, fps: float | None = None) -> str:
        """The transitions as CSV. Give `fps` if the walk is written at another rate than its own."""
        scale = (fps or self.clip.fps) / self.clip.fps
        return table_text(replace(row, frame=round(row.frame * scale)) for row in self.transitions)


def table_text(transitions: Iterable[Transition]) -> str:
    return csv_table([entry.name for entry in fields(Transition)], map(astuple, transitions))


def random_walk(
    graph: MotionGraph,
    settings: WalkSettings = WalkSettings(),
    *,
    start: ArrayLike = (0, 0),
    start_facing: float | None = None,
    ground: Ground | None = None,
    progress: Progress = unwatched,
) -> Walk:
    """A seeded walk that favours good transitions, and clips that have not played lately."""
    origin, facing = _place(start, "start"), _facing(start_facing) or 0.0
    _check_length(graph, settings.seconds)
    random = np.random.default_rng(settings.seed)
    if not (settings.radius or settings.closed):
        node, frames = int(random.integers(len(graph.nodes))), max(1, round(settings.seconds * graph.fps))
        route = free_route(graph, facing, tour(graph, node, settings, random), frames, _searching(progress))
        return _finished(graph, route, laid_out(graph, route, origin, settings.blend), settings, ground, "random_walk")

    nearest, widest = (np.inf, np.pi), np.inf
    entries = np.bincount(graph.edges.target, 1 / (graph.edges.error + 0.02) ** 2 * graph.edges.jumps)
    for _ in range(_TRIES):
        # A loop must find its way back, so start where many good transitions lead.
        node = int(random.choice(len(entries), p=entries**2 / (entries**2).sum()))
        home = Walkers.starting(graph, np.array([node]), 0, np.array([facing]))
        goal = Wander(graph, settings, tour(graph, node, settings, random), home)
        found = search(graph, goal, home, settings, _searching(progress))
        nearest = min(nearest, goal.nearest, key=sum)
        if found is None:
            continue
        clip = laid_out(graph, found, origin, settings.blend)
        if settings.closed:
            clip = ending_at(clip, origin, facing - final_facing(graph, found))
        widest = min(widest, reach := float(np.abs(ground_track(clip) - origin).max()))
        if reach <= (settings.radius or np.inf):
            notes = [f"Stays within {reach:.1f} m of its start", *["Ends as it began"] * settings.closed]
            return _finished(graph, found, clip, settings, ground, "random_walk", notes, loops=settings.closed)
    if np.isfinite(widest):
        raise OutOfReach(f"These clips cannot stay within {settings.radius:g} m: they need {widest:.1f} m. {_ADVICE}")
    miss, askew = nearest[0] * graph.size, np.degrees(nearest[1])
    how_close = f": they come within {miss:.1f} m and {askew:.0f} degrees of the start" if np.isfinite(miss) else ""
    raise OutOfReach(f"These clips cannot close a loop of {settings.seconds:g} s{how_close}. Allow longer. {_ADVICE}")


def walk_to(
    graph: MotionGraph,
    target: ArrayLike,
    settings: WalkSettings = WalkSettings(),
    *,
    facing: float | None = None,
    start: ArrayLike = (0, 0),
    start_facing: float | None = None,
    ground: Ground | None = None,
    progress: Progress = unwatched,
) -> Walk:
    """The walk of least distance and transition error that ends over the target, and with this facing if given."""
    origin, end, size = _place(start, "start"), _place(target, "target"), graph.size
    if abs(end - origin) < _LEAST_WAY * size:
        raise SettingError("The target is where the walk starts. Move one of them.")
    _check_length(graph, abs(end - origin) / size / usual_speed(graph))
    goal = Destination(graph, settings, origin / size, end / size, _facing(facing))
    aside = np.radians([0] if facing is None else [0, 25, -25, 50, -50, 90, -90, 135, -135])
    starts = goal.starts(origin / size, _facing(start_facing), (end - origin) * np.exp(1j * aside))
    routes: list[Route] = []
    for goal.radius in RADII:
        routes += filter(None, [search(graph, goal, starts, settings, _searching(progress))])
        if routes and facing is None and start_facing is None:  # it has no need to turn
            break
    if (route := min(routes, key=lambda found: found.cost, default=None)) is None:
        miss, askew = goal.nearest
        turned = "" if facing is None else f" and {np.degrees(askew):.0f} degrees"
        raise OutOfReach(
            f"These clips cannot reach the target: they come within {miss * size:.2f} m{turned}. {_ADVICE}"
        )
    clip = laid_out(graph, route, origin, settings.blend)
    clip = ending_at(clip, end, 0 if facing is None else facing - final_facing(graph, route))
    way = np.abs(np.diff(ground_track(clip))).sum()
    notes = [f"Walks {way:.1f} m to a target {abs(end - origin):.1f} m off"]
    return _finished(graph, route, clip, settings, ground, "walk_to", notes)


def walk_along(
    graph: MotionGraph,
    path: ArrayLike,
    settings: WalkSettings = WalkSettings(),
    *,
    ground: Ground | None = None,
    progress: Progress = unwatched,
) -> Walk:
    """A walk from the first to the last of (points, 2) places, along the line through them.

    Its steps are shorter where the ground is steep.
    """
    from scipy.spatial import cKDTree

    corners, size = _places(path, "path", 2), graph.size
    if (way := np.abs(np.diff(corners)).sum()) < 2 * _LEAST_WAY * size:
        raise SettingError(f"The path is {way:.2f} m long over the ground, which is too short to walk.")
    _check_length(graph, way / size / usual_speed(graph))
    level = ground and unrolled(corners, ground, size)
    goal = Trail(graph, settings, (level.places if level else corners) / size)
    starts = goal.starts(goal.points[0], None, goal.tangents[:1])
    if (route := search(graph, goal, starts, settings, _searching(progress))) is None:
        raise OutOfReach(
            f"These clips cannot follow the path: they keep within {MOST_STRAY * size:.1f} m of it for "
            f"{goal.reached * size:.1f} of its {goal.length * size:.1f} m. Widen the turn there. {_ADVICE}"
        )
    clip = laid_out(graph, route, corners[0], settings.blend)
    if level:
        clip = level.walked(ending_at(_drawn_onto(clip, goal, size), level.places[-1], 0), idle_of(graph.clips).clip)
        goal = Trail(graph, settings, corners / size)
    clip = ending_at(_drawn_onto(clip, goal, size), corners[-1], 0)
    clip = planted(clip) if level else clip
    strays = cKDTree(in_space(goal.exact * size)).query(in_space(ground_track(clip)))[0]
    notes = [f"Keeps {100 * strays.mean():.0f} cm from the path, {100 * strays.max():.0f} at most"]
    walk = _finished(graph, route, clip, settings, ground, "walk_along", notes)
    warnings = list(walk.warnings)
    if strays.max() >= _NOTICEABLE * size:
        warnings.append(f"It strays {strays.max():.1f} m at {strays.argmax() / clip.fps:.1f} s. {_ADVICE}")
    if not ground and (rise := np.ptp(np.asarray(path, float)[:, 2:], axis=0).sum()) > _LEVEL * size:
        warnings.append(f"The path rises or falls by {rise:.1f} m, but the walk stays level. Give it a ground.")
    return replace(walk, warnings=tuple(warnings))


def _drawn_onto(clip: Clip, goal: Trail, size: float) -> Clip:
    """Less the slow part of its distance from the path. The sway of each step stays, and so does the start."""
    every = max(1, round(clip.fps / 10))
    track = ground_track(clip)[::every] / size
    marks = np.zeros(len(track))
    for step, way in enumerate(np.abs(np.diff(track)), 1):
        marks[step] = goal.advanced(marks[step - 1], track[step], way)
    gaps = np.interp(np.arange(len(clip)) / every, np.arange(len(track)), goal.at(marks)[0] - track)
    pulls = smooth(in_space(gaps / np.maximum(np.abs(gaps) / _MOST_PULL, 1)), _PULL_OVER, clip.fps)
    return shifted(clip, size * pulls)


def _finished(
    graph: MotionGraph,
    route: Route,
    clip: Clip,
    settings: WalkSettings,
    ground: Ground | None,
    name: str,
    notes: Iterable[str] = (),
    loops: bool = False,
) -> Walk:
    if loops:
        clip = closed(Piece(clip, clip.times, back_to=0), settings.blend, lock_feet if settings.lock_feet else None)
    elif settings.lock_feet:
        clip = lock_feet(clip)
    walk = Walk(
        clip=replace(clip, name=name),
        time_map=time_map_of(graph, route),
        transitions=transitions_of(graph, route),
        slide=foot_slide(clip),
        notes=tuple(notes),
        warnings=_stance_warnings(graph, settings, is_random=name == "random_walk"),
    )
    return walk.on(ground)


def _stance_warnings(graph: MotionGraph, settings: WalkSettings, is_random: bool) -> tuple[str, ...]:
    if is_random:
        return ("Stance is for a target or a path, and was not used.",) * (settings.stance != WalkSettings.stance)
    errors = stance_errors(graph, settings.stance)[idleness(graph) < 0.5]
    return (f"None of the clips goes {settings.stance}.",) * bool(len(errors) and errors.min() > 0.3)


def _searching(progress: Progress) -> Progress:
    return lambda share: progress(_SEARCHING * share)


def _check_length(graph: MotionGraph, seconds: float) -> None:
    check_length("That walk would have about", seconds * graph.fps, len(graph.clips[0].skeleton), MOST_MADE_POSES)


def _facing(facing: float | None) -> float | None:
    if facing is not None and not np.isfinite(facing):
        raise SettingError(f"A facing must be a finite number, not {facing}.")
    return facing


def _place(place: ArrayLike, name: str) -> complex:
    return complex(_places(place, name, 1))


def _places(places: ArrayLike, name: str, axes: int) -> Array:
    try:
        values = np.asarray(places, float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.ndim != axes or values.shape[-1] not in (2, 3) or not np.isfinite(values).all():
        raise SettingError(f"The {name} must be {'rows of ' * (axes - 1)}two finite numbers, x and y in metres.")
    return on_ground(values)
