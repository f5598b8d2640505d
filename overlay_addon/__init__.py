"""Motion Overlay in Blender: the bridge to armatures and actions, and a folder for each feature's interface."""

from . import bridge, compare, files, loops, overlay, paths, recipes, samples, stage

_PARTS = (bridge, recipes, overlay, loops, stage, compare, paths, files, samples)


def register() -> None:
    for part in _PARTS:
        part.REGISTRATION.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.REGISTRATION.unregister()
