"""Making a walking action last longer, by repeating one of its strides."""

import numpy as np

from ..body import landmarks
from ..body.gait import Gait
from ..body.humanoid import roles_of
from ..matching.distance import Clouds, paired_distances
from ..matching.seam import join
from ..motion.clip import Clip

_SLACK = 0.1  # by which one stride may differ from the usual period


def lengthened(action: Clip, gait: Gait, seconds: float) -> tuple[Clip, Gait]:
    """The action with its most repeatable stride played over until it lasts this long."""
    if gait.period is None or action.duration >= seconds or action.duration < (1 - 2 * _SLACK) * gait.period:
        return action, gait
    first, last = _best_stride(action, gait, gait.period)
    repeats = int(np.ceil((seconds - action.duration) * action.fps / (last - first)))
    pieces = [slice(0, last + 1), *[slice(first, last + 1)] * (repeats - 1), slice(first, None)]
    stepping = np.concatenate([gait.stepping[:1], *(gait.stepping[piece][1:] for piece in pieces)])
    return join([action[piece] for piece in pieces], gait.period / 2), Gait(gait.period, stepping)


def _best_stride(action: Clip, gait: Gait, period: float) -> tuple[int, int]:
    """The first and last frame of the stride whose ends are most alike, upper body included."""
    limbs = action.positions[:, [joint for leg in roles_of(action).legs for joint in (leg.hip, leg.knee, leg.ankle)]]
    points = np.concatenate([limbs, landmarks.shoulders(action), landmarks.wrists(action)], axis=1)
    clouds = Clouds.of(points, action.fps, window=0.05)
    shortest, longest = (min(round(period * action.fps * (1 + sign * _SLACK)), len(action) - 1) for sign in (-1, 1))
    standing = np.cumsum(~gait.stepping)
    candidates = []
    for lag in range(max(shortest, 1), max(longest, 1) + 1):
        costs = paired_distances(clouds[:-lag], clouds[lag:]) + (standing[lag:] - standing[:-lag]) / lag
        candidates.append((costs.min(), int(costs.argmin()), lag))
    _, first, lag = min(candidates)
    return first, first + lag
