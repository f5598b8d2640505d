"""The videos of a walk with its transitions captioned, and of few against many transitions."""

from typing import Any

from ...core.graph.settings import GraphSettings, WalkSettings
from ...core.graph.showing import captions, few_and_many
from ...core.overlay.comparisons import Performer
from ..bridge import read_take
from ..compare.presets import PRESETS, Preset
from ..properties import values_of
from .building import finished
from .settings import no_clips, panel_of
from .walking import Errand, walk_of


def _settings(panel: Any) -> tuple[WalkSettings, GraphSettings]:
    return WalkSettings(**values_of(panel, WalkSettings)), GraphSettings(**values_of(panel, GraphSettings))


def _captioned(context: Any) -> list[Performer]:
    panel = panel_of(context)
    walk, _, takes = finished(walk_of(panel.sources(), *_settings(panel), Errand.shown(panel)))
    return [Performer("Walk", walk.clip, takes[0], captions(walk))]


def _few_and_many(context: Any) -> list[Performer]:
    panel = panel_of(context)
    takes, (walking, building) = [read_take(source) for source in panel.sources()], _settings(panel)
    walks = few_and_many([take.clip for take in takes], building, walking)
    return [Performer(label, walk.clip, takes[0], captions(walk)) for label, walk in walks.items()]


def add_presets() -> None:
    PRESETS["walk"] = Preset("Walk", "The graph's walk, with each transition captioned", _captioned, no_clips)
    PRESETS["transitions"] = Preset(
        "Few and Many", "Random walks with only the best transitions, and with many", _few_and_many, no_clips
    )
