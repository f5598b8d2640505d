"""Feet that slide, or are in the ground."""

from dataclasses import dataclass, replace

import numpy as np

from ..body import (
    body_size,
    contacts_of,
    foot_rotations,
    ground_of,
    humanoid,
    landmarks,
    shifted,
    soles,
    with_ankles_at,
)
from ..matching import keeping_closed
from ..motion import UP, Array, Clip, Result, TimeMap, envelope, length
from .fault import Fault
from .floor import SOUND_DRIFT, drift_of
from .foot_lock import lock_feet
from .splines import least_strained
from .support import (
    STILL,
    clearances,
    foot_slide,
    is_under,
    slide_figures,
    sound_slip,
    stance_slide,
    stood_on,
    support_of,
)

_SOUND_DEPTH = 0.035  # metres, for a usual adult
_SKATING = 1.3  # metres a second: a foot that is faster is taking a low step
_CLEAR = 0.03  # metres over the floor
_EASE = 0.04  # seconds
_FIRMLY = 1e3


@dataclass(frozen=True, eq=False, kw_only=True)
class Cleaned(Result):
    slide: tuple[float, float] | None
    """How fast the feet slide on the floor, in m/s, before and after. None for a rig that is not a humanoid."""

    @property
    def figures(self) -> list[str]:
        return [*self.notes, *slide_figures(self.slide)]


def clean_feet(clip: Clip) -> Cleaned:
    """Keep a humanoid's planted feet still, by leg IK."""
    clip = _labelled(humanoid(clip))
    cleaned = replace(keeping_closed(clip, lock_feet), name=f"{clip.name}_planted")
    warnings = (f"No foot of {clip.name} is ever planted, so nothing changed.",) * (not contacts_of(clip).any())
    return Cleaned(
        clip=cleaned,
        time_map=TimeMap.of(clip.times),
        slide=(foot_slide(clip), foot_slide(cleaned)),
        warnings=warnings,
    )


def _labelled(clip: Clip) -> Clip:
    """With its contacts known, as they would be if its height did not drift."""
    if clip.contacts is not None:
        return clip
    drift = drift_of(clip)
    drifts = np.ptp(drift) > SOUND_DRIFT * body_size(clip)
    return replace(clip, contacts=contacts_of(shifted(clip, -drift[:, None] * UP) if drifts else clip))


def find_sliding_feet(clip: Clip, strength: float) -> Fault | None:
    if strength * stance_slide(clip) <= sound_slip(clip):
        return None
    share = min(strength, 1)
    return Fault("sliding feet", lambda: _without_scuffs(lock_feet(_fully_labelled(clip), share), share))


def _fully_labelled(clip: Clip) -> Clip:
    """A foot that skates or skids evades the test of speed for a contact, but still carries the body."""
    support = support_of(clip)
    held = support.carries & (length(support.slips) < _SKATING * body_size(clip))
    pivots = held[..., None] & (support.on_the_ball[..., None] == [False, True])
    return replace(clip, contacts=contacts_of(_labelled(clip)) | support.frames_of(pivots))


def _without_scuffs(clip: Clip, share: float) -> Clip:
    """A foot that is too fast to be planted is taking a step, so it has to clear the floor."""
    support, planted = support_of(clip), contacts_of(clip).any(axis=2)
    size = body_size(clip)
    adrift = support.frames_of((support.carries & (length(support.slips) > STILL * size)).any(axis=1))
    needed = (adrift[:, None] & ~planted & stood_on(clip)) * (_CLEAR * size - clearances(clip).min(axis=2)).clip(0)
    if not needed.any():
        return clip
    tensions, limp = np.full(len(clip) - 1, (_EASE * clip.fps) ** 2), np.zeros(len(clip) - 2)
    holds = 1 + _FIRMLY * tensions[0] * (planted | (needed > 0))
    lifts = [least_strained(hold, tensions, limp, hold * lift) for hold, lift in zip(holds.T, needed.T, strict=True)]
    return _lifted(clip, share * np.transpose(lifts))


def _lifted(clip: Clip, lifts: Array) -> Clip:
    return with_ankles_at(clip, landmarks.feet(clip)[:, :, 0] + lifts[..., None] * UP, foot_rotations(clip))


def find_sunken_feet(clip: Clip, strength: float) -> Fault | None:
    # The ankle only stands for the heel, so it may be a little lower than usual.
    size = body_size(clip)
    points = soles(clip)
    under_the_line = -(clearances(clip) + np.array([0.02, 0.005]) * size).min(axis=2)
    under_the_ground = (ground_of(clip).height(points) - points[..., 2] + [0, 0.02 * size]).max(axis=2)
    depths = np.minimum(under_the_line, under_the_ground).clip(0) * is_under(clip, "hip")
    if strength * depths.max() < _SOUND_DEPTH * size or not ground_of(clip).is_plane:
        return None

    def mended() -> Clip:
        return _lifted(clip, min(strength, 1) * np.maximum(depths, envelope(depths, _EASE, clip.fps, hold=1)))

    return Fault(f"feet up to {100 * depths.max():.0f} cm in the ground", mended)
