"""Motion laid end to end: joins, and the steps that start, stop and turn."""

from .joins import LOCK_FEET, JoinSettings, join
from .stepping import SETTLE, shortened, started, stopped, strides, turned, turning_time
from .steps import Swing, placed, planted, steady_facing, steady_track, swings_of, with_feet, yaw_between
