"""What the Batch and Review panels hold, on the scene."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, IntVectorProperty, StringProperty

from ...core import BatchSettings, FileError
from ..bridge import pointer_to
from ..runtime import RELATIVE, absolute, with_options

VERSION = 1
PATHS = {
    "lower": ("Bases", "A folder of locomotion, as BVH or AMC files. Sub-folders count", "DIR_PATH"),
    "upper": ("Actions", "A folder of actions, as BVH or AMC files. Sub-folders count", "DIR_PATH"),
    "output": ("Results", "The folder for the overlays and report.csv", "DIR_PATH"),
    "slower": (
        "Slower Gait",
        "A BVH or AMC file to blend into a base where an action needs a slower pace",
        "FILE_PATH",
    ),
}


def path_property(name: str, *options: str) -> Any:
    label, description, subtype = PATHS[name]
    flags: set[Any] = {*options, *RELATIVE}
    return StringProperty(name=label, description=description, subtype=subtype, options=flags)  # type: ignore[arg-type]


def on_disk(path: str, missing: str) -> Path:
    if not path:
        raise FileError(missing)
    return absolute(path)


@with_options(BatchSettings)
class BatchPanelSettings(bpy.types.PropertyGroup):
    version: IntProperty(default=VERSION, options={"HIDDEN"})
    lower: path_property("lower")
    upper: path_property("upper")
    output: path_property("output")
    slower: path_property("slower")
    use_panel: BoolProperty(
        name="Overlay Panel's Options",
        description="Make each overlay with the options set in the Overlay panel, or else with the defaults",
        default=True,
        options=set(),
    )
    remarks: StringProperty()
    warnings: StringProperty()


class ReviewState(bpy.types.PropertyGroup):
    """What the panel shows of a review. The marks themselves are in the batch's folder."""

    version: IntProperty(default=VERSION, options={"HIDDEN"})
    folder: StringProperty(description="Empty while no review is open")
    index: IntProperty()
    count: IntProperty()
    lower: StringProperty()
    upper: StringProperty()
    verdict: StringProperty()
    reasons: StringProperty()
    mark: StringProperty()
    changed: BoolProperty()
    table: IntVectorProperty(size=4, description="Natural and correct, natural only, correct only, neither")
    armature: pointer_to(bpy.types.Object)
    action: pointer_to(bpy.types.Action)
    earlier_preview: IntVectorProperty(description="The user's own preview range: on, start and end")
    earlier_frame: IntProperty()


CLASSES = [BatchPanelSettings, ReviewState]
