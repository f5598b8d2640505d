"""How the chest sways under a standing drink, with each alignment, beside the gait's own."""

from collections.abc import Iterator

import numpy as np

from motion_overlay.core import Clip, OverlaySettings, overlay, read
from motion_overlay.core.body import landmarks
from motion_overlay.core.motion.vectors import Array, unit
from motion_overlay.core.overlay.settings import ALIGNMENTS

from .timing import capture


def _sway(clip: Clip) -> Array:
    """(frames, 2): degrees of yaw and roll of the shoulder line, less their slow part."""
    across = unit(-np.diff(landmarks.shoulders(clip), axis=1)[:, 0])
    angles = np.degrees([np.unwrap(np.arctan2(across[:, 1], across[:, 0])), np.arcsin(across[:, 2])]).T
    return angles - landmarks.slow_part(angles, None, clip.fps)


def rows() -> Iterator[str]:
    drink = read(capture("14_37.bvh")).clip
    for name in ("16_21.bvh", "16_35.bvh"):
        base = read(capture(name)).clip
        clips = {"the gait itself": base}
        for alignment in ALIGNMENTS:
            settings = OverlaySettings(alignment=alignment, length="base", action_range=(0.5, None), blend_in=0)
            clips[alignment] = overlay(base, drink, settings).clip
        yield f"Chest sway of 14_37 on {name}: degrees RMS of yaw and roll, and correlation of yaw with the gait's"
        for label, clip in clips.items():
            yaw, roll = _sway(clip).std(axis=0)
            yield f"    {label:16}{yaw:5.1f}{roll:5.1f}{np.corrcoef(_sway(clip)[:, 0], _sway(base)[:, 0])[0, 1]:6.2f}"
