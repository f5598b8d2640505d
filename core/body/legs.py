"""Putting a humanoid's ankles where they are wanted."""

from dataclasses import replace

import numpy as np

from ..motion import UP, Array, Clip, dot, envelope, ik, kinematics, length, smoothstep, unit
from . import landmarks
from .humanoid import roles_of
from .travel import shifted

_GIVE = 0.35  # of the length by which a leg falls short of straight; taking all of it would pop the knee
_SETTLING = 0.04  # seconds over which the pelvis sinks
_LEANING = 0.3  # sinking brings no foot nearer whose leg rises by less than this share of its length


def with_ankles_at(clip: Clip, ankles: Array, rotations: Array) -> Clip:
    """The legs solved for (frames, 2, 3) world positions, and the feet given (frames, 2, 4) world rotations.

    Where a leg would have to be much straighter than it was, the body sinks instead.
    """
    legs, hips, were = roles_of(clip).legs, landmarks.hips(clip), landmarks.feet(clip)[:, :, 0]
    knees = clip.positions[:, [leg.knee for leg in legs]]
    reached = length(hips - were)
    longest = reached + _GIVE * (length(hips - knees) + length(knees - were) - reached)
    spans = hips - ankles
    highest = np.sqrt(np.maximum(longest**2 - dot(spans[..., :2], spans[..., :2]), 0))
    needed = np.clip(spans[..., 2] - highest, 0, longest / 10)
    steep = smoothstep(unit(hips - were)[..., 2] / _LEANING - 1)
    is_cycle = len(clip) > 2 and np.allclose(length(spans[0]), length(spans[-1]), rtol=0, atol=1e-5)
    sunk = _eased((steep * needed).max(axis=1), clip.fps, is_cycle)[:, None] * UP
    leftwards, turns = hips[:, 0] - hips[:, 1], dict[int, Array]()
    for side, leg in enumerate(legs):
        limb = (leg.hip, leg.knee, leg.ankle)
        turns |= ik.limb_rotations(clip, limb, ankles[:, side] + sunk, rotations[:, side], None, leftwards)
    return shifted(replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, turns)), -sunk)


def _eased(depths: Array, fps: float, is_cycle: bool) -> Array:
    """At least as deep. A cycle is eased across its seam, and so stays closed."""
    margin = int(np.ceil(8 * _SETTLING * fps)) * is_cycle
    padded = depths[np.arange(-margin, len(depths) + margin) % (len(depths) - is_cycle)]
    return np.maximum(depths, envelope(padded, _SETTLING, fps, keep_ends=True)[margin : margin + len(depths)])


def foot_rotations(clip: Clip) -> Array:
    """(frames, 2, 4), in the world."""
    return clip.world_rotations[:, [leg.ankle for leg in roles_of(clip).legs]]
