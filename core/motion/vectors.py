"""Helpers on stacks of vectors, whose last axis holds the coordinates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UP = np.array([0.0, 0.0, 1.0])
TINY = 1e-12
_BLOCK = 8192


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def length(v: Array) -> Array:
    return np.sqrt(dot(v, v))


def unit(v: Array) -> Array:
    """Scaled to length 1. A zero vector stays zero."""
    return v / np.maximum(length(v), TINY)[..., None]


def reject(v: Array, axis: Array) -> Array:
    """The part of v at right angles to a unit axis."""
    return v - dot(v, axis)[..., None] * axis


def frozen(values: Any, dtype: type = float) -> Array:
    """A read-only view, so that clips can share arrays safely."""
    view: Array = np.asarray(values, dtype).view()
    view.flags.writeable = False
    return view


def blocks(frames: int, width: int) -> Iterator[slice]:
    """The frames, few enough at a time that working arrays of this width stay small, and in the processor's cache."""
    step = max(_BLOCK // max(width, 1), 16)
    return (slice(first, first + step) for first in range(0, frames, step))


def on_ground(points: Array) -> Array:
    """Places as complex numbers, x + iy."""
    return points[..., 0] + 1j * points[..., 1]


def in_space(places: Array | complex) -> Array:
    places = np.asarray(places)
    return np.stack([places.real, places.imag, np.zeros(places.shape)], axis=-1)


def along(places: Array) -> Array:
    """The way over the ground from the first place to each."""
    return np.r_[0, np.cumsum(np.abs(np.diff(places)))]


def wrapped(angles: Any) -> Any:
    """The same directions, as radians within half a turn of 0."""
    return angles - 2 * np.pi * np.floor((angles + np.pi) / (2 * np.pi))
