"""Editing an armature's pyramid of simpler skeletons."""

from ..registration import Registration

REGISTRATION = Registration([])
