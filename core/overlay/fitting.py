"""The point-cloud alignments (after Heck, Kovar and Gleicher, "Splicing Upper-Body Actions with Locomotion", 2006)."""

from dataclasses import replace

import numpy as np

from ..body import landmarks
from ..body.humanoid import roles_of
from ..body.travel import moved
from ..motion import kinematics, quat
from ..motion.clip import Clip
from ..motion.filters import smooth, smooth_rotations
from ..motion.ik import reach
from ..motion.vectors import UP, Array, dot, length

_NEARLY_STRAIGHT = 0.995
_SETTLING = 0.04  # seconds over which the pelvis sinks


def torso_points(clip: Clip) -> Array:
    """(frames, points, 3): the spine and both shoulders, in the world."""
    return np.concatenate([clip.positions[:, roles_of(clip).spine], landmarks.shoulders(clip)], axis=1)


def fit_torso(clip: Clip, to: Clip, pivot: int, noise_filter: float) -> Array:
    """(frames, 4): the world rotation about a joint that lays the clip's torso best on the other's."""
    points, targets = (torso_points(body) - body.positions[:, pivot, None] for body in (clip, to))
    return smooth_rotations(quat.fit(points, targets), noise_filter, clip.fps)


def with_pelvis_turned(clip: Clip, turn: Array) -> Clip:
    """The pelvis turned by (frames, 4) world rotations, under an upper body and over feet that keep their place."""
    from scipy.ndimage import maximum_filter1d

    roles, hips, ankles = roles_of(clip), landmarks.hips(clip), landmarks.feet(clip)[:, :, 0]
    centre = hips.mean(axis=1)
    knees = clip.positions[:, [leg.knee for leg in roles.legs]]
    longest = np.maximum(_NEARLY_STRAIGHT * (length(hips - knees) + length(knees - ankles)), length(hips - ankles))

    # A hip that the turn lifts out of its foot's reach takes the pelvis down.
    legs = centre[:, None] + quat.rotate(turn[:, None], hips - centre[:, None]) - ankles
    highest = np.sqrt(np.maximum(longest**2 - dot(legs[..., :2], legs[..., :2]), 0))
    needed = np.maximum(legs[..., 2] - highest, 0).max(axis=1)
    eased = smooth(maximum_filter1d(needed, 2 * round(2 * _SETTLING * clip.fps) + 1), _SETTLING, clip.fps)
    turned = moved(clip, roles.pelvis, turn, centre, centre - np.maximum(needed, eased)[:, None] * UP)

    upper_body = {roles.spine[0]: clip.world_rotations[:, roles.spine[0]]}
    turned = replace(turned, rotations=kinematics.impose(clip.skeleton.parents, turned.rotations, upper_body))
    for side, leg in enumerate(roles.legs):
        turned = reach(turned, (leg.hip, leg.knee, leg.ankle), ankles[:, side], clip.world_rotations[:, leg.ankle])
    return turned
