"""Joining clips end to end, with pose and velocity matched at each seam."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from ..body import landmarks
from ..body.travel import carrier, moved
from ..motion import quat
from ..motion.clip import Clip
from ..motion.vectors import Array

_VELOCITY_OVER = 1 / 40  # seconds: long enough to see past capture noise
_VELOCITY_FADE = 0.15  # seconds; a longer fade would overshoot


def join(clips: Sequence[Clip], seconds: float) -> Clip:
    """Clips of one skeleton and rate, each carrying on from where the one before ends.

    A clip's first frame stands for the same moment as the last frame before it. What differs between the two is
    shared out over `seconds` on either side.
    """
    placed = list(accumulate(clips, _placed_after))
    rotations, translations = _chained([c.rotations for c in placed]), _chained([c.translations for c in placed])
    corrections = np.zeros((*translations.shape[:2], 6))
    fps, seam = clips[0].fps, 0
    for before, after in pairwise(placed):
        seam += len(before) - 1
        pose_gap = _change(after, 0, before, -1)
        velocity_gap = _velocity(before, at_end=True) - _velocity(after, at_end=False)
        for side, clip in ((-1, before), (1, after)):
            frames = np.arange(0 if side < 0 else 1, len(clip))
            fade = _fade(frames / fps, min(seconds, clip.duration), side * pose_gap, velocity_gap)
            corrections[seam + side * frames[: len(fade)]] += fade / 2
    labelled = [clip.contacts for clip in placed if clip.contacts is not None]
    return replace(
        clips[0],
        rotations=quat.turned(rotations, corrections[..., :3]),
        translations=translations + corrections[..., 3:],
        contacts=_chained(labelled) if len(labelled) == len(placed) else None,
    )


def _chained(arrays: list[Array]) -> Array:
    return np.concatenate([arrays[0], *(array[1:] for array in arrays[1:])])


def _placed_after(before: Clip, clip: Clip) -> Clip:
    end, start = before[-1:], clip[:1]
    turn = quat.about("Z", landmarks.facing(end) - landmarks.facing(start))
    there, here = (landmarks.hips(frame).mean(axis=1) * [1, 1, 0] for frame in (end, start))
    return moved(clip, carrier(clip), turn, here, there)


def _change(one: Clip, frame: int, other: Clip, other_frame: int) -> Array:
    """(joints, 6): the turn and shift from one pose to another."""
    turn = quat.difference(one.rotations[frame], other.rotations[other_frame])
    return np.hstack([turn, other.translations[other_frame] - one.translations[frame]])


def _velocity(clip: Clip, at_end: bool) -> Array:
    frames = min(max(1, round(_VELOCITY_OVER * clip.fps)), len(clip) - 1)
    first = len(clip) - 1 - frames if at_end else 0
    return _change(clip, first, clip, first + frames) * clip.fps / max(frames, 1)


def _fade(times: Array, seconds: float, pose: Array, velocity: Array) -> Array:
    """An offset that starts with this value and slope, and has died away smoothly after `seconds`."""
    seconds = max(seconds, 1e-9)
    times = times[times < seconds][:, None, None]
    slow, fast = times / seconds, np.minimum(times / min(seconds, _VELOCITY_FADE), 1)
    return pose * (1 - slow) ** 2 * (1 + 2 * slow) + velocity * times * (1 - fast) ** 2
