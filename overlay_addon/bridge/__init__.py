"""Armature and action to Clip, and back. The only place that knows F-curves and rest poses."""

from .armature import fitted_to, new_armature, with_file_names
from .curves import assign, make_cyclic
from .reading import Take, read_take
from .rig import scene_fps
from .source import Source, armature_of, find_source
from .stored import REGISTRATION, note_of
from .writing import key_path, write_action

__all__ = [
    "REGISTRATION",
    "Source",
    "Take",
    "armature_of",
    "assign",
    "find_source",
    "fitted_to",
    "key_path",
    "make_cyclic",
    "new_armature",
    "note_of",
    "read_take",
    "scene_fps",
    "with_file_names",
    "write_action",
]
