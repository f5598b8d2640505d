"""What the Paths panel holds, on the scene."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...core import MotionError
from ...core.paths import METHODS
from ..bridge import is_in_scene, pointer_to
from ..runtime import active_armature, wake

VERSION = 1

MOTIONS = {"keyed": ("Keyed Motion", "The action as it is"), **METHODS}
KINDS = [
    ("joint", "Joints", "The head of each bone", "BONE_DATA", 0),
    ("end", "End Effectors", "The tip of each chain of bones", "HANDLE_VECTOR", 1),
    ("marker", "Markers", "Points fixed to bones", "EMPTY_AXIS", 2),
]
_COLOURS = {
    "keyed": (1.0, 0.62, 0.03),
    "euler": (0.9, 0.04, 0.08),
    "slerp": (0.03, 0.62, 0.15),
    "expmap": (0.04, 0.25, 1.0),
}


def _announce(holder: Any, context: Any) -> None:
    """A script's change to a property reaches no handler unless it is tagged."""
    holder.id_data.update_tag()


_DRAWN: dict[str, Any] = {"options": set(), "update": _announce}


class Point(bpy.types.PropertyGroup):
    kind: EnumProperty(items=KINDS, options={"HIDDEN"})
    target: StringProperty(description="The name of its bone, or of a marker's object", options={"HIDDEN"})
    show: BoolProperty(name="Show Path", description="Draw this point's path. Drag to tick many", **_DRAWN)


def _motion_group(motion: str) -> Any:
    label, description = MOTIONS[motion]
    properties = {
        "show": BoolProperty(name=label, description=description, default=motion == "keyed", **_DRAWN),
        "colour": FloatVectorProperty(
            name="Colour",
            description="The colour of this skeleton and its paths",
            subtype="COLOR",
            min=0,
            max=1,
            default=_COLOURS[motion],
            **_DRAWN,
        ),
        "figure": StringProperty(description="Its distance from the keyed motion, in words"),
    }
    return type(f"{motion.title()}Look", (bpy.types.PropertyGroup,), {"__annotations__": properties})


_LOOKS = {motion: _motion_group(motion) for motion in MOTIONS}


def _is_armature(settings: Any, thing: Any) -> bool:
    return bool(thing.type == "ARMATURE")


class PathSettings(bpy.types.PropertyGroup):
    version: IntProperty(default=VERSION, options={"HIDDEN"})
    armature: pointer_to(
        bpy.types.Object,
        name="Armature",
        description="The armature whose paths are drawn. Clear it to remove them",
        poll=_is_armature,
        update=wake,
    )
    points: CollectionProperty(type=Point, options={"HIDDEN"})
    active_point: IntProperty(name="Point", description="A joint, an end effector or a marker", options=set())
    keyed: PointerProperty(type=_LOOKS["keyed"])
    euler: PointerProperty(type=_LOOKS["euler"])
    slerp: PointerProperty(type=_LOOKS["slerp"])
    expmap: PointerProperty(type=_LOOKS["expmap"])
    skeletons: BoolProperty(
        name="Skeletons", description="Draw a skeleton for each motion, as well as paths", default=True, **_DRAWN
    )
    in_front: BoolProperty(name="In Front", description="Show paths and skeletons through the body", **_DRAWN)
    thickness: FloatProperty(
        name="Thickness",
        description="The width of a path. Skeletons are twice as thick",
        default=0.012,
        min=1e-5,
        soft_max=0.1,
        step=0.1,
        precision=3,
        unit="LENGTH",
        **_DRAWN,
    )
    drawn: StringProperty(description="A digest of all that the paths were computed from", options={"HIDDEN"})
    summary: StringProperty(description="What the paths show", options={"HIDDEN"})
    problem: StringProperty(description="Why there are no paths", options={"HIDDEN"})


def frame_range(scene: Any) -> tuple[int, int]:
    if scene.use_preview_range:
        return scene.frame_preview_start, scene.frame_preview_end
    return scene.frame_start, scene.frame_end


def chosen_armature(context: Any) -> Any:
    """The panel's armature, or else the active one. None without."""
    picked = context.scene.motion_overlay_paths.armature
    return picked if is_in_scene(picked) else active_armature(context)


def needed_armature(context: Any, named: Any) -> Any:
    armature = named or chosen_armature(context)
    if armature is None:
        raise MotionError("No armature is active. Select one, or pick it under Joint Paths and Markers.")
    if armature.type != "ARMATURE":
        raise MotionError(f"{armature.name} is not an armature.")
    return armature


CLASSES = [Point, *_LOOKS.values(), PathSettings]
