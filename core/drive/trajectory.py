"""The way through the graph and over the ground, a frame at a time."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from ..body import ground_track, motion_root
from ..graph import MotionGraph
from ..motion import on_ground
from .steering import Steering

_EASING = 0.1  # seconds in which a bend sets in
_MOMENTUM = 0.1  # seconds in which a change of velocity does


@dataclass(frozen=True, eq=False)
class Playback:
    """One clip as it plays from a transition to the next."""

    clip: int
    entry: int
    """The clip's frame at its start."""
    since: int
    """The take's frame at its start."""
    easing: int
    """The frames of its first edge, in which no transition follows."""
    align: float
    """Radians about Z from the axes of the clip before it."""

    def frames(self, first: int, last: int) -> slice:
        """The clip's frames for those of the take."""
        return slice(self.entry + first - self.since, self.entry + last - self.since + 1)


class Trajectory:
    """Places are x + iy. `place` is that of the joint that carries the body, and `yaw` turns the playing clip."""

    def __init__(self, graph: MotionGraph, steering: Steering, start: complex, facing: float) -> None:
        self.graph, self._steering, self.start, self.facing = graph, steering, start, facing
        self.joint = max(motion_root(clip) for clip in graph.clips)
        self.paths = [on_ground(clip.positions[:, self.joint]) for clip in graph.clips]
        self.frame, self.edges, self.playbacks = 0, list[int](), list[Playback]()
        self.bends, self.coasted = [0.0], [0j]
        """For each frame, the turn and the shift that have been added to the clips' own."""
        self.history = list[tuple[Playback, tuple[complex, float], tuple[complex, float]]]()
        """For each frame, what played, and the place and yaw before and after it."""
        self._rate, self._coasting = 0.0, 0j

        node = steering.calmest_node()
        self._course, self.yaw = facing + float(steering.drifts[node]), facing - float(graph.nodes.facing[node])
        self._enter(steering.choose(node, None, 0))
        clip, entry = self.playbacks[0].clip, self.playbacks[0].entry
        hips = ground_track(graph.clips[clip][entry : entry + 1])[0]
        self.place = start + complex(self.paths[clip][entry] - hips) * cmath.exp(1j * self.yaw)
        self._before = self.place, self.yaw

    def placed(self, share: float) -> tuple[complex, float]:
        """The place and yaw, after this share of the last frame."""
        place, yaw = self._before
        return place + share * (self.place - place), yaw + share * (self.yaw - yaw)

    def play_frame(self, course: float | None, speed: float) -> None:
        graph, steering, fps = self.graph, self._steering, self.graph.fps
        error = 0.0 if course is None else math.remainder(course - self._course, math.tau)
        if self.frame == self._edge_ends:
            self._enter(steering.choose(int(graph.edges.target[self.edges[-1]]), error, speed))
        edge, playback = self.edges[-1], self.playbacks[-1]
        self._rate += (float(steering.bend(edge, error)) - self._rate) * min(1 / (_EASING * fps), 1)
        self._coasting *= math.exp(-1 / (_MOMENTUM * fps))
        bend, (here, there) = self._rate / fps, self.paths[playback.clip][playback.frames(self.frame, self.frame + 1)]
        self._before = self.place, self.yaw
        self.place += complex(there - here) * cmath.exp(1j * (self.yaw + bend / 2)) + self._coasting
        self.yaw += bend
        self._course += bend + float(steering.turns[edge] / graph.edges.frames[edge])
        self.bends.append(self.bends[-1] + bend)
        self.coasted.append(self.coasted[-1] + self._coasting)
        self.history.append((playback, self._before, (self.place, self.yaw)))
        self.frame += 1

    def _enter(self, edge: int) -> None:
        graph, frames = self.graph, int(self.graph.edges.frames[edge])
        self.edges.append(edge)
        self._edge_ends: int = self.frame + frames
        if graph.edges.jumps[edge] or not self.playbacks:
            clip, entry = int(graph.nodes.clip[graph.edges.target[edge]]), int(graph.edges.entry[edge])
            self.playbacks.append(Playback(clip, entry, self.frame, frames, float(graph.aligns[edge])))
            self.yaw += self.playbacks[-1].align
            if self.frame:  # the body keeps its velocity, and loses what the new clip lacks of it by degrees
                step = complex(np.diff(self.paths[clip][entry : entry + 2])[0]) * cmath.exp(1j * self.yaw)
                self._coasting = self.place - self._before[0] - step
