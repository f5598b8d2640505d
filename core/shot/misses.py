"""How well a finished shot keeps to its route, measured on its hips and feet alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..body import body_size, ground_track, landmarks
from ..cleanup import foot_slide
from ..motion import Array, Clip, length, runs, smooth, velocity, wrapped
from .marks import Mark

_STEPPING = 0.2  # m/s for a usual adult, of both heel and ball
_BRIEF = 0.08  # seconds: a foot that moves for less has not stepped


@dataclass(frozen=True)
class Misses:
    """In metres, seconds and radians."""

    departs: float
    """When the first foot lifts."""
    arrives: float
    """When the last foot lands."""
    place: float
    """Of the hips from the last mark, in the last frame."""
    facing: float | None
    marks: tuple[tuple[float, float], ...]
    """For each mark with a time or a wait: the second, and how far the hips are from it then."""
    slide: float
    """Of planted feet, in m/s."""

    @property
    def figures(self) -> list[str]:
        askew = "" if self.facing is None else f" and {np.degrees(self.facing):.1f} degrees"
        return [
            f"Departs at {self.departs:.2f} s and arrives at {self.arrives:.2f} s",
            f"Ends {100 * self.place:.1f} cm{askew} off its mark",
            *(f"Is {100 * miss:.0f} cm from a mark at {time:.2f} s" for time, miss in self.marks),
            f"Feet slide {100 * self.slide:.1f} cm/s",
        ]


def misses_of(clip: Clip, route: Sequence[Mark], reached: Array) -> Misses:
    """`reached` has the second at which each place of the route is due."""
    hips, last = ground_track(clip), route[-1]
    steps = [run for side in stepping(clip).T for run in runs(side) if run.stop - run.start > _BRIEF * clip.fps]
    return Misses(
        departs=min((run.start for run in steps), default=0) / clip.fps,
        arrives=max((run.stop for run in steps), default=0) / clip.fps,
        place=abs(hips[-1] - last.place),
        facing=None if last.facing is None else abs(float(wrapped(landmarks.facing(clip)[-1] - last.facing))),
        marks=tuple(
            (float(time), float(abs(np.interp(time + mark.wait / 2, clip.times, hips) - mark.place)))
            for mark, time in zip(route[1:-1], reached[1:-1], strict=True)
            if not mark.is_plain
        ),
        slide=foot_slide(clip),
    )


def stepping(clip: Clip) -> Array:
    """(frames, 2): whether each foot is on the move."""
    speeds = length(velocity(smooth(landmarks.feet(clip), 0.02, clip.fps), clip.fps))
    return speeds.min(axis=2) > _STEPPING * body_size(clip)
