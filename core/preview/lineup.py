"""Where each character stands in a video, and where the camera does, which looks along Y.

Every clip is turned to set out the same way, and its travel is taken out of it and given to its floor. So any
clips stay in frame and in line, and a foot that slides in the clip slides on its floor.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..matching import size_of
from ..motion import Array, Clip, Ground, length, quat
from .camera import opening_heading, some_frames, travel
from .comparisons import Performer, VideoSettings

PITCH = np.radians(15)
LENS = 2.6
"""In picture widths. A long lens sees all the characters from nearly one angle."""
ASPECT = 9 / 16
_FREE = (0.93, 0.035, 0.185)  # of the picture: the width to fill, and the height kept free below and above
_TOGETHER = 0.6  # metres that superimposed characters may drift apart and still share a floor
_LAYER = 0.004  # metres between superimposed characters, so that like surfaces do not flicker


class Body(Protocol):
    """A character's whole clip, and its poses at the video's times."""

    whole: Clip
    clip: Clip
    times: Array

    def measure(self) -> tuple[Array, Ground]: ...


@dataclass(frozen=True, eq=False)
class Lineup:
    shifts: Array
    """(actors, frames, 4, 4): from each clip's world to the video's."""
    spots: Array
    """(floors, 3): the middle of each floor."""
    scrolls: Array
    """(floors, frames, 2): how far each floor's pattern has been travelled over."""
    radius: float
    size: float
    camera: Array
    top: float
    """The highest that anyone reaches in the picture, in its widths from the middle."""
    warnings: list[str]

    def across(self, points: Array) -> Array:
        """Where points lie in the picture: from -0.5 at its left edge to 0.5 at its right."""
        seen = _seen(points - self.camera)
        return LENS * seen[..., 0] / -seen[..., 2]


def line_up(actors: Sequence[Body], settings: VideoSettings) -> Lineup:
    size, apart = max(size_of(actor.whole) for actor in actors), settings.layout == "side-by-side"
    turns = [quat.to_matrix(quat.about("Z", -opening_heading(a.whole) - np.radians(settings.view))) for a in actors]
    origins, ways = _ways(actors, turns)
    warnings = []
    if not apart and length(ways - ways[0]).max() < _TOGETHER * size:
        ways = np.broadcast_to(ways.mean(axis=0), ways.shape)
    elif not apart:
        warnings.append("The clips travel apart, so the floor moves with the first, and the others seem to slide.")

    shifts = np.tile(np.eye(4), (*ways.shape[:2], 1, 1))
    bodies = []
    for actor, shift, turn, origin, way in zip(actors, shifts, turns, origins, ways, strict=True):
        surfaces, ground = actor.measure()
        shift[:, :3, :3], shift[:, :3, 3] = turn, -origin - way
        shift[:, 2, 3] = -ground.height((origin + way) @ turn)
        skin = surfaces @ turn.T + shift[some_frames(len(way)), None, :3, 3]
        # The skin is sampled, so a quick reach could slip between its frames. The limbs' ends cannot.
        ends = [actor.clip.point(joint, tip) for joint, tip in actor.clip.skeleton.end_sites.items()]
        ends = np.reshape(ends, (-1, len(way), 3)) @ turn.T + shift[:, :3, 3]
        low, high = skin.min(axis=(0, 1)) - 0.3 * size, skin.max(axis=(0, 1)) + 0.3 * size
        bodies.append(np.vstack([*skin, ends[((ends > low) & (ends < high)).all(axis=-1)]]))

    points = np.vstack(bodies)
    radius = max(0.62 * size, float(length(points[points[:, 2] < 0.05 * size, :2]).max(initial=0)) + 0.05 * size)
    places = np.arange(len(actors)) - (len(actors) - 1) / 2
    # Two characters get more room than they need, rather than leave the sides of the picture empty.
    spacing = max(2 * radius + 0.08 * size, np.ptp(points[:, 0]), 3.7 * size / len(actors))
    spots = places[:, None] * ([spacing, 0, 0] if apart else [0, _LAYER * size, 0])
    shifts[..., :3, 3] += spots[:, None]
    rim = radius * np.array([[1, 0, 0], [-1, 0, 0], [0, -1, -0.06], [0, 1, 0]])
    points = np.vstack([np.vstack([body, rim]) + spot for body, spot in zip(bodies, spots, strict=True)])
    camera = _camera(points)
    _, up, back = _seen(points - camera).T
    floors = slice(None if apart else 1)
    return Lineup(shifts, spots[floors], ways[floors, :, :2], radius, size, camera, LENS * (up / -back).max(), warnings)


def _ways(actors: Sequence[Body], turns: list[Array]) -> tuple[Array, Array]:
    """Turned: where each sets out, (actors, 3), and its way from there, (actors, frames, 3)."""
    origins, ways = [], []
    for actor, turn in zip(actors, turns, strict=True):
        way = travel(actor.whole) @ turn.T
        origins.append(way[0])
        ways.append(np.transpose([np.interp(actor.times, actor.whole.times, axis) for axis in (way - way[0]).T]))
    return np.array(origins), np.array(ways)


def _seen(points: Array) -> Array:
    """In the camera's axes: right, up and backwards."""
    return quat.rotate(quat.about("X", PITCH - np.pi / 2), points)


def _camera(points: Array) -> Array:
    """The nearest place from which all points lie in the picture, under the labels."""
    x, y, z = _seen(points).T
    width, below, above = _FREE
    side, low, high = width / 2 / LENS, (below - 0.5) * ASPECT / LENS, (0.5 - above) * ASPECT / LENS
    # Each point must lie within the four planes through the camera, which have these slopes.
    top, bottom = (y + high * z).max(), (y + low * z).min()
    back = max((top - bottom) / (high - low), (np.abs(x) / side + z).max())
    return quat.rotate(
        quat.about("X", np.pi / 2 - PITCH), np.array([0, (top + bottom - (high + low) * back) / 2, back])
    )


def distant_look(performer: Performer, times: Array, lineup: Lineup, spot: int) -> Array:
    """(frames, 4, 4): makes a performer look as far away as it asks, and leaves it under its label."""
    clip, middle = performer.clip, lineup.spots[spot] + [0, 0, 0.9 * lineup.size]
    wanted = np.interp(times, clip.times - clip.start, np.broadcast_to(performer.height_seen, len(clip)))
    seen = ASPECT / LENS * np.linalg.norm(lineup.camera - middle)
    scales = seen / np.maximum(wanted, seen)
    matrices = np.tile(np.eye(4), (len(times), 1, 1))
    matrices[:, :3, :3] *= scales[:, None, None]
    matrices[:, :3, 3] = (1 - scales[:, None]) * middle
    return matrices
