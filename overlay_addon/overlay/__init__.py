"""The Overlay panel: one action's upper body on another's legs."""

import bpy

from ..registration import Registration
from . import diagnostics, operators, panels, settings

REGISTRATION = Registration(
    classes=[*settings.CLASSES, *operators.CLASSES, *diagnostics.CLASSES, *panels.CLASSES],
    pointers=[
        (bpy.types.Scene, "motion_overlay", settings.PanelSettings),
    ],
)
