"""The motion between two poses, by Euler angles, quaternion slerp or the exponential map."""

from dataclasses import dataclass, replace

import numpy as np

from ..body import end_points
from ..motion import Array, Clip, Result, SettingError, Settings, Skeleton, TimeMap, dot, length, option, quat, wrapped

METHODS = {
    "euler": ("Euler Angles", "Each angle changes evenly, in the joint's own channel order and axes"),
    "slerp": ("Quaternion Slerp", "Each joint turns evenly about one axis, the short way round"),
    "expmap": ("Exponential Map", "Each joint's rotation vector, axis times angle, changes evenly"),
}
_LOCKED = 1e-4  # radians from gimbal lock within which rounding decides the outer angles


@dataclass(frozen=True, kw_only=True)
class InterpolationSettings(Settings):
    method: str = option("choice", "slerp", "Method", "How rotations are interpolated", choices=METHODS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Interpolation(Result):
    mean_distance: float
    """Metres from the capture, over all frames, joints and end sites."""
    worst_distance: float

    @property
    def figures(self) -> list[str]:
        return [f"{100 * self.mean_distance:.1f} cm off, {100 * self.worst_distance:.1f} at worst"]


def interpolate(clip: Clip, settings: InterpolationSettings = InterpolationSettings()) -> Interpolation:
    """Replace all between the clip's first and last frame. The root, and any joint that slides, moves in a line."""
    if len(clip) < 2:
        raise SettingError(f"Interpolation needs two frames or more, and the range holds one of {clip.name}.")
    shares, ends = np.linspace(0, 1, len(clip))[:, None], clip.rotations[[0, -1]]
    if settings.method == "euler":
        rotations = _by_euler_angles(clip.skeleton, ends, shares)
    elif settings.method == "expmap":
        rotations = _by_exponential_map(ends, shares)
    else:
        rotations = quat.slerp(ends[0], ends[1], shares)
    translations = _lerp(clip.translations[0], clip.translations[-1], shares[..., None])
    name = f"{clip.name} {settings.method}"
    made = replace(clip, rotations=rotations, translations=translations, contacts=None, name=name)
    distances = length(joints_and_ends(made) - joints_and_ends(clip))
    return Interpolation(
        clip=made,
        time_map=TimeMap.of(clip.times),
        mean_distance=float(distances.mean()),
        worst_distance=float(distances.max()),
    )


def joints_and_ends(clip: Clip) -> Array:
    """(frames, joints + end sites, 3), in the world."""
    return np.concatenate([clip.positions, end_points(clip)], axis=1)


def stick_figure(clip: Clip) -> Array:
    """(frames, sticks, 2, 3): a line to each joint from its parent, and to each end site from its joint."""
    starts = [*clip.skeleton.parents, *clip.skeleton.end_sites]
    pairs = np.array([(start, end) for end, start in enumerate(starts) if start >= 0], int).reshape(-1, 2)
    sticks = joints_and_ends(clip)[:, pairs]
    return sticks[:, length(sticks[:, :, 1] - sticks[:, :, 0]).max(axis=0) > 1e-5]


def _lerp(first: Array, last: Array, shares: Array) -> Array:
    return first + shares * (last - first)


def _by_exponential_map(ends: Array, shares: Array) -> Array:
    """Past a half turn a rotation vector flips. Of the last pose's two vectors, take the one nearer the first's."""
    first, short = quat.to_rotvec(quat.shortest(ends))
    long = quat.to_rotvec(-quat.shortest(ends[1]))
    # At rest there is no long way round, and its vector comes out as zero or as noise.
    nearer = (length(long - first) < length(short - first)) & (length(short) > 1e-6)
    return quat.from_rotvec(_lerp(first, np.where(nearer[:, None], long, short), shares[..., None]))


def _by_euler_angles(skeleton: Skeleton, ends: Array, shares: Array) -> Array:
    own = quat.rebase(ends, quat.inverse(skeleton.orientations))
    rotations = np.empty((len(shares), len(skeleton), 4))
    for joint, name in enumerate(skeleton.names):
        order = "".join(dict.fromkeys(skeleton.conventions.channels.get(name, "") + "ZXY"))  # a hinge lists fewer
        first, last = _nearest_angles(order, own[:, joint])
        rotations[:, joint] = quat.from_euler(order, _lerp(first, last, shares))
    return quat.rebase(rotations, skeleton.orientations)


def _nearest_angles(order: str, ends: Array) -> Array:
    """(2, 3): of all the angles that give the two rotations, those that differ least."""
    angles = quat.to_euler(order, ends)
    outer, _, inner = np.eye(3)[["XYZ".index(axis) for axis in order]]
    for end, other in ((angles[0], angles[1]), (angles[1], angles[0])):
        if abs(np.cos(end[1])) < _LOCKED:
            # The outer and inner axes coincide, so only their total counts. Share its change between them.
            sign = np.sign(dot(outer, quat.rotate(quat.about(order[1], end[1]), inner)))
            change = end - other
            total = wrapped(change[0] + sign * change[2])
            end[[0, 2]] = other[[0, 2]] + total / 2 * np.array([1, sign])
    return angles
