"""The Loops panel."""

import math
from typing import Any

import bpy

from ...core.loops import FACTORS
from ..runtime import Group, Panel, draw_option, draw_picker, draw_result, in_frames, paragraphs, tab
from .baking import BakeLoop
from .finding import FindCycles, PreviewCycle, SetCycleEnd, StepCycle
from .pairs import BlendGaits, JoinActions

_COLUMNS = ("Frames", "m/s", "Turn", "Seam")


def _cells(layout: Any, texts: tuple[str, ...]) -> None:
    row = layout.row(align=True)
    for text in texts:
        row.label(text=text)


class CycleList(bpy.types.UIList):
    bl_idname = "MOTION_OVERLAY_UL_cycles"

    def draw_item(self, context: Any, layout: Any, data: Any, item: Any, icon: Any, active: Any, name: Any) -> None:  # type: ignore[override]
        cycle = item.cycle()
        turn = f"{round(math.degrees(cycle.turn))}\N{DEGREE SIGN}"
        _cells(layout, (f"{item.last_frame - item.first_frame:.1f}", f"{cycle.speed:.2f}", turn, cycle.seam))


class LoopsGroup(Group):
    bl_idname = tab.LOOPS
    bl_label = "Loops and Sets"


class LoopsPanel(Panel):
    bl_idname = "MOTION_OVERLAY_PT_loop"
    bl_parent_id = tab.LOOPS
    bl_options = set()
    bl_label = "Loops"

    def draw(self, context: Any) -> None:
        layout, panel = self.layout, context.scene.motion_overlay_loops
        draw_picker(layout, panel, "source", "Action")
        column = layout.column()
        column.enabled = bool(panel.source)
        column.operator(FindCycles.bl_idname, icon="VIEWZOOM")
        if row := panel.chosen_row():
            _cells(column, _COLUMNS)
            column.template_list(CycleList.bl_idname, "", panel, "found", panel, "index", rows=4)
            line = column.row()
            line.label(text=f"Frames {row.first_frame:.0f}-{row.last_frame:.0f}")
            line.operator(
                PreviewCycle.bl_idname, icon="PAUSE" if panel.previewing else "PLAY", depress=panel.previewing
            )
            paragraphs(column, context, map(in_frames, row.cycle().warnings), "ERROR")
        column.label(text="Length of the loop")
        line = column.row(align=True)
        line.prop(panel, "length", text="")
        if panel.length != "game":
            draw_option(line, panel, panel.length, text="")
        button = column.row()
        button.scale_y = 1.5
        button.operator(BakeLoop.bl_idname, icon="FILE_REFRESH")
        paragraphs(layout, context, [] if panel.source else ["Pick an action"], "INFO")
        draw_result(layout, context, panel.result)


class _Options(Panel):
    bl_parent_id = LoopsPanel.bl_idname


class SearchPanel(_Options):
    bl_idname = "MOTION_OVERLAY_PT_loops_search"
    bl_label = "Cycle Detection"

    def draw(self, context: Any) -> None:
        layout, panel = self.layout, context.scene.motion_overlay_loops
        column: Any = layout.column(align=True)
        column.label(text="How much each counts")
        for factor in FACTORS:
            row = column.row(align=True)
            row.prop(panel, factor)
            for more, icon in ((False, "REMOVE"), (True, "ADD")):
                step = row.operator(StepCycle.bl_idname, text="", icon=icon)
                step.factor, step.more = factor, more
        column = layout.column(align=True)
        column.label(text="Frames of a cycle")
        draw_option(column, panel, "shortest")
        draw_option(column, panel, "longest")
        layout.label(text="Ends at the current frame")
        row = layout.row(align=True)
        row.enabled = bool(panel.source)
        frames = (panel.range_first_frame, panel.range_last_frame)
        for end, second, frame in zip(("start", "end"), panel.range, frames, strict=True):
            text = f"{end.title()} {frame}" if second else f"Set {end.title()}"
            row.operator(SetCycleEnd.bl_idname, text=text, depress=bool(second)).end = end
        row.operator(SetCycleEnd.bl_idname, text="", icon="X").end = "clear"


class BakePanel(_Options):
    bl_idname = "MOTION_OVERLAY_PT_loops_bake"
    bl_label = "Seam and Travel"

    def draw(self, context: Any) -> None:
        form, panel = self.form(), context.scene.motion_overlay_loops
        for name in ("travel", "rise", "place", "seam", "lock_feet", "variation", "seed"):
            form.prop(panel, name)
        form.prop(panel, "source_armature")


class RetimePanel(_Options):
    bl_idname = "MOTION_OVERLAY_PT_loops_retime"
    bl_label = "Phase and Retime"

    def draw(self, context: Any) -> None:
        form = self.form()
        for name in ("phase", "speed", "frames"):
            form.prop(context.scene.motion_overlay_loops, name)


def _draw_pair(panel: Panel, context: Any, group: str, label: str, options: tuple[str, ...], operator: Any) -> None:
    """A second action to combine with the panel's, its options, and the button."""
    loops = context.scene.motion_overlay_loops
    settings = getattr(loops, group)
    draw_picker(panel.layout, settings, "second", label)
    form = panel.form()
    for name in options:
        draw_option(form, settings, name)
    button = panel.layout.row()
    button.enabled = bool(loops.source and settings.second)
    button.operator(operator.bl_idname)
    paragraphs(panel.layout, context, [] if button.enabled else ["Pick both actions"], "INFO")


class JoinPanel(_Options):
    bl_idname = "MOTION_OVERLAY_PT_loops_join"
    bl_label = "Join Two Actions"

    def draw(self, context: Any) -> None:
        _draw_pair(self, context, "join", "Followed by", ("search", "blend", "lock_feet"), JoinActions)


class SpeedPanel(_Options):
    bl_idname = "MOTION_OVERLAY_PT_loops_speed"
    bl_label = "Blend Two Gaits"

    def draw(self, context: Any) -> None:
        _draw_pair(self, context, "gait", "Blended with", ("share",), BlendGaits)


CLASSES = [CycleList, LoopsGroup, LoopsPanel, SearchPanel, BakePanel, RetimePanel, JoinPanel, SpeedPanel]
