"""The controller.

It moves a frame of the graph at a time, whatever the length of a step, so the frame rate of the caller changes
nothing. A live pose cannot know what comes next, and so takes up all of a transition after it. The take shares it out.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..body.foot_lock import foot_slide, lock_feet
from ..body.travel import carrier, moved, shifted, steered, track
from ..graph.building import LEAST_RUN
from ..graph.layout import ground_track, laid_out, transitions_of
from ..graph.model import AHEAD, MotionGraph, in_space, on_ground
from ..graph.search import Route
from ..graph.walking import Walk
from ..matching.seam import stitch
from ..motion import quat
from ..motion.clip import Clip
from ..motion.errors import MotionError, SettingError
from ..motion.filters import smooth, smoothstep
from ..motion.limits import MOST_MADE_POSES, check_length
from ..motion.progress import Progress, unwatched
from .actions import Action, Firing, measured, overlaid_in_full, overlaid_live
from .settings import DriveSettings
from .steering import steering_of

_EASING = 0.1  # seconds in which a bend sets in
_MOMENTUM = 0.1  # seconds
_TAIL = 5  # frames before a transition, enough to show their velocity
_SHORTEST_TAKE = 0.1  # seconds


class Input(NamedTuple):
    """The arguments of a step."""

    seconds: float
    direction: tuple[float, float] | None = None
    speed: float = 0.0
    triggers: tuple[int, ...] = ()


class Driver:
    """A character on a graph, best one from `driving_graph`, with actions that can be overlaid on it.

    It starts at its calmest, with the hips over `start` (x, y in metres). `facing` is radians about Z, 0 towards -Y.
    """

    def __init__(
        self,
        graph: MotionGraph,
        actions: Sequence[Clip] = (),
        settings: DriveSettings = DriveSettings(),
        *,
        start: ArrayLike = (0, 0),
        facing: float = 0.0,
        progress: Progress = unwatched,
    ) -> None:
        self.graph, self.settings, self._origin = graph, settings, complex(*_pair(start, "start"))
        if not math.isfinite(facing):
            raise SettingError(f"A facing must be a finite number, not {facing}.")
        self._steering = steering = steering_of(graph, settings)
        self.walk_speed, self.jog_speed, self.can_stop = steering.walk, steering.jog, steering.can_stop
        """In m/s: the clips' usual walk, and their usual jog or else the walk again."""
        for done, speed in enumerate((0, self.walk_speed, self.jog_speed)):
            progress(done / 4)
            steering.table(speed)
        self._actions = [Action(clip, graph.clips[0], settings.blend) for clip in actions]
        self._torsos = [measured(clip) for clip in graph.clips] if actions else []
        self._joint = max(carrier(clip) for clip in graph.clips)
        self._paths = [on_ground(clip.positions[:, self._joint]) for clip in graph.clips]
        progress(1.0)

        self.inputs: list[Input] = []
        """All steps so far, those that are alike as one. A new driver that is given them makes the same take."""
        self._clock, self._frame, self._rate = 0.0, 0, 0.0
        self._edges, self._bends, self._firings = list[int](), [0.0], list[Firing]()
        self._stretch: Clip | None = None
        self._tail: Clip | None = None

        node = steering.calmest_node()
        self._facing, self._course = facing, facing + float(steering.drifts[node])
        self._yaw = facing - float(graph.nodes.facing[node])
        self._enter(steering.choose(node, None, 0))
        hips = ground_track(graph.clips[self._clip][self._entry : self._entry + 1])[0]
        self._place = self._origin + (self._paths[self._clip][self._entry] - hips) * cmath.exp(1j * self._yaw)
        self._before = self._place, self._yaw

    @property
    def seconds(self) -> float:
        """How long it has been driven."""
        return self._clock

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.graph.warnings, *["None of the clips stands still, so it cannot stop."] * (not self.can_stop))

    @property
    def playing(self) -> int | None:
        """The index of the action that was fired last, for as long as it plays."""
        latest = self._firings[-1] if self._firings else None
        return self._actions.index(latest.action) if latest and self._frame < latest.last else None

    def step(
        self, seconds: float, direction: ArrayLike | None = None, speed: float = 0.0, triggers: Iterable[int] = ()
    ) -> Clip:
        """Go on for so long, and give the pose by then as a clip of one frame.

        `direction` is (x, y) in the world, or None to keep on as it goes. The clips nearest to `speed`, in m/s, are
        played, and 0 stops. `triggers` are indices of actions to fire now; each takes the place of any before it.
        """
        self.advance(seconds, direction, speed, triggers)
        lag = max(self._frame - self._clock * self.graph.fps, 0)
        stretch, at = self._poses(), self._frame - self._entered - lag
        pose = stretch.sample(np.array([stretch.start + at / stretch.fps]))
        path, (place, yaw) = self._paths[self._clip], self._before
        below = self._entry + int(at)
        pivot = path[below] + at % 1 * (path[min(below + 1, len(path) - 1)] - path[below])
        place, yaw = self._place + lag * (place - self._place), self._yaw + lag * (yaw - self._yaw)
        pivot, to = in_space(np.array([pivot, place]))
        return replace(moved(pose, self._joint, quat.about("Z", yaw), pivot, to), name="drive", start=self._clock)

    def advance(
        self, seconds: float, direction: ArrayLike | None = None, speed: float = 0.0, triggers: Iterable[int] = ()
    ) -> None:
        """A step whose pose is not wanted."""
        given, fps = self._checked(seconds, direction, speed, triggers), self.graph.fps
        for index in given.triggers:
            self._fire(self._actions[index])
        course = None if given.direction is None else cmath.phase(complex(*given.direction) / AHEAD)
        self._clock += seconds
        frames = max(math.ceil(self._clock * fps - 1e-6) - self._frame, 0)
        for _ in range(frames):
            self._play_frame(course, given.speed)
        if self.inputs and not given.triggers and self.inputs[-1][1:3] == given[1:3]:
            given = self.inputs.pop()
            frames += round(given.seconds * fps)
        if frames or given.triggers:
            self.inputs.append(given._replace(seconds=frames / fps))

    def take(self) -> Walk:
        """All that was driven, at the graph's rate: transitions blended from both sides, feet locked, and overlays."""
        if self._frame < _SHORTEST_TAKE * self.graph.fps:
            raise MotionError("Nothing has been driven yet, so there is no take.")
        route = Route(np.array(self._edges), np.zeros(len(self._edges)), self._facing, self._frame)
        legs = steered(laid_out(self.graph, route, self._origin, LEAST_RUN), np.array(self._bends))
        transitions = transitions_of(self.graph, route)
        legs = _with_momentum(legs, [transition.frame for transition in transitions])
        legs = lock_feet(legs) if self.settings.lock_feet else legs
        clip, count = replace(overlaid_in_full(legs, self._firings), name="drive"), len(self._firings)
        notes = (f"{count} action{'s' * (count > 1)} overlaid",) * bool(count)
        return Walk(clip, transitions, foot_slide(legs), notes, self.warnings)

    def _checked(self, seconds: float, direction: ArrayLike | None, speed: float, triggers: Iterable[int]) -> Input:
        for name, value in (("A step's seconds", seconds), ("The speed", speed)):
            if not (isinstance(value, Real) and 0 <= value < math.inf):
                raise SettingError(f"{name} must be a number, 0 or more, not {value!r}.")
        frames, joints = (self._clock + seconds) * self.graph.fps, len(self.graph.clips[0].skeleton)
        check_length("The take would have", frames, joints, MOST_MADE_POSES)
        for index in (fired := tuple(triggers)):
            if not (isinstance(index, Integral) and 0 <= index < len(self._actions)):
                raise SettingError(f"There is no action {index!r} to fire among {len(self._actions)}, counted from 0.")
        towards = None if direction is None else _pair(direction, "direction")
        return Input(seconds, towards if towards != (0, 0) else None, float(speed), tuple(map(int, fired)))

    def _fire(self, action: Action) -> None:
        earlier = [each for each in self._firings if each.first < self._frame]
        firing = Firing.at(action, self._frame, self.settings.blend, any(each.hidden > self._frame for each in earlier))
        self._firings, self._stretch = [*(each.under(firing) for each in earlier), firing], None

    def _play_frame(self, course: float | None, speed: float) -> None:
        error = 0.0 if course is None else math.remainder(course - self._course, math.tau)
        if self._frame == self._entered + self._length:
            self._enter(self._steering.choose(int(self.graph.edges.target[self._edges[-1]]), error, speed))
        edge, fps, path = self._edges[-1], self.graph.fps, self._paths[self._clip]
        self._rate += (float(self._steering.bend(edge, error)) - self._rate) * min(1 / (_EASING * fps), 1)
        bend, at = self._rate / fps, self._entry + self._frame - self._entered
        self._before = self._place, self._yaw
        self._place += (path[at + 1] - path[at]) * cmath.exp(1j * (self._yaw + bend / 2))
        self._yaw += bend
        self._course += bend + float(self._steering.turns[edge]) / self._length
        self._bends.append(self._bends[-1] + bend)
        self._frame += 1

    def _enter(self, edge: int) -> None:
        graph, align = self.graph, float(self.graph.aligns[edge])
        clip, entry = int(graph.nodes.clip[graph.edges.target[edge]]), int(graph.edges.entry[edge])
        tail = None
        if self._edges and graph.edges.jumps[edge]:
            ends = np.array([self._paths[self._clip][self._entry + self._length], self._paths[clip][entry]])
            tail = moved(self._poses()[-_TAIL:], self._joint, quat.about("Z", -align), *in_space(ends))
        self._edges.append(edge)
        self._clip: int = clip
        self._entry: int = entry
        self._length: int = int(graph.edges.frames[edge])
        self._entered, self._yaw, self._tail, self._stretch = self._frame, self._yaw + align, tail, None

    def _poses(self) -> Clip:
        """The frames of the edge that is playing, in its clip's place. Many frames cost about as much as one."""
        if self._stretch is None:
            frames = slice(self._entry, self._entry + self._length + 1)
            firings = [firing for firing in self._firings if firing.hidden >= self._entered]
            if firings:
                stretch = overlaid_live(self._torsos[self._clip], frames, self._entered, firings)
            else:
                stretch = self.graph.clips[self._clip][frames]
            self._stretch = _eased_from(self._tail, stretch) if self._tail else stretch
        return self._stretch


def _with_momentum(clip: Clip, seams: list[int]) -> Clip:
    """The way over the ground smoothed around these frames, so that a start or a stop takes a step, not an instant."""
    near = np.isin(np.arange(len(clip)), seams).astype(float)
    near = smooth(near, _MOMENTUM, clip.fps, keep_ends=False) * _MOMENTUM * clip.fps * math.sqrt(math.tau)
    path = track(clip)
    return shifted(clip, smoothstep(3 * near)[:, None] * (smooth(path, _MOMENTUM, clip.fps) - path))


def _eased_from(before: Clip, after: Clip) -> Clip:
    """`after`, setting out with the pose and velocity in which `before` ends: twice its own half of their seam."""
    half = stitch([before, after], after.duration)[len(before) :]
    rotations = quat.turned(half.rotations, quat.difference(after.rotations[1:], half.rotations))
    translations = 2 * half.translations - after.translations[1:]
    return replace(
        after,
        rotations=np.concatenate([before.rotations[-1:], rotations]),
        translations=np.concatenate([before.translations[-1:], translations]),
    )


def _pair(values: ArrayLike, name: str) -> tuple[float, float]:
    try:
        x, y = np.asarray(values, float).tolist()
        if math.isfinite(x) and math.isfinite(y):
            return x, y
    except (TypeError, ValueError):
        pass
    raise SettingError(f"The {name} must be two finite numbers, x and y, not {values!r}.")
