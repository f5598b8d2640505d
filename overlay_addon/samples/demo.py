"""The .blend that `motion-overlay demo` writes."""

import math
from pathlib import Path
from typing import Any

import bpy

from ...core import OverlaySettings
from ...core.formats.text import staged
from ..bridge import assign, find_source
from ..overlay.recipe import make, recall
from .loading import add_samples

_APART = 1.2  # metres


def save_demo(path: Path, settings: OverlaySettings) -> None:
    """A walk, a drink and their overlay side by side, with the panel filled in."""
    scene, actions = bpy.context.scene, dict[str, Any]()
    for place, name in enumerate(["drink", "walk"]):
        armature, added = add_samples(scene, name.title(), (name,))
        armature.location.x = _APART * (place - 1)
        actions |= added
    both = armature.copy()
    both.name, both.location.x = "Overlay", _APART
    scene.collection.objects.link(both)
    assign(both, actions["walk"])
    result = make(find_source(actions["walk"], both), find_source(actions["drink"]), settings)
    recall(result)
    scene.frame_end = math.ceil(result.frame_range[1])
    with staged(path) as scratch:
        bpy.ops.wm.save_as_mainfile(filepath=str(scratch), compress=True)
