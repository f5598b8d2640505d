"""What all features share: recipes, jobs, the cache, pickers, properties and registration."""

import bpy

from ..bridge import ActionNote, BoneMap, KeyNote
from . import keying, live, recipes, results, tab, time_fields, versions, watch
from .file_browser import RELATIVE, WRITE_OPTIONS, OnFile, ToFile, absolute, draw_options, with_write_options
from .frames import in_frames
from .grounds import GroundPicker, draw_ground, ground_in, ground_name, picked_ground, show_ground
from .interface import (
    Operator,
    Panel,
    Selection,
    labelled,
    main_button,
    named,
    notes_on,
    paragraphs,
    remove_row,
    scene_obstacle,
)
from .jobs import CACHE, Job, Steps, finished, in_thread, part
from .keying import rekey
from .live import Editor, editing_flag, editor_for, stop_editing
from .makers import Maker, check_can_refill, compute, deliver, make, play, read, recipe_of
from .pickers import (
    action_picker,
    active_armature,
    armature_picker,
    curve_picker,
    draw_picker,
    frame_property,
    name_property,
    picked_source,
    show_source,
)
from .properties import given_values, show, values_of, with_options
from .recipes import Recipe, results_behind, settings_from, stored_options
from .registration import Registration
from .results import MakeResult, draw_result, is_stale, with_keying
from .skins import skin_on
from .tab import Group
from .time_fields import draw_option
from .timeline import replace_markers, set_preview
from .watch import WATCHERS, redraw, wake

REGISTRATION = Registration(
    classes=[
        ActionNote,
        BoneMap,
        KeyNote,
        recipes.StoredSource,
        recipes.StoredObject,
        recipes.StoredRecipe,
        *results.CLASSES,
        time_fields.SetFrame,
    ],
    pointers=[
        (bpy.types.Action, "motion_overlay", ActionNote),
        (bpy.types.Action, "motion_overlay_recipe", recipes.StoredRecipe),
        (bpy.types.Action, "motion_overlay_key_note", KeyNote),
        (bpy.types.Armature, "motion_overlay_map", BoneMap),
    ],
    hooks=[*versions.HOOKS, *watch.HOOKS, *live.HOOKS, *keying.HOOKS, *results.HOOKS],
)
