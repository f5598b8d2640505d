"""The line that a character follows between two stands."""

from dataclasses import dataclass

import numpy as np

from ..graph import AHEAD, unrolled
from ..motion import Array, Ground, along, smooth

_SPACING = 0.02  # metres
_ROUNDING = 2.5  # metres from a corner, beyond which the line runs straight
_STEADYING = 0.25  # metres over which its direction is taken


@dataclass(frozen=True, eq=False)
class Path:
    """Places are complex, x + iy in metres."""

    points: Array
    ways: Array
    """The metres up to each point. Steep ground counts for more, as steps are shorter there."""
    strides: Array
    """At each point, the share of a stride on the level."""
    corners: Array
    """The metres up to each place that it was drawn through."""
    facings: Array
    """Of one who walks it, at each point."""

    @classmethod
    def through(cls, places: Array, ground: Ground | None, size: float) -> "Path":
        """A smooth line through two or more places, each apart from the one before."""
        chords = np.diff(places)
        lengths, ahead = np.abs(chords), chords / np.abs(chords)
        # As on a circle through three places, the direction is nearer to that of the shorter chord.
        tangents = np.exp(
            1j * np.angle(np.r_[ahead[0], ahead[1:] * lengths[:-1] + ahead[:-1] * lengths[1:], ahead[-1]])
        )
        counts = np.ceil(lengths / _SPACING).astype(int)
        span = np.repeat(np.arange(len(chords)), counts)
        firsts = np.r_[0, np.cumsum(counts)]
        gone = (np.arange(len(span)) - firsts[span]) * (lengths / counts)[span]
        reach, left = np.minimum(lengths, _ROUNDING)[span], lengths[span] - gone
        leaving = (tangents[span] - ahead[span]) * gone * np.maximum(1 - gone / reach, 0) ** 2
        coming = (tangents[span + 1] - ahead[span]) * left * np.maximum(1 - left / reach, 0) ** 2
        points = np.r_[places[span] + gone * ahead[span] + leaving - coming, places[-1]]
        ways = along(points)
        even = np.linspace(0, ways[-1], int(ways[-1] / _SPACING) + 2)
        points = np.interp(even, ways, points)
        facings = smooth(np.unwrap(np.angle(np.gradient(points) / AHEAD)), _STEADYING, 1 / _SPACING, keep_ends=False)
        level = ground and unrolled(points, ground, size)
        shares = level.shares if level else np.ones(2)
        strides = np.interp(even, np.linspace(0, even[-1], len(shares)), shares)
        efforts = np.r_[0, np.cumsum(np.diff(even) / strides[1:])]
        return cls(points, efforts, strides, np.interp(ways[firsts], even, efforts), facings)

    def at(self, ways: Array) -> Array:
        return np.interp(ways, self.ways, self.points)

    def facing_at(self, ways: Array) -> Array:
        return np.interp(ways, self.ways, self.facings)
