"""A new file in Blender's window, with what it takes to pose the tab and the viewport for a picture."""

import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

Steps = Iterator[float]
"""Yields the seconds to wait."""
_PANEL = "MOTION_OVERLAY_PT_"


class Studio:
    def __init__(self, opened: list[str]) -> None:
        panels = {name: getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith(_PANEL)}
        package = panels[f"{_PANEL}overlay"].__module__.partition(".overlay_addon")[0]  # an extension's name varies
        parts = ("", ".core", ".overlay_addon.runtime.jobs", ".overlay_addon.runtime.live")
        add_on, self.core, self._jobs, self._live = (import_module(package + part) for part in parts)
        if unknown := [name for name in opened if _PANEL + name not in panels]:
            raise KeyError(f"There is no panel {unknown[0]}.")
        # Blender has no call that opens a panel, but in a new file each is as it was registered.
        add_on.unregister()
        for name, panel in panels.items():
            panel.bl_options = set() if name.removeprefix(_PANEL) in opened else {"DEFAULT_CLOSED"}
        add_on.register()
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        bpy.data.batch_remove(list(bpy.data.objects))
        self.window: Any = bpy.data.window_managers[0].windows[0]
        self.scene, self.folder = self.window.scene, Path(tempfile.mkdtemp())
        self.area: Any = next(area for area in self.window.screen.areas if area.type == "VIEW_3D")
        self.regions = {region.type: region for region in self.area.regions}

    def viewport(self) -> Any:
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.regions["WINDOW"])

    def press(self, operator: str, how: str = "INVOKE_DEFAULT", **given: Any) -> Steps:
        with self.viewport():
            getattr(bpy.ops.motion_overlay, operator)(how, **given)  # type: ignore[attr-defined]
        yield from self.settled()

    def settled(self) -> Steps:
        yield 1.0
        while self._jobs.is_job_running() or any(self._live.status_of(a)[0] is not None for a in bpy.data.actions):
            yield 0.5

    def is_waiting_for_keys(self) -> bool:
        return any(run._share == 1 for run in self._jobs._running)

    def key(self, name: str, value: str = "PRESS") -> None:
        self.window.event_simulate(type=name, value=value, x=self.area.width // 3, y=self.area.height // 2)

    def look(self, frame: int, distance: float = 2.6, yaw: float = 40, pitch: float = 80, at: Any = None) -> Steps:
        """Show the tab, and beside it this place or else the active armature."""
        self.scene.frame_set(frame)
        armature, space = self.window.view_layer.objects.active, self.area.spaces.active
        if at is None:
            places = np.array(
                [armature.matrix_world @ bone.tail for bone in armature.pose.bones if bone.bone.use_deform]
            )
            at = (places.min(axis=0) + places.max(axis=0)) / 2
        view, turn = space.region_3d, Euler(np.radians([pitch, 0, yaw]).tolist()).to_quaternion()
        view.view_perspective, view.view_rotation, view.view_distance = "PERSP", turn, distance
        view.view_location = Vector(at) + turn @ Vector((0.18 * distance, 0, 0))
        space.show_region_ui, space.show_region_toolbar, space.show_gizmo = True, False, False
        space.overlay.show_bones = space.overlay.show_cursor = space.overlay.show_text = False
        space.show_object_viewport_light = space.show_object_viewport_camera = False
        space.overlay.show_relationship_lines = space.overlay.show_object_origins = False
        yield 2.0
        sidebar: Any = self.regions["UI"]
        sidebar.active_panel_category = "Overlay"
        self.area.tag_redraw()
        yield 1.0

    def write(self, clip: Any, name: str) -> str:
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        return str(self.core.write(clip, path)[0])

    def add(self, name: str, location: tuple[float, float, float], data: Any = None) -> Any:
        thing = bpy.data.objects.new(name, data)
        thing.location, thing.empty_display_size, thing.empty_display_type = location, 0.1, "SPHERE"
        self.scene.collection.objects.link(thing)
        return thing
