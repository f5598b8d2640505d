"""Motion Overlay without Blender. What this module exports is the public Python API; everything below it may change."""

from .formats.markers import Marker, read_markers
from .formats.reading import Reading, ReadSettings, read
from .formats.writing import WriteSettings, write
from .loops.baking import Loop, loop
from .loops.finding import Cycle, find_cycles
from .loops.joining import Cleaned, Joined, clean_feet, join
from .loops.settings import CycleSettings, JoinSettings, LoopSettings
from .motion.clip import Clip
from .motion.errors import FileError, MotionError, RigError, SettingError
from .motion.progress import Cancelled
from .motion.resampling import resample
from .motion.skeleton import Skeleton
from .overlay.gait_blend import GaitBlend, GaitBlendSettings, blend_gaits
from .overlay.make import Overlay, overlay
from .overlay.settings import OverlaySettings
from .overlay.slowing import SlowedOverlay, overlay_with_slowing
from .paths.interpolation import Interpolation, InterpolationSettings, interpolate
from .paths.saving import write_marker_paths
from .samples import SAMPLES, sample

__all__ = [
    "SAMPLES",
    "Cancelled",
    "Cleaned",
    "Clip",
    "Cycle",
    "CycleSettings",
    "FileError",
    "GaitBlend",
    "GaitBlendSettings",
    "Interpolation",
    "InterpolationSettings",
    "JoinSettings",
    "Joined",
    "Loop",
    "LoopSettings",
    "Marker",
    "MotionError",
    "Overlay",
    "OverlaySettings",
    "ReadSettings",
    "Reading",
    "RigError",
    "SettingError",
    "Skeleton",
    "SlowedOverlay",
    "WriteSettings",
    "blend_gaits",
    "clean_feet",
    "find_cycles",
    "interpolate",
    "join",
    "loop",
    "overlay",
    "overlay_with_slowing",
    "read",
    "read_markers",
    "resample",
    "sample",
    "write",
    "write_marker_paths",
]
