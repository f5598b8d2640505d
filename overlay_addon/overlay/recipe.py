"""An overlay from actions to action."""

from typing import Any

import bpy

from ...core import MotionError, OverlaySettings, overlay, overlay_with_slowing
from ...core.overlay.make import Overlay
from ..bridge import Source, Take, make_cyclic, read_take, scene_fps
from ..recipes import Maker, deliver, ingredients


def compute(sources: list[Source], settings: OverlaySettings) -> tuple[Overlay, Take]:
    """From the base, the action, and a slower gait if there is one."""
    take, (action, *slower) = read_take(sources[0]), (read_take(source).clip for source in sources[1:])
    if slower:
        return overlay_with_slowing(take.clip, action, slower[0], settings, scene_fps()), take
    return overlay(take.clip, action, settings, scene_fps()), take


def _build(sources: list[Source], settings: OverlaySettings) -> Any:
    result, take = compute(sources, settings)
    action = deliver(result, take)
    if settings.loop:
        make_cyclic(action, repeats=not result._turns)
    bpy.context.scene.motion_overlay.result = action
    return action


OVERLAY = Maker("overlay", OverlaySettings, _build)


def make(base: Source, action: Source, settings: OverlaySettings, slower: Source | None = None) -> Any:
    """A new overlay action, playing on the base's armature."""
    return OVERLAY.make([base, action, *filter(None, [slower])], settings)


def overlay_ingredients(result: Any) -> tuple[list[Source], OverlaySettings]:
    if not OVERLAY.made(result):
        raise MotionError(f"{result.name} is not an overlay.")
    return ingredients(result)


def recall(result: Any) -> None:
    """Fill the panel in as it was for this overlay."""
    ((base, action, *slower), settings), panel = overlay_ingredients(result), bpy.context.scene.motion_overlay
    panel.base, panel.action = base.action, action.action
    panel.base_armature, panel.action_armature = base.armature, action.armature
    panel.slower, panel.slower_armature = (slower[0].action, slower[0].armature) if slower else (None, None)
    panel.adopt(settings)
