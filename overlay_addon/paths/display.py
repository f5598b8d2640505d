"""Bringing the list, the paths and the skeletons into line with the scene."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core import Clip, MotionError
from ...core.formats.markers import Marker
from ...core.motion.skeleton import unique_names
from ...core.paths.interpolation import METHODS, Interpolation, InterpolationSettings, interpolate, stick_figure
from ..bridge import Take, read_take
from ..bridge.points import end_marker, marker_on, place_on_bone, with_rotation_orders
from ..bridge.rig import metres_per_blender_unit
from ..bridge.spans import playing_source, take_within, turned_with_object
from ..bridge.stored import check_version
from . import shapes
from .markers import markers_of
from .settings import MOTIONS, VERSION, frame_range

_ROLE = "motion_overlay_paths"
"""The custom property that tells what one of our objects shows, and marks their collection."""


def take_in_range(scene: Any, armature: Any) -> Take:
    take = read_take(playing_source(armature), lead_in=True, needs_roles=False)
    return take_within(with_rotation_orders(take), *frame_range(scene))


def interpolated(take: Take, settings: InterpolationSettings) -> Interpolation:
    result = interpolate(turned_with_object(take.clip, take, undo=True), settings)
    return replace(result, clip=turned_with_object(result.clip, take))


def points_of(armature: Any) -> list[tuple[str, str, str]]:
    """The name, kind and target of each marker, end effector and joint."""
    bones = armature.data.bones
    entries = [(name, "marker", thing.name) for name, thing in markers_of(armature).items()]
    entries += [(f"{bone.name} End", "end", bone.name) for bone in bones if not bone.children]
    entries += [(bone.name, "joint", bone.name) for bone in bones]
    names = unique_names(name for name, _, _ in entries[::-1])[::-1]  # so that a joint keeps its name
    return [(name, kind, target) for name, (_, kind, target) in zip(names, entries, strict=True)]


def list_points(settings: Any) -> None:
    """Make the list that of the armature, and keep its ticks."""
    wanted = points_of(settings.armature) if settings.armature else []
    if wanted != [(point.name, point.kind, point.target) for point in settings.points]:
        ticked = {(point.kind, point.target) for point in settings.points if point.show}
        settings.points.clear()
        for name, kind, target in wanted:
            point = settings.points.add()
            point.name, point.kind, point.target, point.show = name, kind, target, (kind, target) in ticked


def redraw(scene: Any) -> None:
    """Compute and draw all that the panel asks for. What stands in the way is told in the panel."""
    settings, kept = scene.motion_overlay_paths, list[Any]()
    settings.summary = settings.problem = ""
    for method in METHODS:
        getattr(settings, method).figure = ""
    try:
        check_version(settings.version, VERSION, scene.name)
        settings.version = VERSION
        list_points(settings)
        if settings.armature:
            kept = _draw(scene, take_in_range(scene, settings.armature))
    except MotionError as fault:
        settings.problem = str(fault)
    if group := _collection(scene):
        shapes.discard([thing for thing in group.objects if _ROLE in thing and thing not in kept])
        if not (group.objects or group.children):
            bpy.data.collections.remove(group)


def _draw(scene: Any, take: Take) -> list[Any]:
    settings, clips = scene.motion_overlay_paths, {"keyed": take.clip}
    settings.summary = f"{take.clip.name}, frames {take.frames[0]:.0f} to {take.frames[-1]:.0f}"
    if len(take.clip) > 1:
        for method in METHODS:
            result = interpolated(take, InterpolationSettings(method=method))
            clips[method], getattr(settings, method).figure = result.clip, result.figures[0]
    elif any(getattr(settings, method).show for method in METHODS):
        settings.problem = "Interpolation needs a range of two frames or more."
    markers = [_marker(take, point) for point in settings.points if point.show]
    shown = {motion: clip for motion, clip in clips.items() if getattr(settings, motion).show}
    return [thing for motion, clip in shown.items() for thing in _draw_motion(scene, motion, clip, take, markers)]


def _marker(take: Take, point: Any) -> Marker:
    if point.kind == "marker":
        thing = bpy.data.objects[point.target]
        return marker_on(take, point.name, thing.parent_bone, place_on_bone(thing))
    if point.kind == "end":
        return end_marker(take, point.name, point.target)
    return Marker(point.name, point.target, np.zeros(3))


def _draw_motion(scene: Any, motion: str, clip: Clip, take: Take, markers: list[Marker]) -> list[Any]:
    settings, unit, things = scene.motion_overlay_paths, metres_per_blender_unit(), []
    if markers:
        things.append(_object(scene, motion, "Paths"))
        shapes.set_tubes(things[-1].data, [marker.path(clip) / unit for marker in markers], settings.thickness / 2)
    if settings.skeletons:
        frames = np.arange(np.floor(take.frames[0] + 1e-3), np.ceil(take.frames[-1] - 1e-3) + 1)
        poses = clip.sample(np.interp(frames, take.frames, clip.times))
        things.append(_object(scene, motion, "Skeleton"))
        shapes.set_sticks(things[-1], stick_figure(poses) / unit, frames, settings.thickness)
    colour = tuple(getattr(settings, motion).colour)
    for thing in things:
        thing.color, thing.show_in_front = (*colour, 1), settings.in_front
        for material in filter(None, thing.data.materials):
            shapes.paint(material, colour)
    return things


def _collection(scene: Any) -> Any:
    return next((group for group in scene.collection.children_recursive if _ROLE in group), None)


def _object(scene: Any, motion: str, part: str) -> Any:
    """The object that shows this part of this motion. It is made once, so that it keeps the user's changes."""
    role, name = f"{motion} {part}".lower(), f"{MOTIONS[motion][0]} {part}"
    if (group := _collection(scene)) is None:
        group = bpy.data.collections.new("Motion Paths")
        group[_ROLE] = VERSION
        scene.collection.children.link(group)
    for thing in group.objects:
        if thing.get(_ROLE, {}).get("role") == role and (part == "Paths" or thing.modifiers):
            return thing
    material = bpy.data.materials.new(name)
    if part == "Paths":
        thing = bpy.data.objects.new(name, shapes.new_curve(name, material))
    else:
        thing = shapes.new_figure(name, material)
    thing[_ROLE], thing.hide_select = {"version": VERSION, "role": role}, True
    group.objects.link(thing)
    return thing
