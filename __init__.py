"""Motion Overlay. The Python API is `motion_overlay.core`; these two functions are Blender's way in."""


def register() -> None:
    from . import overlay_addon

    overlay_addon.register()


def unregister() -> None:
    from . import overlay_addon

    overlay_addon.unregister()
