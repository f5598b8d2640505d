"""Blending two gaits for a speed between theirs."""

from typing import Any

from ...core import GaitBlendSettings, blend_gaits
from ..bridge import Source, read_take
from ..interface import Operator
from ..pickers import name_property, picked_source
from ..properties import given_values, values_of, with_options
from ..recipes import Maker, deliver
from .finding import OnSource
from .settings import show_result


def _blend(sources: list[Source], settings: GaitBlendSettings) -> Any:
    take = read_take(sources[0])
    return deliver(blend_gaits(take.clip, read_take(sources[1]).clip, settings), take)


GAIT_BLEND = Maker("gait-blend", GaitBlendSettings, _blend, show_result)


@with_options(GaitBlendSettings, remember=False)
class BlendGaits(OnSource, Operator):
    bl_idname = "motion_overlay.blend_gaits"
    bl_label = "Blend Gaits"
    bl_description = "Make a new action between two walks or runs in speed, in step and with planted feet"

    second: name_property("Second", "The name of the other gait's action")
    second_armature: name_property("Second's Armature", "The name of the armature that it is for, if that is not clear")

    def run(self, context: Any) -> None:
        panel = context.scene.motion_overlay_loops
        first = panel.picked(self.source, self.armature)
        second = picked_source(panel.gait, "second", self.second, self.second_armature, "No other gait is picked.")
        values = values_of(panel.gait, GaitBlendSettings) | given_values(self, GaitBlendSettings)
        made = GAIT_BLEND.make([first, second], GaitBlendSettings(**values))
        self.tell_of(made)
