"""Reading BVH and working out where every joint is, beside pybvh."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np

from motion_overlay.core import read
from motion_overlay.core.formats.bvh_reader import read_bvh
from motion_overlay.core.motion.vectors import Array

from .timing import Row, capture, medians, peer


def _ours(path: Path) -> Array:
    return read(path).clip.positions


def _theirs(path: Path) -> Array:
    return peer("pybvh").read_bvh_file(path).joint_positions()


def _parsed(path: Path) -> Array:
    """As much as pybvh does: no roles, lead-in, unit or up axis are worked out."""
    return read_bvh(path, fill_gaps=False).clips[0].positions


def rows() -> Iterator[Row]:
    for name in ("01_03.bvh", "02_05.bvh", "16_21.bvh"):
        path = capture(name)
        np.testing.assert_allclose(positions := _parsed(path), _theirs(path), atol=1e-6)
        jobs = (partial(partial, work, path) for work in (_parsed, _ours, _theirs))
        parsed, ours, theirs = medians(*jobs, rounds=15, clock=process_time)
        yield Row(f"Read {name} ({len(positions):,} frames), with every joint's position", parsed, "pybvh", theirs, 1)
        yield Row("  and also find its roles, lead-in, unit and up axis", ours, "pybvh", theirs, 1)
