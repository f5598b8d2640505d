"""Motion Overlay without Blender. What this module exports is the public Python API; everything below it may change."""

from .formats.reading import Reading, ReadSettings, read
from .formats.writing import WriteSettings, write
from .motion.clip import Clip
from .motion.errors import FileError, MotionError, RigError, SettingError
from .motion.resampling import resample
from .motion.skeleton import Skeleton
from .overlay.make import Overlay, overlay
from .overlay.settings import OverlaySettings
from .samples import SAMPLES, sample

__all__ = [
    "SAMPLES",
    "Clip",
    "FileError",
    "MotionError",
    "Overlay",
    "OverlaySettings",
    "ReadSettings",
    "Reading",
    "RigError",
    "SettingError",
    "Skeleton",
    "WriteSettings",
    "overlay",
    "read",
    "resample",
    "sample",
    "write",
]
