"""Editing an armature's pyramid of simpler skeletons."""

import bpy

from ..registration import Registration
from .stored import StoredLevel, StoredPyramid

REGISTRATION = Registration(
    [StoredLevel, StoredPyramid], pointers=[(bpy.types.Armature, "motion_overlay_levels", StoredPyramid)]
)
