"""The chosen actions, with their character, to a game's file."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty

from ...core.formats import SET_FILE, GameSettings
from ..bridge import Source, export_for_game, playing, playing_source
from ..runtime import Operator, ToFile, remove_row, values_of, with_options
from .settings import OnCharacter, playing_action, set_file_property, shown_character

OPTIONS = ("animation_only", "drop_constant", "set_file")
GAME_FORMATS = [
    (".glb", "glTF Binary", "One .glb file"),
    (".gltf", "glTF Separate", "A .gltf file, with its data and textures beside it"),
    (".fbx", "FBX", "One .fbx file"),
]


class ToGameFile(ToFile):
    filter_glob: StringProperty(default="*.glb;*.gltf;*.fbx", options={"HIDDEN"})
    format: EnumProperty(name="Format", description="The format, for a file name that does not say", items=GAME_FORMATS)

    def suggested_name(self, context: Any) -> str:
        character = shown_character(context)
        return f"{bpy.path.clean_name(character.name if character else 'character')}{self.format}"

    def draw(self: Any, context: Any) -> None:
        self.layout.prop(self, "format")


@with_options(GameSettings, remember=False)
class ExportForGame(OnCharacter, ToGameFile, Operator):
    bl_idname = "motion_overlay.export_for_game"
    bl_label = "Export"
    bl_description = "Write the character with just the listed actions, or else the one it plays, as glTF or FBX"
    bl_options = set()

    actions: CollectionProperty(
        type=bpy.types.OperatorFileListElement,
        description='The actions, as [{"name": ...}]. The panel\'s unless given',
        options={"SKIP_SAVE", "HIDDEN"},
    )
    set_file: set_file_property(default=False, options={"SKIP_SAVE"})

    def draw(self, context: Any) -> None:
        for name in ("format", *OPTIONS):
            self.layout.prop(self, name)

    def run(self, context: Any) -> None:
        path = self.path()
        listed = [entry.action.name for entry in context.scene.motion_overlay_character.exported if entry.action]
        names = dict.fromkeys([entry.name for entry in self.actions] or listed or [""])
        sources, settings = (
            [self._source(context, name) for name in names],
            GameSettings(**values_of(self, GameSettings)),
        )
        warnings = export_for_game(sources, path, settings, self.set_file)
        written = f"Wrote {path.name} with {len(names)} action{'s' * (len(names) > 1)}"
        self.tell(written + f", and {SET_FILE}" * self.set_file, warnings)

    def _source(self, context: Any, name: str) -> Source:
        """A name means that action alone. With none, the layers that adjust what plays go along."""
        source = self.played(context, name)
        is_adjusted = not name and playing(source.armature)[0] not in (None, source.action)
        return playing_source(source.armature) if is_adjusted else source


class ListAction(Operator):
    bl_idname = "motion_overlay.add_exported_action"
    bl_label = "Add Action"
    bl_description = "Add an action to those to export, starting with the one that the character plays"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Any) -> None:
        listed, action = context.scene.motion_overlay_character.exported, playing_action(shown_character(context))
        is_new = all(entry.action != action for entry in listed)
        listed.add().action = action if is_new else None


class UnlistAction(Operator):
    bl_idname = "motion_overlay.remove_exported_action"
    bl_label = "Remove Action"
    bl_description = "Leave this action out of the export"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        remove_row(context.scene.motion_overlay_character.exported, self.index)


CLASSES = [ExportForGame, ListAction, UnlistAction]
