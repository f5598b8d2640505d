"""Any clip as a cycle that a member of a crowd can repeat for ever, on each level of its pyramid."""

from dataclasses import dataclass, replace

import numpy as np

from ..body.contacts import with_contacts_if_any
from ..body.floor import floor_velocity
from ..body.travel import carrier, moved, shifted, track
from ..loops.baking import bake
from ..loops.extending import cycle_to_go_on_with
from ..loops.finding import Cycle, find_cycles
from ..loops.settings import CycleSettings, LoopSettings
from ..loops.steering import turn_wanted
from ..matching.points import size_of
from ..motion import quat
from ..motion.clip import Clip
from ..motion.progress import Progress, unwatched
from ..motion.vectors import length
from .automatic import build_pyramid
from .choosing import ChooserSettings, Stage, stages
from .morphing import morph
from .pyramid import Level, Pyramid
from .reduction import Reduction, reduce
from .settings import PyramidSettings

_SAME_POSE = np.radians(1)
_STANDS = 0.05  # metres a second, for a usual adult


@dataclass(frozen=True, eq=False)
class Stride:
    clip: Clip
    """On the spot over the origin. Its last frame is its first."""
    speed: float
    """Metres a second along -Y at which it must be carried for its planted feet to stay still."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Repertoire:
    """All the ways in which one character is shown."""

    stride: Stride
    levels: list[Level]
    """With their errors in this stride."""
    reductions: list[Reduction]
    stages: list[Stage]

    def on(self, stage: Stage) -> tuple[Reduction, Clip]:
        """A stage's skeleton, and the stride on it."""
        fine, clip = self.reductions[stage.level], self.stride.clip
        shown = morph(fine, self.reductions[stage.level + 1], clip, stage.share) if stage.share else fine.retarget(clip)
        return fine, shown


def repertoire_of(
    clip: Clip,
    fps: float,
    pyramid: Pyramid | None,
    retarget: str,
    settings: ChooserSettings,
    progress: Progress = unwatched,
) -> Repertoire:
    """Without a pyramid, levels are built to suit the stride."""
    stride = stride_of(clip, fps)
    pyramid = pyramid or build_pyramid([stride.clip], PyramidSettings(retarget=retarget), progress)
    reductions = [reduce([stride.clip], level.joints, retarget) for level in pyramid.levels]
    errors = [float(reduction.errors(stride.clip).max()) for reduction in reductions]
    levels = [replace(level, error=error) for level, error in zip(pyramid.levels, errors, strict=True)]
    return Repertoire(stride, levels, reductions, stages(len(levels), settings))


def stride_of(clip: Clip, fps: float) -> Stride:
    """The whole of a clip that is a loop, or else its best cycle, straightened and retimed to whole frames."""
    if len(clip) < 3:
        pose = replace(clip.sample(np.full(2, clip.start)), fps=fps, start=0.0)
        return Stride(shifted(pose, -track(pose)[0]), 0.0)
    clip = with_contacts_if_any(clip)
    cycle = _cycle(clip)
    travel = "straight" if turn_wanted(cycle, "auto") else "auto"
    made = bake(clip, cycle, LoopSettings(travel=travel, place="origin"), fps)

    path = track(made.clip)
    steady = np.linspace(0, path[-1] - path[0], len(path))
    still = shifted(made.clip, -steady)
    velocity = steady[-1] / still.duration
    if length(velocity) < _STANDS * size_of(clip):
        velocity = -floor_velocity(still) if still.skeleton.roles else 0 * velocity
    if velocity.any():
        course = np.arctan2(velocity[0], -velocity[1])
        still = moved(still, carrier(made.clip), quat.about("Z", -course), np.zeros(3), np.zeros(3))
    return Stride(still, float(length(velocity)), made.warnings)


def _cycle(clip: Clip) -> Cycle:
    gaps = quat.angle(quat.multiply(clip.rotations[0], quat.inverse(clip.rotations[-1])))
    if gaps.max() < _SAME_POSE:
        return find_cycles(clip, CycleSettings(range=(clip.start, float(clip.times[-1]))))[0]
    return cycle_to_go_on_with(clip)
