"""The Stage panel: a mannequin for any armature, on a floor, with light and a camera that follows."""

from ..registration import Registration
from .operators import ClearStage, SetStage
from .panel import StagePanel

REGISTRATION = Registration([SetStage, ClearStage, StagePanel])
