"""Driving a character live from the keyboard."""

from ..registration import Registration

REGISTRATION = Registration([])
