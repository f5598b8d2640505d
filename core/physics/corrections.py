"""Smooth corrections. They are solved for at a few frames a second, whatever the clip's rate, and splined between."""

from dataclasses import dataclass

import numpy as np

from ..motion import Array, Clip

_RATE = 30


@dataclass(frozen=True, eq=False)
class Knots:
    frames: Array
    """Evenly spread from the clip's first to its last, as nearly as whole frames allow."""
    rate: float

    @classmethod
    def of(cls, clip: Clip) -> "Knots":
        count = min(len(clip), max(3, round(clip.duration * _RATE) + 1))
        return cls(np.rint(np.linspace(0, len(clip) - 1, count)).astype(int), (count - 1) / clip.duration)

    def __len__(self) -> int:
        return len(self.frames)

    def spread(self, values: Array) -> Array:
        """One value a frame, from one a knot."""
        from scipy.interpolate import CubicSpline

        last = self.frames[-1]
        return CubicSpline(np.linspace(0, last, len(self)), values)(np.arange(last + 1))
