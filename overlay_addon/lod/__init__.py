"""The Levels of Detail panel: an armature's pyramid of simpler skeletons."""

import bpy

from ..registration import Registration
from . import delivering, editing, panels, video
from .settings import LevelPanelSettings
from .stored import ActionRow, StoredLevel, StoredPyramid

REGISTRATION = Registration(
    [ActionRow, StoredLevel, StoredPyramid, LevelPanelSettings, *editing.CLASSES, *delivering.CLASSES, *panels.CLASSES],
    pointers=[
        (bpy.types.Armature, "motion_overlay_levels", StoredPyramid),
        (bpy.types.Scene, "motion_overlay_lod", LevelPanelSettings),
    ],
)
video.add_presets()
