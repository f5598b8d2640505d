"""Placing a body on the floor."""

from dataclasses import replace

import numpy as np

from ..motion import kinematics, quat
from ..motion.clip import Clip
from ..motion.vectors import Array
from .humanoid import roles_of


def carrier(clip: Clip) -> int:
    """The joint that carries the whole body about: the root, or the hips under a root that stays behind."""
    skeleton, roles = clip.skeleton, roles_of(clip)
    shared = [joint for joint in skeleton.lineage(roles.pelvis) if joint in skeleton.lineage(roles.chest)]
    moving = [joint for joint in shared if np.ptp(clip.translations[:, joint], axis=0).max() > 1e-3]
    return moving[-1] if moving else skeleton.lineage(roles.pelvis)[0]


def moved(clip: Clip, joint: int, turn: Array, pivot: Array, to: Array) -> Clip:
    """A joint and all below it turned about a world point, which is then put at `to`. Each is one or one a frame."""
    parent = [clip.skeleton.parents[joint]]
    undo = quat.inverse(kinematics.of_parents(parent, clip.world_rotations, quat.IDENTITY)[:, 0])
    origin = kinematics.of_parents(parent, clip.positions, 0)[:, 0]
    rotations, translations = np.array(clip.rotations), np.array(clip.translations)
    rotations[:, joint] = quat.multiply(undo, turn, clip.world_rotations[:, joint])
    translations[:, joint] = quat.rotate(undo, to + quat.rotate(turn, clip.positions[:, joint] - pivot) - origin)
    return replace(clip, rotations=rotations, translations=translations)
