"""An action to a capture file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...core import MotionError, WriteSettings, write
from ..bridge import Source, find_source, read_take, with_file_names
from ..interface import Operator, named
from ..properties import values_of, with_options

_FORMATS = [
    (".bvh", "BVH", "One Biovision file"),
    (".amc", "ASF/AMC", "An Acclaim motion, with its skeleton beside it"),
]


@with_options(WriteSettings)
class ExportMotion(Operator):
    bl_idname = "motion_overlay.export_motion"
    bl_label = "Export Action"
    bl_description = "Write the active armature's action as BVH or ASF/AMC"
    bl_options = {"PRESET"}

    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.bvh;*.amc", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    format: EnumProperty(name="Format", description="The format, for a file name that does not say", items=_FORMATS)
    action: StringProperty(name="Action", description="The action to write", options={"SKIP_SAVE"})
    armature: StringProperty(name="Armature", description="The armature that plays it", options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        try:
            self.action = self._source(context).action.name
        except MotionError as fault:
            self.report({"ERROR"}, str(fault))
            return {"CANCELLED"}
        self.filepath = bpy.path.clean_name(self.action) + self.format
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Keeps the name in the file browser in step with the format."""
        path = Path(self.filepath)
        if path.suffix.lower() in (".bvh", ".amc") and path.suffix.lower() != self.format:
            self.filepath = str(path.with_suffix(self.format))
            return True
        return False

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop_search(self, "action", bpy.data, "actions")
        for name in ("format", "fps", "out_scale", "out_up"):
            layout.prop(self, name)

    def run(self, context: Any) -> None:
        if not self.filepath:
            raise MotionError("No file name was given.")
        source, path = self._source(context), Path(bpy.path.abspath(self.filepath))
        clip = with_file_names(read_take(source).clip, source.armature)
        path = path if path.suffix.lower() in (".bvh", ".amc") else path.with_name(path.name + self.format)
        files = write(clip, path, WriteSettings(**values_of(self, WriteSettings)))
        self.tell(f"Wrote {' and '.join(file.name for file in files)}")

    def _source(self, context: Any) -> Source:
        armature = named("objects", self.armature)
        if self.action:
            return find_source(named("actions", self.action), armature)
        armature = armature or context.view_layer.objects.active
        if not (armature and armature.type == "ARMATURE"):
            raise MotionError("No armature is active. Select the one whose action is to be written.")
        if not (armature.animation_data and armature.animation_data.action):
            raise MotionError(f"{armature.name} has no action to write.")
        return find_source(armature.animation_data.action, armature)
