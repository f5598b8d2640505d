"""Standing that is alive: the clips' own, or else made from their walk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body import (
    body_size,
    bone_length,
    contacts_of,
    foot_rotations,
    ground_track,
    landmarks,
    motion_root,
    moved,
    roles_of,
)
from ..matching import blend, pose_points
from ..motion import UP, Array, Clip, MotionError, kinematics, length, quat, reach, runs, velocity
from ..retarget import t_pose
from ..sequence import placed, steady_facing, steady_track, with_feet, yaw_between
from .standing import at_ease, stirring

_LEAST, _MOST = 1.2, 6.0  # seconds of standing that are worth playing
_DRIFT, _TWIST = 0.02, np.radians(4)  # by which the hips may leave their mark
_LIFELESS = 0.004  # m/s
_BREATH, _BREATHING, _SWAY = np.radians(0.7), 4.0, 0.007  # the chest's tilt, its seconds, and metres of the hips
_STRAIGHT = 0.992  # of a standing leg's length
_NARROWEST = 0.18  # metres between the feet, for a usual adult
_STANCE = 0.11  # metres from the middle to each ankle, for a usual adult


@dataclass(frozen=True, eq=False)
class Idle:
    clip: Clip
    """A closed loop over the origin, with facing 0 and still feet. It starts in its most usual pose."""
    source: int
    times: Array
    """Each frame's time in the clip of that index."""
    captured: bool
    """Or else made from a walk."""

    def frames(self, first: int, count: int) -> Array:
        return (first + np.arange(count)) % (len(self.clip) - 1)


def idle_of(clips: Sequence[Clip]) -> Idle:
    """From clips as `prepared` gives them: their longest stretch of standing at ease, played to and fro."""
    joint, fps = max(map(motion_root, clips)), clips[0].fps
    stands = [(run.stop - run.start, at, run) for at, each in enumerate(at_ease(clips)) for run in runs(each)]
    frames, source, run = max(stands, key=lambda stand: stand[0], default=(0, 0, slice(0)))
    if captured := frames > 0.1 * fps:
        stretch = _calmest(clips[source][run], round(_MOST * fps) if frames > _LEAST * fps else 1)
    else:
        source, stretch = _from_a_walk(clips, joint)
    hips = ground_track(stretch)
    yaws = landmarks.facing(stretch)
    usual = int((np.abs(hips - hips.mean()) / _DRIFT + np.abs(yaws - yaws.mean()) / _TWIST).argmin())
    stretch = _head_forwards(placed(stretch, joint, -yaws[usual], hips[usual], 0j), usual)
    restless = max(np.abs(hips - hips[usual]).max() / _DRIFT, np.abs(yaws - yaws[usual]).max() / _TWIST, 1)

    phases = np.linspace(0, 2 * np.pi, round(max(2.4 * stretch.duration, 2 * _BREATHING) * fps) + 1)
    swung = np.cos(phases + np.arccos(1 - 2 * usual / max(len(stretch) - 1, 1)))
    times = stretch.start + stretch.duration * (1 - swung) / 2
    still = stretch.sample(np.full(len(times), times[0]))
    loop = blend(still, stretch.sample(times), np.array(1 / restless))
    if length(velocity(pose_points(loop), fps)).mean() < _LIFELESS:
        loop = _breathing(loop, joint, phases)
    feet = landmarks.feet(still)  # heels that touch would pass through each other in a turn
    apart = max(_NARROWEST * body_size(still) - (feet[0, 0] - feet[0, 1])[:, 0].min(), 0) / 2
    loop = with_feet(loop, feet[:, :, 0] + np.outer([apart, -apart], [1, 0, 0]), foot_rotations(still))
    loop = replace(loop, contacts=np.ones((len(loop), 2, 2), bool), start=0.0, name="idle")
    return Idle(loop, source, times, captured)


def _calmest(stand: Clip, frames: int) -> Clip:
    frames = min(frames, len(stand))
    first = int(np.convolve(stirring(stand), np.ones(frames), "valid").argmin())
    return stand[first : first + frames]


def _head_forwards(stand: Clip, usual: int) -> Clip:
    """An actor who has just stopped often looks aside, but one who faces something looks that way."""
    if (head := roles_of(stand).head) is None:
        return stand
    aside, neck = yaw_between(t_pose(stand)[head], stand.world_rotations[usual, head]), roles_of(stand).neck_and_head
    turns = {
        joint: quat.turned(stand.world_rotations[:, joint], -aside * UP * rank / len(neck))
        for rank, joint in enumerate(neck, 1)
    }
    return replace(stand, rotations=kinematics.impose(stand.skeleton.parents, stand.rotations, turns))


def _breathing(loop: Clip, joint: int, phases: Array) -> Clip:
    chest, breaths = roles_of(loop).chest, round(loop.duration / _BREATHING)
    tilted = quat.multiply(quat.about("X", -_BREATH * np.sin(breaths * phases)), loop.world_rotations[:, chest])
    loop = replace(loop, rotations=kinematics.impose(loop.skeleton.parents, loop.rotations, {chest: tilted}))
    sway = np.stack([np.sin(phases), 0.5 * np.sin(3 * phases), 0 * phases], axis=1)
    return moved(loop, joint, quat.IDENTITY, np.zeros(3), _SWAY * body_size(loop) * sway)


def _from_a_walk(clips: Sequence[Clip], joint: int) -> tuple[int, Clip]:
    """The mean pose of the calmest and straightest clip that puts both feet on straight legs."""
    usable = [at for at, clip in enumerate(clips) if contacts_of(clip).all(axis=2).any(axis=0).all()]
    if not usable:
        raise MotionError("None of the clips stands, or puts both feet flat on the floor. Add an idle.")
    veers = np.array([np.ptp(steady_facing(clips[at])) / clips[at].duration for at in usable])
    source = usable[int(np.argmin((1 + 5 * veers) * [stirring(clips[at]).mean() for at in usable]))]
    walk = clips[source]
    walk, level = placed(walk, joint, -steady_facing(walk), steady_track(walk), 0j), contacts_of(walk).all(axis=2)
    legs, rotations = roles_of(walk).legs, quat.mean(walk.rotations)[None]
    for side, leg in enumerate(legs):
        toes = walk.skeleton.subtree(leg.ankle)
        rotations[:, toes] = quat.mean(walk.rotations[level[:, side]][:, toes])
    pose = replace(walk[:1], rotations=rotations, translations=walk.translations.mean(axis=0, keepdims=True))
    hips = landmarks.hips(pose)[0]
    heights = [landmarks.feet(walk)[level[:, side], side, 0, 2].min() for side in (0, 1)]
    half = max(_STANCE * body_size(walk), float(length(hips[0] - hips[1])) / 2)
    ankles = hips.mean(axis=0) * [1, 1, 0] + [[half, 0.03, heights[0]], [-half, 0.03, heights[1]]]
    lengths = np.array([bone_length(walk, leg.hip, leg.knee) + bone_length(walk, leg.knee, leg.ankle) for leg in legs])
    pose = moved(pose, joint, quat.IDENTITY, np.zeros(3), (_STRAIGHT * lengths - length(hips - ankles)).min() * UP)
    for side, leg in enumerate(legs):
        sole = quat.mean(foot_rotations(walk)[level[:, side], side])[None]
        pose = reach(pose, (leg.hip, leg.knee, leg.ankle), ankles[side : side + 1], sole)
    return source, pose
