"""Planting feet, and showing when they are down."""

from dataclasses import replace
from typing import Any

from ...core import clean_feet
from ...core.body import conformed, humanoid
from ...core.formats import facts_of
from ...core.motion import Settings
from ..bridge import read_source
from ..runtime import Maker, MakeResult, Operator, Recipe, replace_markers
from .mending import mended
from .settings import PANEL, OnCapture

FEET = Maker(
    "feet", Settings, lambda sources, *_: mended(sources[0], clean_feet), panel=PANEL, reading={"needs_roles": False}
)


def feet_panel(scene: Any) -> Any:
    """Scripts written for release 1 pick the action in the Loops panel, which also keeps the record of the markers."""
    panel = getattr(scene, PANEL)
    return panel if panel.source else scene.motion_overlay_loops


class CleanUpFeet(OnCapture, MakeResult):
    bl_idname = "motion_overlay.clean_feet"
    bl_label = "Clean Up Feet"
    bl_description = "Make a new action in which planted feet do not slide"

    def recipe(self, context: Any) -> Recipe:
        return FEET.recipe([self.picked(feet_panel(context.scene))], Settings())

    def made(self, context: Any, action: Any) -> None:
        if not getattr(context.scene, PANEL).source:
            context.scene.motion_overlay_loops.result = action


class ToggleContacts(OnCapture, Operator):
    bl_idname = "motion_overlay.toggle_contacts"
    bl_label = "Contacts on Timeline"
    bl_description = "Show or remove timeline markers where each foot of the action lands (L, R) and lifts (l, r)"

    def run(self, context: Any) -> None:
        panel = context.scene.motion_overlay_loops
        if panel.marked and not self.source:
            panel.marked = replace_markers(context.scene, panel.marked, [])
            self.tell("Removed the contact markers")
            return
        animation = read_source(self.picked(feet_panel(context.scene)))
        clip = humanoid(conformed(animation.clip))
        events = [replace(event, time=clip.start + event.time) for event in facts_of(clip).footfalls]
        marks = [(round(animation.frame_at(e.time)), e.side[0].upper() if e.lands else e.side[0]) for e in events]
        panel.marked = replace_markers(context.scene, panel.marked, marks)
        if events:
            self.tell(f"Marked {sum(event.lands for event in events)} landings")
        else:
            self.report({"WARNING"}, f"No foot lands or lifts in {animation.clip.name}")
