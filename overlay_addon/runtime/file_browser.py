"""Operators that ask for a file in Blender's file browser."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...core import FileError, WriteSettings
from ...core.formats import GameSettings
from ...core.motion import options_of
from .properties import with_options

RELATIVE: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
"""From 4.5 on, Blender flags "//" as an error in a path property that lacks this option."""
WRITE_OPTIONS = [name for name in options_of(WriteSettings) if name not in options_of(GameSettings)]
"""Those of any format that does not state its own unit and axes."""
with_write_options = with_options(WriteSettings, skip=options_of(GameSettings))
# Any other ending, as in "walk.001" or "hero.old", is a part of the name.
_FORMATS = {
    *(".amc", ".asf", ".bvh", ".c3d", ".htr", ".trc"),
    *(".abc", ".blend", ".dae", ".fbx", ".glb", ".gltf", ".obj", ".usd", ".usda", ".usdc", ".usdz", ".vrm"),
    *(".csv", ".json", ".npy", ".npz", ".toml", ".tsv", ".txt", ".xlsx", ".xml", ".yaml"),
}


def absolute(text: str) -> Path:
    if text.startswith("//") and not bpy.data.filepath:
        raise FileError(f"{text} is relative to the .blend file, which has not been saved. Give the full path.")
    return Path(bpy.path.abspath(text)).expanduser()


def draw_options(operator: Any, names: Iterable[str]) -> None:
    """Beside the browser's list of files."""
    layout = operator.layout
    layout.use_property_split, layout.use_property_decorate = True, False
    for name in names:
        layout.prop(operator, name)
    layout.label(text="0 is automatic", icon="INFO")


class OnFile:
    filepath: StringProperty(name="File", description="The file", subtype="FILE_PATH", options={"SKIP_SAVE", *RELATIVE})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.filepath = self.filepath or self.suggested_name(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def suggested_name(self, context: Any) -> str:
        return ""

    def draw(self, context: Any) -> None:
        """There is nothing to choose but the file."""

    def cancel(self, context: Any) -> None:
        """The browser was closed before any work began."""

    def path(self) -> Path:
        if not os.path.basename(self.filepath):
            raise FileError("No file name was given.")
        return absolute(self.filepath)


class ToFile(OnFile):
    """Writes a file whose name ends as `filter_glob` says. If that lists several endings, `format` picks one."""

    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def _suffixes(self) -> tuple[str, list[str]]:
        """The one that is chosen, and all."""
        known = self.filter_glob.replace("*", "").split(";")  # type: ignore[attr-defined]
        return getattr(self, "format", known[0]), known

    def check(self, context: Any) -> bool:
        """Keeps the name in the browser that of the file to be written, so that it warns of one that exists."""
        (chosen, known), suffix = self._suffixes(), Path(self.filepath).suffix
        if suffix.lower() in {chosen, *_FORMATS.difference(known)} or not os.path.basename(self.filepath):
            return False
        self.filepath = self.filepath.removesuffix(suffix if suffix.lower() in known else "") + chosen
        return True

    def path(self) -> Path:
        (chosen, known), path = self._suffixes(), super().path()
        if path.suffix.lower() in _FORMATS.difference(known):
            raise FileError(f"{path.name} cannot be written here. End the name in {' or '.join(known)}.")
        return path if path.suffix.lower() in known else path.with_name(path.name + chosen)
