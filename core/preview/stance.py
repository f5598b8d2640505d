"""The pose around which a mannequin is built: standing, with flat feet, whatever the rig's rest pose is."""

from dataclasses import dataclass, replace

import numpy as np

from ..body import USUAL_LEG, PointTree, is_collapsed, landmarks, leg_length, roles_of, with_contacts
from ..motion import UP, Array, Clip, dot, kinematics, length, quat, reject, unit

USUAL_TRUNK = 0.5
"""Metres from the hip joints to the shoulder joints."""


@dataclass(frozen=True, eq=False)
class Stance:
    pose: Clip
    """One frame."""
    tree: PointTree
    up: Array
    left: Array
    size: float
    """1 for a usual adult."""
    ankle_heights: Array
    """(2,): over the soles."""

    @property
    def forward(self) -> Array:
        return np.cross(self.left, self.up)

    @property
    def points(self) -> Array:
        """The joints, then the end sites."""
        return self.tree.points[0]

    def mover(self, joint: int) -> int:
        """Of the joints that share this one's spot, the last: the one that all of them turn."""
        return [point for point in self.tree.stations(joint)[0] if self.tree.is_joint(point)][-1]


def stance_of(clip: Clip) -> Stance:
    """The clip is a humanoid's, and tells how the rig stands and how its feet meet the floor."""
    pose = _standing(clip)
    hips, shoulders = landmarks.hips(pose)[0], landmarks.shoulders(pose)[0]
    up = _squared(shoulders.mean(axis=0) - landmarks.feet(pose)[0, :, 0].mean(axis=0))
    left = unit(reject(unit(hips[0] - hips[1]) + unit(shoulders[0] - shoulders[1]), up))
    size = (leg_length(pose) + float(length((shoulders - hips).mean(axis=0)))) / (USUAL_LEG + USUAL_TRUNK)
    planted = _planted(clip)
    pose = _with_flat_feet(pose, clip, planted, up)
    return Stance(pose, PointTree(pose), up, left, size, _ankle_heights(pose, clip, planted, up, size))


def mean_translations(clip: Clip) -> Array:
    """(1, joints, 3): position channels may make bones of other lengths than the rest pose has."""
    return (clip.skeleton.offsets if is_collapsed(clip) else np.median(clip.translations, axis=0))[None]


def _standing(clip: Clip) -> Clip:
    """The rest pose if it stands, or the calibration pose if that does, or else the clip's average."""
    rest = replace(Clip.at_rest(clip.skeleton), translations=mean_translations(clip))
    for pose in (rest, replace(rest, rotations=clip.skeleton.reference[None])):
        if _stands(pose):
            return pose
    ahead = quat.multiply(quat.about("Z", -landmarks.facing(clip))[:, None], clip.world_rotations)
    rotations = kinematics.to_local(clip.skeleton.parents, quat.mean(ahead)[None], rest.positions)[0]
    return replace(rest, rotations=rotations)


def _stands(pose: Clip) -> bool:
    hips, shoulders = landmarks.hips(pose)[0], landmarks.shoulders(pose)[0]
    return landmarks.is_upright(pose) and bool(dot(unit(hips[0] - hips[1]), unit(shoulders[0] - shoulders[1])) > 0.9)


def _squared(direction: Array) -> Array:
    """The axis that a direction nearly lies along, or else the direction."""
    direction = unit(direction)
    return np.round(direction) if np.abs(direction).max() > 0.95 else direction


def _planted(clip: Clip) -> Array:
    """(frames, 2): where each foot is flat on the floor, under an upright body."""
    if is_collapsed(clip):
        return np.zeros((len(clip), 2), bool)
    upright = unit(landmarks.hips(clip) - landmarks.feet(clip)[:, :, 0])[..., 2] > 0.9
    contacts = with_contacts(clip).contacts if len(clip) > 2 else None
    return upright if contacts is None else upright & contacts.all(axis=2)


def _with_flat_feet(pose: Clip, clip: Clip, planted: Array, up: Array) -> Clip:
    skeleton, rotations, turned = clip.skeleton, np.array(pose.rotations), {}
    for leg, flat in zip(roles_of(clip).legs, planted.T, strict=True):
        if flat.any():
            below = skeleton.subtree(leg.ankle)[1:]
            rotations[0, below] = quat.mean(clip.rotations[flat][:, below])
            normal = np.median(quat.rotate(quat.inverse(clip.world_rotations[flat, leg.ankle]), UP), axis=0)
            now = pose.world_rotations[:, leg.ankle]
            turned[leg.ankle] = quat.multiply(quat.between(quat.rotate(now, normal), up), now)
    return replace(pose, rotations=kinematics.impose(skeleton.parents, rotations, turned))


def _ankle_heights(pose: Clip, clip: Clip, planted: Array, up: Array, size: float) -> Array:
    """Soles reach the world's floor if the clip plausibly stands on it. Else they lie a little under the toes."""
    feet = landmarks.feet(pose)[0]
    drop = dot(feet[:, 0] - feet[:, 1], up)
    usual = np.clip(drop + 0.02 * size, 0.06 * size, 0.14 * size)
    if not planted.any(axis=0).all():
        return usual
    ankles = landmarks.feet(clip)[:, :, 0, 2]
    heights = np.array([np.median(ankles[flat, side]) for side, flat in enumerate(planted.T)])
    floor = (heights - usual).mean()
    return np.clip(heights - (0 if abs(floor) < 0.03 * size else floor), 0.04 * size, 0.16 * size)
