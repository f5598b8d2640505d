"""The Character panel: the bone map, retargeting, root motion, and export for a game."""

import bpy

from ..registration import Registration
from . import exporting, mapping, moving, panels, settings

REGISTRATION = Registration(
    classes=[*settings.CLASSES, *mapping.CLASSES, *moving.CLASSES, *exporting.CLASSES, *panels.CLASSES],
    pointers=[(bpy.types.Scene, "motion_overlay_character", settings.CharacterSettings)],
)
