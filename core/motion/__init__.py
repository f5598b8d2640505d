"""Skeletons, clips and the rotation maths under them. Metres, seconds, Z up, quaternions scalar-first."""

from . import ik, kinematics, quat
from .cache import Cache, content_key, stage, with_a_cache
from .clip import Clip, once_per_clip
from .errors import FileError, MotionError, RigError, SettingError, listed, suggestion
from .filters import (
    cycle_mean,
    envelope,
    hysteresis,
    pad_onwards,
    running_max,
    running_min,
    running_rank,
    runs,
    smooth,
    smooth_rotations,
    smoothstep,
    velocity,
    without_blips,
)
from .ground import Ground
from .ik import reach
from .limits import (
    MOST_BYTES,
    MOST_DEPTH,
    MOST_JOINTS,
    MOST_KEYED_POSES,
    MOST_MADE_POSES,
    MOST_ROWS,
    MOST_SECONDS,
    MOST_SMALL_BYTES,
    check_length,
    most_frames,
)
from .options import Option, Settings, TimeRange, option, options_of, time_range
from .progress import Cancelled, Progress, unwatched
from .resampling import frames_within, limit_to_rate, resample
from .result import Result, TimeMap
from .roles import SIDES, Arm, Leg, Roles
from .skeleton import Conventions, Link, Skeleton, unique_names
from .vectors import TINY, UP, Array, along, blocks, dot, frozen, in_space, length, on_ground, reject, unit, wrapped
