"""Lifting out of the ground whatever goes through it."""

from dataclasses import replace

import numpy as np

from ..body import GROUND, SEGMENTS, foot_rotations, landmarks, roles_of, shifted, with_ankles_at
from ..motion import SIDES, UP, Array, Clip, envelope, hysteresis, kinematics, length, quat, reach, unit
from .dynamics import Dynamics
from .support import heights_over

# Metres, for a usual adult: how far under the ground a part's bones are at fault, and how far over it they are put.
# The ground is known to a centimetre or two, and a capture's toes dip further.
_MARGINS = {
    "foot": (0.04, 0),
    "thigh": (0.015, 0.03),
    "head": (0, 0.04),
    "forearm": (0, 0.02),
    "hand": (0, 0.015),
}
_KNEE = 0.055  # the height of its joint as it rests on the ground
_FINGERS = 0.7  # of the way from wrist to knuckle, beyond it
_EASE = 0.04  # seconds


def sunken_parts(body: Dynamics) -> tuple[str, ...]:
    return tuple(name for name, lift in _lifts(body).items() if lift.any())


def above_ground(body: Dynamics) -> Clip:
    """Knees raise the body, feet bend the legs, the head raises the chest, and hands bend the arms."""
    clip, lifts = body.clip, _lifts(body)
    knees, feet = (np.transpose([lifts[f"{side} {part}"] for side in SIDES]) for part in ("thigh", "foot"))
    if knees.any() or feet.any():
        rise = knees.max(axis=1, keepdims=True)
        ankles = landmarks.feet(clip)[:, :, 0] + np.maximum(feet, rise * body.support.propped[:, None])[..., None] * UP
        clip = with_ankles_at(
            shifted(clip, np.maximum(rise, feet.min(axis=1, keepdims=True)) * UP), ankles, foot_rotations(clip)
        )
        lifts = _lifts(body.after(clip))
    if lifts["head"].any():
        clip = _swung_up(clip, roles_of(clip).spine[0], landmarks.head(clip), lifts["head"])
        lifts = _lifts(body.after(clip))
    for side, arm in zip(SIDES, roles_of(clip).arms, strict=True):
        if arm.wrist is not None and (lift := lifts[f"{side} hand"]).any():
            clip = reach(clip, (arm.shoulder, arm.elbow, arm.wrist), clip.positions[:, arm.wrist] + lift[:, None] * UP)
            lifts = _lifts(body.after(clip))
        if (lift := lifts[f"{side} forearm"]).any():
            clip = _swung_up(clip, arm.shoulder, clip.positions[:, arm.elbow], lift)
    return clip


def _lifts(body: Dynamics) -> dict[str, Array]:
    """(frames,) for each part: how far it must rise."""
    clip, ends, lifts = body.clip, body.segments.ends.copy(), dict.fromkeys(SEGMENTS, np.zeros(len(body.clip)))
    ends[:, [SEGMENTS.index(f"{side} foot") for side in SIDES]] = landmarks.feet(clip)
    for hand in (SEGMENTS.index(f"{side} hand") for side in SIDES):
        ends[:, hand, 1] += _FINGERS * (ends[:, hand, 1] - ends[:, hand, 0])
    lowest = heights_over(clip, ends.reshape(len(clip), -1, 3)).reshape(ends.shape[:3]).min(axis=2) / body.size
    if body.clip.ground and body.clip.ground.found:  # it was found from the feet, which one who kneels holds off it
        knees = lowest[:, [SEGMENTS.index(f"{side} thigh") for side in SIDES]].min(axis=1)
        lowest -= min(np.percentile(knees, 10) - _KNEE, 0)
    for name, heights in zip(SEGMENTS, lowest.T, strict=True):
        depth, clear = _MARGINS.get(name.split()[-1], (np.inf, 0))
        if heights.min() < -depth:
            sunken = hysteresis(heights < -depth, heights < clear)
            lifts[name] = envelope(body.size * sunken * (clear - heights), _EASE, clip.fps)
    return lifts


def _swung_up(clip: Clip, joint: int, point: Array, lift: Array) -> Clip:
    line = point - clip.positions[:, joint]
    height = np.minimum(line[:, 2] + lift, length(line))
    raised = unit(line * GROUND) * np.sqrt(length(line) ** 2 - height**2)[:, None] + height[:, None] * UP
    turns = {joint: quat.multiply(quat.between(line, raised), clip.world_rotations[:, joint])}
    return replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, turns))
