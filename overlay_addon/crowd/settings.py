"""What a crowd is made from, kept on its object."""

from dataclasses import dataclass, fields
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty

from ...core import MotionError
from ...core.crowd import ChooserSettings, PlacingSettings
from ...core.lod import RETARGETERS
from ...core.motion import option
from ..bridge import Source, check_version, pointer_to
from ..runtime import action_picker, armature_picker, curve_picker, named, with_options

VERSION = 1
ARRANGEMENTS = {
    "grid": ("Grid", "Rows that fill a square about the crowd's origin"),
    "curve": ("Curve", "Along a curve, in as many lanes as it takes"),
    "surface": ("Surface", "Strewn over a mesh. Walkers turn back before its edge"),
    "vertices": ("Vertices", "One member at each vertex of a mesh"),
    "objects": ("Objects", "One member at each object of a collection, heading along its -Y axis"),
}


HOLD_POSES = {
    "name": "Hold Poses",
    "description": "Skin each frame of a cycle only once. Plays many times as fast, but limbs get no motion blur",
}


@dataclass(frozen=True, kw_only=True)
class CharacterSettings(ChooserSettings):
    retarget: str = option(
        "choice", "ik", "Retarget", "How the motion makes up for removed joints", choices=RETARGETERS
    )
    share: float = option("number", 1.0, "Share", "How common this character is, beside the others")
    speed: float | None = option("number", None, "Speed (m/s)", "Metres a second over the ground", high=1000)


@with_options(CharacterSettings)
class Character(bpy.types.PropertyGroup):
    action: action_picker("action", "What the character does. Its best cycle is repeated")
    action_armature: armature_picker("The character, with its meshes and its levels")


def _is_mesh(_: Any, thing: Any) -> bool:
    return thing.type == "MESH" and not is_crowd(thing)


@with_options(PlacingSettings)
class CrowdSettings(bpy.types.PropertyGroup):
    """Version 0 marks an object that is no crowd."""

    version: IntProperty(options={"HIDDEN"})
    characters: CollectionProperty(type=Character, options={"HIDDEN"})
    index: IntProperty(name="Character", description="The character to change or remove", options=set())
    arrangement: EnumProperty(
        name="Place On",
        description="Where members start",
        items=[(name, *texts) for name, texts in ARRANGEMENTS.items()],
        options=set(),
    )
    curve: curve_picker()
    mesh: pointer_to(bpy.types.Object, name="Mesh", description="The mesh to stand on", poll=_is_mesh)
    places: pointer_to(bpy.types.Collection, name="Places", description="The objects to stand at")
    hold_poses: BoolProperty(**HOLD_POSES, options=set())
    made_from: StringProperty(description="The settings with which the crowd was last made")
    summary: StringProperty(description="Its figures, a line each")
    warnings: StringProperty(description="Its warnings, a line each")

    def add(self, source: Source) -> None:
        entry = self.characters.add()
        entry.action, entry.action_armature = source.action, source.armature
        self.index = len(self.characters) - 1

    def chosen_entry(self) -> Any:
        return self.characters[self.index] if 0 <= self.index < len(self.characters) else None

    def digest(self, scene: Any) -> str:
        """Differs from `made_from` once a setting has changed, or the frames that routes over a surface must last."""

        def plain(holder: Any, names: list[str]) -> list[Any]:
            return [getattr(value := getattr(holder, name), "name", value) for name in names]

        own = ["arrangement", "curve", "mesh", "places", *(entry.name for entry in fields(PlacingSettings))]
        theirs = ["action", "action_armature", *(entry.name for entry in fields(CharacterSettings))]
        frames = [scene.frame_start, scene.frame_end] if self.arrangement == "surface" else []
        held = ["held"] * self.hold_poses  # only if so, since older crowds have stored a digest without it
        return repr([plain(self, own) + frames + held, *(plain(entry, theirs) for entry in self.characters)])

    def is_out_of_date(self, scene: Any) -> bool:
        return bool(self.made_from != self.digest(scene))


def is_crowd(thing: Any) -> bool:
    return bool(thing and thing.is_property_set("motion_overlay_crowd") and thing.motion_overlay_crowd.version)


def shown_crowd(context: Any) -> Any:
    """The active object if it is a crowd, or else the scene's newest, if it has any."""
    if is_crowd(active := context.view_layer.objects.active):
        return active
    return max(filter(is_crowd, context.scene.objects), key=lambda thing: thing.session_uid, default=None)


def chosen_crowd(context: Any, name: str) -> Any:
    crowd = named("objects", name) or shown_crowd(context)
    if not is_crowd(crowd):
        raise MotionError(f"{name} is not a crowd." if name else "This scene has no crowd. Make one first.")
    check_version(crowd.motion_overlay_crowd.version, VERSION, crowd.name)
    return crowd


def crowd_to_change(context: Any, name: str) -> Any:
    crowd = chosen_crowd(context, name)
    if crowd.library or crowd.override_library:
        raise MotionError(f"{crowd.name} is linked from another file. Change it there.")
    return crowd


CLASSES = [Character, CrowdSettings]
