"""The Overlay panel: one action's upper body on another's legs."""

import bpy

from ..registration import Registration
from . import diagnostics, operators, panels, recipe, settings

REGISTRATION = Registration(
    classes=[*settings.CLASSES, recipe.Recipe, *operators.CLASSES, *diagnostics.CLASSES, *panels.CLASSES],
    pointers=[
        (bpy.types.Scene, "motion_overlay", settings.PanelSettings),
        (bpy.types.Action, "motion_overlay_recipe", recipe.Recipe),
    ],
)
