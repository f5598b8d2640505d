"""The poses that are shown while driving. They cannot know what comes next, so all of a transition follows it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.travel import moved
from ..graph.model import in_space
from ..matching.seam import stitch
from ..motion import quat
from ..motion.clip import Clip
from .actions import Firing, measured, overlaid_live
from .journey import Journey, Stint

_AHEAD = 0.4  # seconds that are worked out at once, as many frames cost about as much as one
_TAIL = 5  # frames before a transition, enough to show their velocity
_ORIGIN = np.zeros(3)


class _Stretch(NamedTuple):
    """Poses on the spot, from this frame of the take."""

    stint: Stint
    firings: Sequence[Firing]
    first: int
    clip: Clip

    def holds(self, stint: Stint, firings: Sequence[Firing], first: int, last: int) -> bool:
        return self[:2] == (stint, firings) and self.first <= first and last < self.first + len(self.clip)


class LivePoses:
    def __init__(self, journey: Journey, has_actions: bool) -> None:
        self._journey = journey
        self._torsos = [measured(clip) for clip in journey.graph.clips] if has_actions else []
        self._stretch: _Stretch | None = None
        # As the parent of the joint that carries the body sees them. A graph's clips all hold that parent still.
        first = journey.graph.clips[0]
        above = first.skeleton.lineage(journey.joint)[:-1]
        parent = first.world_rotations[0, above[-1]] if above else quat.IDENTITY
        self._world_axes = quat.rotate(quat.inverse(parent), np.eye(3))

    def pose(self, seconds: float, firings: Sequence[Firing]) -> Clip:
        """The pose at a moment within the journey's last frame. Every step runs this, so it makes only one clip."""
        journey, joint = self._journey, self._journey.joint
        first = max(journey.frame - 1, 0)
        if not (self._stretch and self._stretch.holds(journey.stints[-1], firings, first, journey.frame)):
            self._stretch = self._from(first, firings)
        clip, at = self._stretch.clip, first - self._stretch.first
        now, then, share = slice(at, at + 1), slice(at + 1, at + 2), min(max(seconds * clip.fps - first, 0), 1)
        rotations = quat.slerp(clip.rotations[now], clip.rotations[then], share)
        translations = clip.translations[now] + share * (clip.translations[then] - clip.translations[now])

        (place, yaw), (x, y, up) = journey.placed(share), self._world_axes
        turn = np.array([math.cos(yaw / 2), *(math.sin(yaw / 2) * up)])
        rotations[0, joint] = quat.multiply(turn, rotations[0, joint])
        translations[0, joint] += place.real * x + place.imag * y
        contacts = None if clip.contacts is None else clip.contacts[then if share > 0.5 else now]
        return Clip(clip.skeleton, rotations, translations, clip.fps, "drive", seconds, contacts)

    def _from(self, first: int, firings: Sequence[Firing]) -> _Stretch:
        journey, stint = self._journey, self._journey.stints[-1]
        last = first + max(round(_AHEAD * journey.graph.fps), stint.easing)
        if not stint.since or first >= stint.since + stint.easing:
            return _Stretch(stint, firings, first, self._played(stint, firings, first, last))
        before = journey.stints[-2]
        tail = self._played(before, firings, max(stint.since + 1 - _TAIL, before.since), stint.since)
        tail = moved(tail, journey.joint, quat.about("Z", -stint.align), _ORIGIN, _ORIGIN)
        eased = _eased_from(tail, self._played(stint, firings, stint.since, last), stint.easing)
        return _Stretch(stint, firings, stint.since, eased)

    def _played(self, stint: Stint, firings: Sequence[Firing], first: int, last: int) -> Clip:
        """These frames of the take with their overlays, as far as the clip goes."""
        journey, frames = self._journey, stint.frames(first, last)
        if playing := [firing for firing in firings if firing.hidden >= first]:
            clip = overlaid_live(self._torsos[stint.clip], frames, first, playing)
        else:
            clip = journey.graph.clips[stint.clip][frames]
        return moved(clip, journey.joint, quat.IDENTITY, in_space(journey.paths[stint.clip][frames]), _ORIGIN)


def _eased_from(before: Clip, after: Clip, frames: int) -> Clip:
    """`after`, setting out with the pose and velocity in which `before` ends: twice its own half of their seam."""
    half = stitch([before, after], frames / after.fps)[len(before) :]
    rotations = quat.turned(half.rotations, quat.difference(after.rotations[1:], half.rotations))
    translations = 2 * half.translations - after.translations[1:]
    return replace(
        after,
        rotations=np.concatenate([before.rotations[-1:], rotations]),
        translations=np.concatenate([before.translations[-1:], translations]),
    )
