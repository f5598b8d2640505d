"""The chosen actions, with their character, to a game's file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty

from ...core import MotionError
from ..bridge.game_files import SUFFIXES, export_for_game
from ..interface import Operator
from .settings import OnCharacter, playing_action, shown_character

_FORMATS = [
    (".glb", "glTF Binary", "One .glb file"),
    (".gltf", "glTF Separate", "A .gltf file, with its data and textures beside it"),
    (".fbx", "FBX", "One .fbx file"),
]


class ExportForGame(OnCharacter, Operator):
    bl_idname = "motion_overlay.export_for_game"
    bl_label = "Export"
    bl_description = "Write the character with just the listed actions, or else the one it plays, as glTF or FBX"
    bl_options = set()

    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.glb;*.gltf;*.fbx", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    format: EnumProperty(name="Format", description="The format, for a file name that does not say", items=_FORMATS)
    actions: CollectionProperty(
        type=bpy.types.OperatorFileListElement,
        description='The actions, as [{"name": ...}]. The panel\'s unless given',
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        character = shown_character(context)
        self.filepath = bpy.path.clean_name(character.name if character else "character") + self.format
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Keeps the name in the file browser in step with the format."""
        path = Path(self.filepath)
        if changes := path.suffix.lower() in SUFFIXES and path.suffix.lower() != self.format:
            self.filepath = str(path.with_suffix(self.format))
        return changes

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "format")

    def run(self, context: Any) -> None:
        if not self.filepath:
            raise MotionError("No file name was given.")
        listed = [entry.action.name for entry in context.scene.motion_overlay_character.exported if entry.action]
        names = dict.fromkeys([entry.name for entry in self.actions] or listed or [""])
        path = Path(bpy.path.abspath(self.filepath))
        path = path if path.suffix else path.with_suffix(self.format)
        export_for_game([self.played(context, name) for name in names], path)
        self.tell(f"Wrote {path.name} with {len(names)} action{'s' * (len(names) > 1)}")


class ListAction(Operator):
    bl_idname = "motion_overlay.list_action"
    bl_label = "Add Action"
    bl_description = "Add an action to those to export, starting with the one that the character plays"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Any) -> None:
        listed, action = context.scene.motion_overlay_character.exported, playing_action(shown_character(context))
        is_new = all(entry.action != action for entry in listed)
        listed.add().action = action if is_new else None


class UnlistAction(Operator):
    bl_idname = "motion_overlay.unlist_action"
    bl_label = "Remove Action"
    bl_description = "Leave this action out of the export"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        context.scene.motion_overlay_character.exported.remove(self.index)


CLASSES = [ExportForGame, ListAction, UnlistAction]
