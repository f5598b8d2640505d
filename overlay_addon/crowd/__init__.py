"""Crowds: characters cloned onto places, each shown at the level that the camera calls for."""

from ..registration import Registration

REGISTRATION = Registration([])
