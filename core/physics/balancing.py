"""Bringing the weight over the feet: the body shifts and leans, and a runner's footprints may move.

A small level move q of a share A of the mass, at a mean height B / A, adds A F q - B q'' to the moment about the
ground, where F is the load. So the moves that cancel an unwanted moment are one sparse least-squares solve.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..body import GROUND, MASSES, SEGMENTS, contacts_of, foot_rotations, landmarks, roles_of, shifted, with_ankles_at
from ..motion import UP, Array, Clip, envelope, kinematics, length, quat, runs, smooth, smoothstep, without_blips
from .corrections import Knots
from .dynamics import GRAVITY, Dynamics
from .support import beyond_hull


def _shares(**parts: float) -> Array:
    """Each segment's mass, times how far it goes with a move."""
    return MASSES * [parts.get(name.split()[-1], 0) for name in SEGMENTS]


_UPPER = dict.fromkeys(("head", "arm", "forearm", "hand"), 1.0)
_WITH_HIPS = _shares(**_UPPER, trunk=1, thigh=0.8, shank=0.3)
_WITH_CHEST = _shares(**_UPPER, trunk=0.6)
_WITH_FOOT = _shares(thigh=0.2, shank=0.7, foot=1) / 2

# What a metre of each costs, beside a metre by which the weight is off.
_SHIFT, _LEAN, _FOOTPRINT, _PROPPED, _STEERING = 0.12, 0.2, 0.18, 30.0, 1.0
_GENTLE = 0.12  # seconds: a move that is quicker costs more
_AVERAGED = 0.06  # seconds over which the weight may be off, if it is made up for
_FARTHEST = np.array([0.15, 0.06, 0.15])  # metres of shift, lean and footprint, for a usual adult
_INSIDE = 0.6  # of the way from the middle of the support to its edge
_STEADY = 0.85  # of the deepest dip of the hips, which is held between steps
_ROUNDS, _DEARER = 4, 1.0
_HEAVE = 10  # times the cost of a shift
_BOUNCE = 0.02  # metres: a lesser dip does not show


def balanced(body: Dynamics, base: Dynamics | None, like_base: Array, inside: Array, footprints: bool) -> Clip:
    """With its weight moved by a (frames,) share to where the base has it, then by another to well inside its feet."""
    clip, knots = body.clip, Knots.of(body.clip)
    steps = _steps(body) if footprints else []
    model, costs = _model(body, knots, steps)
    normal = model.T @ model + costs
    amounts, count, crouch = np.zeros((model.shape[1], 3)), len(knots), np.zeros((len(clip), 1))
    farthest = body.size * np.repeat(_FARTHEST, [count, count, model.shape[1] - 2 * count])
    rise = np.zeros_like(crouch)
    if base and not body.support.grounded.all():  # in the air, the hips make up for the rise and fall of the action
        flying, gently = model[count:, :count], costs[:count, :count]
        lift = (_STEERING * like_base * (body.force - base.force)[:, 2] / GRAVITY)[knots.frames, None]
        rise = knots.spread(_within(farthest[count : 2 * count], flying.T @ flying + _HEAVE * gently, -flying.T @ lift))
    # The base says at once where the weight belongs. A point outside the feet does not say how far in is enough.
    for aim in [base, None] if inside.any() else [base]:
        now = body.after(clip)
        wrong = _errors(now, like_base, *_off_the_base(now, aim)) if aim else _errors(now, inside, *_off_the_feet(now))
        errors = np.vstack([each[knots.frames] for each in wrong])
        amounts = _within(farthest, normal, model.T @ (model @ amounts - errors))
        shift, lean = knots.spread(amounts[: 2 * count].reshape(2, count, 3).swapaxes(0, 1)).swapaxes(0, 1)
        feet = np.stack([side @ amounts[2 * count :] for side in steps], axis=1) if steps else 0
        ankles = landmarks.feet(body.clip)[:, :, 0] + feet
        clip = _moved(body.clip, shift + (rise - crouch) * UP, lean, ankles)
        # A leg that cannot reach its footprint pulls the hips down at each step. Bent knees look better.
        dips = (landmarks.hips(body.clip) - landmarks.hips(clip))[..., 2:].mean(axis=1) + rise
        if (dips - crouch).max() > _BOUNCE * body.size:
            crouch = _STEADY * envelope(dips, _GENTLE, clip.fps)
            clip = _moved(body.clip, shift + (rise - crouch) * UP, lean, ankles)
    return clip


def _within(farthest: Array, normal: Any, pull: Array) -> Array:
    """Least squares in which a move that would go too far is made dearer, so that the others take over."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    dearer = np.zeros(len(farthest))
    for _ in range(_ROUNDS):
        amounts = splu((normal + sparse.diags(dearer)).tocsc()).solve(pull)
        if (over := length(amounts) / farthest).max() < 1:
            break
        dearer += (dearer + _DEARER) * (over - 1).clip(0, 2)
    return amounts / ((1 + over**12) ** (1 / 12))[:, None]


def weight_off(body: Dynamics, base: Dynamics) -> Array:
    """(frames,): how far the weight falls from where the base has it, over about a step."""
    off = _errors(body, np.ones(len(body.clip)), *_off_the_base(body, base))[0]
    return length(smooth(off, _GENTLE, body.clip.fps, keep_ends=False))


def _off_the_base(body: Dynamics, base: Dynamics) -> tuple[Array, Array]:
    """The (frames, 3) unwanted moment, and the unwanted force in the air."""
    point, flying = base.zero_moment_point, ~body.support.grounded[:, None]
    return body.moment_about(point) - base.moment_about(point), flying * (body.force - base.force)


def _off_the_feet(body: Dynamics) -> tuple[Array, Array]:
    corners = body.support.corners()
    corners = corners + (1 - _INSIDE) * (corners.mean(axis=1, keepdims=True) - corners)
    moment = (body.force[:, 2] * body.loaded)[:, None] * beyond_hull(body.zero_moment_point, corners)
    return moment, np.zeros_like(moment)


def _errors(body: Dynamics, share: Array, moment: Array, force: Array) -> tuple[Array, Array]:
    """What is to be cancelled, as level (frames, 3) metres. A body that leans on its hands or knees is left be."""
    scale = (share * ~body.support.propped)[:, None] * GROUND / GRAVITY
    return smooth(scale * moment, _AVERAGED, body.clip.fps, keep_ends=False), _STEERING * scale * force


def _model(body: Dynamics, knots: Knots, steps: list[Any]) -> tuple[Any, Any]:
    """The matrix that takes shifts, leans and footprints to the change in `_errors`, and that of their squared cost."""
    from scipy import sparse

    at, count = knots.frames, len(knots)
    bend = np.outer([1, -2, 1], np.full(count, knots.rate**2 / GRAVITY))  # at rest beyond both ends
    heights = body.segments.centres()[at, :, 2] - body.support.floor[at, None]
    load, flying = body.force[at, 2] / GRAVITY, _STEERING * ~body.support.grounded[at]

    def effects(shares: Array, scale: Array | float = 1.0) -> Array:
        """The three bands of what a move does to the moment, and of what it does to the steering."""
        moment = -(heights @ shares) * bend
        moment[1] += shares.sum() * load
        return np.array([moment, shares.sum() * flying * bend]) * scale

    moment, steering = (
        _tridiagonals(pair)
        for pair in zip(effects(_WITH_HIPS), effects(_WITH_CHEST, _uprightness(body.clip)[at]), strict=True)
    )
    held, quick = (_PROPPED * body.support.propped[at]) ** 2, _tridiagonals([_GENTLE**2 * GRAVITY * bend])
    effort = quick.T @ quick + sparse.identity(count)
    costs = [price**2 * effort + sparse.diags(held) for price in (_SHIFT, _LEAN)]
    if steps:
        feet, down = [side[at] for side in steps], body.support.down[at]
        borne = down * (load / np.maximum(down.sum(axis=1), 1))[:, None]
        swung, steered = (_tridiagonals([each]) @ (feet[0] + feet[1]) for each in effects(_WITH_FOOT))
        moment = sparse.hstack([moment, swung - sum(sparse.diags(borne[:, side]) @ feet[side] for side in (0, 1))])
        steering = sparse.hstack([steering, steered])
        costs.append(_FOOTPRINT**2 * sparse.diags(np.ravel((feet[0] + feet[1]).sum(axis=0)) / 2 + 1))
    return sparse.vstack([_averaging(knots) @ moment, steering], "csr"), sparse.block_diag(costs, "csr")


def _tridiagonals(blocks: Sequence[Array]) -> Any:
    """Sparse matrices side by side, each from the (3, knots) weights that its rows give to three neighbouring knots."""
    from scipy import sparse

    block, band, row = np.indices(np.shape(blocks))
    count = row.shape[-1]
    columns = block * count + np.clip(row + band - 1, 0, count - 1)
    return sparse.csr_matrix((np.ravel(blocks), (row.ravel(), columns.ravel())), (count, count * len(blocks)))


def _averaging(knots: Knots) -> Any:
    from scipy import sparse

    reach = min(round(2.5 * _AVERAGED * knots.rate), len(knots) - 1)
    lags = np.arange(-reach, reach + 1)
    bell = sparse.diags(np.exp(-((lags / knots.rate / _AVERAGED) ** 2) / 2), lags, shape=(len(knots), len(knots)))
    return sparse.diags(1 / np.ravel(bell.sum(axis=1))) @ bell


def _steps(body: Dynamics) -> list[Any]:
    """For each foot, the sparse (frames, footprints) share that it takes of each footprint's move.

    Only a runner's footprint may move: one that never shares the ground with the other foot.
    The foot changes over while it swings.
    """
    from scipy import sparse

    frames, planted = np.arange(len(body.clip)), contacts_of(body.clip).any(axis=2)
    stances = [runs(without_blips(each, _GENTLE, body.clip.fps)) for each in planted.T]
    if not all(stances):
        return []
    sides, first = [], 0
    for own in stances:
        edges = [edge for run in own for edge in (run.start - 0.5, run.stop - 0.5)]
        passed = np.interp(frames, edges, np.repeat(np.arange(len(own)), 2))
        last, onward = passed.astype(int), smoothstep(passed % 1)
        columns = first + np.r_[last, np.minimum(last + 1, len(own) - 1)]
        shape = len(frames), sum(map(len, stances))
        sides.append(sparse.csc_matrix((np.r_[1 - onward, onward], (np.tile(frames, 2), columns)), shape))
        first += len(own)
    free = np.flatnonzero([not planted[run, 1 - side].any() for side, own in enumerate(stances) for run in own])
    return [side[:, free].tocsr() for side in sides] if len(free) else []


def _lower_back(clip: Clip) -> tuple[tuple[int, ...], Array]:
    """The joints that lean, and the (frames, 3) line from the first of them to what they carry."""
    roles = roles_of(clip)
    joints = roles.spine[:-1] or (roles.chest,)
    top = clip.positions[:, roles.chest] if roles.spine[:-1] else landmarks.shoulders(clip).mean(axis=1)
    return joints, top - clip.positions[:, joints[0]]


def _uprightness(clip: Clip) -> Array:
    """(frames,): how far the chest moves for a metre of lean. A short or a level back moves it less."""
    return _lower_back(clip)[1][:, 2] / _back_length(clip)


def _back_length(clip: Clip) -> float:
    return float(length(landmarks.shoulders(clip)[0].mean(axis=0) - landmarks.hips(clip)[0].mean(axis=0))) * 0.6


def _moved(clip: Clip, shift: Array, lean: Array, ankles: Array) -> Clip:
    """The chest keeps its orientation as the back leans, and so do the gaze, the aim and whatever the hands hold."""
    world, tilt = clip.world_rotations, np.cross(UP, lean) / _back_length(clip)
    turns = {roles_of(clip).chest: world[:, roles_of(clip).chest]}
    turns |= {joint: quat.turned(world[:, joint], tilt) for joint in _lower_back(clip)[0]}
    leaning = replace(clip, rotations=kinematics.impose(clip.skeleton.parents, clip.rotations, turns))
    return with_ankles_at(shifted(leaning, shift), ankles, foot_rotations(clip))
