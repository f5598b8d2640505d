"""The built-in clips, in Blender."""

from ..registration import Registration
from .loading import LoadSamples

REGISTRATION = Registration([LoadSamples])
