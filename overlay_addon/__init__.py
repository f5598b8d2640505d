"""Motion Overlay in Blender: the bridge to armatures and actions, and a folder for each feature's interface."""

from . import batch, bridge, character, compare, files, graph, loops, overlay, paths, physics, recipes, samples, stage

_PARTS = (bridge, recipes, overlay, character, loops, graph, physics, batch, stage, compare, paths, files, samples)


def register() -> None:
    for part in _PARTS:
        part.REGISTRATION.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.REGISTRATION.unregister()
