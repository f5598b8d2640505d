"""Where a humanoid's travel is kept, and converting between root motion and walking in place."""

from dataclasses import dataclass, replace

import numpy as np

from ..motion import Array, Clip, Result, Settings, TimeMap, kinematics, length, option, quat, smooth, wrapped
from .contacts import with_contacts_if_any
from .ground import ground_of
from .travel import GROUND, hips_joint, moved, slides

_STRAIGHT = 0.08  # of the distance covered: a path that strays less from a steady line is one
_STEADYING = 0.4  # seconds
_NO_TRAVEL = 0.1  # metres

TRAVELS = {
    "root-motion": ("Root Motion", "Travel over the ground, on the root bone if the rig has one"),
    "in-place": ("In Place", "Stay on the spot, for a game that moves the character itself"),
}


@dataclass(frozen=True, kw_only=True)
class TravelSettings(Settings):
    to: str = option("choice", "in-place", "Convert To", "What becomes of the travel", choices=TRAVELS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Converted(Result):
    speed: float
    """Metres a second over the ground, on average: what a game must move an in-place clip by."""

    @property
    def figures(self) -> list[str]:
        return [f"Ground speed {self.speed:.2f} m/s"]


def convert_travel(clip: Clip, settings: TravelSettings = TravelSettings()) -> Converted:
    """Take the steady travel out of a clip, or give one that walks in place the travel that its feet show."""
    clip = with_contacts_if_any(clip)
    path = steady_path(clip)
    travels = length(path - path[0]).max() > _NO_TRAVEL
    if settings.to == "in-place":
        if not travels:
            return _unchanged(clip, settings, length(ground_of(clip).velocity), "is in place already")
        result = on_root(_shifted(clip, path[0] - path), np.zeros_like(path))
    else:
        if travels and root_bone(clip) is None:
            why = "travels already, and its rig has no root bone to put the travel on"
            return _unchanged(clip, settings, _speed_along(path, clip), why)
        if not travels:
            if not (sliding := ground_of(clip).velocity).any():
                return _unchanged(clip, settings, 0, "has no travel to restore: no planted feet slide by under it")
            path = (clip.start - clip.times)[:, None] * sliding
            clip = _shifted(clip, path)
        result = on_root(clip, path - path[0])
    return _converted(result, settings, _speed_along(path, clip))


def _speed_along(path: Array, clip: Clip) -> float:
    return float(length(np.diff(path, axis=0)).sum() / clip.duration)


def _converted(clip: Clip, settings: TravelSettings, speed: float) -> Converted:
    named = replace(clip, name=f"{clip.name}_{settings.to.replace('-', '_')}")
    return Converted(clip=named, time_map=TimeMap.of(clip.times), speed=speed)


def _unchanged(clip: Clip, settings: TravelSettings, speed: Array | float, why: str) -> Converted:
    """No error, since a script converts a whole set of clips alike."""
    return replace(_converted(clip, settings, float(speed)), warnings=(f"{clip.name} {why}. Nothing was changed.",))


def root_bone(clip: Clip) -> int | None:
    """The joint above the hips that has the travel, or else would take it; None if the hips are the top."""
    above = clip.skeleton.lineage(hips_joint(clip))[:-1]
    return next((joint for joint in above if slides(clip, joint)), above[-1] if above else None)


def steady_path(clip: Clip) -> Array:
    """(frames, 3): the body's way over the ground, without the surge and sway of each stride. The ends are exact."""
    path = clip.positions[:, hips_joint(clip)] * GROUND
    line = np.linspace(path[0], path[-1], len(path))
    is_straight = length(path - line).max() < _STRAIGHT * length(path[-1] - path[0])
    return line if is_straight or len(path) < 3 else smooth(path, _STEADYING, clip.fps)


def on_root(clip: Clip, path: Array) -> Clip:
    """The same motion, with the root bone moving by (frames, 3) from where it starts, if there is one."""
    if (root := root_bone(clip)) is None:
        return clip
    start = clip.positions[0, root] * GROUND + clip.positions[:, root] * (1 - GROUND)
    return with_root_at(clip, root, hips_joint(clip), clip.world_rotations[:, root], start + path)


def on_steady_root(clip: Clip, period: int, turn: float = 0.0, start: Array | None = None) -> Clip:
    """Closed cycles of `period` frames, each of which turns so far, with the root bone carrying the body evenly.

    Every other bone's own track then closes. The root starts as it does, or else at `start` and without yaw.
    """
    if (root := root_bone(clip)) is None:
        return clip
    hips, place, rotation = hips_joint(clip), clip.positions[0, root], clip.world_rotations[0, root]
    if start is not None:
        place = start * GROUND + place * (1 - GROUND)
        rotation = quat.multiply(quat.about("Z", -2 * np.arctan2(rotation[3], rotation[0])), rotation)
    turn, cycles = wrapped(turn), np.arange(len(clip)) / period
    first, last = clip.positions[[0, period], hips]
    stride = last + quat.rotate(quat.about("Z", turn), place - first) - place
    # Along the arc whose chord is the stride.
    chords = cycles * np.sinc(turn * cycles / (2 * np.pi)) / np.sinc(turn / (2 * np.pi))
    path = chords[:, None] * quat.rotate(quat.about("Z", turn * (cycles - 1) / 2), stride * GROUND)
    path += np.outer(cycles, stride * (1 - GROUND))
    return with_root_at(clip, root, hips, quat.multiply(quat.about("Z", turn * cycles), rotation), place + path)


def with_root_at(clip: Clip, root: int, hips: int, rotations: Array, positions: Array) -> Clip:
    """A root bone put elsewhere in the world, under a body that stays. Controls that hang from it go along."""
    ground = clip.ground
    for joint, turned, at in (
        (root, rotations, positions),
        (hips, clip.world_rotations[:, hips], clip.positions[:, hips]),
    ):
        clip = replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, {joint: turned}))
        clip = moved(clip, joint, quat.IDENTITY, clip.positions[:, joint], at)
    return clip.on(ground)


def _shifted(clip: Clip, shifts: Array) -> Clip:
    return moved(clip, hips_joint(clip), quat.IDENTITY, np.zeros(3), shifts).on(None)
