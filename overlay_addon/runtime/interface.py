"""What all operators and panels share."""

import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ...core import MotionError
from ...core.formats import printable
from ...core.motion import suggestion
from ..bridge import note_of
from .frames import told_of
from .versions import is_from_newer_release

_MADE_BY_US = (
    "objects",
    "armatures",
    "actions",
    "meshes",
    "materials",
    "images",
    "collections",
    "curves",
    "node_groups",
    "cameras",
    "lights",
    "texts",
)
_CHARACTER_WIDTH = 6.3  # pixels, on average, at interface scale 1
_MARGIN = 65  # pixels of a panel that are padding, icon and tabs


def scene_obstacle(scene: Any) -> str | None:
    """Why no operator can run in this scene, if none can."""
    if scene.library:
        return "This scene is linked from another file. Switch to one of this file's own"
    if is_from_newer_release(scene):
        return "This scene's settings were saved by a newer Motion Overlay. Update the add-on"
    return None


class Operator(bpy.types.Operator):
    """Does its work in `run`. Bad input becomes a report, and whatever was made by then is removed."""

    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        """Why the operator cannot run now, if it cannot."""
        return "Leave Edit Mode first" if context.mode.startswith("EDIT") else None

    @classmethod
    def poll(cls, context: Any) -> bool:
        if obstacle := scene_obstacle(context.scene) or cls.obstacle(context):
            cls.poll_message_set(obstacle)
        return not obstacle

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            with undone_on_failure():
                self.run(context)
        except MotionError as fault:
            self.report({"ERROR"}, printable(str(fault)))
            return {"CANCELLED"}
        return {"FINISHED"}

    def tell(self, message: str, warnings: Iterable[str] = ()) -> None:
        """The status bar shows the last report, so warnings come after the good news."""
        self.report({"INFO"}, printable(message))
        for warning in warnings:
            self.report({"WARNING"}, printable(warning))

    def tell_of(self, action: Any, done: str = "Made") -> None:
        """A button tells of times in frames, and a script in seconds."""
        warnings = note_of(action).warnings.splitlines()
        self.tell(f"{done} {action.name}", told_of(action, warnings) if self.options.is_invoke else warnings)


@contextmanager
def undone_on_failure() -> Iterator[None]:
    def everything() -> set[bpy.types.ID]:
        return {block for kind in _MADE_BY_US for block in getattr(bpy.data, kind)}

    before, selection = everything(), Selection(bpy.context.view_layer)
    try:
        yield
    except BaseException:
        bpy.data.batch_remove(list(everything() - before))
        selection.restore()
        raise


class Selection:
    """The selected objects, the active one and its mode, all of which making an armature changes."""

    def __init__(self, view_layer: Any) -> None:
        self._objects = view_layer.objects
        self._active, self._selected = self._objects.active, set(self._objects.selected)
        self._mode: Any = self._active.mode if self._active else "OBJECT"

    def restore(self) -> None:
        present = set(filter(None, self._objects))
        for thing in (self._selected ^ set(self._objects.selected)) & present:
            thing.select_set(thing in self._selected)
        self._objects.active = active = self._active if self._active in present else None
        if active and active.mode != self._mode:
            bpy.ops.object.mode_set(mode=self._mode)


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Overlay"
    bl_options = {"DEFAULT_CLOSED"}

    def form(self) -> Any:
        """A column with labels to the left of their fields."""
        column: Any = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        return column


def labelled(layout: Any, holder: Any, name: str, label: str, **options: Any) -> None:
    """A field of full width under its label."""
    column = layout.column(align=True)
    column.label(text=label)
    column.prop(holder, name, text="", **options)


def main_button(layout: Any, context: Any, operator: Any, icon: str = "NONE", missing: str | None = None) -> Any:
    """A feature's large button, greyed over the reason if it cannot run. `missing` says what is still to be picked."""
    obstacle, row = operator.obstacle(context) or missing, layout.row()
    row.scale_y, row.enabled = 1.5, not obstacle
    button = row.operator(operator.bl_idname, icon=icon)
    paragraphs(layout, context, [obstacle] if obstacle else [], "INFO")
    return button


def paragraphs(layout: Any, context: Any, texts: Iterable[str], icon: str) -> None:
    """Labels do not wrap, so break each text to the width of the panel."""
    width = context.region.width / (context.preferences.system.ui_scale or 1) - _MARGIN
    for text in texts:
        column = layout.column(align=True)
        column.scale_y = 0.8
        for number, line in enumerate(textwrap.wrap(text, max(int(width / _CHARACTER_WIDTH), 12))):
            column.label(text=line, icon="BLANK1" if number else icon)


def notes_on(layout: Any, context: Any, action: Any, headline: str = "") -> None:
    """The figures and warnings that were noted when an action was made, if any, under its name.

    With a `headline`, figures that lack those words stay folded until the name is clicked.
    """
    note = note_of(action)
    figures, warnings = (told_of(action, text.splitlines()) for text in (note.remarks, note.warnings))
    if not (figures or warnings):
        return
    if headline:
        title, details = layout.panel("motion_overlay_figures", default_closed=True)
        figures, box = [line for line in figures if details or headline in line], layout.box()
    else:
        title = box = layout.box()
    title.label(text=action.name, icon="ACTION")
    paragraphs(box, context, figures, "DOT")
    paragraphs(box, context, warnings, "ERROR")


def named(kind: str, name: str) -> Any:
    """The data-block of this name among `bpy.data`'s "actions" or "objects"; None for no name."""
    blocks = getattr(bpy.data, kind)
    if name and name not in blocks:
        raise MotionError(f"There is no {kind[:-1]} named '{name}'.{suggestion(name, blocks.keys())}")
    return blocks.get(name)


def remove_row(rows: Any, index: int) -> None:
    if index >= len(rows):
        raise MotionError(f"There is no row {index} in a list of {len(rows)}.")
    rows.remove(index)
