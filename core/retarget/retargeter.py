"""Moving a clip to another skeleton of any family."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..body import build_of, heights_under, hips_joint, hips_path, humanoid, landmarks, leg_length, moved, roles_of
from ..motion import UP, Arm, Array, Clip, Skeleton, dot, kinematics, quat, unit
from .pairing import Pairing, pairing

_FOREARM_TWIST = 0.5  # its share of the hand's; all of it at the wrist would wring the skin
_CLAVICLE_DROP = 0.1  # its share of the angle by which the upper arm is lowered


def same_shape(one: Skeleton, other: Skeleton) -> bool:
    """Whether they have the same joints, at the same places to a tenth of a millimetre, wherever roots start."""
    bones = np.array(one.parents) >= 0
    return one.parents == other.parents and np.allclose(one.offsets[bones], other.offsets[bones], rtol=0, atol=1e-4)


def same_build(one: Skeleton, other: Skeleton) -> bool:
    """Whether they have the same names as well."""
    return one.names == other.names and same_shape(one, other)


def retarget(clip: Clip, like: Clip) -> Clip:
    """The clip on the skeleton of `like`, its travel scaled by leg length. Joints that it lacks stay at rest."""
    return retarget_joints(clip, like)[0]


def retarget_joints(clip: Clip, like: Clip) -> tuple[Clip, tuple[int, ...]]:
    """That clip, and the joints that it drives. The first of them carries the travel."""
    clip, like = humanoid(clip), humanoid(like)
    if same_shape(clip.skeleton, like.skeleton):
        return replace(clip, skeleton=like.skeleton), tuple(range(len(like.skeleton)))
    paired = pairing(clip, like)
    result = _posed(clip, like, paired)
    shifts = landmarks.hips(clip).mean(axis=1) * leg_length(result) / leg_length(clip)
    shifts -= hips_path(result)
    top = next(joint for joint in like.skeleton.lineage(hips_joint(like)) if joint in paired.drivers)
    result = moved(result, top, quat.IDENTITY, np.zeros(3), shifts)
    if not paired.akin:  # its feet are built otherwise, and its floor may lie anywhere
        result = moved(result, top, quat.IDENTITY, np.zeros(3), (_floor(like) - _floor(result)) * UP)
    return result, (top, *(j for j in paired.drivers if j != top))


def _posed(clip: Clip, like: Clip, paired: Pairing) -> Clip:
    """Each joint turned from the common pose as its counterpart is."""
    skeleton, turns = like.skeleton, quat.multiply(clip.world_rotations, quat.inverse(paired.poses[0]))
    deltas = {
        joint: quat.slerp(turns[:, first], turns[:, second], share) if share else turns[:, first]
        for joint, (first, second, share) in paired.drivers.items()
    }
    rotations, translations = (
        np.array(skeleton.reference),
        np.array(skeleton.offsets if paired.akin else build_of(like)),
    )
    above = [joint for joint in skeleton.lineage(hips_joint(like)) if joint not in deltas]
    rotations[above], translations[above] = like.rotations[0, above], like.translations[0, above]
    for arm, other in () if paired.akin else zip(roles_of(like).arms, roles_of(clip).arms, strict=True):
        _share_twist(deltas, arm)
        # Capture without clavicles says nothing of them, and those of a T-pose would shrug.
        if arm.root != arm.shoulder and not _has_moving_clavicle(clip, other):
            rotations[arm.root] = unit(quat.continuous(like.rotations[:, arm.root]).mean(axis=0))
            del deltas[arm.root]
    rotations, translations = (np.tile(values, (len(clip), 1, 1)) for values in (rotations, translations))
    world = quat.multiply(np.array(list(deltas.values())), paired.poses[1][list(deltas), None])
    rotations = kinematics.impose(skeleton.parents, rotations, dict(zip(deltas, world, strict=True)))
    result = replace(clip, skeleton=skeleton, rotations=rotations, translations=translations)
    if paired.akin:
        return result
    return _aimed(_with_shoulders_dropped(result, like, deltas), clip)


def _with_shoulders_dropped(clip: Clip, like: Clip, driven: Collection[int]) -> Clip:
    """A clavicle that nothing drives sinks as its arm hangs lower than that of `like`, which may be a T-pose."""
    arms, world, turns = roles_of(clip).arms, clip.world_rotations, {}
    for side, arm in enumerate(arms):
        if arm.root not in driven:
            (raised, axis), usual = _elevation(clip, side), _elevation(like, side)[0].mean()
            drop = _CLAVICLE_DROP * np.minimum(raised - usual, 0)
            turns[arm.root] = quat.turned(world[:, arm.root], drop[:, None] * axis)
            turns[arm.shoulder] = world[:, arm.shoulder]
    return replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, turns)) if turns else clip


def _elevation(clip: Clip, side: int) -> tuple[Array, Array]:
    """The upper arm's angle from hanging along the trunk, and the axis about which its shoulder rises."""
    shoulders = landmarks.shoulders(clip)
    down = (landmarks.hips(clip) - shoulders).mean(axis=1)
    upper_arm = clip.positions[:, roles_of(clip).arms[side].elbow] - shoulders[:, side]
    return quat.angle(quat.between(down, upper_arm)), unit(np.cross(down, shoulders[:, side] - shoulders[:, 1 - side]))


def _has_moving_clavicle(clip: Clip, arm: Arm) -> bool:
    between = clip.skeleton.lineage(arm.shoulder)[len(clip.skeleton.lineage(arm.root)) - 1 : -1]
    return bool((quat.angle(clip.rotations[:, between]) > 1e-4).any())


def _share_twist(deltas: dict[int, Array], arm: Arm) -> None:
    """Roll the forearm part of the way from the elbow's hinge to the hand. In the T-pose all three lie along X."""
    if arm.wrist not in deltas:
        return
    along = np.array([1.0, 0.0, 0.0])
    upper, lower = deltas[arm.shoulder], deltas[arm.elbow]
    hinged = quat.multiply(quat.between(quat.rotate(upper, along), quat.rotate(lower, along)), upper)
    hand = quat.multiply(quat.inverse(hinged), deltas[arm.wrist])
    twist = np.unwrap(2 * np.arctan2(dot(hand[:, 1:], along), hand[:, 0]))
    twist -= 2 * np.pi * np.round(np.median(twist) / (2 * np.pi))
    deltas[arm.elbow] = quat.multiply(hinged, quat.about("X", _FOREARM_TWIST * twist.clip(-np.pi, np.pi)))


def _aimed(clip: Clip, source: Clip) -> Clip:
    """Each limb swung to point where the source's does. Bones of other lengths would leave it pointing elsewhere."""

    def lines(body: Clip) -> Array:
        arms = landmarks.wrists(body) - landmarks.shoulders(body)
        return unit(np.concatenate([arms, landmarks.feet(body)[:, :, 0] - landmarks.hips(body)], axis=1))

    roles, world = roles_of(clip), clip.world_rotations
    uppers = [arm.shoulder for arm in roles.arms] + [leg.hip for leg in roles.legs]
    swung = quat.multiply(quat.between(lines(clip), lines(source)), world[:, uppers])
    targets = dict(zip(uppers, swung.swapaxes(0, 1), strict=True)) | {j.ankle: world[:, j.ankle] for j in roles.legs}
    return replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, targets))


def _floor(clip: Clip) -> float:
    """The height of its ground. Of stairs or a slope, a low part counts."""
    return float(np.percentile(heights_under(clip), 25))
