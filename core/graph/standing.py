"""Where the clips stand at ease, so that a driven character can stop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body import body_size, contacts_of, landmarks
from ..matching import pose_points
from ..motion import Array, Clip, TimeMap, length, once_per_clip, runs, smooth, unique_names, velocity

AT_REST = 0.15
"""Metres a second, for a usual adult: a body that stirs less than this stands still."""

_IDLE = 2.0  # seconds of standing that are enough to loop
_AT_EASE = 0.08  # metres by which hands may be higher, or the head lower, than in the most relaxed pose
_NEARLY_STILL = 0.3  # m/s: a capture often ends just before its actor has settled


@once_per_clip
def stirring(clip: Clip) -> Array:
    """(frames,): the mean speed of the body's points, in m/s for a usual adult."""
    speeds = length(velocity(smooth(pose_points(clip), 0.03, clip.fps), clip.fps)).mean(axis=1)
    return smooth(speeds, 0.1, clip.fps, keep_ends=False) / body_size(clip)


def strain(clip: Clip) -> Array:
    """(frames,): the higher hand's height over the head. It is least when upright, with both arms hanging."""
    return (landmarks.wrists(clip)[..., 2].max(axis=1) - landmarks.head(clip)[:, 2]) / body_size(clip)


def at_ease(clips: Sequence[Clip]) -> list[Array]:
    """For each clip, the frames in which it stands all but still on both feet, as relaxed as any of them does."""
    strains = [
        np.where(contacts_of(clip).any(axis=2).all(axis=1) & (stirring(clip) < _NEARLY_STILL), strain(clip), np.inf)
        for clip in clips
    ]
    limit = min(each.min() for each in strains) + _AT_EASE
    return [each < limit for each in strains]


def held_stand(clips: Sequence[Clip]) -> tuple[Clip, TimeMap] | None:
    """The most relaxed standing pose, held, and its origin. None if no clip stands, or one idles enough to loop."""
    stands = at_ease(clips)
    if not any(each.any() for each in stands):
        return None
    unrest = [np.where(each, stirring(clip), np.inf) for each, clip in zip(stands, clips, strict=True)]
    if any(run.stop - run.start > _IDLE * clips[0].fps for each in unrest for run in runs(each < AT_REST)):
        return None
    best = int(np.argmin([each.min() for each in unrest]))
    clip, name = clips[best], unique_names([*(clip.name for clip in clips), "stand"])[-1]
    times = np.full(round(_IDLE * clip.fps), clip.times[unrest[best].argmin()])
    return replace(clip.sample(times), name=name), TimeMap.of(times, best)
