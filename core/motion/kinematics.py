"""Between local and world space, for all frames at once."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from . import quat
from .vectors import Array, blocks


@lru_cache(maxsize=64)
def generations(parents: tuple[int, ...]) -> list[tuple[Array, Array]]:
    """The joints at each depth below the roots, with their parents."""
    depths: list[int] = []
    levels: dict[int, list[int]] = {}
    for joint, parent in enumerate(parents):
        depths.append(0 if parent < 0 else depths[parent] + 1)
        levels.setdefault(depths[-1], []).append(joint)
    return [(np.array(joints), np.take(parents, joints)) for depth, joints in levels.items() if depth]


def world_rotations(parents: tuple[int, ...], rotations: Array) -> Array:
    world = np.empty(rotations.shape)
    for block in blocks(len(world), len(parents)):
        part = rotations[block].swapaxes(0, 1).copy()  # joints first, so that each is one stretch of memory
        for joints, above in generations(parents):
            part[joints] = quat.multiply(part.take(above, axis=0), part.take(joints, axis=0))
        world[block] = part.swapaxes(0, 1)
    return world


def world_positions(parents: tuple[int, ...], world: Array, translations: Array) -> Array:
    """Positions from world rotations and local translations."""
    positions = np.empty(translations.shape)
    for block in blocks(len(world), len(parents)):
        turned = quat.rotate(of_parents(parents, world[block], quat.IDENTITY), translations[block])
        part = turned.swapaxes(0, 1).copy()
        for joints, above in generations(parents):
            part[joints] += part[above]
        positions[block] = part.swapaxes(0, 1)
    return positions


def of_parents(parents: Sequence[int], values: Array, at_root: Array | float) -> Array:
    """Each joint's parent's entry of (frames, joints, ...) values."""
    above = values.take(parents, axis=1)
    above[:, np.less(parents, 0)] = at_root
    return above


def to_local(parents: Sequence[int], rotations: Array, positions: Array) -> tuple[Array, Array]:
    """Local rotations and translations from world rotations and positions."""
    undo = quat.inverse(of_parents(parents, rotations, quat.IDENTITY))
    return quat.multiply(undo, rotations), quat.rotate(undo, positions - of_parents(parents, positions, 0))


def impose(parents: Sequence[int], rotations: Array, targets: Mapping[int, Array]) -> Array:
    """Local rotations that give some joints the world rotations in `targets`. The others keep theirs."""
    rotations = np.array(rotations)
    world: dict[int, Array] = {-1: quat.IDENTITY, **targets}
    for joint, target in targets.items():
        unknown = [parents[joint]]
        while unknown[-1] not in world:
            unknown.append(parents[unknown[-1]])
        for above in unknown[-2::-1]:
            world[above] = quat.multiply(world[parents[above]], rotations[:, above])
        rotations[:, joint] = quat.multiply(quat.inverse(world[parents[joint]]), target)
    return rotations
