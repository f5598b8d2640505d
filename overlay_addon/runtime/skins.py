"""A character's skin, measured once for as long as its meshes stay as they are."""

from typing import Any

import bpy

from ...core.body import Skin, with_roles_if_any
from ...core.motion import content_key
from ..bridge import Animation, Source, coordinates, meshes_on, skin_of, source_key
from .jobs import CACHE


def skin_on(armature: Any) -> Skin | None:
    """None for an armature without meshes."""
    scene = bpy.context.scene
    if not (meshes := meshes_on(armature, scene)):
        return None
    shapes = [(thing.parent_bone, thing.vertex_groups.keys(), coordinates(thing.data.vertices)) for thing in meshes]
    key = content_key("skin", source_key(Source(armature)), shapes)
    return CACHE.get(key, lambda: _without_feet(Animation.at_rest(armature, scene.frame_start), scene))


def _without_feet(rest: Animation, scene: Any) -> Skin | None:
    """No result depends on their shape, so none goes out of date as a mannequin's are set for another action."""
    skin, skeleton = skin_of(rest, scene), with_roles_if_any(rest.clip).skeleton
    feet = {joint for leg in (skeleton.roles.legs if skeleton.roles else ()) for joint in skeleton.subtree(leg.ankle)}
    return skin and {joint: points for joint, points in skin.items() if joint not in feet}
