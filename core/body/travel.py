"""Placing and steering a body on the floor. It need not be human."""

from dataclasses import replace

import numpy as np

from ..motion import Array, Clip, length, on_ground, quat
from .humanoid import roles_of

GROUND = np.array([1.0, 1.0, 0.0])
_AT_THE_HIPS = 0.4  # of a hip's distance from the chest and the knee together
_MOST_OF_THE_BODY = 0.85  # of its joints


def motion_root(clip: Clip) -> int:
    """The joint that carries the whole body about: the root, or the hips under a root that stays behind."""
    skeleton, roles = clip.skeleton, clip.skeleton.roles
    if roles:
        shared = skeleton.lineage(hips_joint(clip))
    else:
        sizes = [len(skeleton.subtree(joint)) for joint in range(len(skeleton))]
        shared = [joint for joint, size in enumerate(sizes) if size >= _MOST_OF_THE_BODY * max(sizes)]
    moving = [joint for joint in shared if slides(clip, joint)]
    return moving[-1] if moving else shared[0]


def hips_joint(clip: Clip) -> int:
    """The highest joint of the hierarchy that is part of the body. Any above it are root bones."""
    roles = clip.skeleton.roles
    if not roles:
        return motion_root(clip)
    lineage, legs = clip.skeleton.lineage(roles.pelvis), roles.legs
    if len(lineage) == 1:
        return roles.pelvis
    points = clip[:: max(1, len(clip) // 8)].positions
    centre = points[:, [leg.hip for leg in legs]].mean(axis=1, keepdims=True)
    size = length(points[0, [roles.chest, legs[0].knee]] - centre[0]).sum()
    near = length(points[:, lineage] - centre).max(axis=0) < _AT_THE_HIPS * size
    return lineage[int(near.argmax())] if near.any() else roles.pelvis


def track(clip: Clip) -> Array:
    """(frames, 3): the motion root's path over the ground, at height 0."""
    return clip.positions[:, motion_root(clip)] * GROUND


def moved(clip: Clip, joint: int, turn: Array, pivot: Array, to: Array) -> Clip:
    """A joint and all below it turned about a world point, which is then put at `to`. Each is one or one a frame.

    One turn about Z and one shift take the ground along. Moves that vary by frame are over a ground that was given,
    which stays; one that was found is dropped.
    """
    skeleton = clip.skeleton
    above, origin = quat.IDENTITY, np.zeros(3)
    for ancestor in skeleton.lineage(joint)[:-1]:
        origin = origin + quat.rotate(above, clip.translations[:, ancestor])
        above = quat.multiply(above, clip.rotations[:, ancestor])
    position, undo = origin + quat.rotate(above, clip.translations[:, joint]), quat.inverse(above)
    rotations, translations = np.array(clip.rotations), np.array(clip.translations)
    rotations[:, joint] = quat.multiply(undo, turn, above, rotations[:, joint])
    translations[:, joint] = quat.rotate(undo, to + quat.rotate(turn, position - pivot) - origin)
    ground = clip.given_ground
    if clip.ground and np.ndim(turn) == np.ndim(pivot) == np.ndim(to) == 1:
        matrix = quat.to_matrix(turn)
        ground = clip.ground.moved(matrix, to - matrix @ pivot) if np.isclose(matrix[2, 2], 1, 0, 1e-9) else None
    return replace(clip, rotations=rotations, translations=translations, ground=ground, _original=None)


def shifted(clip: Clip, shifts: Array) -> Clip:
    """The body moved by one world vector, or by one a frame."""
    return moved(clip, motion_root(clip), quat.IDENTITY, np.zeros(3), shifts)


def steered(clip: Clip, yaws: Array) -> Clip:
    """The body turned by (frames,) radians about Z, its path bending with it from the same start."""
    clip, path = clip.on(None), track(clip)
    steps = quat.rotate(quat.about("Z", (yaws[1:] + yaws[:-1]) / 2), np.diff(path, axis=0))
    return moved(clip, motion_root(clip), quat.about("Z", yaws), path, np.cumsum(np.vstack([path[:1], steps]), axis=0))


def hips_path(clip: Clip) -> Array:
    """(frames, 3): the point between the hips. Only the joints above them are posed, as a clip may be long."""
    sides = []
    for leg in roles_of(clip).legs:
        place = clip.translations[:, leg.hip]
        for joint in clip.skeleton.lineage(leg.hip)[-2::-1]:
            place = clip.translations[:, joint] + quat.rotate(clip.rotations[:, joint], place)
        sides.append(place)
    return np.mean(sides, axis=0)


def ground_track(clip: Clip) -> Array:
    """(frames,): the hips over the ground."""
    return on_ground(hips_path(clip))


def slides(clip: Clip, joint: int) -> bool:
    return bool(np.ptp(clip.translations[:, joint], axis=0).max() > 1e-3)
