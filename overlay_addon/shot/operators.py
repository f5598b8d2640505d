"""Making a shot, and adding to its lists."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import EnumProperty
from mathutils import Vector

from ...core import MotionError
from ...core.body import roles_of
from ..bridge import Animation, curve_points, is_in_scene, metres_per_blender_unit, scene_fps, underlying, world_of
from ..character import shown_character
from ..runtime import (
    MakeResult,
    Operator,
    Recipe,
    frame_property,
    ground_name,
    name_property,
    named,
    remove_row,
    show_source,
    wake,
)
from .recipe import EDITOR, recipe_for
from .settings import HANDS, KINDS, panel_of

_WAY = ((0, 0, 0), (0.4, -3, 0), (2.4, -5.2, 0))  # metres from the character, of a curve to begin with
_LASTS = 3.0  # seconds, of a new action or look
_MARK_SIZE = 0.25  # metres


def character_of(context: Any) -> Any:
    return panel_of(context).character or shown_character(context)


def _added(scene: Any, name: str, data: Any, location: Any) -> Any:
    thing = bpy.data.objects.new(name, data)
    thing.location = location
    scene.collection.objects.link(thing)
    return thing


class MakeShot(MakeResult):
    """What a script leaves out comes from the panel, which then edits the shot."""

    bl_idname = "motion_overlay.shot"
    bl_label = "Make Shot"
    bl_description = "Make an action in which the character stands, follows the curve or the marks, and stops on time"

    character: name_property("Character", "The name of the character's armature")
    curve: name_property("Curve", "The name of the curve to follow")
    face: name_property("Face", "The name of an object to face at the end")
    ground: ground_name()
    depart: frame_property("Depart", "The frame on which the first foot lifts")
    arrive: frame_property("Arrive", "The frame on which the last foot lands")

    def recipe(self, context: Any) -> Recipe:
        panel, given = panel_of(context), self.properties.is_property_set
        character = named("objects", self.character) or character_of(context)
        if not character or character.type != "ARMATURE":
            raise MotionError("Pick the character's armature, or select it.")
        is_shown = panel.character in (None, character)
        curve = named("objects", self.curve) or (panel.curve if is_shown else None)
        if not curve and not (is_shown and any(beat.kind == "mark" and beat.target for beat in panel.beats)):
            selected = (thing for thing in context.view_layer.objects.selected if thing.type == "CURVE")
            curve = next(selected, None) or _new_curve(context.scene, character)
        changes = {kind: {"frame": getattr(self, kind)} if given(kind) else {} for kind in ("depart", "arrive")}
        changes["arrive"] |= {"face": named("objects", self.face)} if self.face else {}
        return recipe_for(panel, character, curve, changes, self.ground)

    def made(self, context: Any, action: Any) -> None:
        panel = panel_of(context)
        EDITOR.begin(context.scene, action)
        panel.beat = [beat.kind for beat in panel.beats].index("arrive")
        wake()


def _new_curve(scene: Any, character: Any) -> Any:
    curve: Any = bpy.data.curves.new(f"{character.name} Route", "CURVE")
    curve.dimensions, spline = "3D", curve.splines.new("BEZIER")
    spline.bezier_points.add(len(_WAY) - 1)
    for point, place in zip(spline.bezier_points, _WAY, strict=True):
        point.co = Vector(place) / metres_per_blender_unit()
        point.handle_left_type = point.handle_right_type = "AUTO"
    return _added(scene, curve.name, curve, world_of(character).translation)


class AddBeat(Operator):
    bl_idname = "motion_overlay.add_beat"
    bl_label = "Add Beat"
    bl_description = "Add a mark, an action, a look or a reach to the shot, at the current frame"

    kind: EnumProperty(name="Kind", description="What happens", items=KINDS[2:], default="action")
    frame: frame_property("Frame", "The frame on which it happens, or begins. A mark has none unless given")
    last: frame_property("End", "The frame by which an action or a look has ended")
    wait: frame_property("Wait", "The frames for which the character stands on a mark")
    target: name_property("Object", "The name of the object that gives the place. A new one unless given")
    action: name_property("Action", "The name of the action")
    parts: name_property("Parts", "What the action moves")
    hand: EnumProperty(name="Hand", description="The hand that reaches", items=HANDS, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(f"Add {label}: {text}" for kind, label, text, *_ in KINDS if kind == properties.kind)

    def run(self, context: Any) -> None:
        scene, panel, given = context.scene, panel_of(context), self.properties.is_property_set
        target, action = named("objects", self.target), named("actions", self.action)
        frame = self.frame if given("frame") else max(scene.frame_current, scene.frame_start)
        if self.kind == "look":
            target = target or scene.camera
        if not target and self.kind != "action":
            target = _added(scene, self.kind.title(), None, _place_for(self.kind, context))
            target.empty_display_size = _MARK_SIZE / metres_per_blender_unit()
        # It plays no part until it has its object or action, so those come last.
        beat = panel.beats.add()
        beat.kind, beat.timed, beat.hand, beat.wait = self.kind, given("frame"), self.hand, self.wait
        beat.frame, beat.reached, beat.parts = frame, frame, self.parts or beat.parts
        beat.last = self.last if given("last") else frame + round(_LASTS * scene_fps())
        panel.beat = len(panel.beats) - 1
        beat.target, beat.action = (None, action) if self.kind == "action" else (target, None)


def _place_for(kind: str, context: Any) -> Any:
    """A mark goes halfway along the curve, and a reach before the character. Otherwise it goes to the 3D cursor."""
    curve = panel_of(context).curve
    if kind == "mark" and is_in_scene(curve) and len(points := curve_points(curve)):
        return points[len(points) // 2] / metres_per_blender_unit()
    if kind == "reach" and (before := _before(character_of(context))):
        return before
    return context.scene.cursor.location


def _before(character: Any) -> Any:
    """A place within easy reach of the character as it now stands, if its bones are known."""
    with suppress(MotionError):
        if character:
            roles, names = roles_of(rest := Animation.at_rest(character, 1).clip), rest.skeleton.names
            bones = (character.pose.bones.get(names[arm.shoulder]) for arm in roles.arms)
            left, right = (character.matrix_world @ bone.head for bone in bones)
            return right + (left - right).cross(Vector((0, 0, 1))) - Vector((0, 0, (left - right).length / 2))
    return None


class RemoveBeat(Operator):
    bl_idname = "motion_overlay.remove_beat"
    bl_label = "Remove Beat"
    bl_description = "Take the chosen beat out of the shot. Its object stays in the scene"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        beat = panel_of(context).chosen_beat()
        if not beat or beat.kind in ("depart", "arrive"):
            return "Choose a mark, an action, a look or a reach in the list"
        return super().obstacle(context)

    def run(self, context: Any) -> None:
        panel = panel_of(context)
        remove_row(panel.beats, panel.beat)
        panel.beat = min(panel.beat, len(panel.beats) - 1)
        wake()


class AddClip(Operator):
    bl_idname = "motion_overlay.add_shot_clip"
    bl_label = "Add Clip"
    bl_description = "Add a walk, run, start, stop, turn or idle for the shot to use in place of the built-in ones"

    action: name_property("Action", "The name of the action")

    def run(self, context: Any) -> None:
        panel, action = panel_of(context), named("actions", self.action)
        panel.clip = len(panel.clips)
        panel.clips.add().action = action


class TakeGraphClips(Operator):
    bl_idname = "motion_overlay.take_graph_clips"
    bl_label = "Use the Clips of Walks"
    bl_description = "Use the clips of the Walks panel, which can add a whole folder or armature at once"

    def run(self, context: Any) -> None:
        panel, sources = panel_of(context), context.scene.motion_overlay_graph.sources()
        was_editing, panel.is_editing = panel.is_editing, False
        panel.clips.clear()
        for source in sources:
            show_source(panel.clips.add(), "action", source)
        panel.is_editing = was_editing
        wake()


class RemoveClip(Operator):
    bl_idname = "motion_overlay.remove_shot_clip"
    bl_label = "Remove Clip"
    bl_description = "Take the chosen clip off the list"

    def run(self, context: Any) -> None:
        panel = panel_of(context)
        remove_row(panel.clips, max(panel.clip, 0))
        panel.clip = min(panel.clip, len(panel.clips) - 1)
        wake()


def follow_selection(scene: Any) -> bool:
    """When the user takes hold of the curve or a mark of another character's shot, the panel turns to that shot."""
    active, edited = bpy.context.view_layer.objects.active, EDITOR.edited(scene)

    def uses_it(action: Any) -> bool:
        return EDITOR.maker.made(action) and any(
            each.object == active for each in action.motion_overlay_recipe.landmarks
        )

    if (
        active
        and edited
        and active != scene.motion_overlay_shot.curve
        and active.type in ("CURVE", "EMPTY")
        and not uses_it(edited)
    ):
        shots = (underlying(thing)[0] for thing in scene.objects if thing.type == "ARMATURE")
        if other := next(filter(uses_it, shots), None):
            with suppress(MotionError):  # its own panel tells why, once its character is selected
                EDITOR.begin(scene, other)
    return False


CLASSES = [MakeShot, AddBeat, RemoveBeat, AddClip, TakeGraphClips, RemoveClip]
