"""What a character can do with its clips: their graph, and the starts, stops, turns and gaits in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..body import contacts_of, humanoid, landmarks, with_contacts
from ..graph import (
    DrivingGraph,
    GraphSettings,
    Idle,
    MotionGraph,
    driving_graph,
    idle_of,
    stance_errors,
    stirring,
    strain,
)
from ..motion import Array, Clip, MotionError, Progress, along, stage, unwatched, wrapped
from ..retarget import retarget
from ..sequence import Swing, steady_track, swings_of

_REST = 0.45  # seconds with both feet down that part one bout of steps from the next
_SLOW = 0.35  # m/s for a usual adult, of a body that is as good as at rest
_UNDER_WAY = 1.0  # metres that a start or a stop must cover
_ON_THE_SPOT, _LEAST_TURN = 0.5, np.radians(30)  # metres, and radians
_STRAIGHT = np.radians(35)  # by which a start or a stop may veer
_AT_EASE = 0.2  # metres of strain above the idle's
_STEADY = 0.6  # the share of its walking for which a clip must keep its speed, to count as a gait
_OTHER_GAIT = 1.4  # times the speed of the next slower clip
_QUICK = 0.3  # m/s for a usual adult: nodes that are slower are not walking


class Bout(NamedTuple):
    """Steps of one of the graph's clips, from its first lift to its last landing."""

    clip: int
    lift: int
    land: int
    turn: float


class Way(NamedTuple):
    """A captured start up to a node, or a stop from one."""

    node: int
    bout: Bout
    metres: float
    """That it covers, for a usual adult."""


@dataclass(frozen=True, eq=False)
class Repertoire:
    given: int
    """How many clips it was made of."""
    graph: DrivingGraph
    idle: Idle
    starts: tuple[Way, ...]
    stops: tuple[Way, ...]
    turns: tuple[Bout, ...]
    gaits: Array
    """(gaits, 3): the slow, usual and fast speed of each, in m/s for a usual adult. The slowest gait is first."""


@stage
def repertoire_of(
    clips: Sequence[Clip], character: Clip | None = None, mirror: bool = False, progress: Progress = unwatched
) -> Repertoire:
    """On the character's skeleton, or else on the first clip's."""
    if not len(clips):
        raise MotionError("A shot needs at least one clip of a walk or a run.")
    if character is not None:
        clips = [retarget(with_contacts(clip), humanoid(character)) for clip in clips]
    graph = driving_graph(clips, GraphSettings(mirror=mirror), progress)
    idle = idle_of(graph.clips[: len(clips)])
    starts, stops, turns = list[Way](), list[Way](), list[Bout]()
    for index, clip in enumerate(graph.clips):
        clip = replace(clip)  # its world poses are forgotten with it
        track, facing = steady_track(clip) / graph.size, landmarks.facing(clip)
        way, nodes = along(track), np.flatnonzero(graph.nodes.clip == index)
        nodes = nodes[stance_errors(graph, "forward")[nodes] < 0.1]
        frames = graph.nodes.frame[nodes]
        for swings, from_rest, to_rest in _bouts(clip, float(strain(idle.clip[:1])[0])):
            lift, land = swings[0].lift, min(swings[-1].land, len(clip) - 1)
            bout = Bout(index, lift, land, float(facing[land] - facing[lift]))
            if (gone := abs(track[land] - track[lift])) < _ON_THE_SPOT:
                turns += [bout] if from_rest and to_rest and abs(bout.turn) > _LEAST_TURN else []
            if gone < _UNDER_WAY or len(swings) < 3:
                continue
            chosen = (frames >= swings[1].lift) & (frames <= swings[2].land) & from_rest
            chosen &= np.abs(wrapped(graph.nodes.facing[nodes] - facing[lift])) < _STRAIGHT
            starts += [
                Way(node, bout, way[at] - way[lift]) for node, at in zip(nodes[chosen], frames[chosen], strict=True)
            ]
            chosen = (frames >= swings[max(-5, -len(swings))].lift) & (frames <= swings[-2].land) & to_rest
            chosen &= np.abs(wrapped(graph.nodes.facing[nodes] - facing[land])) < _STRAIGHT
            stops += [
                Way(node, bout, way[land] - way[at]) for node, at in zip(nodes[chosen], frames[chosen], strict=True)
            ]
    return Repertoire(len(clips), graph, idle, tuple(starts), tuple(stops), tuple(turns), _gaits(graph))


def _bouts(clip: Clip, ease: float) -> Iterator[tuple[list[Swing], bool, bool]]:
    """Each run of steps, and whether it begins and ends standing at ease."""
    if not (swings := swings_of(clip)):
        return
    rests = contacts_of(clip).any(axis=2).all(axis=1) & (strain(clip) < ease + _AT_EASE)
    rests &= stirring(clip) < _SLOW
    near = round(_REST * clip.fps)
    breaks = [at for at in range(1, len(swings)) if swings[at].lift - swings[at - 1].land > near]
    for first, stop in zip([0, *breaks], [*breaks, len(swings)], strict=True):
        lift, land = swings[first].lift, swings[stop - 1].land
        yield (
            swings[first:stop],
            bool(rests[max(lift - 2 * near, 0) : lift].any()),
            bool(rests[land:][: 2 * near].any()),
        )


def _gaits(graph: MotionGraph) -> Array:
    speeds, clips = np.abs(graph.nodes.velocity) / graph.size, graph.nodes.clip
    forwards = (speeds > _QUICK) & (stance_errors(graph, "forward") < 0.1)
    if not forwards.any():
        raise MotionError("None of the clips walks or runs forwards. Add one that does.")
    each = [speeds[forwards & (clips == at)] for at in np.unique(clips[forwards])]
    cruising = np.array([np.percentile(own, 70) for own in each])
    kept_up = np.array([np.mean(np.abs(own / usual - 1) < 0.15) for own, usual in zip(each, cruising, strict=True)])
    cruising = np.sort(cruising[kept_up >= min(_STEADY, kept_up.max())])
    gaits = np.split(cruising, np.flatnonzero(cruising[1:] > _OTHER_GAIT * cruising[:-1]) + 1)
    return np.array([np.percentile(gait, [25, 50, 75]) for gait in gaits])
