"""Capture files to armatures and actions."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import poll_file_object_drop

from ...core import Clip, FileError, MotionError, Reading, ReadSettings, read
from ...core.body.retarget import same_build
from ...core.formats.asf import has_own_asf
from ..bridge import Take, assign, fitted_to, new_armature, note_of, write_action
from ..interface import Operator
from ..properties import values_of, with_options

_TARGETS = [
    ("NEW", "New Armatures", "Make an armature for each file"),
    ("SHARED", "Shared Armatures", "Make one armature for each skeleton, with an action for each of its files"),
    ("ACTIVE", "Active Armature", "Add the files as actions of the active armature, which must have their joints"),
]


@with_options(ReadSettings, skip=["map"])  # the Character panel loads maps
class ImportMotion(Operator):
    bl_idname = "motion_overlay.import_motion"
    bl_label = "Import Capture"
    bl_description = "Import BVH or ASF/AMC files at true size, upright and at their true speed"
    bl_options = {"UNDO", "PRESET"}

    filepath: StringProperty(name="File", description="A BVH or AMC file", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.bvh;*.amc;*.asf", options={"HIDDEN"})
    directory: StringProperty(subtype="DIR_PATH", options={"HIDDEN", "SKIP_SAVE"})
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"})
    target: EnumProperty(name="Onto", description="Where the motion goes", items=_TARGETS)
    fit_range: BoolProperty(name="Set Frame Range", description="End the scene where the longest clip ends")

    def invoke(self, context: Any, event: Any) -> Any:
        if self.files or self.filepath:  # dropped on the window: only the options are left to ask
            return context.window_manager.invoke_props_dialog(self, confirm_text="Import")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("target", "fit_range", "scale", "up", "file_fps", "asf", "keep_lead_in", "fill_gaps"):
            layout.prop(self, name)

    def run(self, context: Any) -> None:
        active = context.view_layer.objects.active
        if self.target == "ACTIVE" and not (active and active.type == "ARMATURE"):
            raise MotionError("No armature is active. Select the one that is to get the actions.")
        readings = self._read_all()
        made: list[tuple[Clip, Any]] = []
        placed = []
        for reading, clip in [(each, clip) for each in readings for clip in each.clips]:
            alike = [
                rig for other, rig in made if self.target == "SHARED" and same_build(other.skeleton, clip.skeleton)
            ]
            armature = (
                active if self.target == "ACTIVE" else alike[0] if alike else new_armature(clip.skeleton, clip.name)
            )
            made.append((clip, armature))
            remarks = [f"Guessed {', '.join(reading.guesses)}"] if reading.guesses else []
            placed.append((armature, add_action(clip, armature, context.scene.frame_start, remarks, reading.warnings)))
        for armature, action in placed:
            assign(armature, action)
        if self.fit_range:
            context.scene.frame_end = math.ceil(max(action.frame_range[1] for _, action in placed))
        self._tell_of([action for _, action in placed])

    def _read_all(self) -> list[Reading]:
        """All files are read before anything is made, so that a bad one changes nothing."""
        folder = (
            Path(bpy.path.abspath(self.directory)) if self.directory else Path(bpy.path.abspath(self.filepath)).parent
        )
        paths = [folder / file.name for file in self.files if file.name]
        if not (paths or self.filepath):
            raise FileError("No file was chosen.")
        paths = paths or [Path(bpy.path.abspath(self.filepath))]
        skeletons = [path for path in paths if path.suffix.lower() == ".asf"]
        settings = ReadSettings(**values_of(self, ReadSettings))
        motions = [path for path in paths if path not in skeletons] or paths
        if len(motions) == 1 and settings.asf:
            return [read(motions[0], settings)]
        # Among several, a skeleton that was chosen only stands in for a motion that has none of its own.
        spare = settings.asf or (skeletons[0] if len(skeletons) == 1 else None)
        return [read(path, replace(settings, asf=None if has_own_asf(path) else spare)) for path in motions]

    def _tell_of(self, actions: list[Any]) -> None:
        notes = {action.name: note_of(action) for action in actions}
        told = [f"{name} ({'; '.join(note.remarks.splitlines())})" for name, note in notes.items()]
        warnings = [f"{name}: {line}" for name, note in notes.items() for line in note.warnings.splitlines()]
        self.tell(f"Imported {', '.join(told)}", warnings)


def add_action(
    clip: Clip, armature: Any, first_frame: float, remarks: list[str], warnings: tuple[str, ...] = ()
) -> Any:
    """A new action that plays a file's clip on an armature with the same joints."""
    rest = Take.at_rest(armature, first_frame)
    fitted, one_build = fitted_to(clip, rest)
    if not one_build:
        warnings = (*warnings, f"{armature.name} has other proportions, so the motion was fitted. Feet may slide.")
    remarks = [f"{clip.duration:.2f} s at {clip.fps:g} fps", *remarks]
    return write_action(fitted, rest, remarks=remarks, warnings=warnings)


class DropHandler(bpy.types.FileHandler):
    bl_idname = "MOTION_OVERLAY_FH_capture"
    bl_label = "Motion Overlay Capture"
    bl_import_operator = ImportMotion.bl_idname
    bl_file_extensions = ".bvh;.amc;.asf"

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return bool(poll_file_object_drop(context))
