"""Fit to Ground, Look At and Reach, on any action."""

import math
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, IntProperty

from ...core import Ground, LookSettings, MotionError, ReachSettings, fit_to_ground, look_at, reach_for
from ...core.motion import Array, Result, Settings, content_key
from ..bridge import Animation, Output, is_in_scene, pointer_to, timeline_of
from ..runtime import (
    Editor,
    GroundPicker,
    Maker,
    MakeResult,
    Recipe,
    action_picker,
    armature_picker,
    editing_flag,
    frame_property,
    given_values,
    ground_in,
    ground_name,
    name_property,
    named,
    picked_ground,
    picked_source,
    show,
    show_ground,
    show_source,
    stop_editing,
    values_of,
    wake,
    with_options,
)
from .staging import followed

VERSION = 1
PANEL = "motion_overlay_adjust"
_KINDS = [
    ("fit-to-ground", "Ground", "Stand the action's steps on meshes"),
    ("look-at", "Look", "Turn head, neck and chest to an object"),
    ("reach", "Reach", "Bring a hand to an object on a frame"),
]


@with_options(LookSettings, update=wake, moments={"start": "source", "end": "source"})
@with_options(ReachSettings, update=wake, moments={"time": "source"})
class AdjustPanelSettings(GroundPicker, bpy.types.PropertyGroup):
    version: IntProperty(default=VERSION, options={"HIDDEN"})
    kind: EnumProperty(name="Adjust", description="What to change", items=_KINDS, options=set(), update=stop_editing)
    source: action_picker("source", "The action to adjust. It may be a result of this panel", stop_editing)
    source_armature: armature_picker("The armature that plays the action, and will play the result")
    target: pointer_to(bpy.types.Object, name="Target", description="The object to look at, or to reach", update=wake)
    result: pointer_to(bpy.types.Action, description="The action made last")
    is_editing: editing_flag()


def _output(result: Result, like: Animation, suffix: str) -> Output:
    return Output(replace(result, clip=replace(result.clip, name=f"{like.clip.name}_{suffix}")), like)


def _ground(recipe: Recipe) -> Ground:
    if not (ground := ground_in(recipe.extras)):
        raise MotionError("No ground is picked. Pick a mesh, or a collection of them.")
    return ground


def _target_at(recipe: Recipe, frames: Array) -> Array:
    if not (target := recipe.extras["target"]):
        raise MotionError("No target is picked.")
    if not is_in_scene(target):
        raise MotionError(f"The target, {target.name}, is not in this scene. Pick another in the panel.")
    return followed(target, frames, recipe.sources[0].armature)[:, :3, 3]


def _sights(recipe: Recipe) -> tuple[Array, Array]:
    """The action's frames, and where the target is on each."""
    line = timeline_of(recipe.sources[0].action, recipe.sources[0].armature)
    frames = np.arange(math.floor(line.first), math.ceil(line.last) + 1)
    return frames, _target_at(recipe, frames)


def _place(recipe: Recipe) -> Array:
    line = timeline_of(recipe.sources[0].action, recipe.sources[0].armature)
    return _target_at(recipe, np.array([line.frame_at(recipe.settings.time)]))[0]


def _fit(animations: list[Animation], settings: Settings, ground: Ground, _: Any) -> Output:
    return _output(fit_to_ground(animations[0].clip, ground), animations[0], "grounded")


def _look(animations: list[Animation], settings: LookSettings, sights: tuple[Array, Array], _: Any) -> Output:
    (like,), (frames, places) = animations, sights
    places = np.column_stack([np.interp(like.frames, frames, axis) for axis in places.T])
    return _output(look_at(like.clip, places, settings), like, "looking")


def _reach(animations: list[Animation], settings: ReachSettings, place: Array, _: Any) -> Output:
    return _output(reach_for(animations[0].clip, place, settings), animations[0], "reaching")


FIT = Maker("fit-to-ground", Settings, _fit, _ground, panel=PANEL)
LOOK = Maker("look-at", LookSettings, _look, _sights, panel=PANEL)
REACH = Maker("reach", ReachSettings, _reach, _place, panel=PANEL)


def _recipe(maker: Maker, panel: Any, operator: Any = None) -> Recipe:
    """What the panel holds, or in its place what a script has given the operator."""
    given = {name: getattr(operator, name) for name in operator.properties.keys()} if operator else {}  # noqa: SIM118
    source = picked_source(panel, "source", given.get("source", ""), given.get("armature", ""), "No action is picked.")
    line, options = timeline_of(source.action, source.armature), given_values(operator, maker.settings)
    options |= {
        name: line.second_at(given[key]) for name in ("start", "end", "time") if (key := f"{name}_frame") in given
    }
    if maker is FIT:
        picked = picked_ground(panel, given.get("ground", ""))
    else:
        picked = {"target": named("objects", given.get("target", "")) or panel.target}
    recipe = maker.recipe([source], maker.settings(**values_of(panel, maker.settings) | options), **picked)
    # With this, an object that has moved is a change of the panel, which refills the result.
    return replace(recipe, extras={**picked, "scene": content_key(maker.survey(recipe))})


def _adopt(panel: Any, recipe: Recipe) -> None:
    panel.kind = recipe.kind
    show_source(panel, "source", recipe.sources[0])
    show(panel, recipe.settings)
    if recipe.kind == FIT.kind:
        show_ground(panel, recipe.extras)
    else:
        panel.target = recipe.extras["target"]


Editor(FIT, lambda panel: _recipe(FIT, panel), _adopt)
Editor(LOOK, lambda panel: _recipe(LOOK, panel), _adopt)
Editor(REACH, lambda panel: _recipe(REACH, panel), _adopt)


class _Adjust(MakeResult):
    source: name_property("Action", "The name of the action")
    armature: name_property("Armature", "The name of the armature that plays it, if that is not clear")
    maker = FIT

    def recipe(self, context: Any) -> Recipe:
        return _recipe(self.maker, getattr(context.scene, PANEL), self)


class FitToGround(_Adjust):
    bl_idname = "motion_overlay.fit_to_ground"
    bl_label = "Fit to Ground"
    bl_description = "Make a new action in which feet and hips follow slopes, kerbs and stairs"

    ground: ground_name()


@with_options(LookSettings, remember=False)
class LookAt(_Adjust):
    bl_idname = "motion_overlay.look_at"
    bl_label = "Look At"
    bl_description = "Make a new action in which head, neck and chest turn to an object, moving or not"
    maker = LOOK

    target: name_property("Target", "The name of the object to look at")
    start_frame: frame_property("Start Frame", "The frame on which the head begins to turn")
    end_frame: frame_property("End Frame", "The frame by which it has turned back")


@with_options(ReachSettings, remember=False)
class Reach(_Adjust):
    bl_idname = "motion_overlay.reach"
    bl_label = "Reach"
    bl_description = "Make a new action in which a wrist is at an object on a frame"
    maker = REACH

    target: name_property("Target", "The name of the object to reach")
    time_frame: frame_property("Frame", "The frame on which the wrist is there")


CLASSES = [AdjustPanelSettings, FitToGround, LookAt, Reach]
