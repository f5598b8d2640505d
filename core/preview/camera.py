"""Where a camera that follows a clip looks, and where the floor is."""

import numpy as np

from ..body import contacts_of, ground_of, is_collapsed, landmarks
from ..matching import size_of
from ..motion import Array, Clip, Ground, length, smooth
from .shapes import Skin

_STEADYING = 0.4  # seconds: longer than a step's sway, short enough to stay with a sprint's start
_LEASH = 0.3  # metres
_OPENING = 1.2  # seconds: about a stride
_LEVEL = 0.002  # metres of rise a metre, under which a floor is drawn level


def travel(clip: Clip) -> Array:
    """(frames, 3): the body's way over the ground, at height 0, without the sway of its steps."""
    centre = landmarks.hips(clip).mean(axis=1) if clip.skeleton.roles else np.median(clip.positions, axis=1)
    centre = centre * [1, 1, 0]
    lag = smooth(centre, _STEADYING, clip.fps) - centre
    # Smoothing cuts the corners of a fast turn, so it is kept on a soft leash.
    return centre + lag / np.hypot(1, length(lag) / (_LEASH * size_of(clip)))[:, None]


def opening_heading(clip: Clip) -> float:
    """Radians about Z, 0 towards -Y: where a humanoid faces as it sets out, or where a creature first goes."""
    if clip.skeleton.roles:
        return float(landmarks.facing(clip)[: int(_OPENING * clip.fps) + 1].mean())
    way = travel(clip)
    way = way - way[0]
    away = way[length(way) > 0.5 * size_of(clip)]
    return float(np.arctan2(away[0, 0], -away[0, 1])) if len(away) else 0.0


def some_frames(count: int, most: int = 48) -> list[int]:
    """Enough of a clip's frames to measure a body by."""
    return np.unique(np.linspace(0, count - 1, most).astype(int)).tolist()


def ground_under(clip: Clip, skin: Skin) -> Ground:
    """The plane on which to draw a floor: the clip's ground, at the height of this skin's soles."""
    down, slope = np.arange(len(clip)), np.zeros(2)
    if clip.skeleton.roles and len(clip) > 2 and not is_collapsed(clip) and contacts_of(clip).any():
        down, ground = np.flatnonzero(contacts_of(clip).any(axis=(1, 2))), ground_of(clip)
        slope = ground.slope if ground.is_plane and length(ground.slope) > _LEVEL else slope
    poses = [skin.posed(clip, frame) for frame in down[some_frames(len(down))]]
    heights = np.array([(pose[:, 2] - pose[:, :2] @ slope).min() for pose in poses])
    # A heel that digs in does not count, nor does a step that is climbed.
    low = heights[heights <= np.percentile(heights, 10) + 0.05 * size_of(clip)]
    return Ground(slope, float(np.median(low)))
