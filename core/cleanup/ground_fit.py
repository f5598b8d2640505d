"""Motion fitted to uneven ground: footprints first, then the swing over what lies between, then the pelvis."""

from dataclasses import dataclass, replace

import numpy as np

from ..body import (
    GROUND,
    body_size,
    contacts_of,
    foot_rotations,
    ground_of,
    heights_under,
    landmarks,
    roles_of,
    shifted,
    with_ankles_at,
    with_contacts,
)
from ..motion import UP, Array, Clip, Ground, Result, TimeMap, dot, length, quat, runs, smooth, smoothstep, unit
from .splines import least_strained
from .support import foot_slide

# Metres, for a usual adult.
_BEHIND_ANKLE, _PAST_BALL, _HALF_WIDTH = 0.06, 0.07, 0.035
_TOE_ROOM = 0.03  # between a toe or a heel and a riser
_SHIFTS = np.array([(ahead, aside) for ahead in np.linspace(-0.24, 0.24, 25) for aside in (0, -0.06, 0.06)])
_FAR = 0.4  # to move a footprint this far costs as much as to leave the whole sole unsupported
_SUPPORTED, _CLEARANCE, _HIGH_STEP = 0.03, 0.025, 0.4
_STEEPEST = np.tan(np.radians(35))
_LIFTING, _LANDING = 30.0, 2.5  # m/s^2 with which a foot can rise to clear an edge, and m/s at which it comes down
_SWING_EASE, _BODY_EASE, _HALF_A_SWING = 0.04, 0.09, 0.25  # seconds
_GIVE = 0.25  # of the length by which a leg falls short of straight


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted(Result):
    depth: float
    """Metres by which a sole is, at worst, deeper in the ground than it was in its own."""
    slide: float

    @property
    def figures(self) -> list[str]:
        return [*self.notes, f"Feet slide {100 * self.slide:.1f} cm/s"]


def fit_to_ground(clip: Clip, ground: Ground) -> Fitted:
    """Stand the clip's steps on this ground, where they are, with each whole sole on one surface."""
    clip = with_contacts(clip)
    size, under, soles = body_size(clip), _own_ground(clip), _soles(clip)
    clearances = soles[..., 2] - under[..., None]
    feet = [_foot(clip, side, soles[:, side], under[:, side], ground) for side in (0, 1)]
    moves, tilts = (np.stack(values, axis=1) for values in zip(*feet, strict=True))
    ankles = landmarks.feet(clip)[:, :, 0]
    stood = (ankles[..., 2] - under)[..., None] * UP
    ankles = ankles + moves + quat.rotate(tilts, stood) - stood
    fitted = shifted(clip, _pelvis_moves(clip, moves, ankles))
    fitted = with_ankles_at(fitted, ankles, quat.multiply(tilts, foot_rotations(clip)))
    fitted = fitted.on(replace(ground, velocity=ground_of(clip).velocity))

    now = _soles(fitted, like=clip)
    depth = float((np.minimum(clearances, 0) - (now[..., 2] - ground.height(now))).max(initial=0))
    step = np.abs(moves[:, 0, 2] - moves[:, 1, 2])[contacts_of(clip).any(axis=2).all(axis=1)].max(initial=0)
    warning = f"One step rises {100 * step:.0f} cm, which is a scramble. Walk more slowly there, for shorter steps."
    return Fitted(
        clip=fitted,
        time_map=TimeMap.of(clip.times),
        notes=(
            f"Follows {np.ptp(heights_under(fitted)):.2f} m of rise and fall",
            f"Feet sink {100 * depth:.1f} cm at most",
        ),
        depth=depth,
        slide=foot_slide(fitted),
        warnings=(warning,) * bool(step > _HIGH_STEP * size),
    )


def _own_ground(clip: Clip) -> Array:
    """(frames, 2): the height of what each foot stood on, and passed over on its way to the next."""
    ground, planted = ground_of(clip), contacts_of(clip).any(axis=2)
    heights = ground.height(landmarks.feet(clip).mean(axis=2))
    for side in np.flatnonzero(planted.any(axis=0) & (not ground.is_plane)):
        heights[:, side] = np.interp(clip.times, clip.times[planted[:, side]], heights[planted[:, side], side])
    return heights


def _soles(clip: Clip, like: Clip | None = None) -> Array:
    """(frames, 2, points, 3): from heel to toe along both edges of each sole, as it lies when `like` stands on it."""
    like = like or clip
    feet, size, under = landmarks.feet(like), body_size(like), _own_ground(like)
    soles = []
    for side in (0, 1):
        flat = contacts_of(like)[:, side].all(axis=1)
        frames = np.flatnonzero(flat) if flat.any() else [int((feet[:, side, 0, 2] - under[:, side]).argmin())]
        ankle, ball = feet[frames, side].swapaxes(0, 1)
        ahead, below = size * unit((ball - ankle) * GROUND), ankle * GROUND + under[frames, side, None] * UP
        line = np.linspace(below - _BEHIND_ANKLE * ahead, below + (ball - ankle) * GROUND + _PAST_BALL * ahead, 5)
        points = np.concatenate([line + edge * np.cross(UP, ahead) for edge in (-_HALF_WIDTH, _HALF_WIDTH)])
        in_foot = np.median(quat.rotate(quat.inverse(foot_rotations(like)[frames, side]), points - ankle), axis=1)
        soles.append(landmarks.feet(clip)[:, side, :1] + quat.rotate(foot_rotations(clip)[:, side, None], in_foot))
    return np.stack(soles, axis=1)


def _foot(clip: Clip, side: int, sole: Array, under: Array, ground: Ground) -> tuple[Array, Array]:
    """How one foot moves, (frames, 3), and tilts, (frames, 4)."""
    size, planted, ankle = body_size(clip), contacts_of(clip)[:, side].any(axis=1), landmarks.feet(clip)[:, side, 0]
    own = ground_of(clip)
    moves, slopes = (ground.height(ankle) - under)[:, None] * UP, np.zeros((len(clip), 2))
    for stance in runs(planted):
        flattest = stance.start + int(np.ptp(sole[stance, :, 2], axis=1).argmin())
        shift, slope, level = _footprint(sole[flattest], ground, size)
        moves[stance, :2], slopes[stance] = shift, slope - own.slope * own.is_plane
        moves[stance, 2] = level + (ankle[stance, :2] + shift) @ slope - under[stance]
    known = np.column_stack([moves, slopes])
    # Before its first footprint and after its last, a foot goes by the ground that it passes over.
    first, last = clip.times[planted][[0, -1]] if planted.any() else (np.inf, np.inf)
    unbound = smoothstep(np.maximum(first - clip.times, clip.times - last) / _HALF_A_SWING)
    eased = _eased(known, 1e8 * planted + 0.2 * unbound**2, _SWING_EASE * clip.fps)
    moves, tilts = eased[:, :3], quat.between(UP, np.column_stack([-eased[:, 3:], np.ones(len(clip))]))

    below = ankle * GROUND + under[:, None] * UP
    points = (below + moves * GROUND)[:, None] + quat.rotate(tilts[:, None], sole - below[:, None])
    room = _TOE_ROOM * size * unit((points[:, 4] - points[:, 0]) * GROUND)[:, None]
    beneath = np.maximum(
        ground.height(points), ground.height(points + room) - np.abs(room[..., :2] @ eased[:, 3:, None])[..., 0]
    )
    needed = (beneath + np.minimum(sole[..., 2] - under[:, None], _CLEARANCE * size) - points[..., 2]).max(axis=1)
    if planted.any():
        from scipy.ndimage import distance_transform_edt

        frames, (nearest,) = distance_transform_edt(~planted, return_indices=True)
        seconds = frames / clip.fps
        most = np.where(nearest < np.arange(len(clip)), _LIFTING * seconds**2 / 2, _LANDING * seconds)
        needed = np.minimum(needed, np.maximum(known[nearest, 2], moves[:, 2]) + most)
    weights = np.where(planted, 1e8, 0.05)
    moves[:, 2] = _eased(moves[:, 2], weights, _SWING_EASE * clip.fps, np.where(planted, -np.inf, needed))
    return moves, tilts


def _footprint(sole: Array, ground: Ground, size: float) -> tuple[Array, Array, float]:
    """The least shift, in x and y, that puts the sole on one surface; and the slope and level of its plane there."""
    ahead = size * unit((sole[4] - sole[0]) * GROUND)
    shifts = _SHIFTS @ np.array([ahead, np.cross(UP, ahead)])[:, :2]
    places = (
        np.vstack([sole, sole[[4, 9]] + _TOE_ROOM * ahead, sole[[0, 5]] - _TOE_ROOM * ahead])[:, :2] + shifts[:, None]
    )
    normals = np.median(ground.normal(places), axis=1)
    slopes = -normals[:, :2] / normals[:, 2:]
    slopes *= np.minimum(_STEEPEST / np.maximum(length(slopes), 1e-9), 1)[:, None]
    levels = ground.height(places) - dot(places, slopes[:, None])
    gaps = (levels.max(axis=1, keepdims=True) - levels)[:, :10] / (_SUPPORTED * size)
    costs = np.minimum(gaps, 1).mean(axis=1) + 2 * (gaps.min(axis=1) > 1) + dot(_SHIFTS, _SHIFTS) / _FAR**2
    best = int(costs.argmin())
    return shifts[best], slopes[best], float(levels[best, :10].max())


def _pelvis_moves(clip: Clip, moves: Array, ankles: Array) -> Array:
    """(frames, 3): with the smoothed feet, but no higher than the legs reach."""
    follows = smooth(moves.mean(axis=1), 2 * _BODY_EASE, clip.fps)
    hips, were = landmarks.hips(clip), landmarks.feet(clip)[:, :, 0]
    knees = clip.positions[:, [leg.knee for leg in roles_of(clip).legs]]
    longest = (1 - _GIVE) * length(hips - were) + _GIVE * (length(hips - knees) + length(knees - were))
    spans = hips + follows[:, None] * GROUND - ankles
    highest = (np.sqrt(np.maximum(longest**2 - dot(spans * GROUND, spans), (longest / 2) ** 2)) - spans[..., 2]).min(
        axis=1
    )
    follows[:, 2] = -_eased(-follows[:, 2], np.ones(len(clip)), _BODY_EASE * clip.fps, -highest)
    return follows


def _eased(wanted: Array, weights: Array, frames: float, least: Array | None = None) -> Array:
    """The curve nearest to what is wanted that bends over about so many frames, and stays above the `least`."""
    if len(wanted) < 3:
        return wanted if least is None else np.maximum(wanted, least)
    tensions, stiffnesses = np.full(len(wanted) - 1, 0.05 * frames**2), np.full(len(wanted) - 2, frames**4)
    held, pull = np.zeros(len(wanted), bool), (weights * wanted.T).T
    for _ in range(1 if least is None else 30):
        push = 0 if least is None else np.where(held, least, 0) * 1e4
        curve = least_strained(weights + 1e4 * held, tensions, stiffnesses, pull + push)
        if least is None or np.array_equal(held, held := curve < least):
            break
    return curve if least is None else np.maximum(curve, least)
