"""Planting feet, and showing when they are down."""

from typing import Any

from ...core import clean_feet
from ...core.body.contacts import footfalls
from ...core.motion.options import Settings
from ..bridge import Source, read_take
from ..interface import Operator
from ..recipes import Maker, deliver
from .finding import OnSource

_OURS = "motion_overlay_contact"


def _clean(sources: list[Source], settings: Settings) -> Any:
    take = read_take(sources[0])
    return deliver(clean_feet(take.clip), take)


CLEAN = Maker("feet", Settings, _clean)


class CleanUpFeet(OnSource, Operator):
    bl_idname = "motion_overlay.clean_feet"
    bl_label = "Clean Up Feet"
    bl_description = "Make a new action in which planted feet do not slide"

    def run(self, context: Any) -> None:
        panel = context.scene.motion_overlay_loops
        panel.result = CLEAN.make([panel.picked(self.source, self.armature)], Settings())
        self.tell_of(panel.result)


def contact_markers(scene: Any) -> list[Any]:
    return [marker for marker in scene.timeline_markers if marker.get(_OURS)]


class ToggleContacts(OnSource, Operator):
    bl_idname = "motion_overlay.toggle_contacts"
    bl_label = "Contacts on Timeline"
    bl_description = "Show or remove timeline markers where each foot of the action lands (L, R) and lifts (l, r)"

    def run(self, context: Any) -> None:
        markers, shown = context.scene.timeline_markers, contact_markers(context.scene)
        for marker in shown:
            markers.remove(marker)
        if shown and not self.source:
            self.tell("Removed the contact markers")
            return
        take = read_take(context.scene.motion_overlay_loops.picked(self.source, self.armature))
        events = footfalls(take.clip)
        for event in events:
            letter = event.side[0]
            marker = markers.new(letter.upper() if event.lands else letter, frame=round(take.frame_at(event.time)))
            marker[_OURS], marker.select = True, False
        if events:
            self.tell(f"Marked {sum(event.lands for event in events)} landings")
        else:
            self.report({"WARNING"}, f"No foot lands or lifts in {take.clip.name}")


CLASSES = [CleanUpFeet, ToggleContacts]
