"""Shorter steps where the ground is steep, so that stairs are taken a tread at a time.

A walk is found along a level path that is longer there, and its steps are then shortened until it fits the true one.
"""

from dataclasses import dataclass

import numpy as np

from ..motion import Array, Clip, Ground, along, in_space, smooth
from ..sequence import shortened, steady_track

# Metres, for a usual adult.
_SAMPLE, _STEP, _EASY_RISE = 0.04, 0.68, 0.18
_SHORTEST = 0.4  # of a usual step


@dataclass(frozen=True, eq=False)
class Unrolled:
    places: Array
    """x + iy along the level path. It starts where the true one does, and makes the same turns."""
    shares: Array
    """Of its stride that a walk takes at each."""

    def walked(self, walk: Clip, stand: Clip) -> Clip:
        """A walk along all of these places, as one along the true path. Its feet are yet to be `planted`."""
        way, marks = along(steady_track(walk)), along(self.places)
        return shortened(walk, stand, np.interp(way / way[-1], marks / marks[-1], self.shares))


def unrolled(path: Array, ground: Ground, size: float) -> Unrolled | None:
    """For a path of x + iy, and a body of this size. None if whole steps will do everywhere."""
    way = along(path)
    marks, spacing = np.linspace(0, way[-1], int(way[-1] / _SAMPLE / size) + 3, retstep=True)
    places, steps = np.interp(marks, way, path), _STEP * size / spacing
    heights = ground.height(in_space(places))
    rises = np.abs(smooth(np.gradient(heights), 0.4, steps, keep_ends=False)) * steps
    shares = np.maximum(_EASY_RISE * size / np.maximum(rises, _EASY_RISE * size), _SHORTEST)
    if shares.min() > 0.9:
        return None
    shares = smooth(shares, 0.2, steps, keep_ends=False)
    return Unrolled(places[0] + np.r_[0, np.cumsum(np.diff(places) / shares[1:])], shares)
