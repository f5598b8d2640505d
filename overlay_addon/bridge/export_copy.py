"""A copy of a character for Blender's exporters: without animation, and with its modifiers applied."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import bpy

from ...core.motion import Array, listed
from .faces import relax
from .meanwhile import set_meanwhile
from .simplified import coordinates


class ExportCopy(NamedTuple):
    collection: Any
    armature: Any
    objects: dict[Any, Any]
    """The copy of each object."""
    warnings: list[str]


def character_objects(armature: Any, meshes: bool = True) -> list[Any]:
    """The armature first, then the visible meshes that it carries or deforms, and the empties above any of them."""
    carried = set(armature.children_recursive)

    def belongs(thing: Any) -> bool:
        deformed = any(modifier.type == "ARMATURE" and modifier.object == armature for modifier in thing.modifiers)
        return meshes and thing.type == "MESH" and thing.visible_get() and (deformed or thing in carried)

    found = dict.fromkeys([armature, *filter(belongs, bpy.context.scene.objects)])
    for thing in list(found):
        while thing := thing.parent:
            found[thing] = None
    return list(found)


@contextmanager
def export_copy(things: list[Any], skeleton: Any) -> Iterator[ExportCopy]:
    """Copies of `character_objects`, which bear the originals' names meanwhile. The armature's is one of `skeleton`."""
    armature, view_layer, warnings = things[0], bpy.context.view_layer, list[str]()
    with ExitStack() as undo:
        made = [collection := bpy.data.collections.new(armature.name)]
        undo.callback(bpy.data.batch_remove, made)
        bpy.context.scene.collection.children.link(collection)
        copies = {thing: (skeleton if thing == armature else thing).copy() for thing in things}
        made += copies.values()
        for thing, copy in copies.items():
            collection.objects.link(copy)
            _link_up(copy, thing, copies)
        named = dict(copies)
        with set_meanwhile(armature.data, pose_position="REST"), set_meanwhile(skeleton.data, pose_position="REST"):
            for thing in (thing for thing in things if thing.type == "MESH"):
                if thing.data.shape_keys or _shaping_modifiers(thing) or thing.data.is_editmode:
                    thing.update_from_editmode()
                    warnings += _give_own_mesh(copies[thing], thing.name, made)
                    named[thing.data] = copies[thing].data
        undo.enter_context(set_meanwhile(armature.data, pose_position="POSE"))
        # The exporters put the active object in Object Mode.
        undo.enter_context(set_meanwhile(view_layer.objects, active=copies[armature]))
        undo.enter_context(_bearing_names(named))
        yield ExportCopy(collection, copies[armature], copies, warnings)


def _link_up(copy: Any, original: Any, copies: dict[Any, Any]) -> None:
    """What followed an object of the character follows its copy."""
    copy.parent = copies.get(original.parent)
    copy.parent_type, copy.parent_bone = original.parent_type, original.parent_bone
    copy.matrix_parent_inverse = original.matrix_parent_inverse
    copy.hide_viewport = False
    for modifier in (each for each in copy.modifiers if each.type == "ARMATURE"):
        modifier.object = copies.get(modifier.object, modifier.object)
    for constraint in (each for each in copy.constraints if getattr(each, "target", None) in copies):
        constraint.target = copies[constraint.target]
    if data := copy.animation_data:
        data.use_tweak_mode, data.use_nla, data.action = False, True, None
        for track in list(data.nla_tracks):
            if track.is_solo:  # removing it would leave all other tracks silent
                track.is_solo = False
            data.nla_tracks.remove(track)


def _shaping_modifiers(thing: Any) -> list[Any]:
    return [modifier for modifier in thing.modifiers if modifier.type != "ARMATURE"]


def _give_own_mesh(copy: Any, name: str, made: list[Any]) -> list[str]:
    """The mesh as the viewport shows it at rest, with its shape keys, which exporters lose to modifiers.

    Returns warnings.
    """
    copy.data = copy.data.copy()
    made.append(copy.data)
    blocks = list(copy.data.shape_keys.key_blocks) if copy.data.shape_keys else []
    if blocks:
        relax(copy.data.shape_keys)
        copy.data.shape_keys.animation_data_clear()
    copy.show_only_shape_key, misfits = False, []
    if any(modifier.show_viewport for modifier in _shaping_modifiers(copy)):
        copy.show_only_shape_key = bool(blocks)
        made.append(applied := _with_modifiers(copy, 0))
        shapes = []
        for index, block in enumerate(blocks):
            with set_meanwhile(block, mute=False):
                shapes.append(coordinates((shaped := _with_modifiers(copy, index)).vertices).ravel())
            bpy.data.meshes.remove(shaped)
        copy.data, copy.show_only_shape_key = applied, False
        misfits = _add_shape_keys(copy, blocks, shapes)
    for modifier in _shaping_modifiers(copy):
        copy.modifiers.remove(modifier)
    fault = "gives the mesh other vertices with these shape keys, so they do nothing in the file"
    return [f"A modifier of {name} {fault}: {listed(misfits)}."] * bool(misfits)


def _with_modifiers(copy: Any, shape_key: int) -> Any:
    copy.active_shape_key_index = shape_key
    copy.data.update()
    graph = bpy.context.evaluated_depsgraph_get()
    return bpy.data.meshes.new_from_object(copy.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph)


def _add_shape_keys(copy: Any, blocks: list[Any], shapes: list[Array]) -> list[str]:
    """Gives the names of those whose shapes do not fit the mesh."""
    fitting = {block.name: shape for block, shape in zip(blocks, shapes, strict=True) if len(shape) == len(shapes[0])}
    for block in blocks:
        new = copy.shape_key_add(name=block.name, from_mix=False)
        if block.name in fitting:
            new.data.foreach_set(
                "co", shapes[0] + fitting[block.name] - fitting.get(block.relative_key.name, shapes[0])
            )
        new.slider_min, new.slider_max, new.value, new.mute = (
            block.slider_min,
            block.slider_max,
            block.value,
            block.mute,
        )
    return [block.name for block in blocks if block.name not in fitting]


@contextmanager
def _bearing_names(copies: dict[Any, Any]) -> Iterator[None]:
    """Each copy has its original's name meanwhile. That of a linked one has it already."""
    names = {block: block.name for block in copies if not block.library}
    try:
        for block, name in names.items():
            block.name = "Motion Overlay"
            copies[block].name = name
        yield
    finally:
        for block, name in names.items():
            copies[block].name = "Motion Overlay"
            block.name = name
