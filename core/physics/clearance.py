"""Swinging the arms clear of the thighs, the trunk, the head and each other.

Each arm turns at the shoulder and bends at the elbow, as little and as smoothly as will do. A limb that overlaps is
pushed to the surface and no further, and a hand that touches is held, so contacts stay.
"""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from ..body import CAPSULES, Capsules, landmarks, roles_of
from ..motion import SIDES, UP, Array, Clip, dot, envelope, hysteresis, kinematics, length, quat, smooth, unit
from .collisions import OVERLAP, PAIRS
from .corrections import Knots
from .dynamics import Dynamics

# For each capsule: the arm that carries it, or -1.
_ARM = np.array([SIDES.index(name.split()[0]) if name.endswith(("forearm", "hand")) else -1 for name in CAPSULES])
_HANDS = [CAPSULES.index(f"{side} hand") for side in SIDES]
_COLUMNS = np.flatnonzero(_ARM[PAIRS].max(axis=1) >= 0)
_LIMB, _OBSTACLE = np.array([pair if _ARM[pair[0]] >= 0 else pair[::-1] for pair in PAIRS[_COLUMNS]]).T
_NAMES = np.array([name.split()[-1] for name in CAPSULES])
_KINDS = np.array(CAPSULES)[_OBSTACLE]
_TOGETHER = np.equal.outer(_ARM[_LIMB], _ARM[_LIMB]) & (_KINDS[:, None] == _KINDS)  # pairs that leave the same way

_FLESH, _TOUCH = 0.02, 0.03  # metres: how far soft parts press in, and how near a hand is to be touching
_SUNK = 0.06  # metres past what is allowed
_TURNING, _HOLDING, _OVERLAPPING = 0.3, 30.0, 1500.0  # costs, beside that of moving the hand
_EASE, _ONE_WAY = 0.09, 0.1  # seconds over which a swing sets in, and over which a limb keeps to one way out
_PREFERENCE = 0.25  # for passing outside a leg and in front of the trunk, where the limb shows none
_FARTHEST = np.radians(75)
_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class _Arms:
    """At the knots. Pairs are (knots, 2, 3)."""

    shoulders: Array
    elbows: Array
    hinges: Array
    """Shorter as the elbow straightens, so that it is never bent backwards."""
    capsules: Capsules

    def swung(self, swings: Array) -> "_Arms":
        """By (knots, 2, 4): a rotation vector at the shoulder, and a bend at the elbow."""
        turn, bend = quat.from_rotvec(swings[..., :3]), quat.from_rotvec(swings[..., 3:] * self.hinges)
        elbows = self.shoulders + quat.rotate(turn, self.elbows - self.shoulders)
        axes, arm = self.capsules.axes.copy(), _ARM[_ARM >= 0]
        from_elbow = axes[:, _ARM >= 0] - self.elbows[:, arm, None]
        axes[:, _ARM >= 0] = elbows[:, arm, None] + quat.rotate(quat.multiply(turn, bend)[:, arm, None], from_elbow)
        return _Arms(self.shoulders, elbows, quat.rotate(turn, self.hinges), replace(self.capsules, axes=axes))

    def rates(self, capsules: Array, points: Array, ways: Array) -> Array:
        """(knots, n, 8): how fast the points on these capsules go these ways, as both arms swing."""
        arm = _ARM[capsules]
        bending = dot(self.hinges[:, arm], np.cross(points - self.elbows[:, arm], ways))
        own = np.concatenate([np.cross(points - self.shoulders[:, arm], ways), bending[..., None]], axis=-1)
        return np.concatenate([own * (arm == side)[:, None] for side in (0, 1)], axis=-1)


def with_arms_clear(body: Dynamics, level: Array | None) -> Clip:
    """`level` is the sources' (frames, pairs) overlap, which may stay. Without any, so may all that passes."""
    clip, knots, size = body.clip, Knots.of(body.clip), body.capsules.size
    at, capsules = knots.frames, body.capsules
    shoulders, elbows = landmarks.shoulders(clip), clip.positions[:, [arm.elbow for arm in roles_of(clip).arms]]
    hinges = np.cross(unit(elbows - shoulders), unit(landmarks.wrists(clip) - elbows))
    arms = _Arms(shoulders[at], elbows[at], hinges[at], replace(capsules, axes=capsules.axes[at], bow=capsules.bow[at]))

    points, others, radii = arms.capsules.nearest(_LIMB, _OBSTACLE)
    depths = (radii - length(points - others)) / size
    allowed = np.maximum(_passing(depths) if level is None else level[at][:, _COLUMNS] / 100, _FLESH)
    if (depths < allowed + _FLESH / 4).all():
        return clip
    stiffness = _stiffness(arms, _touching(depths, allowed, knots), knots)
    preferred, swings = _preferred(body)[at], np.zeros((len(knots), 8))
    for _ in range(_ROUNDS):
        rates, needed = _ways_out(arms.swung(swings.reshape(-1, 2, 4)), size * allowed, preferred, knots)
        if needed.max() < size * _FLESH / 4:
            break
        swings = _least(stiffness, rates / size, (needed + dot(rates, swings[:, None])) / size, needed > -0.002 * size)
        swings /= np.maximum(length(swings.reshape(-1, 2, 4)) / _FARTHEST, 1).repeat(4, axis=1)
    return _swung(clip, knots.spread(swings).reshape(-1, 2, 4), hinges)


def _passing(depths: Array) -> Array:
    """The depths, but for those of an arm while it goes too deep."""
    depths = depths.copy()
    for side in (0, 1):
        own = (_ARM[_LIMB] == side) | (_ARM[_OBSTACLE] == side)
        deepest = depths[:, own].max(axis=1)
        depths[np.ix_(hysteresis(100 * deepest > OVERLAP.alone, deepest > _FLESH), own)] = 0
    return depths


def _touching(depths: Array, allowed: Array, knots: Knots) -> Array:
    """(knots, pairs). An arm that is sunk in a broad body touches it by chance, so only the head holds its hand."""
    sunk = np.transpose([(depths - allowed)[:, side == _ARM[_LIMB]].max(axis=1) > _SUNK for side in (0, 1)])
    by_chance = (envelope(1.0 * sunk, _ONE_WAY, knots.rate) > 0.5)[:, _ARM[_LIMB]] & (_NAMES[_OBSTACLE] == "trunk")
    return (depths > -_TOUCH) & (depths < allowed + _FLESH) & ~by_chance


def _preferred(body: Dynamics) -> Array:
    """(frames, pairs, 3)"""
    shoulders, hips = landmarks.shoulders(body.clip), landmarks.hips(body.clip)
    left = unit(hips[:, 0] - hips[:, 1])
    ahead = unit(np.cross(shoulders[:, 0] - shoulders[:, 1], (shoulders - hips).mean(axis=1)))
    outwards = np.isin(_NAMES[_OBSTACLE], ("thigh", "shank")) * (1 - 2 * _ARM[_LIMB])
    forwards, upwards = np.isin(_NAMES[_OBSTACLE], ("head", "trunk")), _ARM[_OBSTACLE] >= 0
    return outwards[:, None] * left[:, None] + forwards[:, None] * ahead[:, None] + upwards[:, None] * UP


def _ways_out(arms: _Arms, allowed: Array, preferred: Array, knots: Knots) -> tuple[Array, Array]:
    """For each pair: how fast swinging parts it, and how far it must part, which is less than 0 if it is clear.

    The nearest way out turns round as a limb passes through, so the moments about it agree on one.
    """
    points, others, radii = arms.capsules.nearest(_LIMB, _OBSTACLE)
    gaps, apart = points - others, (radii - allowed).clip(0)
    depths = np.maximum(apart - length(gaps), 0)[..., None]
    pushes = smooth(
        _TOGETHER @ (depths * (unit(gaps) + _PREFERENCE * preferred)), _ONE_WAY, knots.rate, keep_ends=False
    )
    ways = unit(np.where(depths > 0, pushes, gaps))
    along = dot(gaps, ways)
    needed = np.sqrt(np.maximum(along**2 + apart**2 - dot(gaps, gaps), 0)) - along
    return arms.rates(_LIMB, points, ways) - arms.rates(_OBSTACLE, others, ways), needed


def _stiffness(arms: _Arms, touching: Array, knots: Knots) -> Array:
    """The cost of swings, as the lower bands of a matrix over all knots."""
    hands = np.repeat(_HANDS, 3)
    reach = length(arms.elbows - arms.shoulders).mean() * 2
    moves = arms.rates(hands, arms.capsules.axes[:, hands].mean(axis=2), np.tile(np.eye(3), (2, 1))) / reach
    by_hand = [touching & (hand == _LIMB) for hand in _HANDS]
    on_body = np.transpose([each[:, np.isin(_NAMES[_OBSTACLE], ("head", "trunk"))].any(axis=1) for each in by_hand])
    clasped = touching[:, (_ARM[_OBSTACLE] >= 0)].any(axis=1, keepdims=True)
    held = _HOLDING * smooth(np.hstack([on_body, clasped]).astype(float), _EASE / 2, knots.rate, keep_ends=False)
    rows = np.concatenate([moves, moves[:, :3] - moves[:, 3:]], axis=1)
    bands = _bands(rows, np.repeat(held + np.array([1, 1, 0]), 3, axis=1))
    # With d the step from knot to knot, a swing costs _TURNING + 2 (_EASE d)^2 + (_EASE d)^4.
    ease = (_EASE * knots.rate) ** 2
    bands[0] += _TURNING
    for weight, stencil in ((2 * ease, [-1, 1]), (ease**2, [1, -2, 1])):
        fits = 8 * (len(knots) + 1 - len(stencil))
        for (first, a), (second, b) in combinations_with_replacement(enumerate(stencil), 2):
            bands[8 * (second - first), 8 * first : 8 * first + fits] += weight * a * b
    return bands


def _bands(rows: Array, weights: Array) -> Array:
    """The lower bands of the normal equations of (knots, n, 8) rows, with room for two neighbouring knots."""
    blocks, bands = (rows * weights[..., None]).swapaxes(1, 2) @ rows, np.zeros((17, len(rows), 8))
    for lag in range(8):
        bands[lag, :, : 8 - lag] = np.diagonal(blocks, lag, 1, 2)
    return bands.reshape(17, -1)


def _least(stiffness: Array, rates: Array, needed: Array, binding: Array) -> Array:
    """The cheapest (knots, 8) swings that part each pair as far as needed, from a guess at which pairs bind."""
    from scipy.linalg import solveh_banded

    for _ in range(_ROUNDS):
        pull = _OVERLAPPING * np.einsum("kp,kpi->ki", binding * needed, rates)
        swings = solveh_banded(stiffness + _bands(rates, _OVERLAPPING * binding), pull.ravel(), lower=True)
        swings = swings.reshape(-1, 8)
        if (binding == (binding := dot(rates, swings[:, None]) < needed)).all():
            break
    return swings


def _swung(clip: Clip, swings: Array, hinges: Array) -> Clip:
    world, turns = clip.world_rotations, {}
    for side, arm in enumerate(roles_of(clip).arms):
        turn, bend = quat.from_rotvec(swings[:, side, :3]), quat.from_rotvec(swings[:, side, 3:] * hinges[:, side])
        turns[arm.shoulder] = quat.multiply(turn, world[:, arm.shoulder])
        turns[arm.elbow] = quat.multiply(turn, bend, world[:, arm.elbow])
    return replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, turns))
