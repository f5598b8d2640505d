"""How an overlay was made, kept on its action so that it can be made again."""

import json
from dataclasses import asdict
from typing import Any

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty

from ...core import MotionError, Overlay, OverlaySettings, overlay
from ..bridge import Source, Take, assign, find_source, read_take, write_action
from ..bridge.stored import check_version

VERSION = 1


class Recipe(bpy.types.PropertyGroup):
    """Version 0 marks an action that is no overlay."""

    version: IntProperty()
    base: PointerProperty(type=bpy.types.Action)
    action: PointerProperty(type=bpy.types.Action)
    base_armature: PointerProperty(type=bpy.types.Object)
    action_armature: PointerProperty(type=bpy.types.Object)
    settings: StringProperty(description="OverlaySettings, as JSON")


def is_overlay(action: Any) -> bool:
    return action is not None and action.motion_overlay_recipe.version > 0


def ingredients(result: Any) -> tuple[Source, Source, OverlaySettings]:
    """The base, the action and the settings of an overlay."""
    recipe = result.motion_overlay_recipe
    if not is_overlay(result):
        raise MotionError(f"{result.name} is not an overlay.")
    check_version(recipe.version, VERSION, result.name)
    if not (recipe.base and recipe.action):
        raise MotionError(
            f"The {'action' if recipe.base else 'base'} that {result.name} was made from has been deleted."
        )
    sources = find_source(recipe.base, recipe.base_armature), find_source(recipe.action, recipe.action_armature)
    return *sources, OverlaySettings(**json.loads(recipe.settings))


def compute(base: Source, action: Source, settings: OverlaySettings) -> tuple[Overlay, Take]:
    take = read_take(base)
    return overlay(take.clip, read_take(action).clip, settings), take


def make(base: Source, action: Source, settings: OverlaySettings) -> Any:
    """A new overlay action, playing on the base's armature."""
    if base.armature not in bpy.context.scene.objects.values():
        raise MotionError(f"{base.armature.name} is not in this scene. Pick an armature for {base.action.name}.")
    result, take = compute(base, action, settings)
    made = write_action(result.clip, take, remarks=result.figures, warnings=result.warnings)
    recipe = made.motion_overlay_recipe
    recipe.version, recipe.settings = VERSION, json.dumps(asdict(settings))
    recipe.base, recipe.base_armature = base.action, base.armature
    recipe.action, recipe.action_armature = action.action, action.armature
    assign(base.armature, made)
    bpy.context.scene.motion_overlay.result = made
    return made


def recall(result: Any) -> None:
    """Fill the panel in as it was for this overlay."""
    (base, action, settings), panel = ingredients(result), bpy.context.scene.motion_overlay
    panel.base, panel.action = base.action, action.action
    panel.base_armature, panel.action_armature = base.armature, action.armature
    panel.adopt(settings)
