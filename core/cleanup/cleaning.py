"""Finding what is wrong with capture, and mending only that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..body import leg_length, with_roles_if_any
from ..motion import TINY, Clip, MotionError, Progress, TimeMap, unwatched
from .fault import Fault
from .feet import Cleaned, find_sliding_feet, find_sunken_feet
from .floor import find_bad_floor
from .gaps import find_gaps
from .jitter import find_jitter
from .knees import find_popping_knees
from .settings import CleanSettings
from .spikes import find_spikes
from .support import foot_slide
from .travel import find_wrong_travel
from .world import find_turned_world

_FEWEST_FRAMES = 8
_GLANCE_FPS = 30  # enough to see what is wrong with the floor and the legs


@dataclass(frozen=True)
class _Step:
    option: str
    find: Callable[[Clip, float], Fault | None]
    verb: str
    needs_legs: bool = True
    doubt: float = 1.0
    """How many times keener it looks, once the capture has shown itself to be poor."""
    glance: float = 0.65
    """The strength at which it finds only what an onlooker would see."""


# Each needs those before it: a filter smears a spike, and contacts are found on a level floor.
STEPS = (
    _Step("gaps", find_gaps, "Filled", needs_legs=False, glance=1),
    _Step("spikes", find_spikes, "Removed", needs_legs=False, glance=1),
    _Step("jitter", find_jitter, "Smoothed", needs_legs=False, glance=1),
    _Step("upright", find_turned_world, "Stood up", glance=1),
    _Step("floor", find_bad_floor, "Levelled", doubt=4),
    _Step("travel", find_wrong_travel, "Corrected", doubt=2),
    _Step("knees", find_popping_knees, "Eased", glance=0.5),
    _Step("sinking", find_sunken_feet, "Lifted"),
    _Step("sliding", find_sliding_feet, "Planted", doubt=20),
)


def clean(clip: Clip, settings: CleanSettings = CleanSettings(), progress: Progress = unwatched) -> Cleaned:
    """Mend what is wrong with a clip, and leave the rest. A rig that is not a humanoid gets the first three steps."""
    result = upright = clip = _checked(clip)
    done, is_poor = list[tuple[_Step, float, str]](), False
    for step, strength in _steps(clip, settings):
        progress(STEPS.index(step) / len(STEPS))
        if fault := step.find(result, strength * (step.doubt if is_poor and strength >= 1 else 1)):
            result, is_poor = fault.mended(), is_poor or fault.unsettles
            done.append((step, strength, fault.words))
            if step.find is not find_sliding_feet:
                result = replace(result, contacts=None)
            if step.find is find_turned_world:
                upright = result

    left = [fault.words for step, strength, _ in done if (fault := step.find(result, strength))]
    warnings = [f"{clip.name} still has {words}." for words in left]
    notes = [f"{step.verb} {words}" for step, _, words in done if words not in left]
    if len(clip) < _FEWEST_FRAMES:
        warnings.append(f"{clip.name} is too short to tell faults from movement, so nothing changed.")
    elif not _has_legs(clip):
        warnings.append(f"{clip.name} is not a humanoid, so its floor and feet were left alone.")
    return Cleaned(
        clip=replace(result, name=f"{clip.name}_clean"),
        time_map=TimeMap.of(clip.times),
        slide=(foot_slide(upright), foot_slide(result)) if _has_legs(clip) else None,
        notes=tuple(notes if done else ["Found nothing to mend"]),
        warnings=tuple(warnings),
    )


def diagnose(clip: Clip) -> list[str]:
    """The faults that an onlooker would see, such as "7 spikes". `clean` mends these, and slighter ones too."""
    clip, found = _checked(clip), []
    sparse = clip[:: max(min(round(clip.fps / _GLANCE_FPS), len(clip) // _FEWEST_FRAMES), 1)]
    for step, strength in _steps(clip, CleanSettings()):
        if (fault := step.find(sparse if step.needs_legs else clip, strength * step.glance)) and fault.shows():
            found.append(fault.words)
            if step.find is find_turned_world:
                break  # there is no floor to judge the feet by
    return found


def _checked(clip: Clip) -> Clip:
    clip = with_roles_if_any(clip)
    finite = np.isfinite(clip.rotations).all(axis=(1, 2)) & np.isfinite(clip.translations).all(axis=(1, 2))
    if not finite.all():
        raise MotionError(f"Frame {finite.argmin() + 1} of {clip.name} holds values that are not finite.")
    return clip


def _has_legs(clip: Clip) -> bool:
    return clip.skeleton.roles is not None and leg_length(clip) > TINY


def _steps(clip: Clip, settings: CleanSettings) -> Iterator[tuple[_Step, float]]:
    for step in STEPS if len(clip) >= _FEWEST_FRAMES else ():
        strength = getattr(settings, step.option) * getattr(settings, f"{step.option}_strength")
        if strength and (_has_legs(clip) or not step.needs_legs):
            yield step, strength
