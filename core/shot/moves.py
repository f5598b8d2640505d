"""The motion of one move, on its path and on time. Its feet are not locked yet."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..body import ground_track, landmarks, motion_root
from ..graph import AHEAD, MotionGraph, final_facing, laid_out, time_map_of
from ..matching import Piece, chain
from ..motion import Array, Clip, MotionError, TimeMap, pad_onwards, smooth, smoothstep, wrapped
from ..sequence import (
    SETTLE,
    Swing,
    placed,
    shortened,
    steady_facing,
    steady_track,
    strides,
    swings_of,
    turned,
)
from .repertoire import Repertoire
from .schedule import Move
from .search import Steps, choose_steps

_BLEND = 0.3  # seconds on either side of a transition
_LONGEST_STRIDE = 1.16  # of the captured one; more speed than that comes from the cadence
_TURNING_IN = 1.6  # seconds in which the first or last steps take up a facing
_BENDING = 0.3  # seconds over which a bend comes and goes
_CORNERING = 0.15  # seconds over which a sharp corner is rounded
_LIKE_TURN = 0.35  # the share by which a captured turn may be made larger or smaller


@dataclass(frozen=True, eq=False)
class MoveClip:
    """Motion from `SETTLE` before its first lift to as long after its last landing, where its clips go that far."""

    clip: Clip
    time_map: TimeMap
    moments: Array
    """The frames, counted from 0, that have to fall on the move's times."""
    captured: tuple[str, ...]
    """Which of "start", "stop" and "turn" it took from the clips."""
    made: tuple[str, ...]

    def timed(self, times: Array, frames: Array) -> tuple[Clip, TimeMap]:
        """At these frames of the shot, with its moments at these times."""
        clip, at = self.clip, _through(times * self.clip.fps, self.moments)(frames)
        return clip.sample(clip.start + at / clip.fps), self.time_map[np.rint(at).astype(int).clip(0, len(clip) - 1)]


def turn_for(repertoire: Repertoire, move: Move) -> MoveClip:
    """The captured turn on the spot that is nearest, if one is near, and else a made one."""
    graph, idle, (here, there), (was, wanted) = repertoire.graph, repertoire.idle, move.places, move.facings
    turn, margin = wanted - was, round(SETTLE * graph.fps)
    bout = min(repertoire.turns, key=lambda bout: abs(bout.turn - turn), default=None)
    if bout is None or abs(bout.turn - turn) > _LIKE_TURN * abs(bout.turn) or here != there:
        clip = placed(
            turned(idle.clip, turn, (there - here) * np.exp(-1j * was)), motion_root(idle.clip), was, 0j, here
        )
        time_map = TimeMap.of(np.full(len(clip), idle.times[0]), idle.source)
        return MoveClip(clip, time_map, np.array([margin, len(clip) - 1 - margin]), (), ("turn",))
    first = max(bout.lift - margin, 0)
    clip = graph.clips[bout.clip][first : bout.land + margin + 1]
    moments, facing = np.array([bout.lift, bout.land]) - first, landmarks.facing(clip)
    done, ends = smoothstep((np.arange(len(clip)) - moments[0]) / np.ptp(moments)), ground_track(clip)[[0, -1]]
    yaws = was - facing[0] + (turn - facing[-1] + facing[0]) * done
    clip = placed(clip, motion_root(idle.clip), yaws, ends[0] + (ends[1] - ends[0]) * done, here)
    return MoveClip(clip, TimeMap.of(clip.times, bout.clip), moments, ("turn",), ())


def walk_for(repertoire: Repertoire, move: Move) -> MoveClip:
    """A change of speed is shared evenly by stride and cadence, and what is left of the way by all the steps."""
    assert move.path and move.ways is not None
    graph, path, stand = repertoire.graph, move.path, repertoire.idle.clip
    own = np.array([_nearest_speed(repertoire.gaits, speed) for speed in move.speeds])
    stride = np.minimum(np.sqrt(move.speeds / own), _LONGEST_STRIDE)
    ways = np.r_[0, np.cumsum(np.diff(move.ways) / stride)]  # as far as it would go with the captured stride
    searched = np.interp(path.ways, move.ways, ways)
    speeds = own[np.searchsorted(move.ways[1:-1], path.ways)]
    steps = choose_steps(repertoire, searched / graph.size, path.facings, speeds)
    walk, time_map, lift, land = _laid_out(graph, steps)
    first, last = _made_ends(walk, steps, ways[-1])
    lift, land = first.lift if first else lift, last.land if last else land
    shares, margin = strides(walk, first, last), round(SETTLE * graph.fps)
    kept = slice(max(lift - margin, 0), land + margin + 1)

    gone = _way(walk, shares)
    gone = np.clip((gone - gone[kept][0]) / np.ptp(gone[kept]), 0, 1) * ways[-1]
    onto_path = _through(ways, move.ways)
    shares *= np.minimum(onto_path(gone, 1) * ways[-1] / np.ptp(_way(walk, shares)[kept]), 1)
    shares *= np.interp(onto_path(gone), path.ways, path.strides)
    moments = np.r_[lift, np.interp(ways[1:-1], gone, np.arange(len(walk))), land] - kept.start
    walk = _bent(shortened(walk, stand, shares, first, last)[kept], move, onto_path(gone[kept]), moments)
    moments[1:-1] = [_passing(walk, *due) for due in zip(path.at(move.ways[1:-1]), moments[1:-1], strict=True)]
    parts = {"start": steps.start, "stop": steps.stop}
    captured = tuple(name for name, way in parts.items() if way)
    return MoveClip(walk, time_map[kept], moments, captured, tuple(name for name in parts if name not in captured))


def _through(knots: Array, values: Array) -> Any:
    """A rising curve through these points, which goes straight on beyond the first and the last."""
    from scipy.interpolate import PchipInterpolator

    return PchipInterpolator(pad_onwards(knots, 1), pad_onwards(values, 1))


def _nearest_speed(gaits: Array, speed: float) -> float:
    """Slowing a gait down shows less than hurrying one."""
    nearest = np.clip(speed, gaits[:, 0], gaits[:, 2])
    ratios = np.log(speed / nearest)
    return float(nearest[np.maximum(2 * ratios, -ratios).argmin()])


def _laid_out(graph: MotionGraph, steps: Steps) -> tuple[Clip, TimeMap, int, int]:
    """With the captured start and stop. Also the frames of their first lift and last landing."""
    route, nodes, margin = steps.route, graph.nodes, round(SETTLE * graph.fps)
    middle = laid_out(graph, route, 0j, _BLEND)
    pieces, maps, lift, land = [Piece(middle, middle.times)], [time_map_of(graph, route)], 0, 0
    if stop := steps.stop:
        frame = nodes.frame[stop.node]
        pieces[0] = replace(pieces[0], turn=final_facing(graph, route) - nodes.facing[stop.node])
        pieces.append(Piece.cut(graph.clips[stop.bout.clip], frame, stop.bout.land + margin))
        maps.append(TimeMap.of(pieces[-1].times, stop.bout.clip))
        land = len(middle) - 1 + stop.bout.land - frame
    if start := steps.start:
        first, turn = max(start.bout.lift - margin, 0), nodes.facing[start.node] - route.facing
        pieces.insert(0, Piece.cut(graph.clips[start.bout.clip], first, nodes.frame[start.node], turn))
        maps.insert(0, TimeMap.of(pieces[0].times, start.bout.clip))
        lift, land = start.bout.lift - first, land + len(pieces[0].times) - 1
    return replace(chain(pieces, _BLEND).clip, start=0.0), TimeMap.joined(maps), lift, land


def _made_ends(walk: Clip, steps: Steps, metres: float) -> tuple[Swing | None, Swing | None]:
    """The first and the last swing, where a start or a stop has to be made, so that the walk is about this long."""
    margin = SETTLE * walk.fps
    swings = [swing for swing in swings_of(walk) if margin <= swing.lift and swing.land < len(walk) - margin]
    if steps.start and steps.stop:
        return None, None
    if len(swings) < 2:
        raise MotionError("No steps were found in the walk of these clips. Add a clip of two strides or more.")
    if steps.stop:
        choices: list[tuple[Swing | None, Swing | None]] = [(first, None) for first in swings[:-1][:4]]
    else:
        choices = [(None if steps.start else swings[0], last) for last in swings[1:][-10:]]
    return min(choices, key=lambda ends: abs(np.log(_way(walk, strides(walk, *ends))[-1] / metres / 1.03)))


def _way(walk: Clip, shares: Array) -> Array:
    """(frames,): the metres gone with these shares of the stride."""
    return np.r_[0, np.cumsum(np.abs(np.diff(steady_track(walk))) * (shares[1:] + shares[:-1]) / 2)]


def _bent(walk: Clip, move: Move, ways: Array, moments: Array) -> Clip:
    """So far along the path in each frame, with the sway of its steps, and with the move's facings at its ends."""
    assert move.path
    track, facing, frames = steady_track(walk), steady_facing(walk), np.arange(len(walk))
    steps = np.gradient(track)
    # The body travels a little to one side of where it faces, and ahead of it in a turn. That is kept.
    drift = np.angle(steps / AHEAD * np.exp(-1j * facing) + 0.3 / walk.fps)
    yaws = smooth(move.path.facing_at(ways) - facing - drift, _BENDING, walk.fps, keep_ends=False)
    off = wrapped(np.array(move.facings) - (landmarks.facing(walk) + yaws)[[0, -1]])
    over = min(_TURNING_IN * walk.fps, np.ptp(moments))
    yaws = yaws + off[0] * smoothstep(1 - (frames - moments[0]) / over)
    yaws = yaws + off[1] * smoothstep(1 - (moments[-1] - frames) / over)
    return placed(walk, motion_root(walk), yaws, track, smooth(move.path.at(ways), _CORNERING, walk.fps))


def _passing(walk: Clip, place: complex, about: float) -> float:
    """The frame near this one in which the hips are closest to a place."""
    frames = about + np.linspace(-0.15, 0.15, 61) * walk.fps
    return float(frames[np.abs(np.interp(frames, np.arange(len(walk)), ground_track(walk)) - place).argmin()])
