"""A clip to a cycle of a set: on the character, in phase, and going straight from the origin."""

from dataclasses import replace

import numpy as np

from ..body import (
    GROUND,
    ground_of,
    heights_under,
    hips_joint,
    landmarks,
    mirror,
    moved,
    on_steady_root,
    over_the_ground,
    shifted,
    slow_motion_warnings,
    track,
)
from ..loops import CycleSettings, Landings, LoopSettings, centred, cut, find_cycles, one_cycle, stride_in, whole_cycle
from ..matching import as_cycle, size_of, with_cycle_contacts
from ..motion import UP, Array, Clip, Ground, Result, RigError, TimeMap, frames_within, length, quat, stage, wrapped
from ..retarget import retarget, same_build
from .settings import COURSES, SetCycleSettings

_IDLE = 1.5  # seconds: a shorter idle is seen to repeat
_TRAVELS = 0.05  # metres a cycle, for a usual adult
_NEAR, _FACES = 0.3, np.radians(60)  # of the origin and the front: a closed cycle that starts so was placed on purpose


@stage
def cycle_of(clip: Clip, rig: Clip, settings: SetCycleSettings, fps: float, landings: Landings) -> Result:
    """With its travel, on the root bone if there is one."""
    clip = with_cycle_contacts(clip if settings.range is None else clip[frames_within(clip, settings.range)])
    clip = over_the_ground(mirror(clip) if settings.mirror else clip)
    is_own = same_build(clip.skeleton, rig.skeleton)
    if not (is_own or (clip.skeleton.roles and rig.skeleton.roles)):
        raise RigError("It is on another rig than the set, and only humanoids can be retargeted.")

    stride, was_closed = stride_in(clip), as_cycle(clip) is not None
    cycle = stride or whole_cycle(clip) or find_cycles(clip, _idle(clip))[0]
    warnings = cycle.warnings if stride or cycle.seam == "rough" else []
    warnings += slow_motion_warnings(clip) if clip.skeleton.roles and not stride else []
    source = replace(clip, skeleton=rig.skeleton) if is_own else retarget(clip, rig)
    piece = cut(source, cycle, "straight" if stride or cycle.speed * cycle.period > _TRAVELS else "auto")
    speed = settings.speed
    phase = settings.phase if stride else "captured"
    baking = LoopSettings(phase=phase, speed=speed, frames=settings.frames, lock_feet=settings.lock_feet)
    piece, told = one_cycle(piece, baking, fps, landings)

    made = _placed(replace(piece.clip, start=0.0), rig, settings.direction, was_closed and _is_placed(source, rig))
    if made.skeleton.roles and not (was_closed and is_own):  # each take has a floor of its own
        made = shifted(made, (_floor(rig) - _floor(made)) * UP)
    made = on_steady_root(made, len(made) - 1, start=np.zeros(3))
    return Result(clip=made, time_map=TimeMap.of(piece.times), warnings=(*warnings, *told))


def in_place(cycles: Clip) -> Clip:
    """Whole cycles less their even travel, on a ground that goes by instead. The surge of each step stays."""
    way = _way(cycles)
    still = shifted(cycles, -np.linspace(0, way, len(cycles)))
    still = on_steady_root(still, len(still) - 1, start=np.zeros(3))
    return still.on(Ground(level=_floor(cycles), velocity=-way / cycles.duration))


def _idle(clip: Clip) -> CycleSettings:
    return (
        CycleSettings(shortest=float(np.clip(clip.duration / 2, 0.05, _IDLE)))
        if clip.skeleton.roles
        else CycleSettings()
    )


def _way(clip: Clip) -> Array:
    path = track(clip)
    return path[-1] - path[0]


def _floor(clip: Clip) -> float:
    return float(np.median(heights_under(clip.on(ground_of(clip)))))


def _front(rig: Clip) -> float:
    """Radians from -Y to the axis along which the rig faces at rest."""
    rest = Clip.at_rest(rig.skeleton)
    if not (rig.skeleton.roles and landmarks.stands(rest)):
        return 0.0
    return float(np.pi / 2 * np.round(landmarks.facing(rest)[0] / (np.pi / 2)))


def _is_placed(cycle: Clip, rig: Clip) -> bool:
    """An animator's cycle keeps its stance, so that it still meets the character's other clips."""
    if not cycle.skeleton.roles:
        return False
    astray = wrapped(landmarks.facing(cycle).mean() - _front(rig))
    return bool(abs(astray) < _FACES and length(track(cycle)[0]) < _NEAR * size_of(cycle))


def _placed(cycle: Clip, rig: Clip, direction: str, stays_as_it_is: bool) -> Clip:
    """Over the origin, facing as the rig does, and travelling exactly along one of the eight directions."""
    front, way = _front(rig), _way(cycle)
    if not stays_as_it_is:
        cycle = _turned(centred(cycle, turns=False), front, np.zeros(3))
    elif length(way) > _TRAVELS * size_of(cycle):  # its phase has moved its start along its way
        start = (track(cycle) - np.linspace(0, way, len(cycle))).mean(axis=0)
        cycle = shifted(cycle, -way * (start @ way) / (way @ way))
    if length(way := _way(cycle)) < _TRAVELS * size_of(cycle):
        return cycle
    course = np.arctan2(way[0], -way[1]) - front
    eighths = round(course / (np.pi / 4)) if direction == "auto" else COURSES.index(direction)
    return _turned(cycle, eighths * np.pi / 4 - course, np.zeros(3))


def _turned(clip: Clip, yaw: float, about: Array) -> Clip:
    return moved(clip, hips_joint(clip), quat.about("Z", yaw), about * GROUND, about * GROUND)
