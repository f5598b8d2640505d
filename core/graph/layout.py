"""From a route through the graph to motion on the floor."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..body import ground_track, shifted, steered
from ..matching import Piece, chain
from ..motion import Clip, TimeMap, in_space, smooth, smoothstep
from .beam_search import Route, wrapped
from .model import MotionGraph

_EASING = 0.2  # seconds over which a bend comes and goes
_LAST_STEPS = 3.0  # seconds in which a final facing is taken up


@dataclass(frozen=True)
class Transition:
    """Frames count from 0: the walk's at its own rate, and each clip's as in its file, lead-in included."""

    frame: int
    from_clip: str
    from_frame: int
    to_clip: str
    to_frame: int


def transitions_of(graph: MotionGraph, route: Route) -> tuple[Transition, ...]:
    """A route that opens with a transition simply starts after it."""
    edges, nodes = graph.edges[route.edges], graph.nodes

    def in_file(clip: int, frame: int) -> tuple[str, int]:
        return graph.clips[clip].name, round(float(graph.clips[clip].start + frame / graph.fps) * graph.rates[clip])

    starts = np.cumsum(edges.frames) - edges.frames
    return tuple(
        Transition(
            int(starts[step]),
            *in_file(nodes.clip[edges.source[step]], nodes.frame[edges.source[step]]),
            *in_file(nodes.clip[edges.target[step]], edges.entry[step]),
        )
        for step in np.flatnonzero(edges.jumps & (starts > 0))
    )


def _pieces(graph: MotionGraph, route: Route) -> Iterator[tuple[int, Piece]]:
    """The route's stretches from one transition to the next, each with the index of its clip."""
    edges, aligns = graph.edges[route.edges], graph.aligns[route.edges]
    firsts = np.union1d(0, np.flatnonzero(edges.jumps))
    ends = np.minimum(np.r_[0, np.cumsum(edges.frames)], route.frames)
    for first, stop in zip(firsts, [*firsts[1:], len(edges)], strict=True):
        index, entry = int(graph.nodes.clip[edges.target[first]]), int(edges.entry[first])
        turn = float(aligns[stop]) if stop < len(edges) else 0.0
        yield index, Piece.cut(graph.clips[index], entry, entry + int(ends[stop] - ends[first]), turn)


def time_map_of(graph: MotionGraph, route: Route) -> TimeMap:
    return TimeMap.joined([TimeMap.of(piece.times, index) for index, piece in _pieces(graph, route)])


def laid_out(graph: MotionGraph, route: Route, start: complex, blend: float) -> Clip:
    """The route's stretches end to end, blended and bent, with the hips starting over `start`."""
    edges, nodes, aligns = graph.edges[route.edges], graph.nodes, graph.aligns[route.edges]
    ends = np.minimum(np.r_[0, np.cumsum(edges.frames)], route.frames)
    clip = chain([piece for _, piece in _pieces(graph, route)], blend).clip

    bends = np.interp(np.arange(len(clip)), ends, np.r_[0, np.cumsum(route.bends)])
    yaws = route.facing - nodes.facing[edges.source[0]] + aligns[0] + smooth(bends, _EASING, clip.fps)
    clip = steered(clip, yaws)
    return replace(shifted(clip, in_space(np.array(start - ground_track(clip[:1])[0]))), start=0.0)


def final_facing(graph: MotionGraph, route: Route) -> float:
    turns, frames = graph.edges.turn[route.edges] + route.bends, graph.edges.frames[route.edges]
    return route.facing + float(np.interp(route.frames, np.r_[0, np.cumsum(frames)], np.r_[0, np.cumsum(turns)]))


def ending_at(clip: Clip, place: complex, turn: float) -> Clip:
    """Turned further over its last steps, and stretched all along so that the hips end over the place."""
    seconds = min(_LAST_STEPS, clip.duration)
    clip = steered(clip, wrapped(np.array(turn)) * smoothstep(1 + (clip.times - clip.times[-1]) / seconds))
    track = ground_track(clip)
    way = np.r_[0, np.cumsum(np.abs(np.diff(track)) + 1e-9)]
    return shifted(clip, in_space((place - track[-1]) * way / way[-1]))
