"""A character with all its levels, in one glTF or FBX file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty

from ...core import MotionError, PyramidSettings
from ...core.formats import SET_FILE, GameExport, GameSettings
from ...core.lod import NONE_REMOVED, needs_set_file
from ..bridge import export_for_game, files_for_game, find_source, level_meshes
from ..character import OnCharacter, ToGameFile
from ..files import sources_for
from ..runtime import Operator, named, values_of, with_options
from .subject import Subject


@with_options(GameSettings, skip=["animation_only"], remember=False)
class ExportLevels(OnCharacter, ToGameFile, Operator):
    bl_idname = "motion_overlay.export_levels"
    bl_label = "Export for a Game"
    bl_description = "Write one skeleton, its actions, a mesh for each level and the switch distances, as glTF or FBX"
    bl_options = set()

    actions: CollectionProperty(
        type=bpy.types.OperatorFileListElement,
        description='The actions, as [{"name": ...}]. Those that the levels suit unless given',
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "format")
        self.layout.prop(self, "drop_constant")

    def run(self, context: Any) -> None:
        path, armature = self.path(), self.chosen(context)
        subject = Subject(armature, [named("actions", entry.name) for entry in self.actions])
        if len(subject.pyramid.levels) == 1:
            raise MotionError(f"{armature.name} has no levels. Press Build Levels first.")
        animations = subject.animations if self.actions else subject.delivered
        sources = [find_source(animation.source.action, armature) for animation in animations]
        settings, with_set = GameSettings(**values_of(self, GameSettings)), needs_set_file(path)
        with level_meshes(sources, subject.pyramid) as levels:
            warnings = export_for_game(sources, path, settings, with_set, levels.extras)
        written = f"Wrote {path.name} with {len(subject.pyramid.levels)} levels" + f", and {SET_FILE}" * with_set
        self.tell(written, [*levels.warnings, *warnings])


def write_levels(
    export: GameExport, settings: PyramidSettings
) -> tuple[dict[Path, bytes], list[dict[str, Any]], dict[str, Any], list[str]]:
    """Blender's part in core's `write_game_levels`. It runs in a process of its own."""
    sources = sources_for(export)
    pyramid = Subject(sources[0].armature, [source.action for source in sources]).builder(settings)()
    with level_meshes(sources, pyramid) as levels:
        made = files_for_game(sources, export.path.name, export.settings, export.records, levels.extras)
    return made.contents, made.entries, levels.extras, made.warnings + [NONE_REMOVED] * (len(pyramid.levels) == 1)
