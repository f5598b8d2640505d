"""Steps, and the means of changing them. Places on the ground are complex numbers, x + iy in metres."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body import body_size, contacts_of, foot_rotations, landmarks, moved, roles_of, with_ankles_at
from ..cleanup import lock_feet
from ..motion import UP, Array, Clip, in_space, kinematics, length, on_ground, quat, runs, smooth, smoothstep, unit

_LEAST_STEP = 0.07  # metres for a usual adult: a foot that moves less has only shifted
_BRIEF = 0.14  # seconds: a foot that is free for less has only slipped
_STEADYING = 0.3  # seconds in which the sway of the steps evens out
_WHOLE_SWING = 0.2  # seconds: the way to a footprint that has moved is spread over all of a swing
_CLEAR, _FOOT = 0.1, 0.2  # metres for a usual adult: between feet that pass, and over which they do
_THIGH_FOLLOWS = 0.7  # of a foot's turn


class Swing(NamedTuple):
    """A foot in the air, from the frame `lift` up to the frame `land`."""

    lift: int
    land: int
    side: int


def swings_of(clip: Clip) -> list[Swing]:
    """In the order in which they begin. Those that the clip's ends cut short are among them."""
    feet, least = landmarks.feet(clip), _LEAST_STEP * body_size(clip)
    found = [(run, side) for side in (0, 1) for run in runs(~contacts_of(clip)[:, side].any(axis=1))]
    return sorted(
        Swing(run.start, run.stop, side)
        for run, side in found
        if (length(np.ptp(feet[run, side], axis=0)).min() > least and run.stop - run.start >= _BRIEF * clip.fps)
        or run.start == 0
        or run.stop == len(clip)
    )


def steady_track(clip: Clip) -> Array:
    """(frames,): the hips over the ground, without the sway of the steps."""
    return on_ground(smooth(landmarks.hips(clip).mean(axis=1), _STEADYING, clip.fps))


def steady_facing(clip: Clip) -> Array:
    return smooth(landmarks.facing(clip), _STEADYING, clip.fps, keep_ends=False)


def placed(clip: Clip, joint: int, yaw: Array | float, pivot: Array | complex, to: Array | complex) -> Clip:
    """Turned about a place, which is then put at another. Each is one, or one a frame."""
    return moved(clip, joint, quat.about("Z", yaw), in_space(pivot), in_space(to)).on(None)


def yaw_between(one: Array, other: Array) -> Array:
    """The radians about Z in the turn from one rotation to another."""
    turn = quat.shortest(quat.multiply(other, quat.inverse(one)))
    return 2 * np.arctan2(turn[..., 3], turn[..., 0])


def with_feet(clip: Clip, ankles: Array, rotations: Array) -> Clip:
    """As `with_ankles_at`, and a knee goes round with a foot that is turned."""
    hips = [leg.hip for leg in roles_of(clip).legs]
    axes = unit(landmarks.hips(clip) - landmarks.feet(clip)[:, :, 0])
    twists = _THIGH_FOLLOWS * yaw_between(foot_rotations(clip), rotations)[..., None] * axes
    thighs = dict(zip(hips, quat.turned(clip.world_rotations[:, hips], twists).swapaxes(0, 1), strict=True))
    clip = replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, thighs))
    return with_ankles_at(clip, ankles, rotations)


def planted(clip: Clip) -> Clip:
    """With a footprint for each time that a foot is down, however far its steps have been moved and turned."""
    contacts = np.array(contacts_of(clip))
    for side in (0, 1):
        for run in runs(~contacts[:, side].any(axis=1)):
            if run.start > 0 and run.stop < len(clip) and run.stop - run.start < _BRIEF * clip.fps:
                contacts[run, side] = contacts[run.start - 1, side]
    clip = clip.knowing(contacts=contacts)
    return _passing_clear(lock_feet(_without_swivel(clip), ease=_WHOLE_SWING))


def _passing_clear(clip: Clip) -> Clip:
    """In a tight turn the shortest way to a footprint is through the other foot, so the swing goes round that."""
    feet, size, left = landmarks.feet(clip), body_size(clip), np.exp(1j * steady_facing(clip))
    between = (feet[:, 0, :, None] - feet[:, 1, None]).reshape(-1, 4, 3) / size
    beside = on_ground(between) / left[:, None]
    near = np.exp(-(beside.imag**2 + between[..., 2] ** 2) / _FOOT**2)
    pushes = smooth((np.clip(_CLEAR - beside.real, 0, 2 * _CLEAR) * near).max(axis=1), 0.07, clip.fps)
    free, frames = np.zeros((len(clip), 2)), np.arange(len(clip))
    for lift, land, side in swings_of(clip):
        free[lift:land, side] = smoothstep(
            3 * np.minimum(frames[lift:land] - lift, land - frames[lift:land]) / (land - lift)
        )
    shifts = in_space((size * pushes * left)[:, None] * free * [1, -1])
    return with_ankles_at(clip, feet[:, :, 0] + shifts, foot_rotations(clip))


def _without_swivel(clip: Clip) -> Clip:
    """A foot that is flat on the floor keeps its direction, however the body turns. It makes that up in the air."""
    turns, contacts, frames = foot_rotations(clip), contacts_of(clip), np.arange(len(clip))
    swivel = yaw_between(turns[:-1], turns[1:]) * (contacts[1:] & contacts[:-1]).all(axis=2)
    back = -np.vstack([[0, 0], np.cumsum(swivel, axis=0)])
    for side, down in enumerate(contacts.any(axis=2).T):
        for run in runs(down):
            back[run, side] -= back[run, side].mean()
        back[:, side] = np.interp(frames, frames[down], back[down, side]) if down.any() else 0
    turns = quat.turned(turns, smooth(back, 0.03, clip.fps)[..., None] * UP)
    return with_feet(clip, landmarks.feet(clip)[:, :, 0], turns)
