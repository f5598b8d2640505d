"""What the Character panel holds, on the scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty

from ...core import MotionError, RetargetSettings
from ...core.formats import GameSettings
from ..bridge import Source, check_in_scene, find_source, pointer_to, underlying
from ..runtime import action_picker, active_armature, armature_picker, name_property, named, with_options

VERSION = 1


class ChosenAction(bpy.types.PropertyGroup):
    action: pointer_to(bpy.types.Action, name="Action", description="An action to export")


def set_file_property(**more: Any) -> Any:
    description = "List each clip's speed, direction, footfalls and loop flag in a set.json beside the file"
    return BoolProperty(name="Write set.json", description=description, **more)


@with_options(GameSettings, starting_at={"drop_constant": True})
@with_options(RetargetSettings)
class CharacterSettings(bpy.types.PropertyGroup):
    version: IntProperty(default=VERSION, options={"HIDDEN"})
    character: armature_picker("The character's armature. The active one unless picked")
    action: action_picker("action", "The action to move to the character")
    action_armature: armature_picker("The armature that the action was made for")
    exported: CollectionProperty(type=ChosenAction, options={"HIDDEN"})
    set_file: set_file_property(default=True, options=set())


def shown_character(context: Any) -> Any:
    """The picked armature, or else the active object's; None if there is neither."""
    return context.scene.motion_overlay_character.character or active_armature(context)


def playing_action(armature: Any) -> Any:
    """Beneath any polish layers."""
    return underlying(armature)[0] if armature else None


class OnCharacter:
    """For operators that work on the character."""

    character: name_property("Character", "The name of the character's armature. The panel's unless given")

    def chosen(self, context: Any) -> Any:
        armature = named("objects", self.character) or shown_character(context)
        if armature is None:
            raise MotionError("No character is picked. Pick or select its armature.")
        if armature.type != "ARMATURE":
            raise MotionError(f"{armature.name} is not an armature.")
        check_in_scene(armature)
        return armature

    def played(self, context: Any, name: str = "") -> Source:
        """The named action on the character, or else the one that it plays."""
        armature = self.chosen(context)
        if not (action := named("actions", name) or playing_action(armature)):
            raise MotionError(f"{armature.name} plays no action.")
        return find_source(action, armature)


CLASSES = [ChosenAction, CharacterSettings]
