"""Overlays by the folder, and their review."""
