"""Putting armatures on a stage in the user's scene, and taking it away."""

from typing import Any

import bpy
import numpy as np

from ...core import Ground, MotionError
from ...core.body import with_roles_if_any
from ...core.matching import size_of
from ...core.motion import UP, Array
from ...core.preview import Skin, ground_under, mannequin, opening_heading, some_frames, travel
from ..bridge import (
    Animation,
    bind,
    check_version,
    find_source,
    key_path,
    meshes_on,
    metres_per_blender_unit,
    playing,
    playing_source,
    read_played,
    remove_objects,
)
from . import scenery

VERSION = 1
WOOD = (0.8, 0.47, 0.2)
_KEY = "motion_overlay_stage"
_LENS, _DISTANCE = 50.0, 3.6  # millimetres; body heights
_ASIDE, _PITCH = np.radians(35), np.radians(10)
_FLOOR_MARGIN = 15.0  # metres


def part_of(block: Any) -> str | None:
    """The part of a stage that an object or collection is, whatever it has been renamed to."""
    return block[_KEY]["part"] if _KEY in block else None


def own_meshes(armature: Any, scene: Any) -> list[Any]:
    return [thing for thing in meshes_on(armature, scene) if not part_of(thing)]


def helpers_of(animation: Animation) -> list[int]:
    return [joint for joint, bone in enumerate(animation.rig.bones) if not bone.use_deform]


def parts(scene: Any, part: str | None = None) -> list[Any]:
    """The scene's objects that are this part of the stage, or any part."""
    return [thing for thing in scene.objects if part_of(thing) and part in (None, part_of(thing))]


def followed(scene: Any) -> tuple[Any, str | None]:
    """The armature, and the name of the action, that the camera was last set to follow; None for what there is not."""
    noted: Any = next((rig[_KEY] for rig in parts(scene, "Camera Rig")), {})
    return noted.get("armature"), noted.get("action")


def set_stage(scene: Any, armature: Any, others: list[Any], colour: scenery.Colour = WOOD) -> list[str]:
    """Mannequins for those that have no mesh, a floor, light, and a camera that follows the star. Returns warnings.

    What is there from an earlier call is refitted, and keeps its materials, lens and light.
    """
    for thing in parts(scene):
        check_version(thing[_KEY]["version"], VERSION, thing.name)
    animations = [_take(armature, scene) for armature in (armature, *others)]
    skins = [mannequin(animation.clip, helpers_of(animation)) for animation in animations]
    warnings = [
        line
        for animation, skin in zip(animations, skins, strict=True)
        for line in _dress(scene, animation, skin, colour)
    ]

    clip = with_roles_if_any(animations[0].clip)
    ground, size, unit, way = ground_under(clip, skins[0]), size_of(clip), metres_per_blender_unit(), travel(clip)
    way[:, 2] = ground.height(way)
    top = max(skins[0].posed(clip, frame)[:, 2].max() - way[frame, 2] for frame in some_frames(len(clip)))
    height = max(top, 1.2 * size, *(max(thing.dimensions) * unit for thing in own_meshes(armature, scene)))
    covered = np.vstack([way, *(animation.clip.positions[:, 0] for animation in animations)])[:, :2]
    _lay_floor(scene, covered / unit, Ground(ground.slope, ground.level / unit), size / unit)

    turn = opening_heading(clip) + _ASIDE
    if not parts(scene, "Key Light") + parts(scene, "Fill Light"):
        for name, sun in scenery.suns(turn).items():
            sun.location.z = (way[0, 2] + 3 * height) / unit
            _add(scene, sun, name)
    _follow(scene, animations[0], way + UP * height / 2, turn, height / unit)
    if not animations[0].source:
        warnings.append(f"{armature.name} has no active action, so the camera is tied to its hips, without smoothing.")
    return warnings


def dress(scene: Any, armature: Any) -> None:
    """A mannequin alone, without floor, light or camera."""
    animation = _take(armature, scene)
    _dress(scene, animation, mannequin(animation.clip, helpers_of(animation)), WOOD)


def clear_stage(scene: Any) -> None:
    homes = [child for child in scene.collection.children_recursive if part_of(child)]
    remove_objects(parts(scene))
    bpy.data.batch_remove([child for child in homes if not (child.objects or child.children)])


def _take(armature: Any, scene: Any) -> Animation:
    try:
        source = playing_source(armature)
        source = source if source.stack else find_source(source.action, armature)
    except MotionError:  # it plays nothing that moves a bone
        source = None
    return read_played(source, until=scene.frame_end) if source else Animation.at_rest(armature, scene.frame_start)


def _dress(scene: Any, animation: Animation, skin: Skin, colour: scenery.Colour) -> list[str]:
    armature = animation.rig.armature
    worn = [thing for thing in parts(scene, "Mannequin") if thing.parent == armature]
    if own_meshes(armature, scene):
        remove_objects(worn)
        return []
    name = f"{armature.name} Mannequin"
    materials = list(worn[0].data.materials) if worn else scenery.body_materials(name, colour)
    thing = bpy.data.objects.new(name, scenery.skin_mesh(name, skin, materials))
    bind(thing, animation, skin.vertices, skin.weights)
    _replace(scene, worn, thing, "Mannequin", name)

    idle = [animation.rig.bones[joint] for joint in helpers_of(animation) if skin.weights[:, joint].any()]
    if idle and armature.data.library:
        return [f"Parts of the mannequin will not move: the linked {armature.name} has Deform off on their bones."]
    for bone in idle:
        bone.use_deform = True
    return [f"Turned Deform on for {len(idle)} bones of {armature.name}, which the mannequin needs."] if idle else []


def _lay_floor(scene: Any, covered: Array, ground: Ground, size: float) -> None:
    old = parts(scene, "Floor")
    materials = list(old[0].data.materials) if old else []
    materials = materials or [scenery.material("Floor Tile", colour, roughness=0.9) for colour in scenery.TILE_COLOURS]
    margin = _FLOOR_MARGIN * size
    tiles = scenery.chequered_floor(covered.min(0) - margin, covered.max(0) + margin, scenery.TILE * size, materials)
    floor = bpy.data.objects.new("Floor", tiles)
    floor.location.z, floor.hide_select, floor.display.show_shadows = ground.level, True, False
    floor.rotation_euler = (ground.slope[1], -ground.slope[0], 0)
    _replace(scene, old, floor, "Floor", "Floor")


def _follow(scene: Any, animation: Animation, path: Array, turn: float, height: float) -> None:
    """The rig travels with the body. The camera hangs from it, so the user can move and turn either."""
    old, armature = parts(scene, "Camera Rig"), animation.rig.armature
    rig: Any = bpy.data.objects.new("Camera Rig", None)
    rig.empty_display_size, rig.rotation_euler.z = height / 20, turn
    rig.location = path[0] / metres_per_blender_unit()
    if animation.source:
        key_path(rig, path, animation.frames[0], animation.clip.fps)
    else:
        roles, tie = with_roles_if_any(animation.clip).skeleton.roles, rig.constraints.new("COPY_LOCATION")
        tie.target, tie.subtarget, tie.use_z = armature, animation.rig.bones[roles.pelvis if roles else 0].name, False

    cameras = parts(scene, "Camera")
    camera = cameras[0] if cameras else _add(scene, bpy.data.objects.new("Stage Camera", _lens()), "Camera")
    if cameras and old and followed(scene)[0] == armature:
        rig.rotation_euler = old[0].rotation_euler
    else:
        camera.location = _DISTANCE * height * np.array([0, -np.cos(_PITCH), np.sin(_PITCH)])
        camera.rotation_euler = (np.pi / 2 - _PITCH, 0, 0)
        camera.data.clip_start, camera.data.clip_end = height / 20, height * 200
    camera.parent, scene.camera = rig, camera
    _replace(scene, old, rig, "Camera Rig", "Camera Rig")
    rig[_KEY].update({"armature": armature} | ({"action": animation.clip.name} if animation.source else {}))


def _lens() -> Any:
    lens = bpy.data.cameras.new("Stage Camera")
    lens.lens = _LENS
    return lens


def _add(scene: Any, thing: Any, part: str) -> Any:
    home = next((child for child in scene.collection.children_recursive if part_of(child)), None)
    if home is None:
        home = bpy.data.collections.new("Stage")
        home[_KEY] = {"version": VERSION, "part": "Stage"}
        scene.collection.children.link(home)
    thing[_KEY] = {"version": VERSION, "part": part}
    home.objects.link(thing)
    return thing


def _replace(scene: Any, old: list[Any], new: Any, part: str, name: str) -> None:
    _add(scene, new, part)
    remove_objects(old)
    for block in filter(None, (new, new.data, playing(new)[0])):
        block.name = name
