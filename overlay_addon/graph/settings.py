"""What the Motion Graph panel holds, on the scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty

from ...core import GraphSettings, MotionError, WalkSettings
from ..bridge import Source, find_source, pointer_to
from ..runtime import (
    RELATIVE,
    GroundPicker,
    action_picker,
    armature_picker,
    curve_picker,
    editing_flag,
    stop_editing,
    wake,
    with_options,
)

VERSION = 1

GOALS = [
    ("random", "Random", "Walk at random for as long as asked"),
    ("target", "To a Target", "Walk to an object, or to the 3D cursor"),
    ("curve", "Along a Curve", "Follow a curve object"),
    ("file", "Along a CSV Path", "Follow the rows of a file: world X and Y in metres"),
]
ARRIVE = "Arrive facing along the target's -Y axis"
MARKERS = "Put a marker on the timeline at each transition"


class ClipEntry(bpy.types.PropertyGroup):
    action: action_picker("action", "An action for the graph. The first one's armature plays the walk")
    action_armature: armature_picker("The armature that the action was made for")


@with_options(GraphSettings, update=wake)
@with_options(WalkSettings, update=wake)
class GraphPanelSettings(GroundPicker, bpy.types.PropertyGroup):
    version: IntProperty(default=VERSION, options={"HIDDEN"})
    clips: CollectionProperty(type=ClipEntry, options={"HIDDEN"})
    index: IntProperty(name="Clip", description="The clip to change or remove", options=set())
    goal: EnumProperty(name="Walk", description="Where to walk", items=GOALS, options=set(), update=stop_editing)
    target: pointer_to(
        bpy.types.Object, name="Target", description="Where to go. The 3D cursor if empty", update=stop_editing
    )
    arrive_facing: BoolProperty(name="Match Facing", description=ARRIVE, options=set())
    curve: curve_picker(update=stop_editing)
    path_file: StringProperty(
        name="File",
        description="A CSV file of world X and Y in metres",
        subtype="FILE_PATH",
        options=RELATIVE,
        update=stop_editing,
    )
    start: pointer_to(
        bpy.types.Object,
        name="Start",
        description="Start here, facing along its -Y axis. If empty, at the armature's origin, facing any way",
    )
    markers: BoolProperty(name="Markers", description=MARKERS, options=set())
    marked: StringProperty(description="The frame and name of each marker that was put on the timeline, a line each")
    summary: StringProperty(description="The figures of the graph built last, a line each")
    warnings: StringProperty(description="Its warnings, a line each")
    image: pointer_to(bpy.types.Image, description="The distance matrix drawn last")
    result: pointer_to(bpy.types.Action, description="The action made last")
    is_editing: editing_flag()

    def sources(self) -> list[Source]:
        sources = [find_source(entry.action, entry.action_armature) for entry in self.clips if entry.action]
        if not sources:
            raise MotionError("The Walks panel has no clips. Add some actions, or a folder.")
        return sources

    def show_clips(self, sources: list[Source]) -> None:
        self.clips.clear()
        for source in sources:
            self.add(source.action, source.armature)

    def add(self, action: Any, armature: Any) -> None:
        entry = self.clips.add()
        entry.action = action
        entry.action_armature = armature or entry.action_armature
        self.index = len(self.clips) - 1

    def chosen_entry(self) -> Any:
        return self.clips[self.index] if 0 <= self.index < len(self.clips) else None


def panel_of(context: Any) -> Any:
    return context.scene.motion_overlay_graph


def no_clips(context: Any) -> str | None:
    return None if any(entry.action for entry in panel_of(context).clips) else "Add some clips to the Walks panel"


CLASSES = [ClipEntry, GraphPanelSettings]
