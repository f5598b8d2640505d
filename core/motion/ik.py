"""Two-bone inverse kinematics, for all frames at once."""

from dataclasses import replace

import numpy as np

from . import kinematics, quat
from .clip import Clip
from .vectors import TINY, Array, dot, length, reject, unit

Limb = tuple[int, int, int]
"""Upper, middle and end joint, such as hip, knee and ankle."""

_FORWARD = np.array([0.0, -1.0, 0.0])
_ASKEW = np.array([1e-9, 0.0, 2e-9])  # gives an axis even if the pole lies along the limb


def reach(clip: Clip, limb: Limb, target: Array, end_rotation: Array | None = None, pole: Array | None = None) -> Clip:
    """Bend and swing a limb so that its end is at `target` (frames, 3), or as near as its length allows.

    The end joint takes `end_rotation` in the world, or keeps the one it had. The middle joint points towards `pole`,
    a world direction, or else bends about the hinge that it shows in the clip.
    """
    upper, middle, end = limb
    root, joint, tip = (clip.positions[:, index] for index in limb)
    world = clip.world_rotations
    first, second, wanted = joint - root, tip - joint, target - root

    hinge = _hinge(world[:, upper], first, second, _FORWARD if pole is None else pole)
    spans = length(first), length(second)
    cosine = (dot(wanted, wanted) - spans[0] ** 2 - spans[1] ** 2) / np.maximum(2 * spans[0] * spans[1], TINY)
    bend = quat.from_rotvec(hinge * _bend_needed(first, second, hinge, cosine)[:, None])
    swing = quat.between(first + quat.rotate(bend, second), wanted)
    if pole is not None:
        axis = unit(wanted)
        facing, asked = np.cross(axis, quat.rotate(swing, hinge)), reject(pole, axis)
        twist = np.arctan2(dot(np.cross(facing, asked), axis), dot(facing, asked))
        swing = quat.turned(swing, axis * twist[:, None])

    targets = {
        upper: quat.multiply(swing, world[:, upper]),
        middle: quat.multiply(swing, bend, world[:, middle]),
        end: world[:, end] if end_rotation is None else end_rotation,
    }
    return replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, targets))


def _hinge(upper: Array, first: Array, second: Array, pole: Array) -> Array:
    """The axis of the middle joint. A straight limb shows none, so it borrows its usual one and cannot flip."""
    shown = np.cross(unit(first), unit(second))
    usual = quat.rotate(quat.inverse(upper), shown).sum(axis=0)
    if length(usual) < 1e-6:  # it never bends
        usual = quat.rotate(quat.inverse(upper), np.cross(pole + _ASKEW, first))[0]
    usual = quat.rotate(upper, unit(usual))
    # A joint bent slightly the wrong way must not turn the axis round.
    shown *= np.where(dot(shown, usual) < 0, -1, 1)[:, None]
    return unit(reject(shown + 0.05 * usual, unit(first)))


def _bend_needed(first: Array, second: Array, hinge: Array, cosine: Array) -> Array:
    """The turn of the second bone about the hinge that gives the angle between the bones this cosine."""
    first, second = unit(first), unit(second)
    in_plane = reject(second, hinge)
    now = np.arctan2(dot(np.cross(first, in_plane), hinge), dot(first, in_plane))
    return np.arccos(np.clip(cosine / np.maximum(length(in_plane), TINY), -1, 1)) - now
