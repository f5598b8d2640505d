"""The Stage panel's buttons."""

from typing import Any

from bpy.props import StringProperty

from ...core import MotionError
from ..runtime import Operator, active_armature, named
from .staging import clear_stage, parts, set_stage


def selected_armature(context: Any) -> Any:
    """The active armature, or else the only one; None if that is not clear."""
    armatures = [thing for thing in context.scene.objects if thing.type == "ARMATURE"]
    return active_armature(context) or (armatures[0] if len(armatures) == 1 else None)


class SetStage(Operator):
    bl_idname = "motion_overlay.set_stage"
    bl_label = "Set Stage"
    bl_description = (
        "Give each selected armature that has no mesh a mannequin, and add a floor, light and a camera that follows "
        "the active one. Press again after changing its action"
    )

    armature: StringProperty(
        name="Armature", description="The name of the armature. The active one unless given", options={"SKIP_SAVE"}
    )

    def run(self, context: Any) -> None:
        armature = named("objects", self.armature) or selected_armature(context)
        if armature is None:
            raise MotionError("No armature is active. Select the one to put on the stage.")
        if armature.type != "ARMATURE" or armature not in context.scene.objects.values():
            raise MotionError(f"{armature.name} is not an armature in this scene.")
        selected = [] if self.armature else context.view_layer.objects.selected
        others = [thing for thing in selected if thing.type == "ARMATURE" and thing != armature]
        warnings = set_stage(context.scene, armature, others)
        self.tell(f"{armature.name} is on the stage. Numpad 0 looks through its camera", warnings)


class ClearStage(Operator):
    bl_idname = "motion_overlay.clear_stage"
    bl_label = "Clear Stage"
    bl_description = "Remove the mannequins, floor, lights and camera that Set Stage added"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return super().obstacle(context) or (None if parts(context.scene) else "There is no stage in this scene")

    def run(self, context: Any) -> None:
        clear_stage(context.scene)
        self.tell("Cleared the stage")
