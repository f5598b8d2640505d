"""What simplifying needs to know of a body, human or not."""

import re
from functools import lru_cache

import numpy as np

from ..body import Skin, with_roles_if_any
from ..motion import Array, Clip, Skeleton, length, once_per_clip, quat

# Shares of the skeleton's span.
_SLIDE = 0.02
_LIMB = 0.12
_SOCKET = re.compile("socket|slot|attach|weapon|holster|mount|prop(?![a-z])", re.I)


@lru_cache(maxsize=8)
def span_of(skeleton: Skeleton) -> float:
    """From corner to corner at rest: about 2 m for an adult."""
    rest = skeleton.rest_positions
    tips = [rest[joint] + tip for joint, tip in skeleton.end_sites.items()]
    return float(length(np.ptp(np.vstack([rest, *tips]), axis=0))) or 1.0


@once_per_clip
def mean_pose(clip: Clip) -> Clip:
    """One frame, with every joint as it mostly is on its parent."""
    rotations, translations = quat.mean(clip.rotations), np.median(clip.translations, axis=0)
    return Clip(clip.skeleton, rotations[None], translations[None], clip.fps, clip.name)


@once_per_clip
def sliding_joints(clip: Clip) -> Array:
    """(joints,): those that travel on their parents, as hips do under a root. No rigid bone can stand in for that."""
    return length(np.ptp(clip.translations, axis=0)) > _SLIDE * span_of(clip.skeleton)


def assumed_skin(clip: Clip) -> Skin:
    """Where there is no mesh to tell by: flesh close about every joint of the body."""
    outside = _carriers(clip)
    return {joint: np.zeros((0, 3)) for joint in range(len(clip.skeleton)) if joint not in outside}


@once_per_clip
def _carriers(clip: Clip) -> list[int]:
    """The joints outside the body: roots that carry it about, and the controls that hang from them."""
    skeleton = clip.skeleton
    if roles := with_roles_if_any(clip).skeleton.roles:
        body = max(set(skeleton.lineage(roles.pelvis)) & set(skeleton.lineage(roles.spine[0])), default=None)
        inside = set(range(len(skeleton)) if body is None else skeleton.subtree(body))
        return [joint for joint in range(len(skeleton)) if joint not in inside]
    slides, found = sliding_joints(clip), []
    for joint in skeleton.roots:
        while len(skeleton.children[joint]) == 1 and slides[skeleton.children[joint][0]]:
            found.append(joint)
            joint = skeleton.children[joint][0]
    return found


def root_bones(clip: Clip) -> list[int]:
    """Of the bones above the body, those that a game moves it by: the topmost, and the first that travels."""
    outside, slides = set(_carriers(clip)), sliding_joints(clip)
    body = next(joint for joint in range(len(clip.skeleton)) if joint not in outside)
    above = clip.skeleton.lineage(body)[:-1]
    return sorted({*above[:1], *[joint for joint in above if slides[joint]][:1]})


def named_sockets(skeleton: Skeleton) -> list[int]:
    """A game finds a socket by its name, and in a file of motion nothing else tells one."""
    return [joint for joint, name in enumerate(skeleton.names) if _SOCKET.search(name)]


def joints_named(skeleton: Skeleton, names: str) -> set[int]:
    """From names with commas between."""
    return {skeleton.index(name.strip()) for name in names.split(",") if name.strip()}


def extremities(clip: Clip) -> set[int]:
    """Head, hands, feet and toes; on another creature, the last joint of each long limb."""
    skeleton = clip.skeleton
    if roles := with_roles_if_any(clip).skeleton.roles:
        named = [
            roles.head,
            *(arm.wrist for arm in roles.arms),
            *(j for leg in roles.legs for j in (leg.ankle, leg.toe)),
        ]
        return {joint for joint in named if joint is not None}
    # Each joint belongs to the limb that reaches farthest beyond it, so a paw's toes do not hide its leg.
    bones = length(clip.translations[0])
    limbs = {joint: (float(length(skeleton.tip(joint))), joint) for joint in range(len(skeleton))}
    ends = []
    for joint in reversed(range(len(skeleton))):
        if branches := sorted((limbs[child][0] + bones[child], limbs[child][1]) for child in skeleton.children[joint]):
            limbs[joint] = branches.pop()
            ends += [end for reach, end in branches if reach > _LIMB * span_of(skeleton)]
    return {*ends, *(limbs[root][1] for root in skeleton.roots)}
