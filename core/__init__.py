"""Motion Overlay without Blender. What this module exports is the public Python API; everything below it may change."""

from .batch.running import batch
from .batch.settings import BatchSettings
from .body.mirror import mirror
from .body.root_motion import TravelSettings, convert_travel
from .drive.building import driving_graph
from .drive.driver import Driver
from .drive.settings import DriveSettings
from .formats.markers import Marker, read_markers
from .formats.reading import ReadSettings, read
from .formats.writing import WriteSettings, write
from .graph.building import build_graph
from .graph.model import MotionGraph
from .graph.saving import load_graph, save_graph
from .graph.settings import GraphSettings, WalkSettings
from .graph.walking import OutOfReach, random_walk, walk_along, walk_to
from .lod.automatic import build_pyramid
from .lod.pyramid import Level, Pyramid
from .lod.saving import read_pyramid, write_pyramid
from .lod.settings import PyramidSettings, SimplifySettings
from .lod.simplifying import simplify
from .loops.baking import loop
from .loops.finding import find_cycles
from .loops.joining import clean_feet, join
from .loops.settings import CycleSettings, JoinSettings, LoopSettings
from .motion.clip import Clip
from .motion.errors import FileError, MotionError, RigError, SettingError
from .motion.progress import Cancelled
from .motion.resampling import resample
from .motion.skeleton import Skeleton
from .overlay.gait_blend import GaitBlendSettings, blend_gaits
from .overlay.make import overlay
from .overlay.retargeting import RetargetSettings, retarget_clip
from .overlay.settings import OverlaySettings
from .overlay.slowing import overlay_with_slowing
from .paths.interpolation import InterpolationSettings, interpolate
from .paths.saving import write_marker_paths
from .physics.checks import check
from .samples import SAMPLES, sample

__all__ = [
    "SAMPLES",
    "BatchSettings",
    "Cancelled",
    "Clip",
    "CycleSettings",
    "DriveSettings",
    "Driver",
    "FileError",
    "GaitBlendSettings",
    "GraphSettings",
    "InterpolationSettings",
    "JoinSettings",
    "Level",
    "LoopSettings",
    "Marker",
    "MotionError",
    "MotionGraph",
    "OutOfReach",
    "OverlaySettings",
    "Pyramid",
    "PyramidSettings",
    "ReadSettings",
    "RetargetSettings",
    "RigError",
    "SettingError",
    "SimplifySettings",
    "Skeleton",
    "TravelSettings",
    "WalkSettings",
    "WriteSettings",
    "batch",
    "blend_gaits",
    "build_graph",
    "build_pyramid",
    "check",
    "clean_feet",
    "convert_travel",
    "driving_graph",
    "find_cycles",
    "interpolate",
    "join",
    "load_graph",
    "loop",
    "mirror",
    "overlay",
    "overlay_with_slowing",
    "random_walk",
    "read",
    "read_markers",
    "read_pyramid",
    "resample",
    "retarget_clip",
    "sample",
    "save_graph",
    "simplify",
    "walk_along",
    "walk_to",
    "write",
    "write_marker_paths",
    "write_pyramid",
]
