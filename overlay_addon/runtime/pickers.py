"""Picking an action, and with it the armature that it is for. A picker `x` has a companion property `x_armature`."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ...core import MotionError
from ..bridge import Source, armature_of, find_source, is_in_scene, layers_of, pointer_to
from .interface import labelled, named


def action_picker(name: str, description: str, changed: Callable[[Any, Any], None] | None = None) -> Any:
    def update(holder: Any, context: Any) -> None:
        action = getattr(holder, name)
        setattr(holder, f"{name}_armature", action and armature_of(action))
        if changed:
            changed(holder, context)

    return pointer_to(bpy.types.Action, name=name.replace("_", " ").title(), description=description, update=update)


def armature_picker(description: str) -> Any:
    return pointer_to(bpy.types.Object, name="Armature", description=description, poll=_is_armature)


def _is_armature(holder: Any, thing: Any) -> bool:
    return thing.type == "ARMATURE" and bool(thing.users_scene)


def curve_picker(**more: Any) -> Any:
    return pointer_to(bpy.types.Object, name="Curve", description="The curve to follow", poll=_is_curve, **more)


def _is_curve(holder: Any, thing: Any) -> bool:
    return bool(thing.type == "CURVE")


def active_armature(context: Any) -> Any:
    """The active object if it is one, or else the one that it is bound to or hangs on. None without."""
    active = context.view_layer.objects.active
    near = [active, active.find_armature(), active.parent] if active else []
    return next((thing for thing in near if is_in_scene(thing) and thing.type == "ARMATURE"), None)


def frame_property(label: str, description: str) -> Any:
    """How a script gives an operator a frame."""
    return IntProperty(name=label, description=description, options={"SKIP_SAVE"})


def name_property(label: str, description: str) -> Any:
    """How a script gives an operator a data-block."""
    return StringProperty(name=label, description=description, options={"SKIP_SAVE"})


def picked_source(holder: Any, name: str, action_name: str, armature_name: str, missing: str) -> Source:
    """What a script has named, or else what the picker holds."""
    action, armature = named("actions", action_name), named("objects", armature_name)
    if action is None:
        action, armature = getattr(holder, name), armature or getattr(holder, f"{name}_armature")
    if action is None:
        raise MotionError(missing)
    return find_source(action, armature)


def draw_picker(layout: Any, holder: Any, name: str, label: str) -> None:
    column, active = layout.column(align=True), bpy.context.view_layer.objects.active
    column.label(text=label)
    row = column.row(align=True)
    row.prop(holder, name, text="")
    if active and active.type == "ARMATURE" and any(layer.strip for layer in layers_of(active)):
        row.operator("motion_overlay.flatten_layers", text="", icon="NLA").picker = holder.path_from_id(name)
    if getattr(holder, name) and not is_in_scene(getattr(holder, f"{name}_armature")):
        labelled(layout, holder, f"{name}_armature", "Which armature is it for?")


def show_source(holder: Any, name: str, source: Source | None) -> None:
    """The reverse of `picked_source`."""
    if getattr(holder, name) != (action := source and source.action):
        setattr(holder, name, action)
    setattr(holder, f"{name}_armature", source and source.armature)
