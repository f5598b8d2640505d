"""How much is too much. Past these, work is refused before it takes the time and the memory."""

from .errors import MotionError, SettingError

MOST_BYTES = 4_000_000_000
"""Of a motion, or of a graph once it is unpacked."""
MOST_SMALL_BYTES = 5_000_000
"""Of a skeleton, a marker file, a path or a bone map."""
MOST_ROWS = 100_000
"""Of a marker file or a path."""
MOST_JOINTS = 2_000
MOST_DEPTH = 250
"""Joints from a root to a leaf."""
MOST_FRAMES = 5_000_000
MOST_POSES = 100_000_000
"""Frames times joints, of a clip that is read, resampled or written."""
MOST_MADE_POSES = 20_000_000
"""Of a loop, an overlay or a walk, which takes several times its own size to make."""
MOST_KEYED_POSES = 5_000_000
"""Of one import into Blender."""
MOST_SECONDS = 86_400.0
"""Of any setting."""


def most_frames(joints: int, poses: int = MOST_POSES) -> int:
    return min(MOST_FRAMES, poses // joints)


def check_length(
    what: str, frames: float, joints: int, poses: int = MOST_POSES, error: type[MotionError] = SettingError
) -> None:
    """`what` opens the message, as in "That loop would have"."""
    if not frames <= (most := most_frames(joints, poses)):
        count = f"{frames:,.0f}" if frames < 1e15 else "too many"
        raise error(f"{what} {count} frames; the most is {most:,} for {joints:,} joint{'s' * (joints > 1)}.")
